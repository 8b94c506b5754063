"""What inference returns: the best partition, samples, and the blocks that a partition makes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from intension.clusters.data import Dataset, Floats, Integers, Relation
from intension.logic.terms import Term

__all__ = ["Blocks", "Posterior", "Sample", "adjusted_rand", "count_blocks", "relabelled"]


@dataclass(frozen=True, eq=False)
class Sample:
    """A partition of every type, with α and β. Each type's clusters count from 0, largest first."""

    labels: Integers
    alpha: float
    beta: float
    log_score: float


class Blocks(NamedTuple):
    """How many cells of each block of a relation are true and false, with an axis for each type."""

    true: Floats
    false: Floats

    def probabilities(self, beta: float) -> Floats:
        """Return the posterior mean of each block's link probability."""
        return (self.true + beta) / (self.true + self.false + 2 * beta)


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

    def probabilities(self, relation: Relation, cells: Integers) -> Floats:
        """Return the probability of a link in each cell, averaged over the samples."""
        positions = self.data.positions(relation, cells)
        total = np.zeros(len(cells))
        for sample in self.samples:
            table = count_blocks(self.data, relation, sample.labels).probabilities(sample.beta)
            total += table[tuple(sample.labels[positions].T)]
        return total / len(self.samples)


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
