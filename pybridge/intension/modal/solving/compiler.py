"""The one compiler from laws and statements to ASP, for concept and relational worlds alike.

No text of the user's reaches clingo: a predicate becomes `p1`, `p2`, ..., an object its number,
and any other constant `c(1)`, `c(2)`, ... Each compound subformula becomes a helper predicate
`q1`, `q2`, ..., which all subformulas that differ only in their variables' names share.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, count, islice
from math import prod
from string import ascii_lowercase

from intension.errors import LimitError
from intension.logic.terms import Predicate, Struct, Term, Var, substitute, variables
from intension.modal.language.arithmetic import passes
from intension.modal.language.formulas import (
    AtLeast,
    Atom,
    Case,
    Count,
    Either,
    Formula,
    Not,
    Some,
    Test,
    conjuncts,
    free_variables,
)
from intension.modal.language.program import Law, Program
from intension.modal.language.ranges import Range, Ranges, assignments

__all__ = ["Compiler"]

type _Scope = dict[Var, Range]

_MAX_INSTANCES = 5_000_000
_VARIABLE = re.compile(r"\bV\d+")


class Compiler:
    """Collects the ASP rules of a program, for worlds of at most `size` objects."""

    def __init__(self, program: Program, size: int) -> None:
        self.program = program
        self.ranges = Ranges(program, size)
        named = self.ranges.named_objects()
        self.named = len(named)
        #: The objects' names. In ASP they are 1, 2, ...
        self.objects = named + _fresh_names(program, named, size - len(named))
        self.rules: list[str] = []
        self._instances = 0
        self._codes: dict[Term, str] = {}
        if program.theory.universe is None:
            self._codes = {name: str(n) for n, name in enumerate(named, 1)}
        self._predicates: dict[Predicate, str] = {
            each: each.name for each in program.theory.built_in
        }
        self._variables: dict[Var, str] = {}
        self._shared: dict[object, str] = {}

    @property
    def text(self) -> str:
        return "\n".join(self.rules)

    def term(self, term: Term) -> str:
        if isinstance(term, Var):
            return self._variables.setdefault(term, f"V{len(self._variables)}")
        return self._codes.setdefault(term, f"c({len(self._codes)})")

    def coded(self, code: int) -> Term:
        """Return the constant that is written `c(code)`."""
        return list(self._codes)[code]

    def atom(self, predicate: Predicate, args: Iterable[str]) -> str:
        if predicate not in self._predicates:
            self._predicates[predicate] = f"p{len(self._predicates)}"
            self.rules.append(f"#defined {self._predicates[predicate]}/{predicate.arity}.")
        return _applied(self._predicates[predicate], args)

    def add_law(self, law: Law, *conditions: str) -> None:
        """Add the rule that derives a law's head, if the extra ASP conditions hold too."""
        with self.program.blaming(law):
            head = self.atom(law.head.predicate, map(self.term, law.head.args))
            body = self.body(law.body, self.ranges[law], variables(*law.head.args))
            self.add_rule(head, [*body, *conditions])

    def add_rule(self, head: str, body: Sequence[str]) -> None:
        self.rules.append(f"{head} :- {'; '.join(body) or '#true'}.")

    def body(self, formula: Formula, scope: _Scope, needed: Sequence[Var] = ()) -> list[str]:
        """Return the literals of a rule body, which bind `needed` and its own variables."""
        if isinstance(formula, Some):
            formula = formula.body
        parts = conjuncts(formula)
        bound = {each for part in parts if self._binds(part) for each in free_variables(part)}
        unbound = [v for v in variables(*needed, *free_variables(formula)) if v not in bound]
        self.charge(scope[each] for each in variables(*needed, *free_variables(formula)))
        return [*(self.literal(part, scope) for part in parts), *self._guards(unbound, scope)]

    def charge(self, ranges: Iterable[Range]) -> None:
        """Count a rule's instances, and refuse too many: grounding cannot be interrupted."""
        size = len(self.objects)
        self._instances += prod(size * each.objects + len(each.constants) for each in ranges)
        if self._instances > _MAX_INSTANCES:
            cause = f"with {size} objects the laws have more than {_MAX_INSTANCES:,} instances"
            raise LimitError(cause, mend="ask about smaller worlds")

    def guard(self, variable: str, within: Range) -> str:
        """Return the literal that lets an ASP variable range over a range."""
        if not within.constants and within.objects:
            return f"object({variable})"
        if within not in self._shared:
            name = self._declare(within, 1)
            self.rules += [f"{name}({self.term(each)})." for each in _in_order(within.constants)]
            self.rules += [f"{name}(O) :- object(O)."] * within.objects
        return f"{self._shared[within]}({variable})"

    def literal(self, formula: Formula, scope: _Scope) -> str:
        match formula:
            case Atom(predicate, args):
                return self.atom(predicate, map(self.term, args))
            case Test(Struct("=", sides)):
                return " = ".join(map(self.term, sides))
            case Test(goal):
                return self._table(goal, scope)
            case Not(body):
                return f"not {self.literal(body, scope)}"
        shown = free_variables(formula)
        match formula:
            case Either(parts):
                bodies = [self.body(part, scope, shown) for part in parts]
            case AtLeast(cases, number):
                limit = max(0, min(number, 2**30))
                bodies = [[f"{self._count(cases, scope)} >= {limit}", *self._guards(shown, scope)]]
            case Count(cases, result):
                numbers = self._numbers(scope[result] if isinstance(result, Var) else Range(False))
                tally = [f"{numbers}(N,{self.term(result)})", f"{self._count(cases, scope)} = N"]
                bodies = [[*tally, *self._guards(shown, scope)]]
            case _:
                bodies = [self.body(formula, scope)]
        return self._helper([*map(self.term, shown)], bodies)

    def _binds(self, part: Formula) -> bool:
        """Whether a conjunct is true only of values within its variables' ranges."""
        match part:
            case Atom(predicate):
                return predicate not in self.ranges.loose
            case Not() | Test():
                return False
        return True

    def _guards(self, shown: Iterable[Var], scope: _Scope) -> list[str]:
        return [self.guard(self.term(each), scope[each]) for each in shown]

    def _count(self, cases: Sequence[Case], scope: _Scope) -> str:
        elements = []
        for number, (local, body) in enumerate(cases):
            # One atom for each solution keeps the aggregate small.
            shown = [*map(self.term, free_variables(body))]
            solution = self._helper(shown, [self.body(body, scope)])
            elements.append(f"{','.join([str(number), *map(self.term, local)])} : {solution}")
        return f"#count {{ {'; '.join(elements)} }}"

    def _helper(self, args: list[str], bodies: list[list[str]]) -> str:
        """Return an atom over `args` that holds where one of the bodies does."""
        renaming = {name: f"A{place}" for place, name in enumerate(args)}

        def renamed(literal: str) -> str:
            return _VARIABLE.sub(lambda v: renaming.setdefault(v[0], f"A{len(renaming)}"), literal)

        key = (len(args), *(tuple(map(renamed, body)) for body in bodies))
        if key not in self._shared:
            head = _applied(self._declare(key, len(args)), args)
            for body in bodies:
                self.add_rule(head, body)
        return _applied(self._shared[key], args)

    def _table(self, test: Struct, scope: _Scope) -> str:
        """Return an atom that holds of the values that pass a comparison."""
        shown = variables(test)
        numbered = [Var(str(place)) for place in range(len(shown))]
        key = (
            substitute(test, dict(zip(shown, numbered, strict=True))),
            *(scope[v] for v in shown),
        )
        if key not in self._shared:
            name, domain = self._declare(key, len(shown)), self.program.theory.domain
            for values in assignments({each: self._comparable(scope[each]) for each in shown}):
                if passes(test, values, domain):
                    self.rules.append(f"{_applied(name, map(self.term, values.values()))}.")
        return _applied(self._shared[key], map(self.term, shown))

    def _comparable(self, within: Range) -> list[Term]:
        return _in_order(within.constants.union(self.objects[: self.named * within.objects]))

    def _numbers(self, within: Range) -> str:
        """Return the predicate that pairs each count, as clingo knows it, with its constant."""
        if (key := ("numbers", within)) not in self._shared:
            name = self._declare(key, 2)
            counts = (each for each in _in_order(within.constants) if isinstance(each, int))
            self.rules += [f"{name}({n},{self.term(n)})." for n in counts if 0 <= n < 2**30]
        return self._shared[key]

    def _declare(self, key: object, arity: int) -> str:
        name = self._shared[key] = f"q{len(self._shared)}"
        self.rules.append(f"#defined {name}/{arity}.")
        return name


def _applied(name: str, args: Iterable[str]) -> str:
    return f"{name}({listed})" if (listed := ",".join(args)) else name


def _in_order(constants: Iterable[Term]) -> list[Term]:
    """Sets have no order that lasts between runs, and witnesses must."""
    return sorted(constants, key=repr)


def _fresh_names(program: Program, named: Sequence[Term], number: int) -> list[Term]:
    """Return names for objects: o1, o2, ... in concept worlds, and a, b, ... in relational ones."""
    domain = program.theory.domain
    letters = "" if domain else ascii_lowercase
    taken = {*domain.names, *domain.range("value")} if domain else named
    names = chain(letters, (f"o{n}" for n in count(len(letters) + 1)))
    return list(islice((name for name in names if name not in taken), max(0, number)))
