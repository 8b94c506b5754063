"""A language inferred from the facts, for data that come with no bias."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from intension.clauses.language import Language, Mode, Slot, plain_mode
from intension.facts.tables import Constants, FactTables, Rows
from intension.logic.clauses import Literal, as_goal
from intension.logic.terms import Predicate, Term, Var, struct, substitute

__all__ = ["infer_language", "infer_types", "scale_of", "spread", "widened", "with_constants"]

type Types = dict[Predicate, tuple[str, ...]]

#: An argument with more values than this names objects, and rules do not mention those.
MAX_VALUES = 40
MAX_THRESHOLDS = 32
_MAX_HEAD_PATTERNS = 40


def infer_language(
    tables: FactTables,
    constants: Constants,
    targets: Iterable[Predicate],
    *,
    negation: bool = True,
    inequality: bool = True,
    constants_in_rules: bool = True,
    thresholds: bool = False,
    max_vars: int = 6,
    max_body: int = 6,
) -> Language:
    """Return the language that defines the targets by all the tables, their own included."""
    types = infer_types(tables, len(constants))
    heads = tuple(plain_mode(target.name, types[target], inputs=True) for target in targets)
    modes = tuple(plain_mode(predicate.name, types[predicate]) for predicate in tables)
    return widened(
        Language(heads, modes, max(max_vars, 1), max_body),
        tables,
        constants,
        negation=negation,
        inequality=inequality,
        constants_in_rules=constants_in_rules,
        thresholds=thresholds,
    )


def infer_types(tables: FactTables, size: int) -> Types:
    """Return each argument's type. Arguments that share a constant, at any remove, have one."""
    places = [(p, place) for p in tables for place in range(p.arity)]
    leader = list(range(len(places)))
    first_place = np.full(size, -1)

    def find(number: int) -> int:
        while leader[number] != number:
            number = leader[number]
        return number

    for number, (predicate, place) in enumerate(places):
        column = tables[predicate].rows[:, place]
        for other in set(first_place[column].tolist()) - {-1}:
            leader[find(other)] = number
        first_place[column] = number
    names = {place: f"type{find(number)}" for number, place in enumerate(places)}
    return {p: tuple(names[p, place] for place in range(p.arity)) for p in tables}


def widened(
    language: Language,
    tables: FactTables,
    constants: Constants,
    *,
    negation: bool,
    inequality: bool,
    constants_in_rules: bool,
    thresholds: bool,
) -> Language:
    """Return a language with more kinds of literal, whose constants come from the tables."""
    heads, modes, scales = list(language.heads), list(language.modes), list(language.scales)
    stored = [mode for mode in modes if mode.predicate in tables and _is_plain(mode)]
    values = _values_by_type([*stored, *filter(_is_plain, heads)], tables, constants)
    if constants_in_rules:
        for mode in stored:
            modes += _grounded(mode, tables[mode.predicate].rows, constants)
        for head in filter(_is_plain, language.heads):
            heads += _head_patterns(head, tables[head.predicate].rows, constants)
    if negation:
        modes += [mode.negation() for mode in modes if not mode.literal.negated]
    # A number that facts are about, in a target's own argument, is a name and not a quantity.
    names = {s.type for head in heads for s in head.slots} & {
        m.slots[0].type for m in stored if m.slots
    }
    for kind, terms in values.items():
        slot = Slot(Var("A0"), kind, input=True)
        if inequality:
            modes.append(plain_mode("=", (kind, kind), inputs=True).negation())
        if inequality and constants_in_rules and len(terms) <= MAX_VALUES:
            tests = (struct("=", slot.variable, term) for term in terms)
            modes += [Mode(Literal(test, negated=True), (slot,)) for test in tests]
        numeric = len(terms) > 2 and all(isinstance(term, int | float) for term in terms)
        if thresholds and numeric and kind not in names:
            scales += [scale_of(terms)] if len(terms) > MAX_THRESHOLDS else []
            for bound in spread(terms, MAX_THRESHOLDS):
                tests = (struct(name, slot.variable, bound) for name in ("=<", ">="))
                modes += [Mode(Literal(test), (slot,)) for test in tests]
    return replace(
        language,
        heads=tuple(dict.fromkeys(heads)),
        modes=tuple(dict.fromkeys(modes)),
        scales=tuple(scales),
    )


def scale_of(terms: Iterable[Term | None]) -> tuple[float, ...]:
    """Return the distinct numbers among some terms, in order."""
    return tuple(sorted({term for term in terms if isinstance(term, int | float)}))


def spread(terms: Sequence[Term], most: int) -> list[Term]:
    """Return at most so many of some numbers, at even steps through their order."""
    ordered = sorted(term for term in terms if isinstance(term, int | float))
    places = np.linspace(0, len(ordered) - 1, min(most, len(ordered))).round().astype(int)
    return list(dict.fromkeys(ordered[place] for place in places))


def with_constants(mode: Mode, values: dict[Var, Term]) -> Mode:
    """Return a mode with some of its slots filled by constants, or by other slots' variables."""
    literal = Literal(as_goal(substitute(mode.literal.atom, values)), mode.literal.negated)
    return Mode(literal, tuple(slot for slot in mode.slots if slot.variable not in values))


def _is_plain(mode: Mode) -> bool:
    return len(mode.slots) == mode.predicate.arity and not mode.literal.negated


def _values_by_type(
    modes: Sequence[Mode], tables: FactTables, constants: Constants
) -> dict[str, list[Term]]:
    codes: dict[str, set[int]] = {}
    for mode in modes:
        for slot, column in zip(mode.slots, tables[mode.predicate].rows.T, strict=True):
            codes.setdefault(slot.type, set()).update(column.tolist())
    return {kind: [constants.terms[code] for code in sorted(codes[kind])] for kind in codes}


def _grounded(mode: Mode, rows: Rows, constants: Constants) -> Iterator[Mode]:
    """Yield a mode with constants for arguments that have few values, leaving it one variable."""
    arity = len(mode.slots)
    few = [place for place in range(arity) if len(set(rows[:, place].tolist())) <= MAX_VALUES]
    for count in range(1, min(arity, 3)):
        for places in combinations(few, count):
            tuples = sorted(set(map(tuple, rows[:, places].tolist())))
            if len(tuples) <= MAX_VALUES:
                names = [mode.slots[place].variable for place in places]
                for codes in tuples:
                    terms = [constants.terms[code] for code in codes]
                    yield with_constants(mode, dict(zip(names, terms, strict=True)))


def _head_patterns(head: Mode, rows: Rows, constants: Constants) -> list[Mode]:
    """Return the heads with constants or repeated variables that fit two facts or more."""
    found, names = {head: rows}, [slot.variable for slot in head.slots]
    for place in reversed(range(len(names))):
        for mode, fitting in list(found.items()):
            column = fitting[:, place]
            for earlier in range(place):
                if head.slots[earlier].type == head.slots[place].type:
                    same = fitting[column == fitting[:, earlier]]
                    found[with_constants(mode, {names[place]: names[earlier]})] = same
            if len(codes := set(column.tolist())) <= MAX_VALUES:
                for code in sorted(codes):
                    fixed = with_constants(mode, {names[place]: constants.terms[code]})
                    found[fixed] = fitting[column == code]
        found = {mode: fitting for mode, fitting in found.items() if len(fitting) > 1}
    ranked = sorted(found, key=lambda mode: -len(found[mode]))
    return [mode for mode in ranked if mode.slots][:_MAX_HEAD_PATTERNS]
