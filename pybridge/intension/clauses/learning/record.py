"""The best theory so far, checked against all the examples, which every search tries to beat."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from intension.clauses.covering.choice import EPSILON
from intension.clauses.covering.pool import FORBIDDEN
from intension.clauses.examples import Costs, Examples
from intension.clauses.knowledge import Knowledge
from intension.clauses.language import Language
from intension.errors import LimitError
from intension.facts.tables import Mask
from intension.logic.clauses import Clause

__all__ = ["Record", "Solution"]

_EXAMPLES_PER_UNIT_OF_WORK = 1000
# A theory further behind the best than this is of no interest.
_MARGIN_BITS = 20


class Solution(NamedTuple):
    """A theory, its cost, which examples it gets wrong, and how many positives each clause gives.

    `explains` is `None` for a theory whose clauses call each other.
    """

    clauses: tuple[Clause, ...]
    bits: float
    mistakes: Mask
    #: The positives that it lists as facts.
    listed: Mask
    explains: tuple[int, ...] | None

    @property
    def laws(self) -> list[Clause]:
        """The clauses other than the listed positives."""
        return list(self.clauses[: len(self.clauses) - int(self.listed.sum())])


class Record:
    """Judges theories. It gathers each new best, and the runners-up, as news.

    `label_bits` prices a number of missed positives and covered negatives. Without it each has
    the fixed price in `costs`; with it, `costs` holds a first guess.
    """

    def __init__(
        self,
        language: Language,
        knowledge: Knowledge,
        examples: Examples,
        costs: Costs,
        label_bits: Callable[[int, int], float] | None = None,
    ) -> None:
        self.language, self.knowledge, self.examples = language, knowledge, examples
        self.label_bits = label_bits
        self.work = 0.0
        self._news: list[Solution] = []
        self._costs = costs
        self._least_error = costs.error / 4
        self._truth = np.arange(examples.total) < examples.positives
        self._covers: dict[Clause, Mask] = {}
        self._fact_bits = math.inf
        if language.facts and examples.positives:
            self._fact_bits = costs.clause_bits(self._fact(0))
        self.best = self.judge(())
        self._news.append(self.best)

    @property
    def costs(self) -> Costs:
        """The costs for a search, in which a positive that is missed may be listed instead."""
        return self._costs._replace(miss=min(self._costs.miss, self._fact_bits))

    def covers(self, clause: Clause) -> Mask:
        """Return the examples that a clause derives by itself."""
        if clause not in self._covers:
            positions, rows = self.examples.atoms.about(clause.head.predicate)
            self._covers[clause] = np.zeros(self.examples.total, dtype=np.bool_)
            self._covers[clause][positions] = self.knowledge.covers(clause, rows)
            self.work += len(clause.body) * (0.5 + len(rows) / _EXAMPLES_PER_UNIT_OF_WORK)
        return self._covers[clause]

    def admits(self, clauses: Sequence[Clause]) -> bool:
        return self.language.admits is None or self.language.admits(clauses)

    def judge(self, clauses: Sequence[Clause], chained: bool = False) -> Solution:
        """Return a theory, completed by the facts that are cheaper to list than to miss."""
        positives = self.examples.positives
        each = [] if chained else [self.covers(clause) for clause in clauses]
        covered = (
            self._follows(clauses) if chained else np.any([self._truth & False, *each], axis=0)
        )
        explains = [int(mask[:positives].sum()) for mask in each]
        theory = list(clauses)
        bits = math.fsum(map(self._costs.clause_bits, theory))
        listed = self._truth & ~covered & (self._fact_bits < self._costs.miss)
        if facts := list(map(self._fact, listed.nonzero()[0].tolist())):
            theory += facts
            explains += [1] * len(facts)
            bits += self._fact_bits * len(facts)
            close = chained and bits < self.best.bits + _MARGIN_BITS
            covered = self._follows(theory) if close else covered | listed
        mistakes = covered != self._truth
        bits += self._labels(*(int(each.sum()) for each in self._split(mistakes)))
        return Solution(tuple(theory), bits, mistakes, listed, None if chained else tuple(explains))

    def offer(self, solution: Solution) -> bool:
        """Take a theory, and return whether it is the best so far."""
        better = solution.bits < self.best.bits - EPSILON
        if better:
            self.best = solution
            self._reprice()
        if better or solution.bits < min(FORBIDDEN, self.best.bits + _MARGIN_BITS):
            self._news.append(solution)
        return better

    def thinnings(self, solution: Solution) -> Iterator[Solution]:
        """Yield a flat theory, then with one law less each time: the one that is missed least."""
        yield solution
        while solution.explains is not None and (laws := solution.laws):
            rests = ([law for law in laws if law != dropped] for dropped in laws)
            self.work += len(laws) ** 2 / 10
            yield (solution := min(map(self.judge, rests), key=lambda each: each.bits))

    def take_news(self) -> list[Solution]:
        news, self._news = self._news, []
        return news

    def has_idle_clause(self, solution: Solution) -> bool:
        """Return whether some law of a theory gives no positive that the others do not."""
        laws = solution.laws
        covers = np.array([self.covers(law)[: self.examples.positives] for law in laws])
        return not (covers & (covers.sum(axis=0) == 1)).any(axis=1).all() if laws else False

    def _reprice(self) -> None:
        """Where a wrong label's price depends on their number, take it at the best theory's."""
        if self.label_bits is not None:
            missed, wrong = (int(each.sum()) for each in self._split(self.best.mistakes))
            error = self._labels(missed, wrong + 1) - self._labels(missed, wrong)
            error = min(max(error, self._least_error), FORBIDDEN)
            miss = self._costs.miss if math.isinf(self._costs.miss) else error
            self._costs = self._costs._replace(miss=miss, error=error)

    def _split(self, examples: Mask) -> list[Mask]:
        return np.split(examples, [self.examples.positives])

    def _labels(self, missed: int, wrong: int) -> float:
        if self.label_bits is not None:
            return min(self.label_bits(missed, wrong), FORBIDDEN * (missed + wrong + 1))
        return min(self._costs.miss, FORBIDDEN) * missed + min(self._costs.error, FORBIDDEN) * wrong

    def _follows(self, clauses: Sequence[Clause]) -> Mask:
        """Return what a theory derives. One that loops, or outgrows memory, gets all wrong."""
        self.work += 10 + len(clauses) * self.examples.total / _EXAMPLES_PER_UNIT_OF_WORK
        program = self.knowledge.program
        overruns = program and program.overruns
        try:
            covered = self.knowledge.follows(clauses, self.examples.atoms)
        except LimitError:
            return ~self._truth
        return covered if overruns == (program and program.overruns) else ~self._truth

    def _fact(self, example: int) -> Clause:
        return Clause(self.examples.atoms.fact(example, self.knowledge.constants))
