"""The bare bones of recursive clauses: a call, and just the literals that fix its arguments.

Examples are ground, so the arguments of a call can be worked out from the head even where they
are outputs. To do that, the literals that would follow the call are run backwards.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, permutations, product
from operator import ge
from typing import NamedTuple

from intension.clauses.knowledge import Key, Knowledge, numbered
from intension.clauses.language import Language, Mode
from intension.clauses.refine import Draft, Refiner, Step
from intension.logic.clauses import Clause, Literal
from intension.logic.terms import ListTerm, Predicate, Struct, Term, Var, conjunction, struct

__all__ = ["Descent", "Descents", "Goal", "Part", "bindings_of", "term_size"]

type Goal = tuple[Predicate, Key]
#: A body literal as its mode and the variables in its slots.
type Part = tuple[Mode, Sequence[Var]]

_MOST_BINDINGS = 5000
_LARGEST_GUESS = 300


class Descent(NamedTuple):
    """A head, some steps, and a call on the variables numbered `arguments`."""

    draft: Draft
    call: Mode
    arguments: tuple[int, ...]
    #: The steps and the call, as the language has them.
    parts: tuple[Part, ...]
    #: The variables that were found by running backwards, and that nothing yet computes.
    blocked: int
    #: Whether it takes a compound term apart and builds none, as far as the goals show.
    shrinks: bool

    @property
    def owed(self) -> int:
        """The variables that a guard must mention before the clause is in the language."""
        return self.blocked | (self.draft.owed & ~sum(1 << place for place in self.arguments))

    def bare(self) -> Clause:
        """Return the clause with no guard, whether or not it can be run."""
        head = self.draft.head.filled(numbered(len(self.draft.head.slots))).atom
        return Clause(head, tuple(mode.filled(names) for mode, names in self.parts))

    def clause(self, guard: Sequence[Part] = ()) -> Clause | None:
        """Return the clause with more literals, or `None` if no order gives each its inputs."""
        return _runnable(self.draft.head, [*self.parts[:-1], *guard, self.parts[-1]])


def _runnable(head: Mode, parts: Sequence[Part]) -> Clause | None:
    """Return a clause in which each literal stands as early as its inputs allow."""
    names = numbered(len(head.slots))
    ready = {name for name, slot in zip(names, head.slots, strict=True) if slot.input}
    bound = {*names, *(name for mode, args in parts if not mode.literal.negated for name in args)}

    def may_run(part: Part) -> bool:
        mode, args = part
        inputs = (
            a for a, s in zip(args, mode.slots, strict=True) if s.input or mode.literal.negated
        )
        return ready >= bound.intersection(inputs)

    pending, body = list(parts), []
    while pending:
        if (part := next(filter(may_run, pending), None)) is None:
            return None
        pending.remove(part)
        ready.update(part[1])
        body.append(part[0].filled(part[1]))
    return Clause(head.filled(names).atom, tuple(body)).renamed()


def bindings_of(steps: Sequence[Step], rows: list[Key], knowledge: Knowledge) -> list[Key]:
    """Return every way to extend these values of the first variables through some steps."""
    for pattern, given in steps:
        keys = [tuple([row[place] for place in given]) for row in rows]
        answers = zip(rows, knowledge.answers(pattern.goal, keys), strict=True)
        rows = [row + more for row, found in answers for more in found]
    return rows


class _Body(NamedTuple):
    draft: Draft
    rows: list[Key]
    #: The variables that can be computed before the call.
    known: frozenset[int]


class Descents:
    """Lists descents by their number of steps. Each applies to at least one of the `goals`."""

    def __init__(self, language: Language, knowledge: Knowledge, goals: Sequence[Goal]) -> None:
        self.work = 0.0
        forward = [m for m in language.modes if not m.literal.negated and _has_output(m)]
        self._originals = list(forward)
        backward = []
        if not all(slot.input for call in language.calls for slot in call.slots):
            numbers = [knowledge.constants.terms[code] for _, key in goals for code in key]
            integers = [each for each in numbers if isinstance(each, int)]
            for mode in forward:
                inverses = list(_inverses(mode, integers, knowledge))
                backward += inverses
                self._originals += [mode] * len(inverses)
        self._forward = len(forward)
        self._language, self._knowledge = language, knowledge
        self._shortest: dict[object, int] = {}
        self._refiner = Refiner(replace(language, modes=(*forward, *backward)), knowledge)
        self._level = [
            _Body(
                self._refiner.start(head),
                [key for predicate, key in goals if predicate == head.predicate],
                frozenset(place for place, slot in enumerate(head.slots) if slot.input),
            )
            for head in language.heads
            if len(head.slots) == head.predicate.arity
        ]

    def longer(self) -> Iterator[Descent | None]:
        """Yield the descents with one more step than last time, and `None` as work goes on."""
        bodies, self._level = self._level, []
        seen: set[object] = set()
        for body in bodies:
            for child in self._children(body):
                if (meaning := _meaning(child)) not in seen:
                    seen.add(meaning)
                    self._level.append(child)
                    yield from self._calls(child)
            yield None

    def _children(self, body: _Body) -> Iterator[_Body]:
        draft, rows, known = body
        for step in self._refiner.menu(draft.head, draft.types).steps:
            if step and 0 < len(step.pattern.new_types) <= draft.room and self._fits(step, known):
                found = bindings_of([step], rows, self._knowledge)
                self.work += 0.15 + len(found) / 100
                if 0 < len(found) <= _MOST_BINDINGS and step not in draft.steps:
                    longer = self._refiner.extend(draft, step)
                    new = range(len(draft.types), len(longer.types))
                    forward = step.pattern.mode < self._forward
                    yield _Body(longer, found, known.union(new) if forward else known)

    def _fits(self, step: Step, known: frozenset[int]) -> bool:
        """Return whether a step has its inputs or, to be run backwards, gives only outputs."""
        pattern, given = step
        backward = pattern.mode >= self._forward
        for slot, place in zip(self._originals[pattern.mode].slots, pattern.places, strict=True):
            if place < len(given) and (given[place] in known) == (backward and not slot.input):
                return False
        return bool(given)

    def _calls(self, body: _Body) -> Iterator[Descent]:
        draft, rows, _ = body
        steps = [(self._originals[mode], names) for mode, names in draft.literals()]
        names, arity, ends = numbered(len(draft.types)), len(draft.head.slots), _loose_ends(draft)
        for call in self._language.calls:
            for arguments in permutations(range(len(names)), len(call.slots)):
                if not any(each.isdisjoint(arguments) for each in ends) and _may_call(
                    body, call, arguments
                ):
                    parts = (*steps, (call, [names[place] for place in arguments]))
                    computed = {name for part in parts for name in _outputs(part)}
                    blocked = sum(
                        1 << n for n in range(arity, len(names)) if names[n] not in computed
                    )
                    calls = frozenset((r[:arity], tuple([r[n] for n in arguments])) for r in rows)
                    descent = Descent(draft, call, arguments, parts, blocked, self._shrinks(calls))
                    if self._is_new(descent, calls):
                        yield descent

    def _is_new(self, descent: Descent, calls: frozenset[tuple[Key, Key]]) -> bool:
        """Return whether no shorter descent makes the same calls. Guards can lengthen that one."""
        key, steps = (descent.draft.head, descent.call, calls), len(descent.parts)
        if not descent.owed:
            self._shortest.setdefault(key, steps)
        return self._shortest.get(key, steps) == steps

    def _shrinks(self, calls: frozenset[tuple[Key, Key]]) -> bool:
        terms = self._knowledge.constants.terms
        sizes = [
            [term_size(terms[code]) for code in key] for call in islice(calls, 4) for key in call
        ]
        pairs = zip(sizes[::2], sizes[1::2], strict=True)
        return all(old != new and all(map(ge, old, new)) for old, new in pairs)


def term_size(term: Term) -> int:
    if isinstance(term, Struct | ListTerm):
        return 1 + sum(map(term_size, term.args if isinstance(term, Struct) else term.items))
    return 1


def _may_call(body: _Body, call: Mode, arguments: Sequence[int]) -> bool:
    """Return whether a call is well typed, and has inputs that are known and not the head's own."""
    draft, _, known = body
    inputs = {place: arguments[place] for place, slot in enumerate(call.slots) if slot.input}
    unchanged = inputs and all(place == variable for place, variable in inputs.items())
    return (
        all(slot.type == draft.types[n] for slot, n in zip(call.slots, arguments, strict=True))
        and known.issuperset(inputs.values())
        and not (unchanged and call.predicate == draft.head.predicate)
    )


def _outputs(part: Part) -> list[Var]:
    mode, names = part
    return [name for name, slot in zip(names, mode.slots, strict=True) if not slot.input]


def _has_output(mode: Mode) -> bool:
    return not all(slot.input for slot in mode.slots)


def _inverses(mode: Mode, integers: Sequence[int], knowledge: Knowledge) -> Iterator[Mode]:
    """Yield ways to run a mode from its outputs: as it is, and by guessing an integer input."""
    if not any(slot.input for slot in mode.slots):
        return
    slots = tuple(slot._replace(input=not slot.input) for slot in mode.slots)
    yield Mode(mode.literal, slots)
    if integers and knowledge.runner(mode.literal.atom):
        for slot in mode.slots:
            if slot.input:
                others = [each.variable for each in mode.slots if each != slot]
                guess = _guess(slot.variable, others, integers)
                given = tuple(each._replace(input=each != slot) for each in mode.slots)
                yield Mode(Literal(struct(",", guess, mode.literal.atom)), given)


def _guess(unknown: Var, others: Sequence[Var], integers: Sequence[int]) -> Struct:
    """Return a goal that proposes values for one argument of a literal.

    It tries the small integers. If the examples have others, it also tries what would undo a sum,
    a difference or a product with the literal's other arguments.
    """
    guess = struct("between", 0, min(max(integers) + 1, _LARGEST_GUESS), unknown)
    if not all(0 <= each < _LARGEST_GUESS for each in integers):
        operands: list[Term] = [*others, *((1, 2) if len(others) == 1 else ())]
        for (left, right), operator in product(permutations(operands, 2), ("-", "+", "//")):
            if left in others:
                tests = [struct("integer", left), struct("integer", right)]
                tests += [struct("=\\=", right, 0)] if operator == "//" else []
                undone = struct("is", unknown, struct(operator, left, right))
                sign = [struct(">=", unknown, 0)] if min(integers) >= 0 else []
                guess = struct(";", guess, conjunction([*tests, undone, *sign]))
    return guess


def _loose_ends(draft: Draft) -> list[set[int]]:
    """Return the new variables of each step that feeds no later one: the call must use one."""
    ends, count = [], len(draft.head.slots)
    for number, (pattern, _) in enumerate(draft.steps):
        new = set(range(count, count + len(pattern.new_types)))
        count += len(new)
        if not any(new.intersection(later.given) for later in draft.steps[number + 1 :]):
            ends.append(new)
    return ends


def _meaning(body: _Body) -> object:
    """Return what two bodies share if they bind the same values in another order."""
    draft, rows, known = body
    arity = len(draft.head.slots)

    def mark(place: int) -> tuple[object, ...]:
        return place in known, draft.types[place], sorted((row[:arity], row[place]) for row in rows)

    order = [*range(arity), *sorted(range(arity, len(draft.types)), key=mark)]
    kinds = tuple((place in known, draft.types[place]) for place in order)
    return draft.head, kinds, frozenset(tuple([row[place] for place in order]) for row in rows)
