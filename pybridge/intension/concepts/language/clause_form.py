"""A core formula as a Prolog clause, which `rules.rule_formula` reads back as its equal."""

from collections import Counter
from collections.abc import Mapping
from functools import reduce

from intension.concepts import formula as core
from intension.concepts.domain import Domain
from intension.logic.clauses import Clause
from intension.logic.terms import ListTerm, Struct, Term, Var, conjunction, struct

__all__ = ["as_clause"]

type _Names = Mapping[core.Variable, Var]

_OBJECT = Var("X")
_LETTERS = {"object": "YZW", "dimension": "DE", "ordered": "DE", "value": "V", "count": "NM"}


def as_clause(name: str, rule: core.Formula, domain: Domain, *leading: Term) -> Clause:
    """`name(leading..., X) :- Body`, which plain Prolog can run given a world's facts."""
    goals = _Writer(domain).goals(rule, {core.X: _OBJECT})
    if not goals or goals[0].name not in ("value", "other") or goals[0].args[0] != _OBJECT:
        goals.insert(0, struct("object", _OBJECT))
    return Clause.from_term(struct(":-", struct(name, *leading, _OBJECT), conjunction(goals)))


class _Writer:
    """Writes the goals of one clause, giving each binder a variable of its own."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._used = Counter[str]()

    def goals(self, formula: core.Formula, names: _Names) -> list[Struct]:
        match formula:
            case core.Truth(value):
                return [] if value else [Struct("false")]
            case core.Not(body):
                return [struct("\\+", self._goal(body, names))]
            case core.Compare():
                return self._comparison(formula, names)
            case core.Join("and", left, right):
                return self.goals(left, names) + self.goals(right, names)
            case core.Join():
                return [_any([self._goal(case, names) for case in _alternatives(formula)])]
            case core.Quantify("exists", variable, body):
                generators, rest, inner = self._range(variable, body, "and", names)
                return generators + self.goals(rest, inner)
            case core.Quantify(_, variable, body):
                generators, rest, inner = self._range(variable, body, "implies", names)
                while isinstance(rest, core.Join) and rest.connective == "implies":
                    generators += self.goals(rest.left, inner)
                    rest = rest.right
                return [struct("forall", conjunction(generators), self._goal(rest, inner))]
        raise ValueError(f"a rule cannot hold {formula}")

    def _goal(self, formula: core.Formula, names: _Names) -> Term:
        return conjunction(self.goals(formula, names))

    def _fresh(self, kind: str) -> Var:
        letters = _LETTERS[kind]
        lap, position = divmod(self._used[letters], len(letters))
        self._used[letters] += 1
        return Var(f"{letters[position]}{lap + 1 if lap else ''}")

    def _range(
        self, variable: core.Variable, body: core.Formula, connective: str, names: _Names
    ) -> tuple[list[Struct], core.Formula, _Names]:
        """The goals that generate a variable's bindings, the rest of the body, and its names."""
        name = self._fresh(variable.sort)
        others, rest = core.restriction(variable, body, connective)
        inner = {**names, variable: name}
        if others:
            generators = [struct("other", inner[other], name) for other in others]
        elif variable.sort == "value":
            generators = [struct("member", name, ListTerm(self._domain.range("value")))]
        else:
            every = self._domain.range(variable.sort) == self._domain.names
            sort = "dimension" if variable.sort == "ordered" and every else variable.sort
            generators = [struct(sort, name)]
        return generators, rest or core.Truth(True), inner

    def _comparison(self, formula: core.Compare, names: _Names) -> list[Struct]:
        left, right = formula.left, formula.right
        if formula.operator == "=" and isinstance(left, core.Value | core.Count):
            goals, term = self._term(right, names)
            return [*goals, self._lookup(left, term, names)]
        before, first = self._term(left, names)
        after, second = self._term(right, names)
        return [*before, *after, struct(formula.operator, first, second)]

    def _term(self, term: core.Term, names: _Names) -> tuple[list[Struct], Term]:
        """The goals that compute a term, and what then stands for it."""
        if isinstance(term, core.Value | core.Count):
            result = self._fresh("value" if isinstance(term, core.Value) else "count")
            return [self._lookup(term, result, names)], result
        return [], names[term] if isinstance(term, core.Variable) else term

    def _lookup(self, term: core.Value | core.Count, result: Term, names: _Names) -> Struct:
        if isinstance(term, core.Value):
            return struct("value", names[term.object], self._term(term.dimension, names)[1], result)
        goals, body = [], term.body
        for variable in term.variables:
            # A restriction may name only variables that are already bound.
            last = variable == term.variables[-1]
            generators, rest, names = self._range(
                variable, body if last else core.Truth(True), "and", names
            )
            goals += generators
        tests = self.goals(rest, names) if term.variables else self.goals(body, names)
        if not all(map(_succeeds_once, core.operands(body, "and"))):
            tests = [struct("\\+", struct("\\+", conjunction(tests)))]
        return struct("aggregate_all", "count", conjunction(goals + tests), result)


def _alternatives(formula: core.Join) -> list[core.Formula]:
    """Cases whose disjunction means the same as the formula."""
    left, right = formula.left, formula.right
    if formula.connective == "or":
        return core.operands(formula, "or")
    if formula.connective == "implies":
        return [core.Not(left), right]
    return [
        core.Join("and", left if row & 2 else core.Not(left), right if row & 1 else core.Not(right))
        for row, true in enumerate(core.CONNECTIVES[formula.connective])
        if true
    ]


def _any(goals: list[Term]) -> Struct:
    *earlier, left, right = goals
    return reduce(
        lambda rest, goal: struct(";", goal, rest), reversed(earlier), struct(";", left, right)
    )


def _succeeds_once(formula: core.Formula) -> bool:
    """Whether Prolog finds at most one proof, so that counting proofs counts bindings."""
    if isinstance(formula, core.Quantify):
        return formula.quantifier == "forall"
    return not isinstance(formula, core.Join)
