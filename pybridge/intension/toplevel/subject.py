"""What the REPL needs of a model, whatever its kind."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from intension.errors import InputError
from intension.logic.clauses import Clause, Hypothesis
from intension.logic.terms import Predicate, Struct, Term
from intension.runtime.paths import FilePath

if TYPE_CHECKING:
    from intension.modal.beliefs import Beliefs

__all__ = ["Subject", "check_laws"]

_NO_RIVALS = "this model has weighted laws, not rival programs"


class Subject(ABC):
    @property
    @abstractmethod
    def predicates(self) -> frozenset[Predicate]:
        """What a user can call."""

    @abstractmethod
    def beliefs(self) -> "Beliefs":
        """Return what modal questions are asked of."""

    def hypotheses(self) -> Iterable[Hypothesis]:
        """Return every hypothesis, best first."""
        raise InputError(_NO_RIVALS, mend="see laws/0")

    def ranking(self, count: int) -> Iterable[str]:
        """Return lines that show the `count` most probable hypotheses."""
        raise InputError(_NO_RIVALS, mend="see laws/0")

    @abstractmethod
    def listing(self) -> Iterable[str]:
        """Return the laws and constraints that queries run under, one a line."""

    @abstractmethod
    def chances(self, goal: Struct) -> Iterable[tuple[Struct, float]]:
        """Return instances of a goal with their probabilities."""

    @abstractmethod
    def solutions(self, goal: Struct) -> Iterable[Struct]:
        """Return the instances of a goal that the best hypothesis makes true."""

    @abstractmethod
    def explain(self, fact: Struct) -> Iterable[str]:
        """Return lines that say why a fact holds or fails."""

    @abstractmethod
    def save(self, path: FilePath) -> None: ...

    def is_extended_by(self, clauses: Sequence[Clause]) -> bool:
        """Return whether a file of these clauses speaks of the same worlds as this model."""
        from intension.modal.beliefs import called_in
        from intension.modal.language.program import VALUE

        defined = {*self.predicates, *(clause.head.predicate for clause in clauses)}
        return VALUE not in called_in(clauses) - defined

    def add(self, clauses: Sequence[Clause]) -> None:
        """Add clauses to every hypothesis, or raise `InputError` and change nothing."""
        raise InputError("laws can be added to theories and concepts only")

    def retract(self, clause: Clause) -> bool:
        """Take a clause out of every hypothesis, and return whether any had it."""
        raise InputError("laws can be retracted from theories and concepts only")

    def enter(self, facts: Sequence[Term]) -> None:
        """Make these facts the world in which concepts are run."""
        raise InputError("only concepts are run in a world of your choice", mend="use add_law/1")


def check_laws(beliefs: "Beliefs") -> None:
    """Raise `InputError` if a law is outside the language, or recurs through a negation."""
    from intension.modal.language.program import Program

    Program(beliefs.theory, [], also=sorted(beliefs.theory.own))
