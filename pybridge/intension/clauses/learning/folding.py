"""Inventing a predicate for a run of literals that a theory has more than once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from intension.clauses.covering.pool import FORBIDDEN
from intension.clauses.learning.flat import FlatSearch
from intension.clauses.learning.invention import unused_names
from intension.clauses.learning.record import Record
from intension.clauses.refine import Refiner
from intension.facts.joins import BUILT_IN
from intension.logic.clauses import Clause, Literal
from intension.logic.terms import Struct, variables

__all__ = ["FoldingSearch"]

_LONGEST_UNFOLDED = 16
_WORK_UNFOLDED = 20_000
_MOST_FOLDS = 3
_RUNS_TRIED = 4


class FoldingSearch:
    """Offers a record its best theory with repeated runs named.

    While no theory fits, it folds one whose clauses are too long for the language.
    """

    def __init__(self, record: Record, seed: int) -> None:
        self.work = 0.0
        self._record, self._seed = record, seed
        self._looked_beyond = False

    def run(self) -> Iterator[None]:
        record = self._record
        if record.best.explains is not None:
            yield from self._fold(record.best.laws, _MOST_FOLDS)
        if record.best.bits >= FORBIDDEN and not self._looked_beyond:
            self._looked_beyond = True
            longest = min(record.language.max_body**2, _LONGEST_UNFOLDED)
            most = max(record.language.max_vars, longest + 1)
            language = replace(record.language, max_body=longest, max_vars=most, admits=None)
            trial = Record(language, record.knowledge, record.examples, record.costs)
            search = FlatSearch(Refiner(language, record.knowledge), trial, self._seed)
            for work in search.briefly(_WORK_UNFOLDED):
                self.work += work
                yield
            yield from self._fold(trial.best.laws, _MOST_FOLDS)

    def _fold(self, laws: Sequence[Clause], folds: int) -> Iterator[None]:
        record, language = self._record, self._record.language
        if not folds or len(laws) >= language.max_clauses:
            return
        taken = {law.head.name for law in laws}
        name = next(name for name in unused_names(record) if name not in taken)
        runs = Counter(
            run[0]
            for law in laws
            for start, end in combinations(range(len(law.body) + 1), 2)
            if 1 < end - start <= language.max_body and (run := _run(law, start, end, name))
        )
        # Naming a run that occurs once saves nothing, but may bring a clause within the bounds.
        useful = (each for each, n in runs.items() if n > 1 or record.best.bits >= FORBIDDEN)
        theories = [[*(_folded(law, each) for law in laws), each] for each in useful]
        self.work += len(runs) / 10
        for rank, theory in enumerate(sorted(theories, key=self._bits)):
            if self._bits(theory) < record.best.bits and self._allows(theory):
                record.offer(record.judge(theory, chained=True))
            yield
            if rank < _RUNS_TRIED:
                yield from self._fold(theory, folds - 1)

    def _bits(self, theory: Sequence[Clause]) -> float:
        return sum(map(self._record.costs.clause_bits, theory))

    def _allows(self, theory: Sequence[Clause]) -> bool:
        language = self._record.language
        return all(
            len(law.body) <= language.max_body and len(law.variables()) <= language.max_vars
            for law in theory
        ) and self._record.admits(theory)


def _run(law: Clause, start: int, end: int, name: str) -> tuple[Clause, Literal] | None:
    """Return a definition of some of a law's literals and the call to it, unless any is a test."""
    run = law.body[start:end]
    if any(negated or atom.predicate in BUILT_IN for atom, negated in run):
        return None
    outside = variables(law.head, *(atom for atom, _ in law.body[:start] + law.body[end:]))
    shared = [each for each in variables(*(atom for atom, _ in run)) if each in outside]
    call = Struct(name, tuple(shared))
    return Clause(call, run).renamed(), Literal(call)


def _folded(law: Clause, definition: Clause) -> Clause:
    """Return a law that calls a definition wherever it had its body, from left to right."""
    length = len(definition.body)
    for start in range(len(law.body)):
        run = _run(law, start, start + length, definition.head.name)
        if run and run[0] == definition:
            law = law._replace(body=(*law.body[:start], run[1], *law.body[start + length :]))
    return law.renamed()
