"""The one clause representation. Whatever is learned is a distribution over such programs."""

from collections.abc import Mapping
from typing import NamedTuple

from intension.errors import InputError
from intension.logic.terms import (
    Struct,
    Term,
    Var,
    conjunction,
    operands,
    struct,
    substitute,
    variables,
)

__all__ = ["Clause", "Hypothesis", "Literal", "as_goal", "variable_named"]


def as_goal(term: Term) -> Struct:
    """Return a term as a goal, or raise `InputError` if it is a variable, number or list."""
    if isinstance(term, Struct):
        return term
    if isinstance(term, str):
        return Struct(term)
    found = f"the variable {term.name}" if isinstance(term, Var) else "a number, list or string"
    raise InputError(
        f"expected a fact or goal but found {found}",
        mend="a predicate's name starts with a lower-case letter or stands in single quotes",
    )


def variable_named(number: int) -> Var:
    """Return the variable that is shown in this place: X, Y, Z, W, V, U, then X6, X7, ..."""
    return Var("XYZWVU"[number] if number < 6 else f"X{number}")


class Literal(NamedTuple):
    r"""A goal or its negation. `X \= Y` is a negated `=`.

    The goal may be a control construct such as `;` or `forall/2`, where the language has them.
    """

    atom: Struct
    negated: bool = False

    @staticmethod
    def from_term(term: Term) -> "Literal":
        match as_goal(term):
            case Struct("\\+" | "not", (goal,)):
                return Literal(as_goal(goal), negated=True)
            case Struct("\\=", (left, right)):
                return Literal(struct("=", left, right), negated=True)
            case goal:
                return Literal(goal)

    def to_term(self) -> Struct:
        if not self.negated:
            return self.atom
        if self.atom.predicate == ("=", 2):
            return Struct("\\=", self.atom.args)
        return struct("\\+", self.atom)


class Clause(NamedTuple):
    """`head :- body`, or a fact if the body is empty. An exception is written `-head`."""

    head: Struct
    body: tuple[Literal, ...] = ()
    exception: bool = False

    @staticmethod
    def from_term(term: Term) -> "Clause":
        head = as_goal(term)
        body: tuple[Literal, ...] = ()
        if head.name == ":-" and len(head.args) == 2:
            goals = operands(",", head.args[1])
            head = as_goal(head.args[0])
            body = tuple(Literal.from_term(goal) for goal in goals if goal != "true")
        if head.name == "-" and len(head.args) == 1:
            return Clause(as_goal(head.args[0]), body, exception=True)
        return Clause(head, body)

    def to_term(self) -> Struct:
        head = struct("-", self.head) if self.exception else self.head
        if not self.body:
            return head
        return struct(":-", head, conjunction(literal.to_term() for literal in self.body))

    def variables(self) -> list[Var]:
        return variables(self.head, *(literal.atom for literal in self.body))

    def substitute(self, values: Mapping[Var, Term]) -> "Clause":
        body = (Literal(as_goal(substitute(atom, values)), negated) for atom, negated in self.body)
        return Clause(as_goal(substitute(self.head, values)), tuple(body), self.exception)

    def renamed(self) -> "Clause":
        """Return this clause with its variables called X, Y, Z, ... in order of occurrence."""
        return self.substitute({old: variable_named(n) for n, old in enumerate(self.variables())})


class Hypothesis(NamedTuple):
    """A program and its posterior probability."""

    clauses: tuple[Clause, ...]
    probability: float = 1.0
