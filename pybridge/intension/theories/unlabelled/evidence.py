"""Trying laws against one predicate's facts, taking every other table as it stands."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from intension.errors import LimitError
from intension.facts.joins import START, Bindings, Database, fits, matching, solve, variables_of
from intension.facts.tables import Mask, Relation, Rows
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate, Struct
from intension.theories.forms import canonical
from intension.theories.scoring import Scorer

__all__ = ["Evidence", "Trial", "some_of"]

_FACTS_TRIED = 500
_ERRORS_KEPT = 200
_ROWS_JOINED = 60_000


class Trial(NamedTuple):
    """A law, the sampled facts that it derives, and how many others, with some of those."""

    law: Clause
    bits: float
    covers: Mask
    errors: float
    wrong: Rows


class Evidence:
    """A predicate's facts about a sample of the objects, and the laws tried on them.

    A trial takes as long on any amount of data. Each of the `rows` stands for `scale` facts.
    """

    def __init__(
        self, scorer: Scorer, world: Database, predicate: Predicate, rng: np.random.Generator
    ) -> None:
        self.scorer, self.predicate, self.rng = scorer, predicate, rng
        self.whole = world
        self.world = Database(world.constants, world.size, world.tables, _ROWS_JOINED)
        self.rows = rows = world.table(predicate).rows
        self._anchors: tuple[int, Rows] | None = None
        if len(rows) > _FACTS_TRIED:
            values = [np.unique(column) for column in rows.T]
            place = max(range(predicate.arity), key=lambda each: len(values[each]))
            # Objects with no such fact are sampled too: a law may err about those alone.
            share = _FACTS_TRIED / len(rows)
            chosen = rng.random(world.size) < share
            chosen[rng.choice(values[place])] = True
            self._anchors = place, np.flatnonzero(chosen).astype(np.int32)[:, None]
            self.rows = rows[chosen[rows[:, place]]]
        self.scale = len(rows) / max(len(self.rows), 1)
        self.observed = scorer.positives[predicate].contains(self.rows)
        self._trials: dict[Clause, Trial | None] = {}

    @property
    def trials(self) -> list[Trial]:
        return [trial for trial in self._trials.values() if trial is not None]

    def trial(self, law: Clause) -> Trial | None:
        """Return how a law fares, or `None` if it is true in too many ways to count."""
        law = canonical(law)
        if law not in self._trials:
            try:
                self._trials[law] = self._joined(law) if law.body else self._bare(law)
            except LimitError:
                self._trials[law] = None
        return self._trials[law]

    def try_all(self, laws: Iterable[Clause]) -> list[Trial]:
        return [trial for law in laws if (trial := self.trial(law)) is not None]

    def _joined(self, law: Clause) -> Trial:
        world = self.world
        own = [atom for atom, _ in law.body if atom.predicate == self.predicate]
        found = solve(law.body, world, variables_of(law.head, *own), self._start(law.head))
        heads = found.values(law.head.args, world)
        circular = np.zeros(len(heads), dtype=np.bool_)
        for atom in own:
            circular |= (found.values(atom.args, world) == heads).all(axis=1)
        derived = Relation(heads[~circular])
        wrong = self._false(derived.rows)
        covers, bits = derived.contains(self.rows), self.scorer.clause_bits(law)
        return Trial(law, bits, covers, len(wrong) * self.scale, self._some(wrong))

    def _bare(self, law: Clause) -> Trial:
        """Count what a clause with no body derives without listing it, where that is much."""
        world, names = self.world, variables_of(law.head)
        if (count := float(world.size) ** len(names)) <= _ROWS_JOINED / 10:
            return self._joined(law)
        drawn = self.rng.integers(world.size, size=(_ERRORS_KEPT, len(names)), dtype=np.int32)
        wrong = self._false(Bindings(names, drawn).values(law.head.args, world))
        covers = fits(law.head, self.rows, world)
        errors = max(count - covers.sum() * self.scale, 0.0)
        return Trial(law, self.scorer.clause_bits(law), covers, errors, wrong)

    def _start(self, head: Struct) -> Bindings:
        if self._anchors is None:
            return START
        place, anchors = self._anchors
        return matching(Struct(head.name, (head.args[place],)), anchors, self.world)

    def _false(self, rows: Rows) -> Rows:
        rows = rows[~self.world.table(self.predicate).contains(rows)]
        return rows[self.scorer.surplus(self.predicate, rows)]

    def _some(self, rows: Rows) -> Rows:
        return some_of(rows, _ERRORS_KEPT, self.rng)


def some_of(rows: Rows, most: int, rng: np.random.Generator) -> Rows:
    """Return the rows, or a random `most` of them."""
    return rows if len(rows) <= most else rows[rng.choice(len(rows), most, replace=False)]
