"""Inventing a predicate that stands for any of several, where a theory uses them alike."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, count, islice

from intension.clauses.covering.pool import FORBIDDEN
from intension.clauses.knowledge import Knowledge, numbered
from intension.clauses.language import Language, Mode, plain_mode
from intension.clauses.learning.flat import FlatSearch
from intension.clauses.learning.record import Record
from intension.clauses.refine import Refiner
from intension.facts.programs import evaluate, is_listed_fact
from intension.logic.clauses import Clause, Literal
from intension.logic.terms import variables

__all__ = ["InventiveSearch", "unused_names"]

#: The alternatives that define a predicate.
type Union = tuple[Mode, ...]

_MOST_PROPOSALS = 12
_WORK_PER_PROPOSAL = 250


class InventiveSearch:
    """Offers a record theories with invented predicates, adding one at a time while each pays."""

    def __init__(self, record: Record, seed: int) -> None:
        self.work = 0.0
        self._language, self._knowledge = record.language, record.knowledge
        self._record, self._seed = record, seed
        self._tried: set[frozenset[Union]] = set()
        stored = (m for m in self._language.modes if not self._knowledge.runner(m.literal.atom))
        self._modes = {_shape(m.literal): m for m in stored if not m.literal.negated and m.slots}

    def run(self) -> Iterator[None]:
        """Try what the record's best theory suggests. Yield often."""
        kept: list[Union] = []
        while True:
            before, found = self._record.best, None
            for union in islice(self._proposals(before.clauses), _MOST_PROPOSALS):
                if union not in kept and (unions := frozenset([*kept, union])) not in self._tried:
                    self._tried.add(unions)
                    best = self._record.best
                    yield from self._search([*kept, union])
                    found = found if self._record.best is best else union
            if found is None:
                return
            kept.append(found)

    def _proposals(self, theory: Sequence[Clause]) -> Iterator[Union]:
        """Yield literals that fill one place in clauses otherwise alike, then pairs of one type."""
        places: defaultdict[object, dict[Mode, None]] = defaultdict(dict)
        for head, body, _ in theory:
            shapes = [_shape(literal) for literal in body]
            for place, shape in enumerate(shapes):
                if mode := self._modes.get(shape):
                    rest = frozenset(shapes[:place] + shapes[place + 1 :])
                    places[head.predicate, rest, _signature(mode)][mode] = None
        unions = [tuple(sorted(modes, key=repr)) for modes in places.values() if len(modes) > 1]
        yield from dict.fromkeys(sorted(unions, key=len, reverse=True))
        used = dict.fromkeys(mode for modes in places.values() for mode in modes)
        if self._record.best.bits >= FORBIDDEN or any(map(is_listed_fact, theory)):
            used |= dict.fromkeys(
                m for m in self._modes.values() if len(m.slots) == m.predicate.arity
            )
        for first, second in combinations(sorted(used, key=repr), 2):
            if _signature(first) == _signature(second):
                yield first, second

    def _search(self, unions: Sequence[Union]) -> Iterator[None]:
        record = self._record
        names = unused_names(record)
        invented = {_mode(next(names), union): union for union in unions}
        definitions = [c for mode, union in invented.items() for c in _definition(mode, union)]
        bits = sum(map(record.costs.clause_bits, definitions))
        if bits >= record.best.bits or len(definitions) >= self._language.max_clauses:
            return
        language, knowledge = self._extended(list(invented), definitions)
        trial = Record(language, knowledge, record.examples, record.costs, record.label_bits)
        search = FlatSearch(Refiner(language, knowledge), trial, self._seed)
        for work in search.briefly(_WORK_PER_PROPOSAL):
            self.work += work
            yield
        laws = trial.best.laws
        called = {literal.atom.predicate for law in laws for literal in law.body}
        theory = [*laws, *definitions]
        if (
            trial.best.bits + bits < record.best.bits
            and called.issuperset(mode.predicate for mode in invented)
            and len(theory) <= self._language.max_clauses
            and record.admits(theory)
        ):
            record.offer(record.judge(theory, chained=True))

    def _extended(self, modes: list[Mode], definitions: list[Clause]) -> tuple[Language, Knowledge]:
        tables = evaluate(definitions, self._knowledge.database).tables
        negates = any(mode.literal.negated for mode in self._language.modes)
        more = [*modes, *(mode.negation() for mode in modes if negates)]
        language = replace(self._language, modes=(*more, *self._language.modes), admits=None)
        return language, self._knowledge.with_tables(tables)


def unused_names(record: Record) -> Iterator[str]:
    """Return names for invented predicates, which the background and the language do not have."""
    taken = {predicate.name for predicate in record.knowledge.database.tables}
    taken |= {mode.predicate.name for mode in record.language.heads + record.language.modes}
    return (name for number in count(1) if (name := f"inv{number}") not in taken)


def _shape(literal: Literal) -> Literal:
    """Return a literal with its variables numbered from the left."""
    names = variables(literal.atom)
    values = dict(zip(names, numbered(len(names)), strict=True))
    return Clause(literal.atom, (literal,)).substitute(values).body[0]


def _signature(mode: Mode) -> tuple[tuple[str, bool], ...]:
    return tuple((slot.type, slot.input) for slot in mode.slots)


def _mode(name: str, union: Union) -> Mode:
    slots = union[0].slots
    return plain_mode(name, [slot.type for slot in slots], [slot.input for slot in slots])


def _definition(mode: Mode, union: Union) -> list[Clause]:
    names = numbered(len(mode.slots))
    return [Clause(mode.filled(names).atom, (each.filled(names),)).renamed() for each in union]
