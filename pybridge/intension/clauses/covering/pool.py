"""The clauses worth keeping so far, and the cheapest set of them."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from intension.clauses.covering.choice import EPSILON, Market, improve, optimise
from intension.clauses.covering.tree import Children, Tree
from intension.clauses.examples import Costs
from intension.facts.bitsets import Words, count
from intension.facts.tables import Mask, Positions
from intension.logic.clauses import Clause

__all__ = ["FORBIDDEN", "Pool"]

#: Stands for an infinite cost, so that sets which miss fewer positives still rank first.
FORBIDDEN = 1e6

_MAX_CLAUSES = 4000
_MAX_RIVALS = 8
_WORK_PER_TEST = 25
_RIVAL_BITS = 12
_CELLS_AT_ONCE = 1 << 18

type Maker = Callable[[], Clause]


class Pool:
    """Clauses with their coverage. `whole` turns false if any that might matter was discarded."""

    def __init__(self, tree: Tree, costs: Costs, seed: int) -> None:
        self.exact = math.isinf(costs.error)
        self.miss, self.error = min(costs.miss, FORBIDDEN), min(costs.error, FORBIDDEN)
        self.chosen: list[int] = []
        self.whole = True
        self.work = 0.0
        self.covers: Words = np.empty((0, tree.goals.words), dtype=np.uint64)
        self.costs: NDArray[np.float64] = np.empty(0)
        self._tree = tree
        self._split = tree.goals.positive_words
        self._rng = random.Random(seed)
        self._makers: list[Maker] = []
        self._burdens: NDArray[np.float64] = np.empty(0)
        self._cheapest: dict[bytes, float] = {}
        self._rivals: dict[bytes, list[tuple[float, Maker]]] = {}
        self._changed = False
        self.price = self.market().price([])

    def market(self) -> Market:
        positives, negatives = np.hsplit(self.covers, [self._split])
        negatives = negatives[:, :0] if self.exact else negatives
        wanted = self._tree.goals.positives
        return Market(self.costs, positives.copy(), negatives.copy(), wanted, self.miss, self.error)

    def clause(self, number: int) -> Clause:
        return self._makers[number]()

    def substitutes(self, most: int) -> Iterator[tuple[int, Clause]]:
        """Yield the places in the best set and the clauses that would cost least in them."""
        market = self.market()
        found: list[tuple[float, int, Maker]] = []
        for place, number in enumerate(self.chosen):
            saved, spent = market.margins([other for other in self.chosen if other != number])
            losses = spent - saved - (spent[number] - saved[number])
            for other in losses.argsort(kind="stable")[:most].tolist():
                loss, key = losses[other] - self.costs[other], self.covers[other].tobytes()
                own = [(self.costs[other], self._makers[other])] * (other != number)
                found += [(loss + c, place, make) for c, make in own + self._rivals.get(key, [])]
        for loss, place, make in sorted(found, key=lambda each: each[0])[:most]:
            if loss < _RIVAL_BITS:
                yield place, make()

    def add(self, clauses: Sequence[Clause], costs: Sequence[float], covers: Words) -> None:
        makers: list[Maker] = [partial(Clause.renamed, clause) for clause in clauses]
        self._append(makers, np.array(costs, dtype=float), covers)

    def admit(
        self, children: Children, which: Positions, test: Callable[[Clause], bool] | None
    ) -> Positions:
        """Add those of some children that are new and undominated. Return any that fail `test`."""
        covers, costs = children.covers.take(which, axis=0), children.costs.take(which)
        wanted = ~self.dominated(covers, costs - 2 * EPSILON) if self.exact else slice(None)
        which, covers, costs = which[wanted], covers[wanted], costs[wanted]
        places = zip(
            children.parents[which].tolist(), children.literals[which].tolist(), strict=True
        )
        kept, makers, refused = [], [], []
        for row, (place, cost) in enumerate(zip(places, costs.tolist(), strict=True)):
            key = covers[row].tobytes()
            make = partial(self._tree.clause, *place)
            if cost > self._cheapest.get(key, math.inf) - EPSILON:
                if len(rivals := self._rivals.setdefault(key, [])) < _MAX_RIVALS:
                    rivals.append((cost, make))
            elif test and not self._passes(test, make):
                refused.append(row)
            else:
                self._cheapest[key] = cost
                kept.append(row)
                makers.append(make)
        self.work += len(which) * 0.01
        self._append(makers, costs[kept], covers[kept])
        return which[refused]

    def dominated(self, covers: Words, costs: NDArray[np.float64]) -> Mask:
        """Return which sets of positives one clause covers within these costs, errors included."""
        cheap = (self._burdens <= costs.max(initial=0) + EPSILON).nonzero()[0]
        lacks, burdens = ~self.covers[cheap, : self._split], self._burdens[cheap]
        found = np.zeros(len(covers), dtype=np.bool_)
        if not len(cheap):
            return found
        block = _CELLS_AT_ONCE // len(cheap) + 1
        for start in range(0, len(covers), block):
            part = slice(start, start + block)
            beaten = burdens <= costs[part, None] + EPSILON
            for word in range(self._split):
                beaten &= covers[part, word, None] & lacks[:, word] == 0
            found[part] = beaten.any(axis=1)
        self.work += len(covers) * len(cheap) * self._split / 80_000
        return found

    def covers_all_alone(self) -> bool:
        """Return whether one clause that covers every positive would beat the best set."""
        full = count(self.covers[:, : self._split]) == self._tree.goals.positives
        return bool((self._burdens[full] < self.price - EPSILON).any())

    def covers_all(self) -> bool:
        """Return whether the best set covers every positive."""
        covered = np.bitwise_or.reduce(self.covers[self.chosen, : self._split], axis=0)
        return bool(count(covered) == self._tree.goals.positives)

    def reprice(self, miss: float, error: float) -> None:
        """Charge these prices for wrong labels from now on."""
        prices = min(miss, FORBIDDEN), min(error, FORBIDDEN)
        if prices != (self.miss, self.error):
            self.miss, self.error = prices
            self._burdens = self._burdened(self.costs, self.covers)
            self.price, self._changed, self.whole = self.market().price(self.chosen), True, False

    def choose(self, moves: int) -> bool:
        """Look for a cheaper set of clauses, and return whether one was found."""
        if not self._changed:
            return False
        self._changed = False
        self._tidy()
        market = self.market()
        chosen = improve(market, self.chosen, moves, self._rng)
        rounds = 2 * len(chosen) + 4 * moves * (len(chosen) > 1)
        self.work += rounds * (0.2 + (market.positives.size + market.negatives.size) / 40_000)
        return self._adopt(market, chosen)

    def optimise(self, steps: int) -> tuple[bool, bool]:
        """Return whether an exact choice gave a cheaper set, and whether it is the cheapest."""
        self._tidy()
        market = self.market()
        chosen, left = optimise(market, self.chosen, steps)
        self.work += 5 + (steps - left) / 400
        return self._adopt(market, chosen), left > 0

    def _passes(self, test: Callable[[Clause], bool], make: Maker) -> bool:
        self.work += _WORK_PER_TEST
        return test(make())

    def _adopt(self, market: Market, chosen: list[int]) -> bool:
        price = market.price(chosen)
        if price > self.price - EPSILON:
            return False
        self.chosen, self.price = chosen, price
        return True

    def _burdened(self, costs: NDArray[np.float64], covers: Words) -> NDArray[np.float64]:
        return costs + self.error * count(covers[:, self._split :])

    def _append(self, makers: Sequence[Maker], costs: NDArray[np.float64], covers: Words) -> None:
        if makers:
            self._changed = True
            self._makers += makers
            self.costs = np.concatenate([self.costs, costs])
            self.covers = np.concatenate([self.covers, covers])
            self._burdens = np.concatenate([self._burdens, self._burdened(costs, covers)])

    def _tidy(self) -> None:
        """Drop the clauses that others dominate and, from too many, the least promising."""
        kept = np.ones(len(self.costs), dtype=np.bool_)
        if len(kept) > _MAX_CLAUSES:
            kept, self.whole = self._promising(), False
        elif self.exact:
            kept = self._undominated()
        kept[self.chosen] = True
        numbers = kept.nonzero()[0]
        self.chosen = numbers.searchsorted(self.chosen).tolist()
        self._makers = [self._makers[number] for number in numbers.tolist()]
        self.costs, self.covers = self.costs[kept], self.covers[kept]
        self._burdens = self._burdens[kept]

    def _undominated(self) -> Mask:
        beaten = self.costs <= self.costs[:, None] + EPSILON
        for column in self.covers.T[: self._split]:
            beaten &= column[:, None] & ~column == 0
        self.work += beaten.size * self._split / 80_000
        undominated: Mask = ~(beaten & ~beaten.T).any(axis=1)
        return undominated

    def _promising(self) -> Mask:
        """Return the clauses that would gain most alone, added to the set, or in place of one."""
        market, chosen = self.market(), self.chosen
        contexts = [[], chosen, *([other for other in chosen if other != one] for one in chosen)]
        share = _MAX_CLAUSES // 2 // len(contexts) + 1
        kept = np.zeros(len(self.costs), dtype=np.bool_)
        for context in contexts:
            saved, spent = market.margins(context)
            kept[(spent - saved).argpartition(share)[:share]] = True
        self.work += len(contexts) * self.covers.size / 40_000
        return kept
