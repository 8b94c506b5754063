"""What the model sees: types of entities, and relations over them as sparse cells."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from intension.logic.terms import Predicate, Term

__all__ = ["Dataset", "Floats", "Integers", "Relation"]

type Integers = NDArray[np.int64]
type Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Relation:
    """A true-or-false table with one axis for each of `types`.

    `true` and `other` hold one distinct cell a row, as entities' numbers within their types. In a
    `closed` relation the `other` cells are missing and unlisted ones false; in an open one the
    `other` cells are false and unlisted ones missing. An `undirected` relation lists each pair
    both ways round, and each of the two cells counts for half.
    """

    name: str
    types: tuple[str, ...]
    true: Integers
    other: Integers
    closed: bool = True
    undirected: bool = False

    @property
    def predicate(self) -> Predicate:
        return Predicate(self.name, len(self.types))

    @property
    def weight(self) -> float:
        """The power to which this relation's likelihood is raised."""
        return 0.5 if self.undirected else 1.0


@dataclass(frozen=True, eq=False)
class Dataset:
    """The names of each type's entities, and the relations among them.

    Arrays over all entities, such as a partition, hold one type after another.
    """

    types: Mapping[str, tuple[Term, ...]]
    relations: tuple[Relation, ...]

    @property
    def size(self) -> int:
        """The number of entities of all types."""
        return sum(map(len, self.types.values()))

    @property
    def listed(self) -> int:
        """The number of cells that are listed, which is what time and memory follow."""
        return sum(len(relation.true) + len(relation.other) for relation in self.relations)

    @cached_property
    def spans(self) -> dict[str, slice]:
        """Where each type's entities lie in an array over all entities."""
        ends = pairwise(accumulate(map(len, self.types.values()), initial=0))
        return {kind: slice(*span) for kind, span in zip(self.types, ends, strict=True)}

    def positions(self, relation: Relation, cells: Integers) -> Integers:
        """Return cells of a relation as positions in an array over all entities."""
        return cells + np.array([self.spans[kind].start for kind in relation.types], np.int64)

    def link_rate(self, relation: Relation) -> float:
        """Return the share of a relation's observed cells that are true."""
        cells = math.prod(len(self.types[kind]) for kind in relation.types)
        true, other = len(relation.true), len(relation.other)
        return true / max(cells - other if relation.closed else true + other, 1)
