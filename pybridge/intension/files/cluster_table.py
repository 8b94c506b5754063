"""Tables as relations to cluster: triples, edge lists, tuples, and entities by features."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import Any

from intension.clusters.listing import ENTITY, FEATURE, RELATION, Listing, Row
from intension.errors import InputError
from intension.files.table import DataFrame, Table, TableSource, as_constant, as_number, read_table
from intension.files.triples import names_a_triple, settle_header, triples_of
from intension.runtime.progress import note

__all__ = ["table_listing"]

_VALUES: Mapping[str, bool | None] = {
    **dict.fromkeys(["1", "yes", "true", "y", "t"], True),
    **dict.fromkeys(["0", "no", "false", "n", "f"], False),
    **dict.fromkeys(["", "na", "n/a", "#n/a", "nan", "null", "?"], None),
}
_END_NAME = re.compile(
    r"(source|target|src|dst|from|to|head|tail|subject|object|node|vertex|entity|id)"
    r"[ _]?([12ab]|id|node)?|(from|to)nodeid",
    re.IGNORECASE,
)
_VALUE_NAMES = ("value", "weight", "holds", "label", "link")


def table_listing(source: TableSource, types: Sequence[str] = (), *, guess: bool = True) -> Listing:
    """Return the cells that a table lists. `types` names its columns' types and so makes it tuples.

    Unless `guess` is false, a first row of names that occur nowhere else may be taken as a header.
    """
    table, named = _read(source)
    if not types and _holds_features(table):
        return _features(table)
    if not named:
        is_header = _is_header(table, types, guess=guess)
        table = settle_header(table) if is_header else table.without_header()
    if not table.rows:
        raise table.error(None, "the table has a header but no rows")
    table, values = _without_values(table, len(types))
    listing, rows = _tuples(table, types, valued=values is not None)
    if values is None:
        listing.true = rows
    for row, value in zip(rows, values or (), strict=False):
        listing.rows(value).append(row)
    return listing


def _read(source: TableSource) -> tuple[Table, bool]:
    """Return a table whose first row is set apart if it could be a header, and whether it must."""
    named = isinstance(source, DataFrame)
    if not isinstance(source, str | PathLike | DataFrame):
        source = records = list[Any](source)
        named = bool(records) and isinstance(records[0], Mapping)
    return read_table(source, lambda row: len({*map(str.casefold, row)}) == len(row)), named


def _is_header(table: Table, types: Sequence[str], *, guess: bool) -> bool:
    if (header := table.header) is None:
        return False
    folded = [name.casefold() for name in header]
    if types and folded[: len(types)] == [kind.casefold() for kind in types]:
        return True
    if names_a_triple(header) or _names_an_edge(header):
        return True
    if len(header) > 2 and folded[-1] in _VALUE_NAMES and _all_values(table, -1):
        return True
    if guess and len(table.rows) > 2 and _stands_out(header, table.rows):
        if _style(header[0]) == _style(table.rows[0][0]):
            names = ",".join(header)
            cause = f"the first row ({names}) could be a header or data"
            mend = f"for a header give `--types {names}`; for data, put a header above it"
            raise InputError(cause, path=table.path, mend=mend)
        note(f"the first row ({', '.join(header)}) was read as a header")
        return True
    return False


def _style(name: str) -> tuple[bool, bool]:
    return name[:1].isupper(), any(map(str.isdigit, name))


def _names_an_edge(header: list[str] | None) -> bool:
    return header is not None and len(header) > 1 and all(map(_END_NAME.fullmatch, header[:2]))


def _stands_out(first: list[str], rows: list[list[str]]) -> bool:
    """Return whether a row's names occur nowhere else, and it is unlike the rows below it."""
    if not set(first).isdisjoint(chain.from_iterable(rows)) or as_number(first[0]) is not None:
        return False
    if re.sub(r"\d+", "", first[0]) == re.sub(r"\d+", "", rows[0][0]) or len(first[0]) < 2:
        return False
    if re.search(r"\d", rows[0][0]):
        return not re.search(r"\d", first[0])
    uses = Counter(chain.from_iterable(rows))
    return sum(all(uses[name] == 1 for name in row) for row in rows) <= len(rows) // 20


@lru_cache(maxsize=64)
def _spelling(cell: str) -> str:
    """Return a cell as `_VALUES` would spell it, so that `Yes` and `1.00` are found there."""
    return cell.casefold() if (number := as_number(cell)) is None else str(number)


def _all_values(table: Table, column: int) -> bool:
    return all(_spelling(row[column]) in _VALUES for row in table.rows)


def _holds_features(table: Table) -> bool:
    """Return whether a table has a column of names, and then columns of yes and no."""
    first, *rest = [table.header, *table.rows[:200]] if table.header else table.rows[:200]
    cells = [_spelling(cell) in _VALUES for row in rest for cell in row[1:]]
    if len(first) > 4 or not first[0]:
        return 2 * sum(cells) > len(cells) or len({row[0] for row in rest}) == len(rest) > 10
    if _lacks_names(first):
        return len(first) > 2 and as_number(first[0]) is None and all(cells)
    worded = all(as_number(name) is None and not _END_NAME.fullmatch(name) for name in first[1:])
    return worded and 4 * sum(cells) > 3 * len(cells)


def _lacks_names(first: list[str]) -> bool:
    return bool(first[0]) and all(_spelling(cell) in _VALUES for cell in first[1:])


def _features(table: Table) -> Listing:
    """Return `has(Entity, Feature)`, or a relation among entities if the columns are the rows."""
    if table.header is None or not all(table.header[1:]) or _lacks_names(table.header):
        cause = "a table of features needs a first row that gives each column a name of its own"
        raise table.error(None, cause, "put the entities' names in the first column")
    features = [*map(as_constant, table.header[1:])]
    square = sorted(table.header[1:]) == sorted(row[0] for row in table.rows)
    listing = (
        Listing(_relation_name(table), (ENTITY, ENTITY))
        if square
        else Listing("has", (ENTITY, FEATURE))
    )
    seen = {""}
    for number, (name, *cells) in enumerate(table.rows):
        if name in seen:
            cause = f"`{name}` has two rows" if name else "this row has no name"
            raise table.error(number, cause, "the first column must name each entity once")
        seen.add(name)
        entity = as_constant(name)
        for feature, cell in zip(features, cells, strict=True):
            listing.rows(_value(table, number, cell)).append((entity, feature))
    return listing


def _value(table: Table, row: int, cell: str) -> bool | None:
    if _spelling(cell) not in _VALUES:
        mend = "write 1 or 0, or NA if it is missing; turn weights and categories into these first"
        raise table.error(row, f"`{cell}` is neither true nor false", mend)
    return _VALUES[_spelling(cell)]


def _without_values(table: Table, arity: int) -> tuple[Table, list[bool | None] | None]:
    """Take off a last column that says whether each row is true, false or missing."""
    first = table.rows[0]
    if arity:
        valued = len(first) == arity + 1
    elif table.header and table.header[-1].casefold() in ("value", "weight"):
        valued = len(first) > 2 and (_all_values(table, -1) or as_number(first[-1]) is not None)
    else:
        is_weight = isinstance(as_number(first[-1]), float) and as_number(first[1]) is not None
        flagged = _all_values(table, -1) and not _all_values(table, 0)
        valued = len(first) > 2 and (flagged or (is_weight and len(first) == 3))
    if not valued:
        return table, None
    values = [_value(table, number, row[-1]) for number, row in enumerate(table.rows)]
    header = table.header and table.header[:-1]
    return replace(table, header=header, rows=[row[:-1] for row in table.rows]), values


def _tuples(table: Table, types: Sequence[str], *, valued: bool) -> tuple[Listing, list[Row]]:
    """Return an empty listing for a table of names, and its rows as constants."""
    width, name = len(table.rows[0]), _relation_name(table)
    rows: Sequence[Sequence[str]] = table.rows
    if types and len(types) != width:
        raise table.error(None, f"{len(types)} types were given for {width} columns")
    if types:
        listing = Listing(name, tuple(types))
    elif width == 1:
        raise table.error(0, "expected 2 columns or more", "separate them by tabs or commas")
    elif width > 2 and _names_an_edge(table.header) and not names_a_triple(table.header or []):
        cause = "this edge list has columns besides its two ends and a value of 1 or 0"
        raise table.error(None, cause, "remove them, or give each column a type with `--types`")
    elif width == 3 or names_a_triple(table.header or []):
        listing, rows = Listing("triple", (ENTITY, RELATION, ENTITY)), triples_of(table)
    else:
        header = table.header or []
        telling = [n for n in header if as_number(n) is None and not _END_NAME.fullmatch(n)]
        is_graph = width == 2 and not telling and (bool(header) or not valued)
        listing = Listing(name, (ENTITY if is_graph else "",) * width)
        listing.columns = header if len(telling) == width and all(header) else ()
    for number, row in enumerate(rows):
        if not all(row):
            raise table.error(number, f"this row needs a name in each of {width} columns")
    constant = cache(as_constant)
    columns = _with_whole_numbers([[*map(itemgetter(axis), rows)] for axis in range(width)])
    return listing, list(zip(*(map(constant, column) for column in columns), strict=True))


def _with_whole_numbers(columns: list[list[str]]) -> Iterator[list[str]]:
    """Yield the columns, undoing an export that wrote one as `1.0` where another has `1`."""
    for column in columns:
        if all(cell.endswith(".0") for cell in column):
            whole = [cell.removesuffix(".0") for cell in column]
            yield column if set(whole).isdisjoint(chain(*columns)) else whole
        else:
            yield column


def _relation_name(table: Table) -> str:
    return Path(table.path).stem if table.path else "link"
