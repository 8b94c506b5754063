"""Tables of `head, relation, tail` triples, with or without a header."""

from intension.files.table import Table, TableSource, read_table

__all__ = ["Triple", "names_a_triple", "read_triples", "triples_of"]

type Triple = tuple[str, str, str]

_COLUMN_NAMES = (
    ("head", "subject", "source", "from", "entity1", "first", "h", "s"),
    ("relation", "predicate", "property", "rel", "type", "label", "r", "p"),
    ("tail", "object", "target", "to", "entity2", "second", "t", "o"),
)


def read_triples(source: TableSource) -> list[Triple]:
    """Return the triples of a table in its order, as text. A header may reorder the columns."""
    return triples_of(read_table(source, header=names_a_triple))


def names_a_triple(row: list[str]) -> bool:
    """Return whether a row is a header such as `head, relation, tail`."""
    cells = {cell.casefold() for cell in row}
    return all(cells.intersection(names) for names in _COLUMN_NAMES)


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
    named = [column for names in _COLUMN_NAMES if (column := table.find(*names)) is not None]
    head, relation, tail = named if len(named) == 3 else range(3)
    return [(row[head], row[relation], row[tail]) for row in table.rows]
