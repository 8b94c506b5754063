"""Filling the gaps in a sample before any theory is chosen.

If a share of the true facts is observed, then that share of a true law's predictions is too. Laws
that pass this test complete the data, in every direction at once and in circles, which no one
theory could. Gaps would otherwise favour theories that are shorter only because they copy them.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from intension.errors import LimitError
from intension.facts.joins import EQUALS, START, Database, consequences
from intension.facts.programs import evaluate
from intension.facts.tables import Mask, Relation, Rows
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate
from intension.theories.unlabelled.abduction import is_determined, support
from intension.theories.unlabelled.evidence import Evidence, Trial

__all__ = ["Completer"]

_LEAST_HITS, _LEAST_NOVEL_HITS = 10, 3
_LEAST_HITS_FOR_RATE = 20
_LOWEST_RATE = 0.55
_STANDARD_ERRORS = 2.3
_LONGEST_BODY = 2
_NEAR = 0.03
_NEGATIONS_TRIED, _SURE, _BLAME_ODDS = 4, 0.85, 2
# A completion that overshoots the expected number of facts by this factor rests on a false law.
_OVERSHOOT = 1.08


class _Record(NamedTuple):
    """How many of a law's predictions about the sampled objects were and were not observed."""

    hits: float
    misses: float

    @property
    def rate(self) -> float:
        return self.hits / max(self.hits + self.misses, 1)

    @property
    def lower_bound(self) -> float:
        """Wilson's bound on the rate, three standard errors down."""
        count = self.hits + self.misses
        spread = 3 * math.sqrt(self.hits * self.misses / max(count, 1) + 9 / 4)
        return (self.hits + 9 / 2 - spread) / (count + 9)


class Completer:
    """Completes one sample. `rate` is the share of the true facts that seem to be observed."""

    def __init__(self, tried: Sequence[Evidence], world: Database) -> None:
        self.rate = _sampling_rate(tried)
        self._observed = [evidence.predicate for evidence in tried]
        self._most_facts = self._count(world) / self.rate * _OVERSHOOT
        self._laws: list[Clause] = []

    @property
    def sees_gaps(self) -> bool:
        return self.rate < 1

    def complete(self, tried: Sequence[Evidence], world: Database, negation: bool) -> Database:
        """Return the world with what its reliable laws predict.

        Laws with `negation` read gaps as falsehoods, so they wait until the others have run.
        """
        laws = [law for evidence in tried for law in self._reliable(evidence, negation)]
        fuller = world
        try:
            for law in laws:
                head = law.head.predicate
                rows = consequences(law, world)
                fuller = fuller.with_tables({head: fuller.table(head).union(rows)})
            for evidence in tried if negation else ():
                for predicate, rows in self._blockers(evidence, fuller):
                    fuller = fuller.with_tables({predicate: fuller.table(predicate).union(rows)})
            if not self._plausible(fuller):
                return world
            self._laws += [law for law in laws if not _negates(law)]
            closed = evaluate(self._laws, fuller)
            fuller = closed if self._plausible(closed) else fuller
        except LimitError:
            return world
        return fuller

    def _reliable(self, evidence: Evidence, negation: bool) -> list[Clause]:
        """Return the laws that pass the test on what the surer ones before them do not predict.

        That leaves a law which is only nearly true with little but its errors.
        """
        own = evidence.try_all(c for c in self._laws if c.head.predicate == evidence.predicate)
        trials = sorted(_short(evidence, negation), key=lambda t: -_record(t, evidence).lower_bound)
        covered = np.zeros(len(evidence.rows), dtype=np.bool_)
        for trial in own:
            covered |= trial.covers
        predicted, found = Relation(evidence.rows[:0]), []
        for trial in trials:
            novel = 1 - predicted.contains(trial.wrong).mean() if len(trial.wrong) else 0.0
            rest = trial._replace(covers=trial.covers & ~covered, errors=trial.errors * novel)
            whole, new = _record(trial, evidence), _record(rest, evidence)
            if self._passes(whole, _LEAST_HITS) and self._passes(new, _LEAST_NOVEL_HITS):
                try:
                    predicted = predicted.union(consequences(trial.law, evidence.whole))
                except LimitError:
                    continue
                covered |= trial.covers
                found.append(trial.law)
        return found

    def _blockers(self, evidence: Evidence, world: Database) -> Iterator[tuple[Predicate, Rows]]:
        """Yield the negated facts that would explain why all that rests on them went unobserved."""
        trials = sorted(_short(evidence, True), key=lambda t: -_record(t, evidence).lower_bound)
        for law in [trial.law for trial in trials if _negates(trial.law)][:_NEGATIONS_TRIED]:
            for literal in law.body:
                blocker = literal.atom.predicate
                if literal.negated and blocker in self._observed and is_determined(law, literal):
                    causes, heads = support(law, literal, START, world)
                    true = world.table(law.head.predicate).contains(heads)
                    yield blocker, self._blamed(causes, true, world.table(blocker))

    def _blamed(self, causes: Rows, true: Mask, listed: Relation) -> Rows:
        """Return the causes that are likelier hidden than all their effects, if causes block."""
        groups = Relation(causes)
        numbers, present = groups.positions(causes), listed.contains(groups.rows)
        effects, seen = np.bincount(numbers), np.bincount(numbers, true)
        # A fact that is present must always block, and one that is absent nearly never.
        blocks = present.sum() >= _LEAST_HITS and not seen[present].any()
        if not blocks or seen.sum() < _SURE * effects[seen > 0].sum():
            return causes[:0]
        odds = (
            present.sum()
            / max((seen > 0).sum(), 1)
            * (1 - self.rate) ** (1.0 - effects.clip(max=50))
        )
        likely: Mask = (seen == 0) & (odds > _BLAME_ODDS)
        return groups.rows[likely]

    def _passes(self, record: _Record, least_hits: int) -> bool:
        rate = self.rate
        error = math.sqrt(rate * (1 - rate) / max(record.hits + record.misses, 1))
        # Below rate / (2 − rate), an unobserved prediction is more likely false than hidden.
        floor = max(rate - _STANDARD_ERRORS * error, rate / (2 - rate))
        return record.hits >= least_hits and record.rate >= floor

    def _plausible(self, world: Database) -> bool:
        return self._count(world) <= self._most_facts

    def _count(self, world: Database) -> int:
        return sum(len(world.table(predicate)) for predicate in self._observed)


def _sampling_rate(tried: Sequence[Evidence]) -> float:
    """Return the rate of a typical sure law, or 1 if the data show no gaps.

    The surest of many laws is lucky, so this is the median of those that come near it.
    """
    records = [_record(trial, evidence) for evidence in tried for trial in _short(evidence, False)]
    records = [record for record in records if record.hits >= _LEAST_HITS_FOR_RATE]
    best = max(records, key=lambda record: record.lower_bound, default=_Record(0, 0))
    if not best.misses or best.lower_bound < _LOWEST_RATE:
        return 1.0
    return float(np.median([r.rate for r in records if r.rate >= best.lower_bound - _NEAR]))


def _short(evidence: Evidence, negation: bool) -> Iterable[Trial]:
    """Yield the laws that are too simple to have been fitted to the gaps."""
    for trial in evidence.trials:
        body = [literal for literal in trial.law.body if literal.atom.predicate != EQUALS]
        if 0 < len(body) <= _LONGEST_BODY and (negation or not _negates(trial.law)):
            yield trial


def _negates(law: Clause) -> bool:
    return any(negated and atom.predicate != EQUALS for atom, negated in law.body)


def _record(trial: Trial, evidence: Evidence) -> _Record:
    hits = int((trial.covers & evidence.observed).sum())
    return _Record(hits, int(trial.covers.sum()) - hits + trial.errors / evidence.scale)
