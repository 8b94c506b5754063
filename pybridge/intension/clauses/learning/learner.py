"""Learning from labelled examples: the searches take turns until they end or stop paying."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Protocol

from intension.clauses.covering.pool import FORBIDDEN
from intension.clauses.knowledge import OutOfTime
from intension.clauses.learning.bootstrap import Bootstrap
from intension.clauses.learning.flat import FlatSearch
from intension.clauses.learning.folding import FoldingSearch
from intension.clauses.learning.invention import InventiveSearch
from intension.clauses.learning.record import Record, Solution
from intension.clauses.learning.recursion.search import RecursiveSearch
from intension.clauses.learning.thresholds import Sharpening
from intension.clauses.refine import Refiner
from intension.runtime.deadline import Deadline

__all__ = ["Learner"]

#: Units of work, each about what it takes to refine one clause.
_PATIENCE_PER_MODE = 600
_FREE_MODES = 3
_LEAST_PATIENCE, _MOST_PATIENCE = 2_000, 30_000
_PATIENCE_WITH_NO_ANSWER = 60_000
#: A recursive theory that gets more than this share wrong is no reason to stop sooner.
_POOR_FIT = 0.3
_QUIET_BEFORE_REVISING = 2_000
#: The recursive search gets this many times the work of any other.
_RECURSION_SHARE = 3
#: Thresholds are set last, and get this long even when the time is up.
_SECONDS_TO_SHARPEN = 0.2


class _Part(Protocol):
    @property
    def work(self) -> float: ...

    def run(self) -> Iterator[None]: ...


class Learner:
    """Searches for theories to beat a record. `proved` says that the language has none left.

    It gives up once it has gone without a better theory for as much work as it took to find the
    best, or for an amount that grows with the language if that is more. `effort` multiplies both.
    """

    def __init__(self, record: Record, *, effort: float = 1.0, seed: int = 0) -> None:
        self.proved = False
        self._record, self._effort, self._seed = record, effort, seed
        self._refiner = Refiner(record.language, record.knowledge)
        self._flat = FlatSearch(self._refiner, record, seed)
        self._parts: list[_Part] = [self._flat]
        self._running: dict[_Part, Iterator[None]] = {self._flat: self._flat.run()}
        #: The searches that revise the best theory, and the one that each last started from.
        self._revised: dict[_Part, Solution | None] = {}
        self._shares: defaultdict[_Part, float] = defaultdict(float)
        self._work_before = record.knowledge.work

    @property
    def work(self) -> float:
        shared = self._record.work + self._record.knowledge.work - self._work_before
        return shared + sum(part.work for part in self._parts)

    def solutions(self, deadline: Deadline, report: Callable[[], None]) -> Iterator[Solution]:
        """Yield each better theory as it is found, and at the end the runners-up."""
        record = self._record
        yield from record.take_news()
        if record.knowledge.program:
            record.knowledge.program.deadline = deadline
        try:
            self._recruit()
            best, found_at = record.best, 0.0
            while not deadline.expired and self._step(quiet=self.work - found_at):
                report()
                yield from record.take_news()
                if record.best is not best:
                    best, found_at = record.best, self.work
                if self.work - found_at > self._patience(found_at):
                    break
            self._flat.finish(rivals=not deadline.expired)
            self._sharpen(Deadline(max(deadline.remaining, _SECONDS_TO_SHARPEN)))
        except OutOfTime:
            pass
        finally:
            if record.knowledge.program:
                record.knowledge.program.deadline = Deadline()
        yield from record.take_news()
        self.proved = self._flat.proved and not record.language.scales

    def _step(self, quiet: float) -> bool:
        """Give a turn to the search that has had least. Return false if none is left."""
        if quiet > _QUIET_BEFORE_REVISING or not self._running:
            for part, theory in self._revised.items():
                if theory is not self._record.best and part not in self._running:
                    self._revised[part], self._running[part] = self._record.best, part.run()
        if not self._running:
            return False
        part, before = min(self._running, key=self._shares.__getitem__), self.work
        if next(self._running[part], self) is self:
            del self._running[part]
        weight = 1 if isinstance(part, RecursiveSearch) else _RECURSION_SHARE
        self._shares[part] += weight * (self.work - before)
        return True

    def _sharpen(self, deadline: Deadline) -> None:
        if self._record.language.scales:
            for _ in Sharpening(self._record).run():
                if deadline.expired:
                    return

    def _recruit(self) -> None:
        """Add the other searches that the language calls for."""
        record, language = self._record, self._record.language
        if language.calls:
            recursive = RecursiveSearch(self._refiner, record, self._seed)
            self._parts.append(recursive)
            self._running[recursive] = recursive.run()
            if not any(record.knowledge.runner(mode.literal.atom) for mode in language.modes):
                self._revised[Bootstrap(record, self._seed)] = None
        if language.invention:
            self._revised[InventiveSearch(record, self._seed)] = None
            self._revised[FoldingSearch(record, self._seed)] = None
        self._parts += self._revised

    def _patience(self, found_at: float) -> float:
        record = self._record
        least = max(
            _LEAST_PATIENCE, _PATIENCE_PER_MODE * (len(record.language.modes) - _FREE_MODES)
        )
        is_flat, mistakes = record.best.explains is not None, record.best.mistakes
        if len(self._parts) > 1 and (is_flat or mistakes.sum() > _POOR_FIT * len(mistakes)):
            least *= 3
        least = min(least, _MOST_PATIENCE)
        if record.best.bits >= FORBIDDEN:
            least = _PATIENCE_WITH_NO_ANSWER
        return self._effort * max(least, found_at)
