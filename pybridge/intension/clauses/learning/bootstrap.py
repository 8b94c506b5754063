"""Clauses that build on what a theory already derives, however often they call its targets.

The derived facts become background for a flat search. As they all have proofs, so has whatever
follows from them, and no circular definition can seem to explain the examples.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

import numpy as np

from intension.clauses.language import Mode, Slot
from intension.clauses.learning.flat import FlatSearch
from intension.clauses.learning.record import Record, Solution
from intension.clauses.refine import Refiner
from intension.errors import LimitError
from intension.facts.joins import BUILT_IN
from intension.facts.programs import evaluate
from intension.logic.clauses import Clause, Literal

__all__ = ["Bootstrap"]

_WORK_PER_ROUND = 500
_MOST_DERIVED = 200_000


class Bootstrap:
    """Offers a record its own best theory, and that theory's simplest law, extended."""

    def __init__(self, record: Record, seed: int) -> None:
        self.work = 0.0
        self._record, self._seed = record, seed
        self._tried: set[frozenset[Clause]] = set()

    def run(self) -> Iterator[None]:
        """Extend the theories for as long as each round improves them. Yield often."""
        record = self._record
        laws = record.best.laws
        base = [law for law in laws if not self._calls(law)]
        for start in ([min(base, key=record.costs.clause_bits)], laws) if base else ():
            theory = record.judge(start, chained=True)
            while frozenset(theory.laws) not in self._tried:
                self._tried.add(frozenset(theory.laws))
                for clause in (yield from self._next_clauses(theory)):
                    theory = self._with(theory, clause)
                    yield
                if self._allowed(theory.laws) and theory.bits < record.best.bits:
                    record.offer(theory)

    def _next_clauses(self, theory: Solution) -> Generator[None, None, list[Clause]]:
        """Return clauses for the positives that a theory's laws do not derive."""
        record, language = self._record, self._record.language
        examples = record.examples
        wanted = theory.mistakes | theory.listed | (np.arange(examples.total) >= examples.positives)
        rest = examples.take(wanted.nonzero()[0])
        if not rest.positives:
            return []
        database = record.knowledge.database
        try:
            model = evaluate(theory.laws, replace(database, limit=_MOST_DERIVED))
        except LimitError:
            return []
        knowledge = record.knowledge.with_tables(model.tables)
        calls = (call._replace(slots=_free(call)) for call in language.calls)
        language = replace(language, modes=(*calls, *language.modes), admits=None)
        trial = Record(language, knowledge, rest, record.costs)
        search = FlatSearch(Refiner(language, knowledge), trial, self._seed)
        for work in search.briefly(_WORK_PER_ROUND):
            self.work += work
            yield
        laws = sorted(trial.best.laws, key=lambda law: -trial.covers(law).sum())
        return [self._calls_last(law) for law in laws]

    def _calls_last(self, law: Clause) -> Clause:
        """Return a law that Prolog can run without tabling, if its data have no cycles."""
        targets = {call.predicate for call in self._record.language.calls}

        def turn(literal: Literal) -> int:
            is_test = literal.negated or literal.atom.predicate in BUILT_IN
            return 2 if is_test else literal.atom.predicate in targets

        return law._replace(body=tuple(sorted(law.body, key=turn))).renamed()

    def _with(self, theory: Solution, clause: Clause) -> Solution:
        """Return a theory with a clause and less those it makes idle, if that is any better."""
        judge = self._record.judge
        longer = judge([*theory.laws, clause], chained=True)
        if (
            longer.mistakes.sum() + longer.listed.sum()
            >= theory.mistakes.sum() + theory.listed.sum()
        ):
            return theory
        for law in reversed(theory.laws):
            shorter = judge([each for each in longer.laws if each != law], chained=True)
            longer = min(longer, shorter, key=lambda each: each.bits)
        return longer if longer.bits < theory.bits else theory

    def _calls(self, law: Clause) -> bool:
        language = self._record.language
        known = {mode.predicate for mode in language.modes}
        return not known.issuperset(literal.atom.predicate for literal in law.body)

    def _allowed(self, laws: Sequence[Clause]) -> bool:
        """Return whether each base clause makes a program of the language with the others."""
        calling = [law for law in laws if self._calls(law)]
        programs = ([law, *calling] for law in laws if law not in calling)
        record = self._record
        return len(calling) < record.language.max_clauses and all(map(record.admits, programs))


def _free(call: Mode) -> tuple[Slot, ...]:
    """Return a call's slots, with no inputs unless its arguments were given directions."""
    if all(slot.input for slot in call.slots):
        return tuple(slot._replace(input=False) for slot in call.slots)
    return call.slots
