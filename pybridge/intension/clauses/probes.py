"""Testing every literal that could follow a few variables, for all their bindings at once.

The literals over one tuple of types are numbered, and each tuple of values is mapped to a word
whose bits say which of them hold. One look-up then stands for up to 64 joins.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from intension.clauses.knowledge import Knowledge, numbered
from intension.clauses.language import Language, Mode
from intension.facts.bitsets import WORD, Words
from intension.facts.joins import variables_of
from intension.facts.tables import Positions, Rows
from intension.logic.clauses import Literal
from intension.logic.terms import Struct

if TYPE_CHECKING:
    from intension.clauses.program import Program

__all__ = ["Pattern", "Probe", "probes_for"]

_DENSE_CELLS = 1 << 19


class Pattern(NamedTuple):
    """A mode with a variable in each slot: first those it is given, by number, then new ones."""

    mode: int
    places: tuple[int, ...]
    goal: Struct
    negated: bool
    #: The given variables that fill input slots.
    inputs: tuple[int, ...]
    new_types: tuple[str, ...]


class Probe(Protocol):
    """Up to 64 patterns over the same given variables."""

    patterns: Sequence[Pattern]

    def test(self, given: Sequence[Positions]) -> Words:
        """Return for each binding a word whose bit i says whether pattern i holds."""


def probes_for(types: tuple[str, ...], language: Language, knowledge: Knowledge) -> list[Probe]:
    """Return probes for all the literals whose old variables are just these, by type."""
    stored: list[Pattern] = []
    computed: list[Pattern] = []
    for number, mode in enumerate(language.modes):
        for pattern in _patterns(number, mode, types, language):
            if knowledge.runner(pattern.goal):
                computed.append(pattern)
            elif pattern.negated or len(knowledge.relation(pattern.goal)):
                stored.append(pattern)
    probes: list[Probe] = [_TableProbe(part, len(types), knowledge) for part in _parts(stored)]
    if knowledge.program:
        probes += [_ProgramProbe(part, knowledge.program) for part in _parts(computed)]
    return probes


def _parts(patterns: list[Pattern]) -> list[list[Pattern]]:
    return [patterns[start : start + WORD] for start in range(0, len(patterns), WORD)]


def _patterns(
    number: int, mode: Mode, types: tuple[str, ...], language: Language
) -> Iterator[Pattern]:
    given, negated = len(types), mode.literal.negated
    if len(mode.slots) < given or (negated and not given):
        return
    symmetric = (
        mode.predicate.name == "=" and len(mode.slots) == len(variables_of(mode.literal.atom)) == 2
    )
    options = [
        [*(i for i, kind in enumerate(types) if kind == slot.type), *[None] * (not slot.input)]
        for slot in mode.slots
    ]
    for choice in product(*options):
        used = [place for place in choice if place is not None]
        if len(set(used)) < given or (len(used) > given and not language.repeats):
            continue
        if symmetric and len(used) == 2 and used[0] >= used[1]:
            continue
        new = iter(range(given, given + len(choice)))
        places = tuple(next(new) if place is None else place for place in choice)
        names = numbered(given + len(choice) - len(used))
        if len(names) <= language.max_vars:
            filled = list(zip(places, mode.slots, strict=True))
            yield Pattern(
                number,
                places,
                mode.filled([names[place] for place in places]).atom,
                negated,
                tuple(p for p, slot in filled if p < given and (slot.input or negated)),
                tuple(slot.type for place, slot in filled if place >= given),
            )


class _TableProbe:
    """Words for all the tuples that the facts mention, worked out in advance."""

    def __init__(self, patterns: Sequence[Pattern], given: int, knowledge: Knowledge) -> None:
        self.patterns = patterns
        tables = [knowledge.relation(pattern.goal).rows[:, :given] for pattern in patterns]
        rows = np.concatenate(tables)
        bits = np.uint64(1) << np.arange(len(patterns), dtype=np.uint64)
        self._digits, cells = _digits(rows)
        keys = self._keys(list(rows.T)) if given else np.zeros(len(rows), dtype=np.intp)
        self._sorted: Positions | None = None
        if cells > _DENSE_CELLS:
            self._sorted, keys = np.unique(np.append(keys, 0), return_inverse=True)
            keys, cells = keys[:-1], len(self._sorted) + 1
        self._words: Words = np.zeros(cells, dtype=np.uint64)
        np.bitwise_or.at(self._words, keys, bits.repeat([len(table) for table in tables]))
        if negated := bits[[pattern.negated for pattern in patterns]].sum():
            self._words ^= negated
        if given == 1 and self._sorted is None:
            self._words, self._digits = self._words[self._digits[0]], []

    def test(self, given: Sequence[Positions]) -> Words:
        if not self._digits:
            return self._words.take(given[0], mode="clip") if given else self._words
        keys = self._keys(given)
        if self._sorted is not None:
            found = self._sorted.searchsorted(keys)
            keys = np.where(self._sorted.take(found, mode="clip") == keys, found, -1)
        return self._words.take(keys)

    def _keys(self, given: Sequence[Positions]) -> Positions:
        keys = self._digits[0].take(given[0], mode="clip")
        for place in range(1, len(given)):
            keys += self._digits[place].take(given[place], mode="clip")
        return keys


def _digits(rows: Rows) -> tuple[list[Positions], int]:
    """Return for each column what each code adds to a tuple's key, and the number of keys.

    A code that the column lacks adds 0, which no fact does. Keys past 64 bits wrap, as a hash.
    """
    digits, cells = [], 1
    for column in rows.T:
        present = np.zeros(column.max(initial=0) + 2, dtype=np.intp)
        present[column] = 1
        ranks = present.cumsum()
        digits.append(ranks * present * np.uint64(cells % 2**64).astype(np.intp))
        cells *= int(ranks[-1]) + 1 | 1
    return digits, cells


class _ProgramProbe:
    """Words that Prolog works out for each tuple the first time it is met."""

    def __init__(self, patterns: Sequence[Pattern], program: "Program") -> None:
        self.patterns = patterns
        self._program = program
        self._goals = [Literal(each.goal, each.negated).to_term() for each in patterns]
        self._known: dict[tuple[int, ...], int] = {}

    def test(self, given: Sequence[Positions]) -> Words:
        keys = list(zip(*(column.tolist() for column in given), strict=True)) or [()]
        known = self._known
        if unseen := sorted(set(keys).difference(known)):
            known.update(zip(unseen, self._program.truths(self._goals, unseen), strict=True))
        return np.fromiter(map(known.__getitem__, keys), np.uint64, len(keys))
