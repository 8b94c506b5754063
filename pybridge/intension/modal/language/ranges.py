r"""What each variable ranges over: objects, dimensions, values or counts.

In `\+ a(X), \+ b(X)` nothing binds X, and yet it must stand for an object and never for a colour.
A variable takes its range from the places where it occurs, and a defined predicate's places take
theirs from its laws. That evidence is a set of constants and of the marks below.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import product
from math import prod
from typing import NamedTuple

from intension.errors import InputError, LimitError
from intension.logic.terms import Predicate, Struct, Term, Var, variables
from intension.modal.language.arithmetic import check_order, evaluate
from intension.modal.language.formulas import Atom, Count, Formula, Test, walk
from intension.modal.language.program import DIMENSION, ORDERED, VALUE, Law, Program, callees

__all__ = ["Range", "Ranges", "assignments"]

_SPARE_ROUNDS = 50
_MAX_NUMBERS = 100_000
_MAX_ASSIGNMENTS = 1_000_000


class _Mark(Enum):
    OBJECT = auto()
    #: A dimension or one of its values.
    FEATURE = auto()
    #: The result of counting or of `is`.
    NUMBER = auto()
    COMPARED = auto()
    EQUATED = auto()


type _Evidence = set[Term | _Mark]


class Range(NamedTuple):
    """Some constants and, if `objects`, whatever objects the world has."""

    objects: bool
    constants: frozenset[Term] = frozenset()


class Ranges:
    """The ranges of a program's variables, in worlds of at most `size` objects."""

    def __init__(self, program: Program, size: int) -> None:
        self._program = program
        self._domain = program.theory.domain
        self._size = size
        self._places: defaultdict[tuple[Predicate, int], _Evidence] = defaultdict(set)
        self._evidence: dict[Law, defaultdict[Var, _Evidence]] = {}
        self._leaves = {
            law: [part for part in walk(law.body) if isinstance(part, Atom | Test | Count)]
            for law in program.laws
        }
        self._gather()
        found = [each for law in self._evidence.values() for each in law.values()]
        self._numbers = _constants(*(each for each in found if _Mark.NUMBER in each))
        #: Predicates such as `differ(A,B) :- A \= B`, which are true of things of any kind.
        self.loose: set[Predicate] = set()
        self._ranges = {law: self._decide(law) for law in program.laws}

    def __getitem__(self, law: Law) -> dict[Var, Range]:
        return self._ranges[law]

    def of_places(self, predicate: Predicate) -> list[Range]:
        """Return what each argument of a predicate can be."""
        places = (self._places[predicate, place] for place in range(predicate.arity))
        return [self._range(evidence, in_head=True) for evidence in places]

    def named_objects(self) -> list[Term]:
        """Return the constants that stand for objects, which every relational world holds."""
        if self._domain:
            return []
        uses = (use for law in self._leaves for use in self._constant_uses(law))
        return list(dict.fromkeys(term for term, evidence in uses if _Mark.NUMBER not in evidence))

    def stray_values(self) -> list[Term]:
        """Return the constants that the program takes for values, but the domain lacks."""
        if self._domain is None:
            return []
        uses = (use for law in self._leaves for use in self._constant_uses(law))
        known = {*self._domain.names, *self._domain.range("value")}
        strays = (term for term, found in uses if _Mark.FEATURE in found and term not in known)
        return list(dict.fromkeys(strays))

    def check_comparisons(self) -> None:
        """Raise `InputError` for a comparison of names that no order covers."""
        for law, leaves in self._leaves.items():
            if self._domain is None or ORDERED in callees(law.body):
                continue
            for test in (leaf.goal for leaf in leaves if isinstance(leaf, Test)):
                choices = {each: _constants(self._evidence[law][each]) for each in variables(test)}
                with self._program.blaming(law):
                    check_order(test, choices, self._domain)

    def _constant_uses(self, law: Law) -> Iterator[tuple[Term, _Evidence]]:
        for leaf in [law.head, *self._leaves[law]]:
            match leaf:
                case Atom(_, args):
                    uses = list(zip(args, self._evidence_for(leaf), strict=True))
                case Test(Struct("=", sides)):
                    shared = set().union(*(self._evidence[law][v] for v in variables(*sides)))
                    uses = [(side, shared) for side in sides]
                case _:
                    continue
            yield from (use for use in uses if not isinstance(use[0], Var))

    def _gather(self) -> None:
        self._evidence = {law: defaultdict(set) for law in self._leaves}
        known = -1
        for _ in range(len(self._leaves) + _SPARE_ROUNDS):
            for law in reversed(self._leaves):
                with self._program.blaming(law):
                    self._learn_from(law)
            sets = [each for law in self._evidence.values() for each in law.values()]
            before, known = known, sum(map(len, [*sets, *self._places.values()]))
            if known == before:
                return
        raise LimitError("a recursion makes ever new numbers", mend="use `is` in no recursion")

    def _learn_from(self, law: Law) -> None:
        found = self._evidence[law]
        for leaf in self._leaves[law]:
            for term, evidence in self._clues(leaf, found):
                if isinstance(term, Var):
                    found[term] |= evidence
        for term, place in zip(law.head.args, self._evidence_for(law.head), strict=True):
            if not isinstance(term, Var):
                place.add(term)
            elif law.head.predicate in self._program.theory.varying:
                found[term].add(_Mark.OBJECT)
            else:
                place |= found[term]

    def _clues(
        self, leaf: Formula, found: defaultdict[Var, _Evidence]
    ) -> Iterator[tuple[Term, _Evidence]]:
        match leaf:
            case Atom(_, args):
                yield from zip(args, self._evidence_for(leaf), strict=True)
            case Count(cases, result):
                most = sum(prod(self._width(found[v]) for v in local) for local, _ in cases)
                yield result, _numbers(range(most + 1))
            case Test(Struct("=", (left, right))):
                for one, other in ((left, right), (right, left)):
                    yield (
                        one,
                        {_Mark.EQUATED, *(found[other] if isinstance(other, Var) else [other])},
                    )
            case Test(goal):
                for each in variables(goal):
                    yield each, {_Mark.COMPARED}
                if goal.name == "is":
                    inputs = {
                        each: list(_constants(found[each])) for each in variables(goal.args[1])
                    }
                    results = {evaluate(goal.args[1], values) for values in assignments(inputs)}
                    yield goal.args[0], _numbers([each for each in results if each is not None])

    def _width(self, evidence: _Evidence) -> int:
        """At most how many values a counted variable takes, given those of the others."""
        if _Mark.NUMBER in evidence and _Mark.FEATURE not in evidence:
            return 1
        return self._size + len(_constants(evidence))

    def _evidence_for(self, atom: Atom) -> list[_Evidence]:
        predicate, theory = atom.predicate, self._program.theory
        if predicate not in theory.built_in and predicate not in theory.varying:
            return [self._places[predicate, place] for place in range(predicate.arity)]
        if self._domain is None or predicate not in (DIMENSION, ORDERED, VALUE):
            return [{_Mark.OBJECT} for _ in atom.args]
        names: _Evidence = {_Mark.FEATURE, *self._domain.names}
        if predicate != VALUE:
            return [names]
        if isinstance(name := atom.args[1], Var):
            return [{_Mark.OBJECT}, names, {_Mark.FEATURE, *self._domain.range("value")}]
        if not isinstance(name, str) or name not in names:
            mend = f"use one of {', '.join(self._domain.names)}, or give it with --dimension"
            raise InputError(f"there is no dimension {name}", mend=mend)
        return [{_Mark.OBJECT}, names, {_Mark.FEATURE, *self._domain[name].values}]

    def _decide(self, law: Law) -> dict[Var, Range]:
        for term, evidence in self._constant_uses(law) if self._domain else ():
            if _Mark.OBJECT in evidence and not evidence & {_Mark.FEATURE, _Mark.NUMBER}:
                with self._program.blaming(law):
                    cause = f"{term} stands for an object, but a concept world's have no names"
                    raise InputError(cause, mend="use a variable, which starts with a capital")
        ranges, found = {}, self._evidence[law]
        for variable in dict.fromkeys([*variables(*law.head.args), *found]):
            evidence, in_head = found[variable], variable in law.head.args
            if _Mark.OBJECT in evidence and evidence & {_Mark.NUMBER, _Mark.COMPARED}:
                mend = "compare counts or dimensions' values, or use a relation such as taller/2"
                with self._program.blaming(law):
                    cause = f"{variable.name} is used both as an object and as a number"
                    raise InputError(cause, mend=mend)
            ranges[variable] = self._range(evidence, in_head)
            if in_head and not evidence & {_Mark.OBJECT, _Mark.FEATURE, _Mark.NUMBER}:
                self.loose.add(law.head.predicate)
        return ranges

    def _range(self, evidence: _Evidence, in_head: bool) -> Range:
        constants = _constants(evidence)
        if evidence & {_Mark.FEATURE, _Mark.NUMBER}:
            return Range(_Mark.OBJECT in evidence, constants)
        if _Mark.OBJECT in evidence:
            return Range(True)
        # With no better evidence, a helper's argument must cover whatever it may be called with.
        if self._domain is None:
            tested = _Mark.COMPARED in evidence or (in_head and _Mark.EQUATED in evidence)
            return Range(True, self._numbers if tested else frozenset())
        anything = self._numbers.union(constants, self._domain.names, self._domain.range("value"))
        if constants or _Mark.COMPARED in evidence:
            return Range(False, anything)
        return Range(True, anything if in_head and evidence else frozenset())


def assignments(choices: Mapping[Var, Sequence[Term]]) -> Iterator[dict[Var, Term]]:
    """Yield every way to give each variable one of its choices."""
    if prod(map(len, choices.values())) > _MAX_ASSIGNMENTS:
        cause = f"a comparison has more than {_MAX_ASSIGNMENTS:,} combinations of values"
        raise LimitError(cause, mend="compare fewer variables at once")
    for values in product(*choices.values()):
        yield dict(zip(choices, values, strict=True))


def _constants(*evidence: _Evidence) -> frozenset[Term]:
    return frozenset(each for found in evidence for each in found if not isinstance(each, _Mark))


def _numbers(numbers: Sequence[Term]) -> _Evidence:
    if len(numbers) > _MAX_NUMBERS:
        cause = f"a count or `is` can give more than {_MAX_NUMBERS:,} different numbers"
        raise LimitError(cause, mend="compare counts with integers")
    return {_Mark.NUMBER, *numbers}
