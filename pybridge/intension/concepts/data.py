"""Labelled worlds, as learners take them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import ABSENT, Domain, Worlds

__all__ = ["BLANK", "ConceptData", "Observations"]

BLANK = -1


@dataclass(frozen=True, eq=False)
class Observations:
    """One concept's worlds, in the order they were seen. Arrays have shape (worlds, slots)."""

    worlds: Worlds
    #: 1, 0, or `BLANK` for an object without a label and for an empty slot.
    labels: NDArray[np.int8]
    #: Each object's position among all the rows of its table, and its line there.
    file_rows: NDArray[np.int64]
    lines: NDArray[np.int64]
    #: Each world's name, and the name of the sequence of worlds that it is part of.
    names: tuple[str, ...]
    lists: tuple[str, ...]
    #: Shape (worlds, slots, 2): how many people answered yes and no, where that is known.
    human: NDArray[np.float64] | None = None

    @property
    def present(self) -> NDArray[np.bool_]:
        return np.asarray(self.worlds[:, :, 0] != ABSENT)

    @property
    def sizes(self) -> NDArray[np.int64]:
        """Shape (worlds,): how many objects each world has."""
        return np.asarray(self.present.sum(axis=1))

    def in_file_order[T: np.generic](self, values: NDArray[T]) -> NDArray[T]:
        """Values given by world and slot, as one for each of this concept's rows."""
        present = self.present
        return values[present][np.argsort(self.file_rows[present])]


@dataclass(frozen=True, eq=False)
class ConceptData:
    """The concepts of one table, in order of first appearance, and the domain they share."""

    domain: Domain
    concepts: Mapping[str, Observations]

    @property
    def largest_world(self) -> int:
        return max(int(seen.worlds.shape[1]) for seen in self.concepts.values())
