"""From a set of laws to a whole theory: its core facts, its exceptions and its score."""

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from intension.errors import LimitError
from intension.facts.joins import Database
from intension.facts.programs import close
from intension.facts.strata import UnstratifiedError, dependencies, strata
from intension.facts.tables import FactTables, Mask, Relation, Rows
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate, Struct
from intension.theories.forms import readable
from intension.theories.scoring import Score, Scorer
from intension.theories.search import Candidate
from intension.theories.unlabelled.core import choose_core

__all__ = ["Fit", "Fitter", "Prices", "Sketch", "called_by"]

_STRATA_REMEMBERED = 256
_FACTS_PER_WORK, _ROWS_PER_WORK = 20_000, 2_000
_PROHIBITIVE_BITS = 1e6
# No table of a theory worth having is much larger than this, per fact known, or this in all.
_ROWS_PER_FACT, _ROWS_ALWAYS_ALLOWED, _ROWS_NEVER_ALLOWED = 100, 200_000, 8_000_000


@dataclass(frozen=True)
class Sketch:
    """Laws, and the unobserved facts taken to be true: abduced ones and the members of classes.

    If it is `excepting`, each unobserved fact that the laws would derive becomes an exception.
    """

    laws: tuple[Clause, ...] = ()
    assumed: FactTables = field(default_factory=dict)
    excepting: bool = False

    @cached_property
    def key(self) -> Hashable:
        assumed = frozenset((p, facts.fingerprint) for p, facts in self.assumed.items() if facts)
        return frozenset(self.laws), assumed, self.excepting

    def assuming(self, facts: Mapping[Predicate, Rows]) -> "Sketch":
        more = {
            p: self.assumed[p].union(rows) if p in self.assumed else Relation(rows)
            for p, rows in facts.items()
        }
        return replace(self, assumed={**self.assumed, **more})


@dataclass(frozen=True)
class Fit:
    """A sketch made into a theory. `world` is what it makes true, `surplus` of it unobserved."""

    sketch: Sketch
    world: Database
    core: Mapping[Predicate, Rows]
    exceptions: Mapping[Predicate, Rows]
    surplus: int
    score: Score

    @property
    def size(self) -> int:
        """The number of clauses."""
        return len(self.sketch.laws) + sum(
            map(len, (*self.core.values(), *self.exceptions.values()))
        )

    def candidate(self) -> Candidate:
        def facts(tables: Mapping[Predicate, Rows]) -> Iterable[Struct]:
            return (f for p in tables for f in self.world.constants.facts(p.name, tables[p]))

        order = [predicate for group in strata(self.sketch.laws) for predicate in group]
        laws = sorted(self.sketch.laws, key=lambda c: (order.index(c.head.predicate), len(c.body)))
        exceptions = (Clause(fact, exception=True) for fact in facts(self.exceptions))
        return Candidate(
            (*map(readable, laws), *exceptions, *map(Clause, facts(self.core))), self.score
        )


@dataclass(frozen=True)
class Prices:
    """What one more clause, or one more unobserved fact, adds to a theory of this many clauses.

    Searches rank their moves by these slopes, and then score the best exactly.
    """

    scorer: Scorer
    clauses: int
    surplus: float

    def fact(self, predicate: Predicate) -> float:
        return self.scorer.fact_bits(predicate) + self.order_bits

    @cached_property
    def order_bits(self) -> float:
        return self.scorer.set_bits(self.clauses + 1) - self.scorer.set_bits(self.clauses)


class _Stratum(NamedTuple):
    tables: FactTables
    core: Mapping[Predicate, Rows]
    exceptions: Mapping[Predicate, Rows]


class _Forbidden(Exception):
    """The laws derive a fact that must be false, and exceptions are not to be had."""


class Fitter:
    """Fits sketches to one problem. Strata that two sketches share are worked out once."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        observed = scorer.positives.keys()
        reached = dependencies(scorer.background_laws)
        # Background laws that rest on observed predicates have to run with each theory.
        self._free_laws = tuple(
            law
            for law in scorer.background_laws
            if not law.exception and not observed.isdisjoint(reached[law.head.predicate])
        )
        fixed = scorer.model(()).tables if scorer.background_laws else scorer.background.tables
        rerun = {law.head.predicate for law in self._free_laws}
        self._given = scorer.background.with_tables({p: fixed[p] for p in fixed if p not in rerun})
        seen = {p: self._given.table(p).union(facts.rows) for p, facts in scorer.positives.items()}
        known = self._given.with_tables(seen)
        self.facts = sum(map(len, known.tables.values()))
        limit = min(_ROWS_ALWAYS_ALLOWED + _ROWS_PER_FACT * self.facts, _ROWS_NEVER_ALLOWED)
        self.known = self._data = replace(known, limit=limit)
        self._strata: dict[object, _Stratum | None] = {}
        #: Grows with the time spent, and is the same on every run.
        self.work = 0.0

    def fit(self, sketch: Sketch, minimal: bool = False) -> Fit | None:
        """Return the theory, or `None` if it is unstratified, too large or cannot fit the data."""
        scorer, world = self.scorer, self.known
        self.work += 1 + self.facts / _FACTS_PER_WORK
        used = called_by(sketch.laws).union(scorer.positives)
        assumed = {p: facts for p, facts in sketch.assumed.items() if p in used}
        world = world.with_tables({p: world.table(p).union(assumed[p].rows) for p in assumed})
        core = {p: self._not_given(p, world) for p in (*assumed, *scorer.positives)}
        exceptions: dict[Predicate, Rows] = {}
        laws = self._free_laws + sketch.laws
        try:
            groups = strata(laws)
        except UnstratifiedError:
            return None
        for group in groups:
            own = tuple(law for law in laws if law.head.predicate in group)
            if (stratum := self._stratum(own, world, sketch.excepting, minimal)) is None:
                return None
            world = world.with_tables(stratum.tables)
            core |= stratum.core
            exceptions |= stratum.exceptions
        surplus = self.surplus(world)
        listed = {p: len(rows) + len(exceptions.get(p, ())) for p, rows in core.items()}
        score = Score(scorer.prior_bits(sketch.laws, listed), scorer.extension_bits(surplus))
        return Fit(replace(sketch, assumed=assumed), world, core, exceptions, surplus, score)

    def expect(self, world: Database | None) -> None:
        """Make every later theory derive what a world holds, or else the data and no more."""
        world = world or self._data
        self.known = self.known.with_tables({p: world.table(p) for p in self.scorer.positives})

    def surplus(self, world: Database) -> int:
        scorer = self.scorer
        return int(sum(scorer.surplus(p, world.table(p).rows).sum() for p in scorer.positives))

    def prices(self, fit: Fit) -> Prices:
        """Return the slopes of the score at a theory."""
        scorer = self.scorer
        slope = scorer.extension_bits(fit.surplus + 1) - scorer.extension_bits(fit.surplus)
        problem = scorer.problem
        if fit.sketch.excepting or (
            problem.likelihood == "complete" and problem.prior != "grammar"
        ):
            slope = max(map(scorer.fact_bits, scorer.positives))
        return Prices(scorer, fit.size, slope if math.isfinite(slope) else _PROHIBITIVE_BITS)

    def count_listed(self, laws: tuple[Clause, ...], world: Database) -> float:
        """Return how many facts one stratum's laws leave to be listed in a world."""
        stratum = self._stratum(laws, replace(world, limit=self.known.limit), False, False)
        return math.inf if stratum is None else sum(map(len, stratum.core.values()))

    def _not_given(self, predicate: Predicate, world: Database) -> Rows:
        rows = world.table(predicate).rows
        return (
            rows[~self._given.table(predicate).contains(rows)]
            if predicate in self._given.tables
            else rows
        )

    def _stratum(
        self, laws: tuple[Clause, ...], world: Database, excepting: bool, minimal: bool
    ) -> _Stratum | None:
        involved = sorted(called_by(laws).union(law.head.predicate for law in laws))
        tables = tuple(world.table(predicate).fingerprint for predicate in involved)
        key = frozenset(laws), tables, excepting, minimal
        if key not in self._strata:
            if len(self._strata) > _STRATA_REMEMBERED:
                del self._strata[next(iter(self._strata))]
            try:
                self._strata[key] = self._work_out(laws, world, excepting, minimal)
            except (LimitError, _Forbidden):
                self._strata[key] = None
        self._strata[key] = stratum = self._strata.pop(key)  # The last used is the last to go.
        return stratum

    def _work_out(
        self, laws: tuple[Clause, ...], world: Database, excepting: bool, minimal: bool
    ) -> _Stratum:
        scorer = self.scorer
        struck: dict[Predicate, list[Rows]] = {}

        def blocked(predicate: Predicate, rows: Rows) -> Mask:
            self.work += 0.5 + (len(rows) + len(world.table(predicate))) / _ROWS_PER_WORK
            false = np.zeros(len(rows), dtype=np.bool_)
            if predicate in scorer.positives and (
                excepting or scorer.problem.likelihood == "complete"
            ):
                false = scorer.surplus(predicate, rows)
            elif predicate in scorer.negatives:
                false = scorer.negatives[predicate].contains(rows)
            if false.any():
                if scorer.problem.prior == "grammar":
                    raise _Forbidden
                struck.setdefault(predicate, []).append(rows[false])
            return false

        world = close(laws, world, blocked)
        tables = {law.head.predicate: world.table(law.head.predicate) for law in laws}
        given = {p: self._given.table(p).contains(tables[p].rows) for p in sorted(tables)}
        seen = {p: self.known.table(p).contains(tables[p].rows) for p in tables}
        listed = choose_core(laws, world, given, seen, minimal)
        return _Stratum(
            tables,
            {p: tables[p].rows[listed[p]] for p in tables},
            {p: Relation(np.concatenate(parts)).rows for p, parts in struck.items()},
        )


def called_by(laws: Iterable[Clause]) -> set[Predicate]:
    """Return the predicates in the laws' bodies."""
    return {atom.predicate for law in laws for atom, _ in law.body}
