"""Tables of `head, relation, tail` triples, with or without a header."""

import re

from intension.files.table import Table, TableSource, read_table

__all__ = ["Triple", "names_a_triple", "read_triples", "settle_header", "triples_of"]

type Triple = tuple[str, str, str]

_COLUMN_NAMES = (
    ("head", "subject", "source", "from", "entity1", "first", "subj", "src", "e1"),
    ("relation", "predicate", "relationship", "property", "rel", "type", "label", "pred", "edge"),
    ("tail", "object", "target", "to", "entity2", "second", "obj", "dst", "e2"),
)
_INITIALS = ("hrt", "spo")
_SURE_NAMES = _COLUMN_NAMES[1][:3]
_DECORATION = re.compile(r"[\W_]+|(?<=.)(id|name|entity|node|type)$")
_ROWS_ABOVE_A_HEADER = 20


def read_triples(source: TableSource) -> list[Triple]:
    """Return the triples of a table in its order, as text. A header may reorder the columns."""
    return triples_of(settle_header(read_table(source, header=names_a_triple)))


def names_a_triple(row: list[str]) -> bool:
    """Return whether a row reads as a header, such as `head, relation, tail`."""
    return _columns(row) is not None


def settle_header(table: Table) -> Table:
    """Return a table with its header as the first row if it is a triple, such as `h, r, t`."""
    header = table.header or []
    if len(header) != 3 or all(row[1] != header[1] for row in table.rows):
        return table
    if names_a_triple(header) and len(header[1]) > 1 and _word(header[0]) in _COLUMN_NAMES[0]:
        # `subject, type, object` may well head triples of the relation `type`.
        ends = {header[0], header[2]}
        if all(ends.isdisjoint(row) for row in table.rows):
            return table
    return table.without_header()


def triples_of(table: Table) -> list[Triple]:
    """Return the triples of a table that has been read."""
    width = len(table.header or table.rows[0])
    if width != 3:
        cause = f"expected 3 columns (head, relation, tail) but found {width}"
        raise table.error(0 if table.rows else None, cause)
    if not table.rows:
        raise table.error(None, "the table has no triples")
    for number, row in enumerate(table.rows):
        if not all(row):
            raise table.error(number, "a triple needs a head, a relation and a tail")
    if table.header is None:
        _check_no_late_header(table)
    head, relation, tail = _columns(table.header or []) or range(3)
    return [(row[head], row[relation], row[tail]) for row in table.rows]


def _word(cell: str) -> str:
    return _DECORATION.sub("", cell.casefold())


def _columns(row: list[str]) -> list[int] | None:
    """Return where a header puts the head, the relation and the tail, if it is one."""
    words = [*map(_word, row)]
    for roles in (_COLUMN_NAMES, *([*zip(letters)] for letters in _INITIALS)):
        places = [next((words.index(n) for n in names if n in words), -1) for names in roles]
        if -1 not in places:
            return places
    return [0, 1, 2] if len(words) == 3 and words[1] in _SURE_NAMES else None


def _check_no_late_header(table: Table) -> None:
    """Refuse a header below a title of three cells, since both would pass for triples."""
    for number, row in enumerate(table.rows[1:_ROWS_ABOVE_A_HEADER], 1):
        is_worded = len(row[1]) > 1 and names_a_triple(row)
        if is_worded and sum(other[1] == row[1] for other in table.rows) == 1:
            mend = "remove the rows above it, or start them with `# `"
            raise table.error(number, "this looks like a header, but is not the first row", mend)
