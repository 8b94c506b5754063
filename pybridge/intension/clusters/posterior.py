"""What inference returns: the best partition, samples, and the blocks that a partition makes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from intension.clusters.data import Dataset, Floats, Integers, Relation
from intension.logic.terms import Struct, Term

__all__ = [
    "Agreement",
    "Blocks",
    "Law",
    "Posterior",
    "Sample",
    "adjusted_rand",
    "cluster_name",
    "count_blocks",
    "relabelled",
]


@dataclass(frozen=True, eq=False)
class Sample:
    """A partition of every type, with α and β. Each type's clusters count from 0, largest first."""

    labels: Integers
    alpha: float
    beta: float
    log_score: float


class Agreement(NamedTuple):
    """How each chain's best partition compares with the best of all."""

    log_scores: tuple[float, ...]
    similarities: tuple[float, ...]  # Adjusted Rand index, for the type on which they differ most.
    agree: bool  # There are several, and each ties with the best or is nearly the same partition.
    cut_short: bool = False  # A timeout or Ctrl-C ended the search before they agreed.


class Blocks(NamedTuple):
    """How many cells of each block of a relation are true and false, with an axis for each type."""

    true: Floats
    false: Floats

    def probabilities(self, beta: float) -> Floats:
        """Return the posterior mean of each block's link probability."""
        return (self.true + beta) / (self.true + self.false + 2 * beta)


class Law(NamedTuple):
    """How a relation holds between some clusters: a block, with its cells and link probability."""

    relation: Relation
    clusters: tuple[int, ...]
    true: int
    false: int
    probability: float

    @property
    def block(self) -> Struct:
        """The block as a term, such as `likes(person_1, food_2)`."""
        return Struct(self.relation.name, (*map(cluster_name, self.relation.types, self.clusters),))


@dataclass(frozen=True, eq=False)
class Posterior:
    """The data, the best partition found, and samples from the posterior."""

    data: Dataset
    best: Sample
    samples: Sequence[Sample]

    def clusters(self, sample: Sample | None = None) -> dict[str, list[list[Term]]]:
        """Return each type's clusters in a sample (the best by default), largest first."""
        found: dict[str, list[list[Term]]] = {}
        for kind, names in self.data.types.items():
            labels = (sample or self.best).labels[self.data.spans[kind]].tolist()
            found[kind] = [[] for _ in range(max(labels) + 1)]
            for name, label in zip(names, labels, strict=True):
                found[kind][label].append(name)
        return found

    def laws(self, relation: Relation) -> list[Law]:
        """Return the best partition's blocks that hold a listed cell.

        In the others, every cell is false if the relation is closed, and missing if it is open.
        """
        blocks = count_blocks(self.data, relation, self.best.labels)
        listed = self.data.positions(relation, np.concatenate([relation.true, relation.other]))
        keys = np.unique(np.ravel_multi_index(tuple(self.best.labels[listed].T), blocks.true.shape))
        places = np.unravel_index(keys, blocks.true.shape)
        true, false = (count[places].astype(int).tolist() for count in blocks)
        chances = blocks.probabilities(self.best.beta)[places].tolist()
        rows = zip(np.transpose(places).tolist(), true, false, chances, strict=True)
        return [Law(relation, tuple(place), *rest) for place, *rest in rows]


def cluster_name(kind: str, label: int) -> str:
    """Return what a cluster is called: `person_1` is the largest of the type `person`."""
    return f"{kind}_{label + 1}"


def count_blocks(data: Dataset, relation: Relation, labels: Integers) -> Blocks:
    """Return a relation's blocks under a partition, at a cost that follows its listed cells."""
    sizes = [np.bincount(labels[data.spans[kind]]).astype(float) for kind in relation.types]
    cells = reduce(np.multiply.outer, sizes)

    def count(listed: Integers) -> Floats:
        clusters = labels[data.positions(relation, listed)]
        blocks = np.ravel_multi_index(tuple(clusters.T), cells.shape)
        return np.bincount(blocks, minlength=cells.size).reshape(cells.shape).astype(float)

    true, other = count(relation.true), count(relation.other)
    return Blocks(true, cells - true - other if relation.closed else other)


def relabelled(labels: Integers) -> Integers:
    """Return the same partition numbered from 0 by size, and then by first member."""
    _, firsts, groups, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    return np.argsort(np.lexsort((firsts, -sizes)))[groups]


def adjusted_rand(one: Integers, other: Integers) -> float:
    """Return the adjusted Rand index of two partitions: 1 if they are equal, about 0 by chance."""
    both, first, second, every = (
        sum(n * (n - 1) for n in np.unique(labels, return_counts=True)[1].tolist())
        for labels in (one * len(one) + other, one, other, np.zeros_like(one))
    )
    if both == first == second:
        return 1.0
    expected = first * second / every
    return float((both - expected) / ((first + second) / 2 - expected))
