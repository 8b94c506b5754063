"""The language bias: which heads and body literals a clause may have, and how many."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from intension.errors import LimitError
from intension.logic.clauses import Clause, Literal
from intension.logic.terms import Predicate, Struct, Var, substitute

__all__ = ["Language", "Mode", "Slot", "plain_mode"]


MOST_VARIABLES = 24
MOST_LITERALS = 1000


class Slot(NamedTuple):
    """A place for a variable of some type. An input has its value before the literal is called."""

    variable: Var
    type: str
    input: bool = False


class Mode(NamedTuple):
    r"""One kind of literal, such as `parent(A,B)`, `\+ female(A)` or `colour(A,red)`."""

    literal: Literal
    slots: tuple[Slot, ...]

    @property
    def predicate(self) -> Predicate:
        return self.literal.atom.predicate

    def filled(self, variables: Sequence[Var]) -> Literal:
        """Return the literal with these variables in its slots."""
        values = {slot.variable: name for slot, name in zip(self.slots, variables, strict=True)}
        atom, negated = self.literal
        args = tuple([substitute(arg, values) for arg in atom.args])
        return Literal(Struct(atom.name, args), negated)

    def negation(self) -> "Mode":
        return Mode(Literal(self.literal.atom, negated=True), self.slots)


@dataclass(frozen=True)
class Language:
    """The clauses that a search may form.

    A body literal shares a variable with the literals before it, unless `detached` is set.
    """

    heads: tuple[Mode, ...]
    modes: tuple[Mode, ...]
    max_vars: int = 6
    max_body: int = 6
    #: How many literals may lie between the head and a variable.
    max_depth: int | None = None
    #: Whether one literal may name a variable twice.
    repeats: bool = True
    #: The slots of the head whose variables must occur in the body.
    required: tuple[int, ...] = ()
    #: Whether a clause may have no body, and a positive example may be listed as a fact.
    facts: bool = True
    detached: bool = False
    #: The literals by which a clause may call a target.
    calls: tuple[Mode, ...] = ()
    invention: bool = False
    #: The most clauses in a program that is recursive or invents a predicate.
    max_clauses: int = 4
    #: Forbidden literals: a name, and for each argument its place in the head or `None`.
    banned: frozenset[tuple[str, tuple[int | None, ...]]] = frozenset()
    #: In order, all the values of each quantity that has thresholds at only some of them.
    scales: tuple[tuple[float, ...], ...] = ()
    #: A last test of a clause, or of the clauses of a program that is recursive or invents.
    admits: Callable[[Sequence[Clause]], bool] | None = None

    def __post_init__(self) -> None:
        if self.max_vars > MOST_VARIABLES or self.max_body > MOST_LITERALS:
            cause = (
                f"a clause may have {MOST_VARIABLES} variables and {MOST_LITERALS} literals at most"
            )
            raise LimitError(cause, mend="lower max_vars or max_body")

    def bounds(self) -> str:
        return f"at most {self.max_vars} variables and {self.max_body} body literals a clause"


def plain_mode(name: str, types: Sequence[str], inputs: Sequence[bool] | bool = False) -> Mode:
    """Return the mode of a predicate that has a variable for each argument."""
    flags = [inputs] * len(types) if isinstance(inputs, bool) else inputs
    slots = tuple(
        Slot(Var(f"A{place}"), kind, flag)
        for place, (kind, flag) in enumerate(zip(types, flags, strict=True))
    )
    return Mode(Literal(Struct(name, tuple(slot.variable for slot in slots))), slots)
