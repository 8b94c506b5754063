"""The one refinement operator: a clause is specialised by adding one literal to its body.

A clause's variables are numbered in the order they appear. Its `Menu` lists every literal that
could be added, each under a number that also names a bit in the clause's binding table.
"""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intension.clauses.knowledge import Knowledge, numbered
from intension.clauses.language import Language, Mode
from intension.clauses.probes import Pattern, Probe, probes_for
from intension.facts.bitsets import WORD
from intension.facts.tables import Mask, Rows
from intension.logic.clauses import Clause
from intension.logic.terms import Var

__all__ = ["BINDS", "MENTIONS", "MODE", "Draft", "Menu", "Refiner", "Section", "Step"]


class Step(NamedTuple):
    """A body literal: a pattern, and the variables that it is given."""

    pattern: Pattern
    given: tuple[int, ...]


class Section(NamedTuple):
    """The literals of one probe over some variables, and the number of the first of them."""

    probe: Probe
    given: tuple[int, ...]
    start: int


class Menu(NamedTuple):
    """The literals that may follow variables of certain types. More variables only lengthen it.

    No section straddles two words, so there are gaps. Sets of variables are bit masks.
    """

    sections: tuple[Section, ...]
    steps: tuple[Step | None, ...]
    #: One column for each literal, and the rows named below.
    facts: Rows

    @property
    def words(self) -> int:
        return -(-len(self.steps) // WORD)


# A literal's mode; the variables that it needs as inputs; those that it gives a value; how many
# new variables it has; how many of them outlive it; and whether the bias allows it.
MODE, INPUTS, MENTIONS, NEW, BINDS, ALLOWED = range(6)


class Draft(NamedTuple):
    """A clause in the making."""

    head: Mode
    steps: tuple[Step, ...]
    types: tuple[str, ...]
    depths: tuple[int, ...]
    #: The variables that may fill an input slot.
    ready: int
    #: The variables of the head that the body still has to mention.
    owed: int
    #: How many more variables the clause may have.
    room: int

    def literals(self) -> Iterator[tuple[int, list[Var]]]:
        """Yield each body literal's mode, and the variables in its slots."""
        count = len(self.head.slots)
        for number, (pattern, given) in enumerate(self.steps):
            added = len(pattern.new_types)
            local = [Var(f"L{number}_{place}") for place in range(added)]
            new = local if pattern.negated else numbered(added, count)
            names = [*(Var(f"V{place}") for place in given), *new]
            yield pattern.mode, [names[place] for place in pattern.places]
            count += 0 if pattern.negated else added


class Refiner:
    """Forms the clauses of a language. It keeps its indexes, so one should serve many searches."""

    def __init__(self, language: Language, knowledge: Knowledge) -> None:
        self.language = language
        self.knowledge = knowledge
        self._probes: dict[tuple[str, ...], list[Probe]] = {}
        self._menus: dict[tuple[Mode, tuple[str, ...]], Menu] = {}
        self._sections: dict[tuple[object, ...], tuple[list[Step], Rows]] = {}
        self._offers: dict[tuple[int, ...], tuple[Mask, Mask]] = {}
        self._literal_bits: dict[Callable[[Clause], float], NDArray[np.float64]] = {}

    def start(self, head: Mode) -> Draft:
        """Return the clause with this head and no body."""
        count = len(head.slots)
        ready = _mask(place for place, slot in enumerate(head.slots) if slot.input)
        owed = _mask(place for place in self.language.required if place < count)
        types = tuple(slot.type for slot in head.slots)
        return Draft(head, (), types, (0,) * count, ready, owed, self.language.max_vars - count)

    def extend(self, draft: Draft, step: Step) -> Draft:
        """Return a clause with one more literal."""
        head, steps, types, depths, ready, owed, room = draft
        pattern, given = step
        room -= len(pattern.new_types)
        if not pattern.negated:
            mentioned = _mask(given)
            ready, owed = ready | mentioned, owed & ~mentioned
            if added := len(pattern.new_types):
                depth = 1 + max((depths[given[place]] for place in pattern.inputs), default=0)
                ready |= ((1 << added) - 1) << len(types)
                types, depths = types + pattern.new_types, depths + (depth,) * added
        return Draft(head, (*steps, step), types, depths, ready, owed, room)

    def clause(self, draft: Draft) -> Clause:
        head = draft.head.filled(numbered(len(draft.head.slots))).atom
        modes = self.language.modes
        return Clause(head, tuple(modes[mode].filled(names) for mode, names in draft.literals()))

    def literal_bits(self, clause_bits: Callable[[Clause], float]) -> NDArray[np.float64]:
        """Return what a literal of each mode adds to the cost of a clause."""
        if clause_bits not in self._literal_bits:
            name, first = Var("A0"), self.language.heads[0]
            head = first.filled([name] * len(first.slots)).atom
            bodies = (mode.filled([name] * len(mode.slots)) for mode in self.language.modes)
            bits = np.array([clause_bits(Clause(head, (body,))) for body in bodies], dtype=float)
            self._literal_bits[clause_bits] = bits - clause_bits(Clause(head))
        return self._literal_bits[clause_bits]

    def offered(self, draft: Draft, menu: Menu) -> tuple[Mask, Mask]:
        """Return which literals of its menu may be added to a clause, and which are mere tests."""
        ready, limit = draft.ready, self.language.max_depth
        if limit is not None:
            ready &= _mask(place for place, depth in enumerate(draft.depths) if depth < limit)
        wanted = draft.owed | ~draft.ready
        key = id(menu), ready, wanted, draft.room
        if key not in self._offers:
            facts = menu.facts
            fits = (facts[INPUTS] & ~ready == 0) & (facts[NEW] <= draft.room)
            tests = (facts[BINDS] == 0) & (facts[MENTIONS] & wanted == 0)
            self._offers[key] = fits & (facts[ALLOWED] == 1), tests
        return self._offers[key]

    def menu(self, head: Mode, types: tuple[str, ...]) -> Menu:
        if (head, types) not in self._menus:
            self._menus[head, types] = self._longer_menu(head, types)
        return self._menus[head, types]

    def _longer_menu(self, head: Mode, types: tuple[str, ...]) -> Menu:
        """Return the menu for all but the last variable, followed by the literals that use it."""
        if types:
            sections, steps, facts = self.menu(head, types[:-1])
        else:
            sections, steps, facts = (), (), np.empty((ALLOWED + 1, 0), dtype=np.int32)
        added: list[Step | None] = []
        columns = [facts]
        for given in self._tuples_ending(types):
            for probe in self._probes_for(tuple(types[number] for number in given)):
                if len(probe.patterns) > (free := -(len(steps) + len(added)) % WORD):
                    added += [None] * free
                    columns.append(np.zeros((len(facts), free), dtype=np.int32))
                sections += (Section(probe, given, len(steps) + len(added)),)
                literals, described = self._section(head, probe, given)
                added += literals
                columns.append(described)
        return Menu(sections, (*steps, *added), np.concatenate(columns, axis=1))

    def _section(self, head: Mode, probe: Probe, given: tuple[int, ...]) -> tuple[list[Step], Rows]:
        if (key := (head, id(probe), given)) not in self._sections:
            steps = [Step(pattern, given) for pattern in probe.patterns]
            facts = np.array([self._describe(head, step) for step in steps], dtype=np.int32)
            self._sections[key] = steps, facts.T
        return self._sections[key]

    def _tuples_ending(self, types: tuple[str, ...]) -> Iterator[tuple[int, ...]]:
        """Yield the sets of variables that include the last, each sorted by type."""
        if not types:
            yield from [()] * self.language.detached
            return
        last = len(types) - 1
        for count in range(max((len(mode.slots) for mode in self.language.modes), default=0)):
            for others in combinations(range(last), count):
                yield tuple(sorted((*others, last), key=types.__getitem__))

    def _probes_for(self, types: tuple[str, ...]) -> list[Probe]:
        if types not in self._probes:
            self._probes[types] = probes_for(types, self.language, self.knowledge)
        return self._probes[types]

    def _describe(self, head: Mode, step: Step) -> tuple[int, ...]:
        pattern, given = step
        inputs = _mask(given[place] for place in pattern.inputs)
        new = len(pattern.new_types)
        mentioned, binds = (0, 0) if pattern.negated else (_mask(given), new)
        return pattern.mode, inputs, mentioned, new, binds, not self._banned(head, step)

    def _banned(self, head: Mode, step: Step) -> bool:
        """Return whether the bias forbids a literal, or it only repeats the head."""
        pattern, given = step
        name, arity = pattern.goal.name, len(head.slots)
        if not self.language.banned and name != head.predicate.name:
            return False
        numbers = (given[place] if place < len(given) else arity for place in pattern.places)
        places = tuple(number if number < arity else None for number in numbers)
        if (name, places) in self.language.banned:
            return True
        literal = self.language.modes[pattern.mode].filled([Var(f"V{n}") for n in places])
        return literal.atom == head.filled(numbered(arity)).atom


def _mask(numbers: Iterator[int] | tuple[int, ...]) -> int:
    mask = 0
    for number in numbers:
        mask |= 1 << number
    return mask
