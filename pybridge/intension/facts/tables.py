"""Ground facts as integer tables, one for each predicate."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intension.errors import LimitError
from intension.logic.terms import Predicate, Struct, Term

__all__ = [
    "MAX_ROWS",
    "Constants",
    "FactTables",
    "Mask",
    "Positions",
    "Relation",
    "Rows",
    "check_rows",
    "no_rows",
    "tabulate_facts",
]

MAX_ROWS = 20_000_000

type Rows = NDArray[np.int32]
type Mask = NDArray[np.bool_]
type Positions = NDArray[np.intp]
type FactTables = Mapping[Predicate, Relation]


class Constants:
    """Numbers ground terms from 0, in the order they are first met."""

    def __init__(self, terms: Iterable[Term] = ()) -> None:
        self.terms = list(dict.fromkeys(terms))
        self.codes = {term: code for code, term in enumerate(self.terms)}

    def __len__(self) -> int:
        return len(self.terms)

    def code(self, term: Term) -> int:
        """Return a term's number, giving it the next one if it is new."""
        code = self.codes.setdefault(term, len(self.terms))
        if code == len(self.terms):
            self.terms.append(term)
        return code

    def encode(self, terms: Sequence[Term]) -> Rows:
        """Return the numbers of many terms, giving the next ones to those that are new."""
        for term in dict.fromkeys(terms):
            self.code(term)
        return np.fromiter(map(self.codes.__getitem__, terms), np.int32, len(terms))

    def facts(self, name: str, rows: Rows) -> list[Struct]:
        """Return rows of codes as facts of a predicate."""
        return [Struct(name, tuple([self.terms[code] for code in row])) for row in rows.tolist()]


class Relation:
    """An immutable set of rows of codes, kept sorted, which indexes its columns on demand."""

    def __init__(self, rows: Rows) -> None:
        self._radix = int(rows.max(initial=0)) + 2
        keys = self._keys(rows)
        order = keys.argsort()
        keys = keys[order]
        first = np.ones(len(keys), dtype=np.bool_)
        first[1:] = keys[1:] != keys[:-1]
        self.rows: Rows = rows.take(order[first], axis=0)
        self._columns = tuple(range(rows.shape[1]))
        self._indexes = {self._columns: (keys[first], np.arange(len(self.rows)))}

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def fingerprint(self) -> int:
        """A hash of the rows."""
        return hash((len(self.rows), self.rows.tobytes()))

    def contains(self, probes: Rows, columns: tuple[int, ...] | None = None) -> Mask:
        """Return for each probe whether some row has its values in these columns (or in all)."""
        keys, _ = self._index(self._columns if columns is None else columns)
        if not len(keys):
            return np.zeros(len(probes), dtype=np.bool_)
        wanted = self._keys(probes)
        found: Mask = keys.take(keys.searchsorted(wanted), mode="clip") == wanted
        return found

    def positions(self, members: Rows) -> Positions:
        """Return where each of these rows, all of which the relation holds, stands in `rows`."""
        return self._indexes[self._columns][0].searchsorted(self._keys(members))

    def union(self, rows: Rows) -> "Relation":
        """Return this relation with more rows: the same object if none is new."""
        fresh = rows[~self.contains(rows)]
        return Relation(np.concatenate([self.rows, fresh])) if len(fresh) else self

    def matches(
        self, probes: Rows, columns: tuple[int, ...], limit: float = math.inf
    ) -> tuple[Positions, Positions]:
        """Return each (probe, row) that agree in these columns, as two arrays of positions.

        Raises `LimitError` if there are more than `limit`.
        """
        keys, order = self._index(columns)
        wanted = self._keys(probes)
        first = keys.searchsorted(wanted)
        counts = keys.searchsorted(wanted, side="right") - first
        ends = counts.cumsum()
        check_rows(ends[-1] if len(ends) else 0, limit)
        probe = np.arange(len(probes)).repeat(counts)
        offsets = first - (ends - counts)
        return probe, order[offsets[probe] + np.arange(len(probe))]

    def _index(self, columns: tuple[int, ...]) -> tuple[NDArray[Any], Positions]:
        if columns not in self._indexes:
            keys = self._keys(self.rows[:, list(columns)])
            order = np.argsort(keys, kind="stable")
            self._indexes[columns] = keys[order], order
        return self._indexes[columns]

    def _keys(self, rows: Rows) -> NDArray[Any]:
        """Return one sortable key for each row: an integer if it fits, or else its bytes."""
        width = rows.shape[1]
        if self._radix**width >= 2**63:
            return np.ascontiguousarray(rows, dtype=">i4").view(f"V{4 * width}").ravel()
        keys = np.zeros(len(rows), dtype=np.int64)
        for column in rows.T:
            keys *= self._radix
            keys += np.minimum(column, self._radix - 1)  # The top digit is for unknown codes.
        return keys


def no_rows(arity: int) -> Rows:
    return np.empty((0, arity), dtype=np.int32)


def check_rows(count: int, limit: float) -> None:
    """Raise `LimitError` before a table of more than `limit` rows is built."""
    if count > limit:
        cause = f"a clause is true in {count:,} ways, past the limit of {limit:,.0f}"
        raise LimitError(cause, mend="bind its variables with narrower literals")


def tabulate_facts(facts: Iterable[Struct], constants: Constants) -> dict[Predicate, Relation]:
    """Return ground facts as tables, numbering their arguments in `constants`."""
    grouped: defaultdict[tuple[str, int], list[tuple[Term, ...]]] = defaultdict(list)
    for name, args in facts:
        grouped[name, len(args)].append(args)
    tables = {}
    for (name, arity), rows in grouped.items():
        codes = constants.encode([arg for row in rows for arg in row])
        tables[Predicate(name, arity)] = Relation(codes.reshape(len(rows), arity))
    return tables
