"""The joint posterior over the rules of several concepts, listed from the most probable down.

Which concepts share a rule follows a Chinese restaurant process with α = 1: for two concepts, one
rule or two independent draws, with even odds. So a choice of rules weighs the product of the
concepts' own posteriors, times `1 + n / prior(rule)` for each concept that repeats the rule of `n`
earlier ones.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intension.concepts.model import ConceptModel
from intension.errors import LimitError

__all__ = ["Batch", "Joint"]

MAX_CONCEPTS = 6

_BATCH = 1 << 16
_FIRST_BATCH = 1 << 11
#: So few choices make one batch, and so an exact answer.
_FEW = 1 << 14
#: Choices are listed in bands of this width in log probability.
_BAND = 1.0
_ROUNDING = 1e-9

type _Choices = tuple[NDArray[np.intp], NDArray[np.float64]]
type _Partition = list[list[int]]


class Batch(NamedTuple):
    #: Shape (choices, concepts): indices into `Joint.space`, best first.
    rules: NDArray[np.intp]
    log_probability: NDArray[np.float64]
    #: No choice that is still to come has a higher log probability than this.
    ceiling: float


class Joint:
    def __init__(self, model: ConceptModel, concepts: Sequence[str]) -> None:
        if len(concepts) > MAX_CONCEPTS:
            cause = f"a statement names {len(concepts)} learned concepts"
            raise LimitError(f"{cause}, and the limit is {MAX_CONCEPTS}")
        posteriors = [model.posteriors[name] for name in concepts]
        alive = np.unique(np.concatenate([each.rules for each in posteriors]))
        #: The rules that some concept may have.
        self.space = model.space.take(alive)
        self._own = np.full((len(concepts), len(alive)), -np.inf)
        for row, posterior in zip(self._own, posteriors, strict=True):
            row[np.searchsorted(alive, posterior.rules)] = posterior.log_probability
        self._partitions = list(_partitions(len(concepts)))
        self._log_total = np.logaddexp.reduce(
            [sum(map(self._log_evidence, partition)) for partition in self._partitions]
        )

    def candidates(self, concept: int) -> NDArray[np.intp]:
        return np.flatnonzero(self._own[concept] > -np.inf)

    def batches(self) -> Iterator[Batch]:
        """Yield every choice of rules once, in batches that grow as they get less probable."""
        patterns = [(blocks, [*map(self._ranked, blocks)]) for blocks in self._partitions]
        patterns = [each for each in patterns if all(len(rules) for rules, _ in each[1])]
        high = max(sum(weights[0] for _, weights in lists) for _, lists in patterns) + _ROUNDING
        lowest = min(sum(weights[-1] for _, weights in lists) for _, lists in patterns) - _ROUNDING
        held: list[_Choices] = []
        total = math.prod(len(self.candidates(concept)) for concept in range(len(self._own)))
        wanted = _FIRST_BATCH if total > _FEW else _BATCH
        while high > lowest:
            low = high - _BAND * max(1, (high - lowest) / 200)
            for blocks, lists in patterns:
                for choices in _products(lists, low, high):
                    held.append(_spread(blocks, *choices))
                    if sum(len(weights) for _, weights in held) >= _BATCH:
                        yield self._batch(held, high)
            high = low
            if held and high > lowest and sum(len(weights) for _, weights in held) >= wanted:
                wanted *= 4
                yield self._batch(held, high)
        yield self._batch(held, -math.inf)

    def _batch(self, held: list[_Choices], ceiling: float) -> Batch:
        """Empty `held` into one batch."""
        rules = np.concatenate([np.empty((0, len(self._own)), np.intp), *(r for r, _ in held)])
        weights = np.concatenate([np.empty(0), *(weights for _, weights in held)])
        held.clear()
        order = np.argsort(-weights, kind="stable")
        return Batch(rules[order], weights[order] - self._log_total, ceiling - self._log_total)

    def _log_evidence(self, block: list[int]) -> float:
        """The weight of these concepts' being seated together, whatever their rule."""
        weights = self._own[block].sum(axis=0) - (len(block) - 1) * self.space.log_prior
        return float(np.logaddexp.reduce(weights)) + math.lgamma(len(block))

    def _ranked(self, block: list[int]) -> _Choices:
        """The rules that these concepts could all have, by descending weight."""
        weights = self._own[block].sum(axis=0)
        for earlier in range(1, len(block)):
            weights += np.logaddexp(0, math.log(earlier) - self.space.log_prior)
        order = np.argsort(-weights, kind="stable")[: np.isfinite(weights).sum()]
        return order, weights[order]


def _partitions(size: int) -> Iterator[_Partition]:
    if size == 0:
        yield []
        return
    for blocks in _partitions(size - 1):
        yield [*blocks, [size - 1]]
        for place, block in enumerate(blocks):
            yield [*blocks[:place], [*block, size - 1], *blocks[place + 1 :]]


def _products(lists: Sequence[_Choices], low: float, high: float) -> Iterator[_Choices]:
    """Yield, in pieces, the choices of one rule from each list whose weight is in [low, high)."""
    if not lists:
        yield np.empty((1, 0), np.intp), np.zeros(1)
        return
    rules, weights = lists[-1]
    for prefixes, partial in _products(lists[:-1], low - weights[0] - _ROUNDING, math.inf):
        starts = np.searchsorted(-weights, partial - high, side="right")
        counts = np.searchsorted(-weights, partial - low, side="right") - starts
        ends = np.cumsum(counts)
        for first in range(0, ends[-1], _BATCH):
            positions = np.arange(first, min(first + _BATCH, ends[-1]))
            rows = np.searchsorted(ends, positions, side="right")
            last = positions - (ends - counts - starts)[rows]
            yield np.column_stack([prefixes[rows], rules[last]]), partial[rows] + weights[last]


def _spread(blocks: _Partition, rules: NDArray[np.intp], weights: NDArray[np.float64]) -> _Choices:
    """Give each concept its block's rule. Blocks that share a rule belong to a coarser pattern."""
    distinct = np.diff(np.sort(rules, axis=1), axis=1).all(axis=1)
    block_of = {concept: place for place, block in enumerate(blocks) for concept in block}
    return rules[distinct][:, [block_of[each] for each in sorted(block_of)]], weights[distinct]
