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

_RECURSIONS_MEASURED, _RECURSIONS_TRIED = 20, 2
_ORDERS_TRIED = 6
_LEAST_BITS = 0.5
_MOST_DEFINITIONS = 3000
# What it is worth to derive a fact that was only predicted, beside one that was observed.
_PREDICTED_WORTH = 0.5


class Shelf:
    """The laws tried for one predicate, as arrays to price them all at once."""

    def __init__(self, evidence: Evidence, recursive: bool = True) -> None:
        self.evidence = evidence
        trials = [
            trial
            for trial in evidence.trials
            if trial.covers.any()
            and (recursive or evidence.predicate not in called_by([trial.law]))
        ]
        self.laws = [trial.law for trial in trials]
        self.calls = [frozenset(called_by([law])) for law in self.laws]
        self.covers = np.zeros((len(trials), len(evidence.rows)), dtype=np.float32)
        for row, trial in zip(self.covers, trials, strict=True):
            row[:] = trial.covers
        self.errors = np.array([trial.errors for trial in trials])
        self.bits = np.array([trial.bits for trial in trials])
        self._circular: dict[frozenset[int], float] = {}

    def costs(self, prices: Prices) -> NDArray[np.float64]:
        """Return what each law costs, with the unobserved facts that it derives."""
        # In a long theory a clause's orders can outweigh it, which is no reason to add it.
        costs: NDArray[np.float64] = (self.bits + prices.order_bits).clip(min=_LEAST_BITS)
        costs += self.errors * prices.surplus
        return costs

    def circular(self, numbers: Collection[int], fitter: Fitter) -> float:
        """Return how many facts that these laws seem to derive must still be listed."""
        if (key := frozenset(numbers)) not in self._circular:
            laws = tuple(self.laws[number] for number in numbers)
            listed = fitter.count_listed(laws, self.evidence.world)
            underived = float((~self.covers[list(numbers)].any(axis=0)).sum())
            self._circular[key] = max(listed - underived * self.evidence.scale, 0.0)
        return self._circular[key]


class _Definition(NamedTuple):
    bits: float
    laws: tuple[Clause, ...]
    numbers: tuple[int, ...] = ()


class _Definer:
    """Finds cheap laws for one predicate, given which others they may call."""

    def __init__(self, shelf: Shelf, fitter: Fitter, prices: Prices) -> None:
        evidence = shelf.evidence
        self._shelf, self._fitter, self._prices = shelf, fitter, prices
        self._fact = prices.fact(evidence.predicate)
        worth = np.where(evidence.observed, 1, _PREDICTED_WORTH) * self._fact * evidence.scale
        self._worth = worth.astype(np.float32)
        self._costs = shelf.costs(prices)
        earned = shelf.covers @ self._worth
        paying = np.flatnonzero(earned > self._costs).tolist()
        self._plain = [n for n in paying if evidence.predicate not in shelf.calls[n]]
        recursive = [n for n in paying if evidence.predicate in shelf.calls[n]]
        recursive.sort(key=lambda n: self._costs[n] / math.sqrt(earned[n]))
        self._recursive = recursive[:_RECURSIONS_MEASURED]
        self.known: list[tuple[set[Predicate], set[Predicate], _Definition]] = []

    def define(self, barred: set[Predicate]) -> _Definition:
        # Barring more predicates changes nothing, so long as the answer calls none of them.
        for before, called, definition in self.known:
            if before <= barred and called.isdisjoint(barred):
                return definition
        calls = self._shelf.calls
        plain = [n for n in self._plain if calls[n].isdisjoint(barred)]
        best = self._cover([], plain)
        if self._shelf.errors[
            list(best.numbers)
        ].any():  # One broad law can hide several exact ones.
            exact = self._cover([], [n for n in plain if not self._shelf.errors[n]])
            best = min(best, exact, key=lambda each: each.bits)
        usable = (n for n in self._recursive if calls[n].isdisjoint(barred))
        hopes = {n: self._cover([n], plain) for n in usable if self._costs[n] < best.bits}
        # A law's own circles rank it cheaply, though the plain laws beside it may break some.
        ranked = sorted(
            (n for n in hopes if hopes[n].bits < best.bits),
            key=lambda n: hopes[n].bits + self._circular_bits([n]),
        )
        for hoped in map(hopes.__getitem__, ranked[:_RECURSIONS_TRIED]):
            if (bits := hoped.bits + self._circular_bits(hoped.numbers)) < best.bits:
                best = hoped._replace(bits=bits)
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
        laws = tuple(self._shelf.laws[number] for number in chosen)
        return _Definition(float(bits), laws, tuple(chosen))

    def _circular_bits(self, numbers: Collection[int]) -> float:
        return self._fact * self._shelf.circular(numbers, self._fitter)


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
        place = int(rng.choice(np.flatnonzero(np.array(totals) == min(totals))))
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
