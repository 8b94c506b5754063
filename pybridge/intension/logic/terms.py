"""Prolog terms as immutable Python values. An atom is a `str` and a number is itself."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

__all__ = [
    "ListTerm",
    "Predicate",
    "String",
    "Struct",
    "Term",
    "Var",
    "conjunction",
    "is_ground",
    "operands",
    "struct",
    "substitute",
    "subterms",
    "variables",
]


class Var(NamedTuple):
    """A variable, named as in Prolog. The reader calls each anonymous one `_1`, `_2`, ..."""

    name: str


class Predicate(NamedTuple):
    name: str
    arity: int

    def __str__(self) -> str:
        return f"{self.name}/{self.arity}"


class Struct(NamedTuple):
    """A compound term or a goal. With no arguments it is a goal such as `impossible`."""

    name: str
    args: tuple["Term", ...] = ()

    @property
    def predicate(self) -> Predicate:
        return Predicate(self.name, len(self.args))


@dataclass(frozen=True, slots=True)
class ListTerm:
    """A proper list. One with an open tail is a chain of `'[|]'` structs."""

    items: tuple["Term", ...] = ()


@dataclass(frozen=True, slots=True)
class String:
    """Text in double quotes, which Prolog keeps apart from the atom of the same letters."""

    text: str


type Term = str | int | float | Var | Struct | ListTerm | String


def struct(name: str, *args: Term) -> Struct:
    """Return `name(args...)`."""
    return Struct(name, args)


def subterms(term: Term) -> Iterator[Term]:
    """Yield a term and every term inside it, from left to right."""
    yield term
    if isinstance(term, Struct | ListTerm):
        for part in term.args if isinstance(term, Struct) else term.items:
            yield from subterms(part)


def variables(*terms: Term) -> list[Var]:
    """Return the distinct variables of the terms, in order of first occurrence."""
    parts = (part for term in terms for part in subterms(term))
    return list(dict.fromkeys(part for part in parts if isinstance(part, Var)))


def is_ground(term: Term) -> bool:
    """Return whether a term has no variables."""
    if isinstance(term, Struct | ListTerm):
        return all(map(is_ground, term.args if isinstance(term, Struct) else term.items))
    return not isinstance(term, Var)


def substitute(term: Term, values: Mapping[Var, Term]) -> Term:
    """Return `term` with each variable in `values` replaced, all at once."""
    if isinstance(term, Var):
        return values.get(term, term)
    if isinstance(term, Struct):
        return Struct(term.name, tuple([substitute(arg, values) for arg in term.args]))
    if isinstance(term, ListTerm):
        return ListTerm(tuple([substitute(item, values) for item in term.items]))
    return term


def operands(operator: str, term: Term) -> list[Term]:
    """Return the terms that a binary operator joins: `a, (b, c)` has three under `","`."""
    if isinstance(term, Struct) and term.predicate == (operator, 2):
        return [operand for side in term.args for operand in operands(operator, side)]
    return [term]


def conjunction(goals: Iterable[Term]) -> Term:
    """Return the goals joined by commas, or `true` if there are none."""
    backwards = list(goals)[::-1] or ["true"]
    return reduce(lambda rest, goal: struct(",", goal, rest), backwards)
