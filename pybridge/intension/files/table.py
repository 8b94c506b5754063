"""The one table reader: text files, workbooks, data frames and lists all become cells of text."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, runtime_checkable
from unicodedata import normalize

from intension.errors import InputError, LimitError
from intension.runtime.disk import read_bytes, read_text
from intension.runtime.paths import FilePath, path_of

__all__ = ["DataFrame", "Table", "TableSource", "as_constant", "as_number", "read_table"]


@runtime_checkable
class DataFrame(Protocol):
    """A pandas data frame, or anything that lists its columns and converts to an array."""

    @property
    def columns(self) -> Iterable[Any]: ...

    def to_numpy(self) -> Any: ...


type TableSource = (
    FilePath | DataFrame | Iterable[Mapping[str, object]] | Iterable[Iterable[object]]
)
type _Numbered = list[tuple[int, list[str]]]

MAX_COLUMNS = 50_000
MAX_CELLS = 50_000_000

_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_SEPARATORS = "\t;,| "
_ROWS_TO_JUDGE_BY = 200
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,99}|-?(0|[1-9][0-9]*)(\.[0-9]+)")


@dataclass(frozen=True)
class Table:
    """Rows of trimmed text, all of one width, with the line that each row came from."""

    path: FilePath | None
    header: list[str] | None
    rows: list[list[str]]
    lines: list[int]

    def find(self, *names: str) -> int | None:
        """Return the position of the first column with one of these names, in any letter case."""
        folded = [name.casefold() for name in self.header or ()]
        return next((folded.index(n.casefold()) for n in names if n.casefold() in folded), None)

    def without_header(self) -> "Table":
        """Return the table with what was taken for its header as the first row."""
        if self.header is None:
            return self
        first = self.lines[0] - 1 if self.lines else 1
        return Table(self.path, None, [self.header, *self.rows], [first, *self.lines])

    def error(self, row: int | None, cause: str, mend: str | None = None) -> InputError:
        """Return an error that points at `rows[row]`, or at the whole table."""
        line = None if row is None else self.lines[row]
        return InputError(cause, path=self.path, line=line, mend=mend)


def read_table(source: TableSource, header: bool | Callable[[list[str]], bool] = True) -> Table:
    """Return a table without its title, empty rows, empty columns and repeated headers.

    `header` says whether the first row names the columns, or is a test of that row. Data frames
    and mappings always have names. Short rows are filled with blanks; a long one is an error.
    """
    path = path_of(source)
    if isinstance(source, str | PathLike):
        numbered = _file_rows(source)
    else:
        records, named = _records(source)
        numbered, header = _number_rows(records), named or header
    if not numbered:
        raise InputError("the table is empty", path=path)
    _check_size(numbered, path)
    numbered = _without_title(_without_empty_columns(numbered))
    first_line, first = numbered[0]
    has_header = header(first) if callable(header) else header
    if has_header:
        _check_names(first, path, first_line)
        numbered = [(line, row) for line, row in numbered if row != first]
    width = len(first) if has_header else _usual_width(row for _, row in numbered)
    for line, row in numbered:
        if len(row) > width:
            cause = f"this row has {len(row)} cells but the table has {width} columns"
            mend = "put quotes around a cell that holds the separator"
            raise InputError(cause, path=path, line=line, mend=mend)
        row.extend([""] * (width - len(row)))
    rows, lines = [row for _, row in numbered], [line for line, _ in numbered]
    return Table(path, first if has_header else None, rows, lines)


def as_number(cell: str) -> int | float | None:
    """Return the number in a cell, with a decimal point or comma, or `None` if it holds none."""
    if not _NUMBER.fullmatch(cell) or not math.isfinite(number := float(cell.replace(",", "."))):
        return None
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def as_constant(cell: str) -> str | int | float:
    """Return a name as a Prolog constant: a number only if that prints the same, unlike `007`."""
    if not (match := _PLAIN_NUMBER.fullmatch(cell)):
        return cell
    if match[2] is None:
        return int(cell)
    number = float(cell)
    # Python takes 1.0 for 1, which would merge two names.
    return number if repr(number) == cell and not number.is_integer() else cell


def _file_rows(path: FilePath) -> _Numbered:
    if Path(path).suffix.lower() in _WORKBOOKS:
        return _workbook_rows(path)
    text = normalize("NFC", read_text(path))  # An accent can be saved in two ways.
    if "```" in text:
        text = _CODE_FENCE.sub("", text)
    reader = _csv_reader(text, max(_SEPARATORS, key=lambda mark: _regularity(text, mark)))
    numbered, line = [], 1
    try:
        for cells in reader:
            if row := _trimmed([cell.strip() for cell in cells]):
                numbered.append((line, row))
            line = reader.line_num + 1
    except csv.Error as error:
        mend = "check the quotation marks"
        raise InputError(
            f"cannot split this row: {error}", path=path, line=line, mend=mend
        ) from None
    return numbered


def _csv_reader(text: str, separator: str) -> Any:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)


def _regularity(text: str, separator: str) -> float:
    """Return how many of the first rows this separator cuts into the same number of cells."""
    widths: Counter[int] = Counter()
    try:
        for row in islice(_csv_reader(text[: 2**20], separator), _ROWS_TO_JUDGE_BY):
            widths[len(row)] += len(row) > 1
    except csv.Error:
        pass  # If this is the separator after all, reading the whole file reports the line.
    regular_rows = max(widths.values(), default=0)
    return regular_rows / 4 if separator == " " else regular_rows  # Names often hold spaces.


def _workbook_rows(path: FilePath) -> _Numbered:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        sheets = {
            name: _number_rows(
                book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
            )
            for name in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(f"cannot open this workbook: {error}", path=path) from None
    tables = [name for name, rows in sheets.items() if any(len(row) > 1 for _, row in rows)]
    if len(tables) > 1:
        cause = f"several sheets hold tables: {', '.join(tables)}"
        raise InputError(cause, path=path, mend="save the one to use as a file of its own")
    return sheets[tables[0]] if tables else []


def _records(source: DataFrame | Iterable[Any]) -> tuple[Iterable[Iterable[object]], bool]:
    """Return the rows of a table in memory, and whether the first holds the columns' names."""
    if isinstance(source, DataFrame):
        return [source.columns, *source.to_numpy().tolist()], True
    records = list(source)
    if records and isinstance(records[0], Mapping):
        names = list(dict.fromkeys(name for record in records for name in record))
        return [names, *([record.get(name) for name in names] for record in records)], True
    if any(isinstance(row, str) or not isinstance(row, Iterable) for row in records):
        raise InputError("each row of a table must be a list, tuple or mapping of cells")
    return records, False


def _number_rows(records: Iterable[Iterable[object]]) -> _Numbered:
    rows = (_trimmed([*map(_cell_text, record)]) for record in records)
    return [(line, row) for line, row in enumerate(rows, 1) if row]


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # Spreadsheets and columns with blanks hold integers as floats.
    text = normalize("NFC", str(value).strip())
    return "" if not isinstance(value, str) and text in ("None", "nan", "<NA>", "NaT") else text


def _trimmed(row: list[str]) -> list[str]:
    while row and not row[-1]:
        row.pop()
    return row


def _without_empty_columns(numbered: _Numbered) -> _Numbered:
    width = max(len(row) for _, row in numbered)
    used = [c for c in range(width) if any(c < len(row) and row[c] for _, row in numbered)]
    if len(used) == width:
        return numbered
    return [(line, [row[c] for c in used if c < len(row)]) for line, row in numbered]


def _usual_width(rows: Iterable[Sequence[str]]) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (width > 1, widths[width], width))


def _without_title(numbered: _Numbered) -> _Numbered:
    """Drop the leading lines that are comments, or fill at most half of the table's width."""
    width = _usual_width(row for _, row in numbered)
    for start, (_, row) in enumerate(numbered):
        is_comment = (row[0].startswith(("#", "%")) and len(row) < width) or row[0].startswith("# ")
        if not is_comment and 2 * len(row) > width and 2 * sum(map(bool, row)) >= width:
            return numbered[start:]
    return numbered


def _check_size(numbered: _Numbered, path: FilePath | None) -> None:
    line, widest = max(numbered, key=lambda each: len(each[1]))
    if len(widest) > MAX_COLUMNS:
        cause = f"this row has {len(widest):,} cells, past the limit of {MAX_COLUMNS:,}"
        raise LimitError(cause, path=path, line=line)
    if (cells := len(widest) * len(numbered)) > MAX_CELLS:
        cause = f"the table has {cells:,} cells, past the limit of {MAX_CELLS:,}"
        raise LimitError(cause, path=path)


def _check_names(names: Sequence[str], path: FilePath | None, line: int) -> None:
    for name, count in Counter(name.casefold() for name in names if name).items():
        if count > 1:
            cause = f"{count} columns are called `{name}`"
            mend = "the first row must give each column a name of its own"
            raise InputError(cause, path=path, line=line, mend=mend)
