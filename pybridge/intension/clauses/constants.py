"""Filling the slots of modes that ask for a constant, with constants that the data suggest."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice, product

from intension.clauses.inference import MAX_THRESHOLDS, scale_of, spread, with_constants
from intension.clauses.knowledge import Key, Knowledge, numbered
from intension.clauses.language import Mode, Slot
from intension.errors import InputError
from intension.logic.terms import Predicate, Struct, Term, Var, is_ground

__all__ = ["CONSTANT", "filled_in"]

#: The variable of a slot that asks for a constant has a name that starts so.
CONSTANT = "Constant"

_MOST_FILLINGS = 200
_MOST_CALLS = 400

type _Scales = list[tuple[float, ...]]
type _Values = defaultdict[str, list[int]]


def filled_in(
    heads: Sequence[Mode], modes: Sequence[Mode], examples: Sequence[Struct], knowledge: Knowledge
) -> tuple[list[Mode], list[Mode], _Scales]:
    """Return heads and body modes with every useful choice of constants, and the scales thinned.

    A head takes them from the examples, and a table from its facts. A goal that has to be run is
    called on known values of its inputs; the numbers that come back are thinned to thresholds.
    """
    values: _Values = defaultdict(list)
    filled_heads = []
    for head in heads:
        atom = head.literal.atom
        if not all(isinstance(arg, Var) or is_ground(arg) for arg in atom.args):
            cause = f"the head mode of {head.predicate} has a slot inside a compound term"
            raise InputError(cause, mend="take the term apart in a body mode, with `=`")
        places = [atom.args.index(slot.variable) for slot in head.slots]
        facts = (fact for fact in examples if fact.predicate == head.predicate)
        rows = [tuple(knowledge.constants.code(fact.args[n]) for n in places) for fact in facts]
        _note_values(head.slots, rows, values)
        filled_heads += _fillings(head, head.slots, rows, knowledge, len(rows))
    found: dict[Mode, list[Mode]] = {}
    scales: _Scales = []
    for mode in sorted(modes, key=lambda mode: bool(knowledge.runner(mode.literal.atom))):
        found[mode] = _body_fillings(mode, values, scales, knowledge)
    bodies = dict.fromkeys(each for mode in modes for each in found[mode])
    return filled_heads, list(bodies), list(dict.fromkeys(scales))


def _body_fillings(
    mode: Mode, values: _Values, scales: _Scales, knowledge: Knowledge
) -> list[Mode]:
    slots = sorted(mode.slots, key=lambda slot: not slot.input)
    names = dict(zip(slots, numbered(len(slots)), strict=True))
    goal = mode.filled([names[slot] for slot in mode.slots]).atom
    if not knowledge.runner(goal):
        rows = list(map(tuple, knowledge.relation(goal).rows.tolist()))
        _note_values(slots, rows, values)
        return _fillings(mode, slots, rows, knowledge, _MOST_FILLINGS)
    if all(slot.input for slot in slots):
        return [mode]
    inputs = [values[slot.type] for slot in slots if slot.input]
    share = round(_MOST_CALLS ** (1 / max(len(inputs), 1)))
    keys = list(product(*(codes[:: len(codes) // share + 1] for codes in inputs)))
    answers = zip(keys, knowledge.answers(goal, keys), strict=True)
    rows = [key + more for key, found in answers for more in found]
    wanted = [slot for slot in slots if _is_constant(slot)]
    if len(wanted) == 1 and mode.predicate.name != "=":
        place = slots.index(wanted[0])
        codes = [row[place] for row in rows] or _guesses(wanted[0], inputs, knowledge)
        terms = [knowledge.constants.terms[code] for code in codes]
        if all(isinstance(term, int | float) for term in terms):
            bounds = spread(terms, MAX_THRESHOLDS)
            scale = scale_of(knowledge.constants.terms[c] for c in codes + values[wanted[0].type])
            scales += [scale] if len(scale) > len(bounds) else []
            return [with_constants(mode, {wanted[0].variable: bound}) for bound in bounds]
        return _fillings(mode, wanted, [(code,) for code in codes], knowledge, _MOST_FILLINGS)
    _note_values(slots[len(inputs) :], [row[len(inputs) :] for row in rows], values)
    return _fillings(mode, slots, rows, knowledge, MAX_THRESHOLDS)


def _guesses(slot: Slot, inputs: list[list[int]], knowledge: Knowledge) -> list[int]:
    """Return constants for a test that proposes none: its type's members, or its own inputs."""
    members: list[int] = knowledge.database.table(Predicate(slot.type, 1)).rows[:, 0].tolist()
    return members or [code for codes in inputs for code in codes]


def _fillings(
    mode: Mode, slots: Sequence[Slot], rows: Iterable[Key], knowledge: Knowledge, most: int
) -> list[Mode]:
    """Return a mode with each of the commonest tuples of constants in some rows for its slots."""
    places = [place for place, slot in enumerate(slots) if _is_constant(slot)]
    if not places:
        return [mode]
    common = Counter(tuple(row[place] for place in places) for row in rows).most_common()
    terms: list[Term] = knowledge.constants.terms
    names = [slots[place].variable for place in places]
    return [
        with_constants(mode, {name: terms[code] for name, code in zip(names, codes, strict=True)})
        for codes, _ in islice(common, most)
    ]


def _note_values(slots: Sequence[Slot], rows: Sequence[Key], values: _Values) -> None:
    for place, slot in enumerate(slots):
        values[slot.type] += [row[place] for row in rows]


def _is_constant(slot: Slot) -> bool:
    return slot.variable.name.startswith(CONSTANT)
