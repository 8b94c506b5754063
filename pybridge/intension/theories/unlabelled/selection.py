"""Choosing a set of laws by estimate: which predicates to define, and from which others.

Predicates are put in an order, and each takes the best laws that call only itself and those
before it. The order is improved by moving one predicate at a time.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intension.logic.clauses import Clause
from intension.logic.terms import Predicate
from intension.runtime.deadline import Deadline
from intension.theories.unlabelled.evidence import Evidence
from intension.theories.unlabelled.fitting import Fitter, Prices, called_by

__all__ = ["Shelf", "select"]

_RECURSIONS_TRIED = 3
_ORDERS_TRIED = 6
_MOST_DEFINITIONS = 3000
# What it is worth to derive a fact that was only predicted, beside one that was observed.
_PREDICTED_WORTH = 0.5


class Shelf:
    """The laws tried for one predicate, as arrays to price them all at once."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        trials = [trial for trial in evidence.trials if trial.covers.any()]
        self.laws = [trial.law for trial in trials]
        self.calls = [frozenset(called_by([law])) for law in self.laws]
        self.covers = np.zeros((len(trials), len(evidence.rows)), dtype=np.float32)
        for row, trial in zip(self.covers, trials, strict=True):
            row[:] = trial.covers
        self.errors = np.array([trial.errors for trial in trials])
        self.bits = np.array([trial.bits for trial in trials])

    def costs(self, prices: Prices) -> NDArray[np.float64]:
        """Return what each law costs, with the unobserved facts that it derives."""
        return self.bits + prices.order_bits + self.errors * prices.surplus


class _Definition(NamedTuple):
    bits: float
    laws: tuple[Clause, ...]


class _Definer:
    """Finds cheap laws for one predicate, given which others they may call."""

    def __init__(self, shelf: Shelf, fitter: Fitter, prices: Prices) -> None:
        evidence = shelf.evidence
        self._shelf, self._fitter, self._prices = shelf, fitter, prices
        self._fact = prices.fact(evidence.predicate)
        worth = np.where(evidence.observed, 1, _PREDICTED_WORTH) * self._fact * evidence.scale
        self._worth = worth.astype(np.float32)
        self._costs = shelf.costs(prices)
        self._paying = np.flatnonzero(shelf.covers @ self._worth > self._costs).tolist()
        self.known: list[tuple[set[Predicate], set[Predicate], _Definition]] = []

    def define(self, barred: set[Predicate]) -> _Definition:
        # Barring more predicates changes nothing, so long as the answer calls none of them.
        for before, called, definition in self.known:
            if before <= barred and called.isdisjoint(barred):
                return definition
        shelf, own = self._shelf, self._shelf.evidence.predicate
        usable = [n for n in self._paying if shelf.calls[n].isdisjoint(barred)]
        plain = [n for n in usable if own not in shelf.calls[n]]
        recursive = [n for n in usable if own in shelf.calls[n]]
        recursive.sort(key=lambda n: self._costs[n] - shelf.covers[n] @ self._worth)
        best = self._cover([], plain)
        for number in recursive[:_RECURSIONS_TRIED]:
            if (hoped := self._cover([number], plain)).bits < best.bits:
                bits = hoped.bits + self._fact * self._circular(hoped.laws)
                best = min(best, hoped._replace(bits=bits), key=lambda each: each.bits)
        self.known.append((barred, called_by(best.laws), best))
        return best

    def _cover(self, chosen: list[int], usable: list[int]) -> _Definition:
        """Add the law that saves most until none saves any, then drop those made needless."""
        covers, costs = self._shelf.covers, self._costs
        offered, left = covers[usable], self._worth * ~covers[chosen].any(axis=0)
        while usable and (gains := offered @ left - costs[usable]).max() > 0:
            chosen.append(usable[gains.argmax()])
            left = left * (1 - covers[chosen[-1]])
        for number in chosen[:-1]:
            others = [each for each in chosen if each != number]
            alone = covers[number] * ~covers[others].any(axis=0)
            if alone @ self._worth < costs[number]:
                chosen = others
        bits = costs[chosen].sum() + self._worth[~covers[chosen].any(axis=0)].sum()
        return _Definition(float(bits), tuple(self._shelf.laws[number] for number in chosen))

    def _circular(self, laws: tuple[Clause, ...]) -> float:
        """Return how many facts that recursive laws seem to derive must still be listed."""
        shelf, evidence = self._shelf, self._shelf.evidence
        listed = self._fitter.count_listed(laws, evidence.world)
        covered = shelf.covers[[shelf.laws.index(law) for law in laws]].any(axis=0)
        return max(listed - float((~covered).sum()) * evidence.scale, 0.0)


def select(
    shelves: Mapping[Predicate, Shelf],
    fitter: Fitter,
    prices: Prices,
    barred: Collection[Predicate],
    rng: np.random.Generator,
    deadline: Deadline,
) -> list[tuple[Clause, ...]]:
    """Return some good sets of laws that call nothing `barred`, the likeliest first."""
    definers = {p: _Definer(shelf, fitter, prices) for p, shelf in shelves.items()}

    def define(predicate: Predicate, later: Sequence[Predicate]) -> _Definition:
        return definers[predicate].define({*barred, *later})

    def spent() -> bool:
        count = sum(len(definer.known) for definer in definers.values())
        return deadline.expired or count > _MOST_DEFINITIONS

    def moved(order: list[Predicate], predicate: Predicate) -> list[Predicate]:
        rest = [each for each in order if each != predicate]
        totals, passed = [], 0.0
        for place in range(len(rest) + 1):
            totals.append(round(passed + define(predicate, rest[place:]).bits, 3))
            if place < len(rest):
                other, later = rest[place], rest[place + 1 :]
                passed += define(other, [*later, predicate]).bits - define(other, later).bits
        place = rng.choice(np.flatnonzero(np.array(totals) == min(totals)))
        return [*rest[:place], predicate, *rest[place:]]

    found: dict[frozenset[Clause], _Definition] = {}
    predicates = list(shelves)
    for _ in range(min(_ORDERS_TRIED, math.factorial(len(predicates)))):
        order = [predicates[number] for number in rng.permutation(len(predicates))]
        for predicate in order * 3:
            if not spent():
                order = moved(order, predicate)
        parts = [define(p, order[place + 1 :]) for place, p in enumerate(order)]
        laws = tuple(law for part in parts for law in part.laws)
        found[frozenset(laws)] = _Definition(sum(part.bits for part in parts), laws)
        if spent():
            break
    return [each.laws for each in sorted(found.values(), key=lambda each: each.bits)]
