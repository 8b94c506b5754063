"""An attribute table: one row for each example, and a column that gives its class."""

import re
from collections.abc import Iterator, Sequence

from intension.clauses.background import Background
from intension.clauses.inference import MAX_THRESHOLDS, MAX_VALUES, scale_of, spread
from intension.clauses.language import Language, Mode, Slot, plain_mode
from intension.files.table import Table, as_constant, as_number
from intension.files.task import Task
from intension.logic.clauses import Literal
from intension.logic.terms import Struct, Term, Var, struct

__all__ = ["has_class", "read_attributes"]

_CLASS_COLUMNS = ("class", "label", "target")

_MISSING = ("", "?", "na", "n/a", "nan")
_TRUE, _FALSE = {"1", "yes", "true"}, {"0", "no", "false"}
_FEW_VALUES = 8
_MOST_THRESHOLDS = 2 * MAX_THRESHOLDS
_ROW = Slot(Var("A0"), "row", input=True)


def has_class(row: Sequence[str]) -> bool:
    """Return whether a row could name the columns of an attribute table."""
    # In a triple such as `rome, label, city` the word is a relation.
    cells = [row[0], row[2]] if len(row) == 3 else row
    return any(cell.casefold() in _CLASS_COLUMNS for cell in cells)


def read_attributes(table: Table, target: str | None = None, rows_called: str = "row") -> Task:
    """Return the task of telling the class of each row from facts such as `odor(row1,foul)`.

    `target` names the class column, or is `column=value` to tell one class from the rest.
    """
    name, _, wanted = (target or "").partition("=")
    column = table.find(*([name] if name else _CLASS_COLUMNS))
    if column is None or table.header is None:
        mend = "name the class column with `--target`"
        raise table.error(None, f"there is no column `{name or _CLASS_COLUMNS[0]}`", mend)
    names = _predicate_names(table)
    rows = [f"{rows_called}{number}" for number in range(1, len(table.rows) + 1)]
    facts: list[Struct] = []
    modes: list[Mode] = []
    scales: list[tuple[float, ...]] = []
    for place, attribute in enumerate(names):
        if place != column:
            _check_numbers(table, place)
            values = _values([row[place] for row in table.rows])
            cells = zip(rows, values, strict=True)
            facts += [Struct(attribute, (row, cell)) for row, cell in cells if cell is not None]
            modes += _tests(attribute, [value for value in values if value is not None])
            scales += [scale] if len(scale := scale_of(values)) > _MOST_THRESHOLDS else []
    positives, negatives, heads = _examples(table, column, names[column], rows, wanted)
    language = Language(tuple(heads), tuple(modes), max_body=8, scales=tuple(scales))
    return Task(positives, negatives, Background(facts), language)


def _predicate_names(table: Table) -> list[str]:
    names = [re.sub(r"\W+", "_", name.casefold()).strip("_") for name in table.header or ()]
    names = [name or f"column{place}" for place, name in enumerate(names, 1)]
    for place, name in enumerate(names):
        if name in names[:place]:
            raise table.error(None, f"two columns would both be called {name}", "rename one")
    return names


def _check_numbers(table: Table, column: int) -> None:
    """Refuse a stray word among measurements, such as a unit, which would make them all names."""
    cells = [row[column] for row in table.rows]
    given = {cell for cell in set(cells) if cell.casefold() not in _MISSING}
    words = {cell for cell in given if as_number(cell) is None}
    strays = [number for number, cell in enumerate(cells) if cell in words]
    if 0 < len(strays) <= 2 and len(given - words) > _FEW_VALUES:
        cause = f"`{cells[strays[0]]}` is no number, in a column of numbers"
        raise table.error(strays[0], cause, "write a number, or leave the cell blank")


def _values(cells: Sequence[str]) -> list[Term | None]:
    """Return a column as numbers if it has only those, or else as names. Missing is `None`."""
    distinct = [cell for cell in dict.fromkeys(cells) if cell.casefold() not in _MISSING]
    values: dict[str, Term | None] = {cell: as_number(cell) for cell in distinct}
    if None in values.values() or any(re.match(r"0\d", cell) for cell in distinct):
        values = {cell: as_constant(cell) for cell in distinct}
    return [values.get(cell) for cell in cells]


def _tests(attribute: str, values: Sequence[Term]) -> Iterator[Mode]:
    """Yield the literals on a column: each value and its negation, and thresholds on numbers."""
    distinct = list(dict.fromkeys(values))
    numeric = len(distinct) > 2 and all(isinstance(value, int | float) for value in distinct)
    if len(distinct) <= (_FEW_VALUES if numeric else max(MAX_VALUES, min(len(values) // 10, 200))):
        for value in distinct:
            mode = Mode(Literal(struct(attribute, _ROW.variable, value)), (_ROW,))
            yield from (mode, mode.negation())
    if numeric:
        yield plain_mode(attribute, (_ROW.type, attribute + " value"), (True, False))
        number = Slot(Var("A0"), attribute + " value", input=True)
        numbers = distinct if len(distinct) <= _MOST_THRESHOLDS else values
        for bound in spread(numbers, _MOST_THRESHOLDS):
            for relation in ("=<", ">="):
                yield Mode(Literal(struct(relation, number.variable, bound)), (number,))


def _examples(
    table: Table, column: int, name: str, rows: Sequence[str], wanted: str
) -> tuple[list[Struct], list[Struct], list[Mode]]:
    """Return positives, negatives and heads. A row with no class is left out."""
    cells = zip(rows, (row[column] for row in table.rows), strict=True)
    labelled = {row: cell for row, cell in cells if cell.casefold() not in _MISSING}
    classes = list(dict.fromkeys(labelled.values()))
    if not wanted and {each.casefold() for each in classes} <= _TRUE | _FALSE:
        true = {row: cell.casefold() in _TRUE for row, cell in labelled.items()}
        positives, negatives = (
            [struct(name, r) for r in true if true[r] is t] for t in (True, False)
        )
        return positives, negatives, [plain_mode(name, [_ROW.type], inputs=True)]
    if len(classes) > MAX_VALUES:
        cause = f"the column {name} has {len(classes)} classes, past the limit of {MAX_VALUES}"
        raise table.error(None, cause, "name another with `--target`")
    chosen = {each: as_constant(each) for each in ([wanted] if wanted else classes)}
    positives = [struct(name, r, chosen[cell]) for r, cell in labelled.items() if cell in chosen]
    negatives = [struct(name, r, chosen[c]) for r in labelled for c in chosen if c != labelled[r]]
    heads = [Mode(Literal(struct(name, _ROW.variable, c)), (_ROW,)) for c in chosen.values()]
    return positives, negatives, heads
