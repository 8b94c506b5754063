"""The three kinds of question, each reduced to a search for one world."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from intension.errors import InputError
from intension.logic.clauses import variable_named
from intension.logic.printer import format_term
from intension.logic.reader import parse_term
from intension.logic.terms import Predicate, Struct, Term, struct

__all__ = ["Statement", "read_statement"]


class Statement(NamedTuple):
    """`possible(G)` is true if `goal` has a world. The others are true if it has none."""

    text: str
    kind: Literal["possible", "necessary", "same"]
    goal: Term


def read_statement(statement: str | Term, predicates: Collection[Predicate] = ()) -> Statement:
    """Return a statement given as text or as a term. Raises `InputError` for any other term.

    `predicates` tell how many arguments the names in `same/2` take.
    """
    term = parse_term(statement) if isinstance(statement, str) else statement
    text = statement if isinstance(statement, str) else format_term(term)
    match term:
        case Struct("possible", (goal,)):
            return Statement(text, "possible", goal)
        case Struct("necessary", (goal,)):
            return Statement(text, "necessary", _denial(goal))
        case Struct("same", (str(first), str(second))):
            arity = min((each.arity for each in predicates if each.name == first), default=1)
            args = tuple(map(variable_named, range(arity)))
            one, other = Struct(first, args), Struct(second, args)
            only = [struct(",", a, struct("\\+", b)) for a, b in ((one, other), (other, one))]
            return Statement(text, "same", struct(";", *only))
        case Struct("possible" | "necessary" as kind, (_, _, *_)):
            mend = f"put a conjunction in brackets of its own: {kind}((a(X), b(X)))"
        case _:
            mend = "write possible(Goal), necessary(Goal) or same(Concept, Concept)"
    raise InputError(f"`{text}` is not a statement", mend=mend)


def _denial(goal: Term) -> Term:
    """Return the negation of a goal, opened so that a counterexample binds its variables."""
    match goal:
        case Struct("forall", (condition, action)):
            return struct(",", condition, struct("\\+", action))
        case Struct("\\+", (inner,)):
            return inner
    return struct("\\+", goal)
