"""Weighted rules, and the log-odds that they give to facts.

A rule with `n` proofs of a fact adds `weight * log2(1 + n)` to the fact's log-odds.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from intension.facts.tables import Mask, Positions, Rows
from intension.rules.graph import Graph, Path, reverse
from intension.rules.paths import PathCounter
from intension.rules.traits import ANYTHING, Traits

__all__ = [
    "Cells",
    "Floats",
    "RuleModel",
    "RuleSet",
    "cells_of",
    "evidence",
    "log_odds",
    "pair_evidence",
]

type Cells = tuple[Positions, NDArray[np.int32]]
type Floats = NDArray[np.float64]

_BLOCK_CELLS = 2**20


@dataclass(frozen=True)
class RuleSet:
    """The rules for one relation: its paths, then its (head trait, tail trait) rows.

    `weights` follows that order. The rule that asks nothing of either argument is the base rate.
    """

    relation: int
    paths: Sequence[Path]
    traits: Positions
    weights: Floats

    @property
    def is_base(self) -> Mask:
        return np.concatenate([np.zeros(len(self.paths), bool), ~self.traits.any(axis=1)])

    def select(self, kept: Mask) -> "RuleSet":
        paths, traits = list(compress(self.paths, kept)), self.traits[kept[len(self.paths) :]]
        return RuleSet(self.relation, paths, traits, self.weights[kept])

    def weighted(self, weights: Floats) -> "RuleSet":
        """Return the rules with these weights to three decimals, less those that come to zero."""
        rounded = replace(self, weights=weights.round(3))
        return rounded.select((rounded.weights != 0) | self.is_base).sorted()

    def sorted(self) -> "RuleSet":
        """Return the rules in a standard order, so that equal models give identical answers."""
        paths = sorted(range(len(self.paths)), key=self.paths.__getitem__)
        traits = np.lexsort(self.traits.T)
        weights = self.weights[[*paths, *(len(paths) + traits)]]
        return RuleSet(self.relation, [self.paths[n] for n in paths], self.traits[traits], weights)


class RuleModel(NamedTuple):
    """A graph, and the rules for each of its relations."""

    graph: Graph
    rule_sets: Sequence[RuleSet]

    @property
    def size(self) -> int:
        """The number of rules, base rates aside."""
        return sum(int((~rules.is_base).sum()) for rules in self.rule_sets)


def evidence(
    graph: Graph, rules: RuleSet, pairs: Rows, path_counts: sparse.csr_array
) -> sparse.csr_array:
    """Return the proofs of each pair by each rule. A known fact is no evidence for itself."""
    known = graph.holds(rules.relation, pairs)
    if (inverse := (2 * rules.relation + 1,)) in rules.paths:  # r(a,a) is its own inverse.
        loops = np.flatnonzero(known & (pairs[:, 0] == pairs[:, 1]))
        path_counts[loops, np.full(len(loops), rules.paths.index(inverse))] = 0
    firings = graph.traits.firings(rules.traits, rules.relation, pairs, known)
    return sparse.hstack([path_counts, firings], format="csr")


def pair_evidence(graph: Graph, rules: RuleSet, wanted: Rows) -> tuple[Rows, sparse.csr_array]:
    """Return the wanted pairs in some order, and what each rule adds to the log-odds of each."""
    pairs, path_counts = PathCounter(graph, rules.paths).table(wanted)
    votes = evidence(graph, rules, pairs, path_counts).astype(np.float64)
    votes.data = np.log2(1 + votes.data) * rules.weights[votes.indices]
    return pairs, votes


def log_odds(
    graph: Graph, variants: Sequence[RuleSet], given: NDArray[np.int32], side: int
) -> Iterator[tuple[NDArray[np.int32], list[Floats]]]:
    """Yield blocks of the sorted `given` entities, and the log-odds of every partner for each.

    The given entities are heads if `side` is 0, and tails if 1. There is a matrix for each of the
    variants, which differ only in their weights. The figures hold for facts that the graph lacks:
    `pair_evidence` scores the others fairly.
    """
    paths = variants[0].paths
    counter = PathCounter(graph, [reverse(path) for path in paths] if side else paths)
    scorers = [_trait_scorer(graph.traits, rules, side) for rules in variants]
    height = max(1, _BLOCK_CELLS // graph.size)
    for start in range(0, len(given), height):
        block = given[start : start + height]
        matrices = [scorer(block) for scorer in scorers]
        for pairs, counts in counter.counts(block):
            counts.data = np.log2(1 + counts.data, dtype=np.float64)
            cells = block.searchsorted(pairs[:, 0]), pairs[:, 1]
            for scores, rules in zip(matrices, variants, strict=True):
                scores[cells] += counts @ rules.weights[: len(paths)]
        yield block, matrices


def cells_of(pairs: Rows, block: NDArray[np.int32], side: int) -> Cells:
    """Return where (head, tail) pairs stand in a matrix from `log_odds`, if they do."""
    inside = pairs[np.isin(pairs[:, side], block)]
    return block.searchsorted(inside[:, side]), inside[:, 1 - side]


def _trait_scorer(
    traits: Traits, rules: RuleSet, side: int
) -> Callable[[NDArray[np.int32]], Floats]:
    """Return a function from given entities to what the trait rules add for every partner."""
    weights = rules.weights[len(rules.paths) :]
    own, other = rules.traits[:, side], rules.traits[:, 1 - side]
    # Rules on one argument alone would fill the sparse product below, so they are summed apart.
    width = len(traits.size)
    on_other, on_own = own == ANYTHING, (own != ANYTHING) & (other == ANYTHING)
    by_other = traits.held @ np.bincount(other, weights * on_other, width)
    by_own = traits.held @ np.bincount(own, weights * on_own, width)
    joint = ~(on_other | on_own)
    product = sparse.csr_array((weights[joint], (own[joint], other[joint])), shape=(width, width))
    product = product @ traits.holders

    def score(given: NDArray[np.int32]) -> Floats:
        scores: Floats = (traits.held[given] @ product).toarray()
        scores += by_other
        scores += by_own[given, None]
        return scores

    return score
