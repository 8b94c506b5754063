"""The search for clauses that call only the background, run on a sample of the examples.

With exact labels the sample starts small, and the search starts again with any examples that
refute its answer. What is best for a sample and right about all the examples is best for them all.
"""

import math
import random
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from intension.clauses.covering.choice import EPSILON, Market, improve
from intension.clauses.covering.pool import FORBIDDEN
from intension.clauses.examples import Costs
from intension.clauses.learning.record import Record
from intension.clauses.refine import Refiner
from intension.clauses.search import Search
from intension.facts.bitsets import WORD, pack
from intension.facts.tables import Mask
from intension.logic.clauses import Clause, Literal
from intension.logic.terms import Var, variables

__all__ = ["FlatSearch"]

_FIRST_SAMPLE = (128, 256)
_NOISY_SAMPLE = (2048, 2048)
_COUNTEREXAMPLES = 24
_RUNNERS_UP = 24
_STEPS_TO_CHOOSE = 200_000
_LONG_BODY = 5
_WORK_TO_START = 20.0


class FlatSearch:
    """Offers its theories to a record. `proved` says that none it can form beats the record's."""

    def __init__(self, refiner: Refiner, record: Record, seed: int) -> None:
        self.proved = False
        self._refiner, self._record, self._seed = refiner, record, seed
        self._rng = random.Random(seed)
        self._exact = math.isinf(record.costs.error)
        self._sound: dict[Clause, None] = {}
        self._careful = False
        self._earlier_work = 0.0
        positives, total = record.examples.positives, record.examples.total
        self._sample = np.zeros(total, dtype=np.bool_)
        sizes = _FIRST_SAMPLE if self._exact else _NOISY_SAMPLE
        for members, size in zip((range(positives), range(positives, total)), sizes, strict=True):
            some = members if len(members) <= 2 * size else self._rng.sample(members, size)
            self._sample[some] = True
        self._restart()

    @property
    def work(self) -> float:
        return self._earlier_work + self._search.work

    def run(self) -> Iterator[None]:
        """Yield often, and end when the search is complete."""
        while True:
            for cheaper in self._search.run():
                if cheaper and not self._review():
                    break
                self._search.bound = self._record.best.bits if self._bounded else math.inf
                yield
            else:
                if self._review(final=True):
                    agreed = self._search.pool.price > self._record.best.bits - EPSILON
                    self.proved = (
                        self._search.proved and agreed and self._bounded and not self._careful
                    )
                    return
            self._earlier_work += self._search.work
            self._restart()

    def briefly(self, limit: float) -> Iterator[float]:
        """Run for about so much work at most, yielding the amount done at each turn."""
        counted = -_WORK_TO_START
        for _ in self.run():
            work = self.work + self._record.work
            yield work - counted
            if (counted := work) > limit:
                return

    def finish(self, rivals: bool) -> None:
        """Offer the best set of the clauses found so far, and its nearest rivals."""
        pool, record = self._search.pool, self._record
        cheaper = pool.choose(moves=24 * rivals)
        if (rivals and pool.exact and pool.optimise(_STEPS_TO_CHOOSE)[0]) or cheaper:
            self._review()
        chosen = self._search.chosen()
        if not (rivals and all(clause in record.best.clauses for clause in chosen)):
            return
        for place, rival in pool.substitutes(_RUNNERS_UP):
            if record.admits([rival]):
                other = record.judge([*chosen[:place], rival, *chosen[place + 1 :]])
                if not record.has_idle_clause(other):
                    record.offer(other)

    @property
    def _bounded(self) -> bool:
        """Whether a theory costs no more on the sample than on all the examples."""
        return self._record.label_bits is None and (self._exact or bool(self._sample.all()))

    def _restart(self) -> None:
        record, costs = self._record, self._record.costs
        sample = record.examples.take(self._sample.nonzero()[0])
        goals = sample.goals()
        costs = Costs(costs.clause_bits, *self._prices())
        test = (lambda clause: record.admits([clause])) if self._careful else None
        self._search = Search(self._refiner, goals, costs, seed=self._seed, test=test)
        self._stock({clause: record.covers(clause)[self._sample] for clause in self._sound})

    def _stock(self, clauses: Mapping[Clause, Mask]) -> None:
        """Put clauses in the pool, given what each covers of the search's own examples."""
        goals = self._search.tree.goals
        covers = np.zeros((len(clauses), goals.words * WORD), dtype=np.bool_)
        for row, covered in zip(covers, clauses.values(), strict=True):
            row[goals.bits(goals.examples)] = covered
        costs = list(map(self._record.costs.clause_bits, clauses))
        self._search.pool.add(list(clauses), costs, pack(covers))

    def _shorten(self, clause: Clause) -> None:
        """Stock a long clause without the tests that its later literals made needless."""
        if len(clause.body) < _LONG_BODY:
            return
        goals, record = self._search.tree.goals, self._record
        positions, rows = goals.atoms.about(clause.head.predicate)
        negative = positions >= goals.positives
        shorter, covered = clause, record.knowledge.covers(clause, rows)
        for test in _tests(clause):
            other = shorter._replace(body=tuple(each for each in shorter.body if each != test))
            more = record.knowledge.covers(other, rows)
            self._earlier_work += len(other.body) * (1 + len(rows) / 1000)
            if (more == covered)[negative].all() and record.admits([other]):
                shorter, covered = other, more
        if shorter is not clause:
            self._stock({shorter: np.isin(goals.examples, positions[covered])})

    def _review(self, final: bool = False) -> bool:
        """Check the chosen clauses on all the examples. Return whether the search may go on."""
        record, chosen = self._record, self._search.chosen()
        fresh = [clause for clause in chosen if clause not in self._sound]
        admitted = [clause for clause in fresh if record.admits([clause])]
        negative = np.arange(record.examples.total) >= record.examples.positives
        wrong = {c: record.covers(c) & negative for c in admitted} if self._exact else {}
        refuted = [clause for clause, examples in wrong.items() if examples.any()]
        self._sound |= dict.fromkeys(clause for clause in admitted if clause not in refuted)
        sound = [clause for clause in chosen if clause in self._sound]
        solution = record.judge(sound if self._sample.all() else self._cheapest(sound))
        if record.label_bits is not None:  # The search's price for a label may be too high.
            solution = min(record.thinnings(solution), key=lambda each: each.bits)
        if solution.bits < record.best.bits and record.offer(solution):
            self._search.pool.reprice(*self._prices())
        before = int(self._sample.sum()), self._careful
        self._careful |= len(admitted) < len(fresh)
        for clause in admitted:
            self._shorten(clause)
        for clause in refuted:
            self._widen(wrong[clause])
        if self._exact and (refuted or final or self._search.pool.covers_all()):
            self._widen(~np.any([negative, *map(record.covers, chosen)], axis=0))
        return before == (int(self._sample.sum()), self._careful)

    def _cheapest(self, start: Sequence[Clause]) -> list[Clause]:
        """Return a cheap set of the sound clauses, judged on all the examples."""
        record, clauses = self._record, list(self._sound)
        if not clauses:
            return []
        (clause_bits, miss, error), split = record.costs, record.examples.positives
        end = split if self._exact else None
        covers = np.array([record.covers(clause)[:end] for clause in clauses])
        market = Market(
            np.array(list(map(clause_bits, clauses)), dtype=float),
            pack(covers[:, :split]),
            pack(covers[:, split:]),
            split,
            min(miss, FORBIDDEN),
            min(error, FORBIDDEN),
        )
        chosen = improve(market, [clauses.index(clause) for clause in start], 4, self._rng)
        return [clauses[number] for number in chosen]

    def _widen(self, examples: Mask) -> None:
        """Add some of these examples to the sample: more, the larger it has grown."""
        outside = (examples & ~self._sample).nonzero()[0].tolist()
        most = max(_COUNTEREXAMPLES, int(self._sample.sum()) // 16)
        self._sample[self._rng.sample(outside, min(len(outside), most))] = True

    def _prices(self) -> tuple[float, float]:
        """Return the bits for a miss and for an error in the sample, which stands for all."""
        (_, miss, error), examples = self._record.costs, self._record.examples
        if self._exact:
            return miss, error
        positives, negatives = np.split(self._sample, [examples.positives])
        return miss / positives.mean(), error / (negatives.mean() if len(negatives) else 1)


def _tests(clause: Clause) -> Iterator[Literal]:
    """Yield the literals that give no variable its first mention in the body."""
    seen: set[Var] = set()
    for literal in clause.body:
        if literal.negated or seen.issuperset(variables(literal.atom)):
            yield literal
        else:
            seen.update(variables(literal.atom))
