"""Reads concept data: a table with one row for each object, and declarations of dimensions."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from intension.concepts.data import BLANK, ConceptData, Observations
from intension.concepts.domain import ABSENT, Dimension, Domain
from intension.errors import LimitError
from intension.files.dimensions import Dimensions, as_value, dimension_of, parse_dimensions
from intension.files.table import Table, TableSource, as_number, read_table

__all__ = ["DEFAULT_CONCEPT", "MAX_WORLD_SIZE", "read_concepts"]

#: The name of the concept in a table without a `concept` column.
DEFAULT_CONCEPT = "concept"
MAX_WORLD_SIZE = 32

_NOT_DIMENSIONS = {"concept", "world", "set", "label", "object", "list", "human_yes", "human_no"}
_LABELS = {
    **dict.fromkeys(["1", "yes", "true", "y", "t"], 1),
    **dict.fromkeys(["0", "no", "false", "n", "f"], 0),
    **dict.fromkeys(["", "?", "na", "n/a", "nan"], BLANK),
}


def read_concepts(
    source: TableSource, dimensions: Dimensions | None = None, *, domain: Domain | None = None
) -> ConceptData:
    """The labelled worlds of each concept in a table.

    A dimension has the values found in its column unless `dimensions` declares them. With `domain`
    the table holds new worlds for a model that exists, and needs no labels.
    """
    table = read_table(source)
    if not table.rows:
        raise table.error(None, "the table has a header but no rows")
    if domain is None:
        if table.find("label") is None:
            cause = f"no column is called `label` among {', '.join(table.header or ()):.200}"
            raise table.error(None, cause, "add one that holds 1, 0 or a blank for each object")
        domain = _domain(table, parse_dimensions(dimensions or ()))
    codes = np.stack([_codes(table, dimension) for dimension in domain.dimensions], axis=1)
    labels, human = _labels(table), _human(table)
    concepts = {
        name: _observations(table, worlds, codes, labels, human)
        for name, worlds in _grouped(table).items()
    }
    return ConceptData(domain, concepts)


def _cells(table: Table, *names: str) -> list[str] | None:
    column = table.find(*names)
    return None if column is None else [row[column] for row in table.rows]


def _filled(table: Table, *names: str) -> list[str] | None:
    """A column's cells, none of which may be blank."""
    cells = _cells(table, *names)
    if cells is not None and "" in cells:
        raise table.error(cells.index(""), f"this row has no `{names[0]}`", "fill in every row")
    return cells


def _domain(table: Table, declared: Sequence[Dimension]) -> Domain:
    names = [name for name in table.header or () if name.casefold() not in _NOT_DIMENSIONS]
    if "" in names:
        mend = "name it `object` if it only numbers the rows, or remove it"
        raise table.error(None, "a column has no name", mend)
    if not names:
        raise table.error(None, "the table has no dimensions", "add a column such as `size`")
    given = {dimension.name.casefold(): dimension for dimension in declared}
    for dimension in declared:
        if dimension.name.casefold() not in map(str.casefold, names):
            cause = f"`{dimension.name}` is declared, but the dimensions are {', '.join(names)}"
            raise table.error(None, cause)
    return Domain(tuple(given.get(name.casefold()) or _inferred(table, name) for name in names))


def _inferred(table: Table, name: str) -> Dimension:
    cells = _filled(table, name) or []
    mend = f"correct it, or list the values with --dimension {name}=..."
    words = [row for row, cell in enumerate(cells) if as_number(cell) is None]
    if 0 < len(words) < len(cells) / 2:
        cause = f"`{cells[words[0]]}` is not a number, as most values of `{name}` are"
        raise table.error(words[0], cause, mend)
    if words:
        _check_spellings(table, name, cells, mend)
    return dimension_of(name, list(dict.fromkeys(cells)), ordered=False)


def _check_spellings(table: Table, column: str, cells: Sequence[str], mend: str) -> None:
    """Refuses names that differ only in case or a stray mark: they could be one name or two."""
    spellings: dict[str, str] = {}
    for cell, _ in Counter(cells).most_common():
        plain = unicodedata.normalize("NFKC", cell).casefold().rstrip(".,;")
        if (usual := spellings.setdefault(plain, cell)) != cell:
            cause = f"`{column}` has both `{usual}` and `{cell}`, which may be one name or two"
            raise table.error(cells.index(cell), cause, mend)


def _codes(table: Table, dimension: Dimension) -> NDArray[np.int16]:
    cells = _filled(table, dimension.name)
    if cells is None:
        raise table.error(None, f"no column holds the dimension `{dimension.name}`")
    codes = {}
    for cell in dict.fromkeys(cells):
        if (value := as_value(cell, dimension)) is None:
            cause = f"`{cell}` is not among the values {dimension}"
            mend = "correct it, or declare it with --dimension when learning"
            raise table.error(cells.index(cell), cause, mend)
        codes[cell] = dimension.values.index(value)
    return np.array([codes[cell] for cell in cells], np.int16)


def _labels(table: Table) -> NDArray[np.int8]:
    cells = _cells(table, "label") or [""] * len(table.rows)
    labels = {}
    for cell in dict.fromkeys(cells):
        number = as_number(cell)
        if (label := _LABELS.get(cell.casefold() if number is None else str(number))) is None:
            mend = "write 1 or 0, yes or no, true or false, or leave it blank"
            raise table.error(cells.index(cell), f"`{cell}` is not a label", mend)
        labels[cell] = label
    return np.array([labels[cell] for cell in cells], np.int8)


def _human(table: Table) -> NDArray[np.float64] | None:
    yes, no = _cells(table, "human_yes"), _cells(table, "human_no")
    if yes is None or no is None:
        return None
    answers = np.zeros((len(yes), 2))
    for side, cells in enumerate([yes, no]):
        numbers = {cell: as_number(cell or "0") for cell in dict.fromkeys(cells)}
        for cell, number in numbers.items():
            if number is None or number < 0:
                raise table.error(cells.index(cell), f"`{cell}` is not a number of people")
        answers[:, side] = [numbers[cell] for cell in cells]
    return answers


def _grouped(table: Table) -> Mapping[str, Mapping[tuple[str, str], list[int]]]:
    """The rows of each concept's worlds, which are known by their list and their name."""
    if table.find("world") is not None and table.find("set") is not None:
        raise table.error(None, "both `world` and `set` name the worlds", "keep one of the columns")
    concepts = _filled(table, "concept") or [DEFAULT_CONCEPT] * len(table.rows)
    worlds = _filled(table, "world", "set") or list(map(str, table.lines))
    lists = _cells(table, "list") or [""] * len(table.rows)
    for column, cells in ("concept", concepts), ("world", worlds):
        _check_spellings(table, column, cells, "spell them alike, or rename one")
    grouped = defaultdict[str, dict[tuple[str, str], list[int]]](dict)
    for row, (concept, sequence, world) in enumerate(zip(concepts, lists, worlds, strict=True)):
        members = grouped[concept].setdefault((sequence, world), [])
        members.append(row)
        if len(members) > MAX_WORLD_SIZE:
            cause = f"the world `{world}` has more than the limit of {MAX_WORLD_SIZE} objects"
            mend = "without a `world` column, each row is a world of its own"
            raise LimitError(cause, path=table.path, line=table.lines[row], mend=mend)
    return grouped


def _observations(
    table: Table,
    worlds: Mapping[tuple[str, str], list[int]],
    codes: NDArray[np.int16],
    labels: NDArray[np.int8],
    human: NDArray[np.float64] | None,
) -> Observations:
    width = max(map(len, worlds.values()))
    rows = np.array([members + [-1] * (width - len(members)) for members in worlds.values()])
    present = rows >= 0
    return Observations(
        worlds=np.where(present[..., np.newaxis], codes[rows], ABSENT).astype(np.int16),
        labels=np.where(present, labels[rows], BLANK).astype(np.int8),
        file_rows=rows,
        lines=np.array([[table.lines[row] if row >= 0 else 0 for row in each] for each in rows]),
        names=tuple(name for _, name in worlds),
        lists=tuple(sequence for sequence, _ in worlds),
        human=None if human is None else human[rows] * present[..., np.newaxis],
    )
