"""Ground facts as integer tables, one for each predicate."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intension.logic.terms import Predicate, Struct, Term

__all__ = ["Constants", "FactTables", "Positions", "Relation", "Rows", "tabulate_facts"]

type Rows = NDArray[np.int32]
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

    def facts(self, name: str, rows: Rows) -> list[Struct]:
        """Return rows of codes as facts of a predicate."""
        return [Struct(name, tuple([self.terms[code] for code in row])) for row in rows.tolist()]


class Relation:
    """An immutable set of rows of codes, kept sorted, which indexes its columns on demand."""

    def __init__(self, rows: Rows) -> None:
        self._radix = int(rows.max(initial=0)) + 2
        self.rows: Rows = rows[np.unique(self._keys(rows), return_index=True)[1]]
        self._indexes: dict[tuple[int, ...], tuple[NDArray[Any], Positions]] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def contains(self, probes: Rows, columns: tuple[int, ...] | None = None) -> NDArray[np.bool_]:
        """Return for each probe whether some row has its values in these columns (or in all)."""
        keys, _ = self._index(tuple(range(self.rows.shape[1])) if columns is None else columns)
        if not len(keys):
            return np.zeros(len(probes), dtype=np.bool_)
        wanted = self._keys(probes)
        found: NDArray[np.bool_] = keys.take(keys.searchsorted(wanted), mode="clip") == wanted
        return found

    def matches(self, probes: Rows, columns: tuple[int, ...]) -> tuple[Positions, Positions]:
        """Return each (probe, row) that agree in these columns, as two arrays of positions."""
        keys, order = self._index(columns)
        wanted = self._keys(probes)
        first = keys.searchsorted(wanted)
        counts = keys.searchsorted(wanted, side="right") - first
        probe = np.repeat(np.arange(len(probes)), counts)
        offsets = first - (np.cumsum(counts) - counts)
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


def tabulate_facts(facts: Iterable[Struct], constants: Constants) -> dict[Predicate, Relation]:
    """Return ground facts as tables, numbering their arguments in `constants`."""
    grouped: defaultdict[tuple[str, int], list[tuple[Term, ...]]] = defaultdict(list)
    for name, args in facts:
        grouped[name, len(args)].append(args)
    tables = {}
    for (name, arity), rows in grouped.items():
        codes = np.array([constants.code(arg) for row in rows for arg in row], dtype=np.int32)
        tables[Predicate(name, arity)] = Relation(codes.reshape(len(rows), arity))
    return tables
