"""Labelled examples as rows of codes, and the price of getting one wrong."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from intension.facts.bitsets import WORD, words_for
from intension.facts.tables import Constants, Positions, Rows
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate, Struct

__all__ = ["Atoms", "Costs", "Examples", "Goals"]


class Costs(NamedTuple):
    """The bits for a clause, for a positive left uncovered, and for a negative covered.

    `clause_bits` must be a sum over the literals. The other two may be infinite.
    """

    clause_bits: Callable[[Clause], float]
    miss: float
    error: float


class Atoms(NamedTuple):
    """Ground atoms in order: each one's place in `predicates`, and its arguments, padded."""

    predicates: tuple[Predicate, ...]
    kinds: Positions
    rows: Rows

    @staticmethod
    def of(facts: Sequence[Struct], constants: Constants) -> "Atoms":
        places: dict[tuple[str, int], int] = {}
        kinds = [places.setdefault((name, len(args)), len(places)) for name, args in facts]
        predicates = tuple(Predicate(*place) for place in places)
        arities = np.array([predicate.arity for predicate in predicates], dtype=np.intp)
        rows = np.zeros((len(facts), arities.max(initial=0)), dtype=np.int32)
        filled = np.arange(rows.shape[1]) < arities[kinds, None]
        rows[filled] = constants.encode([arg for _, args in facts for arg in args])
        return Atoms(predicates, np.array(kinds, dtype=np.intp), rows)

    def take(self, positions: Positions) -> "Atoms":
        return Atoms(self.predicates, self.kinds[positions], self.rows[positions])

    def about(self, predicate: Predicate) -> tuple[Positions, Rows]:
        """Return where the atoms of one predicate stand, and their arguments."""
        kind = self.predicates.index(predicate) if predicate in self.predicates else -1
        positions = (self.kinds == kind).nonzero()[0]
        rows = self.rows[positions, : predicate.arity]
        return positions, rows.reshape(len(positions), predicate.arity)

    def fact(self, position: int, constants: Constants) -> Struct:
        name, arity = self.predicates[self.kinds[position]]
        return constants.facts(name, self.rows[position : position + 1, :arity])[0]


class Examples(NamedTuple):
    """Atoms of which the first `positives` are true and the others false."""

    atoms: Atoms
    positives: int

    @property
    def total(self) -> int:
        return len(self.atoms.kinds)

    @property
    def negatives(self) -> int:
        return self.total - self.positives

    def take(self, positions: Positions) -> "Examples":
        """Return the examples at these positions, which must ascend."""
        return Examples(self.atoms.take(positions), int((positions < self.positives).sum()))

    def goals(self) -> "Goals":
        return Goals(self.atoms, np.arange(self.total), self.positives, self.negatives)


class Goals(NamedTuple):
    """Atoms in order of example. A clause covers an example if it derives any of its atoms.

    In a set of examples the negatives begin at the first whole word after the positives.
    """

    atoms: Atoms
    examples: Positions
    positives: int
    negatives: int

    @property
    def positive_words(self) -> int:
        return words_for(self.positives)

    @property
    def words(self) -> int:
        return self.positive_words + words_for(self.negatives)

    def bits(self, examples: Positions) -> Positions:
        """Return the bit that stands for each of these examples."""
        gap = self.positive_words * WORD - self.positives
        return examples + gap * (examples >= self.positives)
