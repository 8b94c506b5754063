"""First-order formulas over a world's predicates: what goals mean, and what the engines run."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from intension.logic.terms import (
    Predicate,
    Struct,
    Term,
    Var,
    variables,
)

__all__ = [
    "All",
    "AtLeast",
    "Atom",
    "Case",
    "Count",
    "Either",
    "Formula",
    "Not",
    "Some",
    "Test",
    "both",
    "conjuncts",
    "free_variables",
    "hoisted",
    "negation",
    "replaced",
    "some",
    "walk",
]


@dataclass(frozen=True)
class Atom:
    """A predicate applied to variables and constants."""

    predicate: Predicate
    args: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Test:
    """`=`, `is` or a comparison: true or false whatever the world."""

    goal: Struct


@dataclass(frozen=True)
class Not:
    body: "Formula"


@dataclass(frozen=True)
class All:
    parts: tuple["Formula", ...]


@dataclass(frozen=True)
class Either:
    parts: tuple["Formula", ...]


@dataclass(frozen=True)
class Some:
    """The body is true for some values of the variables."""

    variables: tuple[Var, ...]
    body: "Formula"


#: One kind of solution to count: the distinct values of these variables that make the body true.
type Case = tuple[tuple[Var, ...], Formula]


@dataclass(frozen=True)
class AtLeast:
    cases: tuple[Case, ...]
    number: int


@dataclass(frozen=True)
class Count:
    cases: tuple[Case, ...]
    result: Term


type Formula = Atom | Test | Not | All | Either | Some | AtLeast | Count


def both(parts: Iterable[Formula]) -> Formula:
    """Return the conjunction of the parts."""
    flat = tuple(each for part in parts for each in conjuncts(part))
    return flat[0] if len(flat) == 1 else All(flat)


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, All) else (formula,)


def negation(formula: Formula) -> Formula:
    match formula:
        case Not(body):
            return body
        case Either(parts):
            return both(map(negation, parts))
    return Not(formula)


def some(local: Sequence[Var], body: Formula) -> Formula:
    """Return `body` with `local` quantified, each variable over as few conjuncts as will do.

    A long body so becomes a chain of short joins, whose grounding is small.
    """
    parts = list(conjuncts(body))
    free = {part: set(free_variables(part)) for part in parts}
    pending = [each for each in local if any(each in free[part] for part in parts)]
    while pending:
        groups = ([part for part in parts if each in free[part]] for each in pending)
        group = min(groups, key=lambda group: len(set().union(*map(free.__getitem__, group))))
        inside = set().union(*map(free.__getitem__, group))
        group = [part for part in parts if free[part] <= inside and free[part] & set(pending)]
        rest = [part for part in parts if part not in group]
        bound = [v for v in pending if v in inside and not any(v in free[part] for part in rest)]
        joined = Some(tuple(bound), both(group))
        free[joined] = inside - set(bound)
        parts = [*rest, joined]
        pending = [each for each in pending if each not in bound]
    return both(parts)


def hoisted(formula: Formula) -> tuple[list[Var], list[Formula]]:
    """Return the outermost existential variables and the conjuncts about them: `some` undone."""
    match formula:
        case Some(local, body):
            inner, parts = hoisted(body)
            return [*local, *inner], parts
        case All(parts):
            each = [hoisted(part) for part in parts]
            return [v for local, _ in each for v in local], [p for _, found in each for p in found]
    return [], [formula]


def replaced(formula: Formula, old: Predicate, new: Predicate) -> Formula:
    """Return a formula with one predicate for another, wherever it is not negated or counted."""
    match formula:
        case Atom(predicate, args) if predicate == old:
            return Atom(new, args)
        case All(parts) | Either(parts):
            return type(formula)(tuple(replaced(part, old, new) for part in parts))
        case Some(local, body):
            return Some(local, replaced(body, old, new))
    return formula


def walk(formula: Formula) -> Iterator[Formula]:
    """Yield a formula and every formula inside it."""
    yield formula
    match formula:
        case Not(body) | Some(_, body):
            yield from walk(body)
        case All(parts) | Either(parts):
            for part in parts:
                yield from walk(part)
        case AtLeast(cases) | Count(cases):
            for _, body in cases:
                yield from walk(body)


def free_variables(formula: Formula) -> list[Var]:
    """Return the variables that no quantifier in the formula binds, in order of occurrence."""
    match formula:
        case Atom(_, args) | Test(Struct(_, args)):
            return variables(*args)
        case Not(body):
            return free_variables(body)
        case All(parts) | Either(parts):
            return list(dict.fromkeys(each for part in parts for each in free_variables(part)))
        case Some(local, body):
            return [each for each in free_variables(body) if each not in local]
        case AtLeast(cases):
            return free_variables(Either(tuple(Some(*case) for case in cases)))
        case Count(cases, result):
            return variables(*free_variables(AtLeast(cases, 1)), result)
    raise AssertionError(formula)
