"""Choosing the cheapest set of clauses: local search, then branch and bound to prove it."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intension.facts.bitsets import WORD, Words, count, unpack

__all__ = ["EPSILON", "Market", "improve", "optimise"]

#: Costs that differ by less than this are equal.
EPSILON = 1e-6


class Market(NamedTuple):
    """Clauses on offer: each one's cost, and the positives and negatives that it covers.

    A set of them costs its own bits, `miss` for each of the `wanted` positives that none covers,
    and `error` for each negative that any covers.
    """

    costs: NDArray[np.float64]
    positives: Words
    negatives: Words
    wanted: int
    miss: float
    error: float

    def union(self, chosen: Sequence[int]) -> tuple[Words, Words]:
        rows = list(chosen)
        either = np.bitwise_or.reduce
        return either(self.positives[rows], axis=0), either(self.negatives[rows], axis=0)

    def price(self, chosen: Sequence[int]) -> float:
        right, wrong = self.union(chosen)
        labels = self.miss * (self.wanted - count(right)) + self.error * count(wrong)
        return float(self.costs[list(chosen)].sum() + labels)

    def margins(self, chosen: Sequence[int]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return what each clause would save and what it would spend, if added to these."""
        right, wrong = self.union(chosen)
        spent = self.costs + self.error * count(self.negatives & ~wrong)
        return self.miss * count(self.positives & ~right), spent


def improve(market: Market, chosen: Sequence[int], moves: int, rng: random.Random) -> list[int]:
    """Return a set no dearer than `chosen`, found by dropping a few clauses and refilling."""
    if not len(market.costs):
        return []
    starts = [_filled(market, start, thrifty) for start in (chosen, ()) for thrifty in (0, 1)]
    best = min(starts, key=market.price)
    price = market.price(best)
    for move in range(moves if len(best) > 1 else 0):
        dropped = rng.sample(best, min(len(best), 1 + move % 3))
        kept = [number for number in best if number not in dropped]
        other = _filled(market, kept, move % 2, shunned=dropped[:1])
        if (other_price := market.price(other)) < price + EPSILON:
            best, price = other, other_price
    return best


def _filled(
    market: Market, start: Sequence[int], thrifty: int, shunned: Sequence[int] = ()
) -> list[int]:
    """Add clauses while one pays, by least cost per gain if `thrifty`; then drop the idle."""
    chosen = list(start)
    while True:
        saved, spent = market.margins(chosen)
        saved[list(shunned)] = 0
        gains = saved - spent
        if not (paying := gains > EPSILON).any():
            break
        chosen.append(int((paying * saved / spent if thrifty else gains).argmax()))
    while chosen and (losses := _losses(market, chosen)).min() < EPSILON:
        del chosen[losses.argmin()]
    return chosen


def _losses(market: Market, chosen: list[int]) -> NDArray[np.float64]:
    """Return how much dearer a set would be without each of its clauses."""
    right, wrong = (_alone(sets[chosen]) for sets in (market.positives, market.negatives))
    return market.miss * right - market.error * wrong - market.costs[chosen]


def _alone(sets: Words) -> NDArray[np.float64]:
    shared = np.bitwise_or.reduce(np.bitwise_or.accumulate(sets)[:-1] & sets[1:], axis=0)
    return count(sets & ~shared)


def optimise(market: Market, chosen: Sequence[int], steps: int) -> tuple[list[int], int]:
    """Return the cheapest set found, and the steps left over. If any are, none is cheaper."""
    search = _BranchAndBound(market, chosen, steps)
    search.branch([], (1 << len(search.needs)) - 1, (1 << len(market.costs)) - 1, 0, 0.0)
    return search.best, max(search.steps, 0)


class _BranchAndBound:
    """Settles one need at a time: a group of positives that exactly the same clauses cover.

    Sets of clauses, needs and negatives are integers. Clauses are numbered from the cheapest,
    and needs from the one with the fewest clauses.
    """

    def __init__(self, market: Market, chosen: Sequence[int], steps: int) -> None:
        self.market, self.steps = market, steps
        self.best, self.price = list(chosen), market.price(chosen)
        self.order = np.lexsort((-count(market.positives), market.costs))
        covered = unpack(market.positives[self.order], market.positives.shape[1] * WORD)
        covered = covered[:, : market.wanted]
        groups: dict[int, list[int]] = {}
        for example, clauses in enumerate(_integers(covered.T)):
            groups.setdefault(clauses, []).append(example)
        self.needs = sorted(groups, key=int.bit_count)
        if market.miss > self.price - EPSILON:
            self.needs = _least(self.needs)
        self.penalties = [market.miss * len(groups[need]) for need in self.needs]
        self.meets = _integers(covered[:, [groups[need][0] for need in self.needs]])
        self.errors = [int.from_bytes(row.tobytes()) for row in market.negatives[self.order]]
        self.costs: list[float] = market.costs[self.order].tolist()

    def branch(self, taken: list[int], unmet: int, allowed: int, wrong: int, spent: float) -> None:
        while self.steps > 0:
            floor, need = self._bound(unmet, allowed)
            price = spent + self.market.error * wrong.bit_count()
            if price + floor > self.price - EPSILON:
                return
            if need < 0:
                self.best, self.price = self.order[taken].tolist(), price + floor
                return
            for clause in _members(self.needs[need] & allowed):
                allowed ^= 1 << clause
                rest, errors = unmet & ~self.meets[clause], wrong | self.errors[clause]
                self.branch([*taken, clause], rest, allowed, errors, spent + self.costs[clause])

    def _bound(self, unmet: int, allowed: int) -> tuple[float, int]:
        """Return a least price for the unmet needs, and the one with the fewest clauses left."""
        floor, used, hardest, fewest = 0.0, 0, -1, math.inf
        self.steps -= 1 + unmet.bit_count()
        for need in _members(unmet):
            clauses = self.needs[need] & allowed
            if not clauses:
                floor += self.penalties[need]
                continue
            if not clauses & used:
                used |= clauses
                floor += min(
                    self.penalties[need], self.costs[(clauses & -clauses).bit_length() - 1]
                )
            if (options := clauses.bit_count()) < fewest:
                hardest, fewest = need, options
        return floor, hardest


def _least(needs: list[int]) -> list[int]:
    """Return the needs that meeting some smaller one does not meet, where all must be met."""
    kept: list[int] = []
    for need in needs:
        if all(smaller & ~need for smaller in kept):
            kept.append(need)
    return kept


def _integers(sets: NDArray[np.bool_]) -> list[int]:
    packed = np.packbits(sets, axis=1, bitorder="little")
    return [int.from_bytes(row.tobytes(), "little") for row in packed]


def _members(members: int) -> Iterator[int]:
    while members:
        lowest = members & -members
        yield lowest.bit_length() - 1
        members ^= lowest
