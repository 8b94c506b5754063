"""Clause search: a beam that widens until it is exhaustive.

Open clauses wait in levels, by length. A pass goes down the levels and refines the best few of
each, judged by a focus: all the examples, or those that part of the best theory leaves over.
Nothing is refined twice, and nothing is discarded unless a bound shows that it cannot lead to a
cheaper theory. So the first passes give a good answer, and empty levels prove it best.
"""

import math
import random
from collections.abc import Callable, Generator, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from intension.clauses.covering.choice import EPSILON
from intension.clauses.covering.frontier import Focus, Level
from intension.clauses.covering.pool import FORBIDDEN, Pool
from intension.clauses.covering.tree import Children, Tree
from intension.clauses.examples import Costs, Goals
from intension.clauses.language import Mode
from intension.clauses.refine import Refiner
from intension.facts.bitsets import count, pack
from intension.facts.tables import Mask
from intension.logic.clauses import Clause

__all__ = ["Search"]

_FIRST_WIDTH = 4
_WIDEST = 1024
_BATCH = 48
_LOOKS_PER_REFINEMENT = 12
_SIDE_PASSES = 12
_SIDE_WIDTH = 12
_SHALLOW_SHARE = 6
_STEPS_PER_WIDTH = 400
_STEPS_TO_PROVE = 300_000


class Search:
    """Looks for the cheapest set of clauses. `pool` holds the best so far.

    Setting `bound` rules out the sets that cost as much. If there is a `test`, only clauses that
    pass it enter the pool.
    """

    def __init__(
        self,
        refiner: Refiner,
        goals: Goals,
        costs: Costs,
        *,
        seed: int = 0,
        test: Callable[[Clause], bool] | None = None,
        more_heads: Sequence[Mode] = (),
    ) -> None:
        self.tree = Tree(refiner, goals, costs.clause_bits)
        self.pool = Pool(self.tree, costs, seed)
        self.proved = False
        self.bound, self._test = math.inf, test
        self._heads = (*refiner.language.heads, *more_heads)
        self._rng = random.Random(seed)
        self._work = 0.0
        self._split = goals.positive_words
        self._everything = Focus(
            pack(np.ones(goals.positives, np.bool_)), pack(np.ones(goals.negatives, np.bool_))
        )
        self._least_literal = self.tree.literal_bits.min(initial=math.inf)
        self._least_head = math.inf
        self._levels = [Level(self._everything) for _ in range(refiner.language.max_body - 1)]
        #: For each node, the negatives that a child must get below to be worth more than it.
        self._errors: dict[int, float] = {}

    @property
    def work(self) -> float:
        return self._work + self.tree.work + self.pool.work

    def chosen(self) -> list[Clause]:
        return [self.pool.clause(number) for number in self.pool.chosen]

    def run(self) -> Iterator[bool]:
        """Yield often: true if the pool has chosen a cheaper set. End when no clause is open."""
        self._plant()
        yield self.pool.choose(moves=0)
        width = _FIRST_WIDTH
        while any(level.size for level in self._levels):
            yield from self._round(width)
            width = min(2 * width, _WIDEST)
        whole = self.tree.whole and self.pool.whole and all(each.whole for each in self._levels)
        cheaper, proved = self.pool.optimise(_STEPS_TO_PROVE)
        self.proved = whole and proved
        yield cheaper

    def _round(self, width: int) -> Iterator[bool]:
        """Make a pass for all the examples, then for those left over, then to replace clauses."""
        pool = self.pool
        yield from self._pass(self._everything, width, deepen=True)
        gaining = True
        while gaining and (rest := self._focus(pool.chosen)):
            gaining = yield from self._pass(rest, width // 2)
        side_width = max(min(width // 2, _SIDE_WIDTH), width // 8)
        for _ in range(min(2 + width // 8, _SIDE_PASSES, 3 * len(pool.chosen))):
            if rest := self._focus(self._some_theory()):
                yield from self._pass(rest, side_width)
        if pool.exact and len(pool.chosen) > 1:
            yield pool.optimise(steps=_STEPS_PER_WIDTH * width)[0]

    def _plant(self) -> None:
        tree, language = self.tree, self.tree.refiner.language
        for number, fitting in tree.plant(map(tree.refiner.start, self._heads)):
            node = tree.nodes[number]
            self._least_head = min(self._least_head, node.cost)
            errors = float(count(fitting[self._split :]))
            allowed = language.facts and not node.draft.owed
            self._errors[number] = errors if allowed else math.inf
            if allowed and not (errors and self.pool.exact):
                self.pool.add([tree.refiner.clause(node.draft)], [node.cost], fitting[None])
        if tree.nodes and language.max_body:
            self._sort(tree.children(range(len(tree.nodes))), length=1)

    def _some_theory(self) -> list[int]:
        """Return clauses to build on: the best set less a few, or all those below some cost."""
        pool, chosen, rng = self.pool, self.pool.chosen, self._rng
        if pool.exact and rng.random() < 0.4:
            cheaper: list[int] = (pool.costs < pool.costs[rng.choice(chosen)]).nonzero()[0].tolist()
            if cheaper:
                return cheaper
        sizes = count(pool.covers[chosen, : self._split]).tolist()
        keys = {n: size * rng.random() for n, size in zip(chosen, sizes, strict=True)}
        return sorted(chosen, key=keys.__getitem__)[rng.randint(1, len(chosen) // 2 + 1) :]

    def _focus(self, kept: list[int]) -> Focus | None:
        """Return what some clauses leave to do, if anything."""
        left = ~np.bitwise_or.reduce(self.pool.covers[kept], axis=0)
        positives = self._everything.positives & left[: self._split]
        negatives = self._everything.negatives & left[self._split :]
        breadth = self._rng.choice((0.3, 0.6, 1.0))
        return Focus(positives, negatives, breadth) if positives.any() else None

    def _pass(self, focus: Focus, width: int, deepen: bool = False) -> Generator[bool, None, bool]:
        """Refine the best of each level. To `deepen`, take more from the first that is open."""
        usual = self._usual_length()
        for length, level in enumerate(self._levels, 1):
            if level.size:
                share = width * _SHALLOW_SHARE if deepen else width >> max(0, length - usual)
                share = max(share, 2)
                yield from self._refine(level, length, focus, share)
                deepen = deepen and not level.size
                if self.pool.covers_all_alone():
                    yield self.pool.choose(moves=0)
        cheaper = self.pool.choose(moves=min(width, 24))
        yield cheaper
        return cheaper

    def _usual_length(self) -> int:
        """Return the body length past which a pass narrows: the longest in a full answer."""
        if self.pool.price >= FORBIDDEN or not self.pool.chosen:
            return len(self._levels)
        return max(len(clause.body) for clause in self.chosen())

    def _refine(self, level: Level, length: int, focus: Focus, width: int) -> Iterator[bool]:
        clauses, order = level.ranked(focus, width * _LOOKS_PER_REFINEMENT)
        self._work += 1 + clauses.covers.size / 10_000
        while len(order) and width > 0:
            started = self.tree.work
            grown, seen = self._grow(clauses.take(order[: 4 * _BATCH]), min(width, _BATCH))
            level.close(order[:seen])
            order = order[seen:]
            if grown:
                self._sort(self.tree.children(grown), length + 1)
            # A clause with many bindings uses up the places of several.
            width -= max(len(grown), int(self.tree.work - started) // 4)
            self._work += 1.5
            yield False

    def _grow(self, batch: Children, most: int) -> tuple[list[int], int]:
        """Return the nodes of the first few hopeful clauses, and how many were looked at."""
        tree, grown, started = self.tree, [], self.tree.work
        errors = count(batch.covers[:, self._split :]).tolist()
        columns = batch.parents, batch.literals, batch.costs, batch.loose_ends
        clauses = list(zip(*(column.tolist() for column in columns), strict=True))
        for row in self._hopeful(batch).nonzero()[0].tolist():
            if (node := tree.grow(*clauses[row])) is not None:
                grown.append(node)
                self._errors[node] = math.inf if tree.nodes[node].draft.owed else errors[row]
            if len(grown) >= most or tree.work - started > 2 * _BATCH:
                return grown, row + 1
        return grown, len(clauses)

    def _sort(self, children: Children, length: int) -> None:
        """Put new clauses in the pool if they could be chosen, and in a level if improvable."""
        pool = self.pool
        right, wrong = map(count, np.hsplit(children.covers, [self._split]))
        usable = children.whole & (pool.miss * right - pool.error * wrong > children.costs)
        if pool.exact:
            usable &= wrong == 0
        else:
            before = np.array([self._errors[parent] for parent in children.parents.tolist()])
            usable &= wrong < before
        refused = pool.admit(children, usable.nonzero()[0], self._test)
        if length <= len(self._levels):
            improvable = ~children.whole | (pool.error * wrong > self._least_literal + EPSILON)
            improvable[refused] = True
            improvable &= self._affordable(children.costs, right)
            self._levels[length - 1].add(children.take(improvable.nonzero()[0]))

    def _hopeful(self, clauses: Children) -> Mask:
        """Return which clauses might still have a descendant in a cheaper theory."""
        affordable = self._affordable(clauses.costs, count(clauses.covers[:, : self._split]))
        least = clauses.costs + self._least_literal
        return affordable & ~self.pool.dominated(clauses.covers, least)

    def _affordable(self, costs: NDArray[np.float64], right: NDArray[np.float64]) -> Mask:
        """Return which clauses, one literal longer, could pay for themselves and beat the best."""
        pool, language = self.pool, self.tree.refiner.language
        least = costs + self._least_literal
        another = self._least_head + (0 if language.facts else self._least_literal)
        rest = np.minimum((self.tree.goals.positives - right) * pool.miss, another)
        best = min(pool.price, self.bound)
        return (pool.miss * right > least + EPSILON) & (least + rest < best - EPSILON)
