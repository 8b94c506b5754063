"""Filling the gaps in a sample before any theory is chosen.

If a share of the true facts is observed, then that share of a true law's predictions is too. Laws
that pass this test complete the data, in every direction at once and in circles, which no one
theory could. Gaps would otherwise favour theories that are shorter only because they copy them.
"""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from intension.errors import LimitError
from intension.facts.joins import EQUALS, Database, consequences
from intension.facts.programs import evaluate
from intension.facts.tables import Relation, Rows
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate, is_ground
from intension.theories.unlabelled.evidence import Evidence, Trial

__all__ = ["Completer", "surest", "with_rows"]

_LEAST_HITS, _LEAST_NOVEL_HITS = 10, 3
_LEAST_HITS_FOR_RATE = 20
_LOWEST_RATE = 0.55
_STANDARD_ERRORS = 2.3
_LONGEST_BODY = 2
# Laws whose rates come this near the surest one's lower bound are taken to be true.
_NEAR = 0.03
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
    """Completes one sample by `laws`. `rate` is the share of true facts that seem observed."""

    def __init__(self, tried: Sequence[Evidence], world: Database) -> None:
        self.rate = _sampling_rate(tried)
        self._observed = [evidence.predicate for evidence in tried]
        self._most_facts = self._count(world) / self.rate * _OVERSHOOT
        self._sample = world
        self.laws: list[Clause] = []

    @property
    def sees_gaps(self) -> bool:
        return self.rate < 1

    def most_facts_of(self, predicate: Predicate) -> float:
        """Return how many facts a predicate could have, four standard errors up."""
        seen = len(self._sample.table(predicate))
        return (seen + 4 * math.sqrt(seen * (1 - self.rate))) / self.rate

    def complete(self, tried: Sequence[Evidence], world: Database) -> Database:
        """Return the world closed under its reliable laws, unless that makes too much true."""
        laws = [law for evidence in tried for law in self._reliable(evidence)]
        try:
            closed = evaluate(self.laws + laws, world)
            if not self._plausible(closed):  # Errors multiply, so try the laws for one step only.
                closed = with_rows(
                    world, ((c.head.predicate, consequences(c, world)) for c in laws)
                )
        except LimitError:
            return world
        self.laws += laws
        return closed if self._plausible(closed) else world

    def _reliable(self, evidence: Evidence) -> list[Clause]:
        """Return the laws that pass the test on what the surer ones before them do not predict.

        That leaves a law which is only nearly true with little but its errors.
        """
        covered = np.zeros(len(evidence.rows), dtype=np.bool_)
        for trial in evidence.try_all(
            c for c in self.laws if c.head.predicate == evidence.predicate
        ):
            covered |= trial.covers
        predicted, found = Relation(evidence.rows[:0]), []
        for trial in surest(evidence, negation=False):
            novel = 1 - predicted.contains(trial.wrong).mean() if len(trial.wrong) else 0.0
            rest = trial._replace(covers=trial.covers & ~covered, errors=trial.errors * novel)
            whole, new = _record(trial, evidence), _record(rest, evidence)
            if self._passes(whole, _LEAST_HITS) and self._passes(new, _LEAST_NOVEL_HITS):
                with suppress(LimitError):
                    predicted = predicted.union(consequences(trial.law, evidence.whole))
                    covered |= trial.covers
                    found.append(trial.law)
        return found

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
    records = [_record(trial, evidence) for evidence in tried for trial in surest(evidence, False)]
    records = [record for record in records if record.hits >= _LEAST_HITS_FOR_RATE]
    best = max(records, key=lambda record: record.lower_bound, default=_Record(0, 0))
    if not best.misses or best.lower_bound < _LOWEST_RATE:
        return 1.0
    return float(np.median([r.rate for r in records if r.rate >= best.lower_bound - _NEAR]))


def surest(evidence: Evidence, negation: bool) -> list[Trial]:
    """Return the laws with or without negation that are too simple to fit gaps, surest first."""
    found = []
    for trial in evidence.trials:
        body = [literal for literal in trial.law.body if literal.atom.predicate != EQUALS]
        tests = (arg for atom, _ in trial.law.body if atom.predicate == EQUALS for arg in atom.args)
        simple = 0 < len(body) <= _LONGEST_BODY and not any(map(is_ground, tests))
        if simple and any(literal.negated for literal in body) == negation:
            found.append(trial)
    return sorted(found, key=lambda trial: -_record(trial, evidence).lower_bound)


def with_rows(world: Database, additions: Iterable[tuple[Predicate, Rows]]) -> Database:
    """Return a world with more facts."""
    for predicate, rows in list(additions):
        world = world.with_tables({predicate: world.table(predicate).union(rows)})
    return world


def _record(trial: Trial, evidence: Evidence) -> _Record:
    hits = int((trial.covers & evidence.observed).sum())
    return _Record(hits, int(trial.covers.sum()) - hits + trial.errors / evidence.scale)
