"""From cells listed by name to a data set: inferring types and numbering entities.

Names and cells are sorted, so the order of the input never affects a result.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, product
from operator import itemgetter

import numpy as np

from intension.clusters.data import Dataset, Integers, Relation
from intension.errors import InputError, LimitError
from intension.logic.terms import Predicate, Term, Var, variables

__all__ = ["ENTITY", "FEATURE", "RELATION", "Listing", "Row", "build_dataset", "infer_types"]

type Row = Sequence[Term]

# The types that tables have. A relation or feature also serves as a predicate's name in a query.
ENTITY, RELATION, FEATURE = "entity", "relation", "feature"

_MAX_CELLS = 10**14  # Past this, a float cannot hold the log score to within one unit.
_MAX_ARITY = 32
_MAX_PATTERN_CELLS = 5_000_000


@dataclass(eq=False)
class Listing:
    """The cells of one relation that some input lists. A missing cell hides a listed value.

    A row of `patterns` has variables, and marks as missing the unlisted cells that it matches.
    """

    name: str
    types: tuple[str, ...]
    true: list[Row] = field(default_factory=list)
    false: list[Row] = field(default_factory=list)
    missing: list[Row] = field(default_factory=list)
    patterns: list[Row] = field(default_factory=list)
    closed: bool = True
    undirected: bool = False
    columns: Sequence[str] = ()  # What a header calls the axes.

    @property
    def predicate(self) -> Predicate:
        return Predicate(self.name, len(self.types))

    def rows(self, value: bool | None) -> list[Row]:
        """Return the list of true, false or missing (`None`) cells."""
        return self.missing if value is None else self.true if value else self.false

    def column(self, axis: int) -> set[Term]:
        """Return the names that occur on an axis."""
        names = set(map(itemgetter(axis), chain(self.true, self.false, self.missing)))
        return names | {row[axis] for row in self.patterns if not isinstance(row[axis], Var)}


def infer_types(listings: Sequence[Listing]) -> None:
    """Fill in each blank type. Places that share a name, or a variable of a pattern, share a type.

    A type is called after a unary relation that holds of all of it, or else after its first place.
    """
    if all(all(listing.types) for listing in listings):
        return
    groups: list[tuple[set[object], list[tuple[Listing, int]]]] = []
    for listing in sorted(listings, key=lambda each: (-len(each.types), each.name)):
        for axis in (axis for axis, kind in enumerate(listing.types) if kind in ("", ENTITY)):
            names: set[object] = {*listing.column(axis)}
            names |= {(listing.name, at, row[axis]) for at, row in enumerate(listing.patterns)}
            names |= {None} if listing.types[axis] else set()  # Joins all places typed `entity`.
            places = [(listing, axis)]
            for group in [group for group in groups if not names.isdisjoint(group[0])]:
                groups.remove(group)
                names, places = names | group[0], group[1] + places
            groups.append((names, places))

    for names, places in groups:
        plain = len(groups) == 1 or None in names
        kind = _covering_name(places) or (ENTITY if plain else _place_name(*places[0]))
        for listing, axis in places:
            listing.types = (*listing.types[:axis], kind, *listing.types[axis + 1 :])


def build_dataset(
    listings: Sequence[Listing], members: Mapping[str, Iterable[Term]] | None = None
) -> Dataset:
    """Return the listings as a data set. `members` adds entities that may occur in no cell.

    So does a unary relation with its type's name, which is dropped, unless no other uses the type.
    """
    found = defaultdict[str, set[Term]](set, {k: set(v) for k, v in (members or {}).items()})
    for listing in listings:
        for axis, kind in enumerate(listing.types):
            found[kind] |= listing.column(axis)
    if not listings or not all(found.values()):
        raise InputError("there is nothing to cluster", mend="give at least one fact or link")
    relations = [listing for listing in listings if not _declares_a_type(listing)]
    related = {kind for listing in relations for kind in listing.types}
    relations += [each for each in listings if not related.issuperset(each.types)]
    types = {kind: tuple(sorted(found[kind], key=_name_order)) for kind in sorted(found)}
    numbers = {kind: {name: n for n, name in enumerate(names)} for kind, names in types.items()}
    ordered = sorted(relations, key=lambda listing: listing.predicate)
    return Dataset(types, tuple(_relation(listing, types, numbers) for listing in ordered))


def _relation(
    listing: Listing,
    types: Mapping[str, Sequence[Term]],
    numbers: Mapping[str, Mapping[Term, int]],
) -> Relation:
    shape = [len(types[kind]) for kind in listing.types]
    if len(shape) > _MAX_ARITY:
        raise LimitError(f"{listing.predicate} has more arguments than the limit of {_MAX_ARITY}")
    if math.prod(shape) > _MAX_CELLS:
        cause = f"{listing.predicate} has more cells than the limit of {_MAX_CELLS:.0e}"
        raise LimitError(cause, mend="split it into relations with fewer arguments")

    def keys(rows: Sequence[Row]) -> Integers:
        columns = [
            np.fromiter(map(numbers[kind].__getitem__, map(itemgetter(axis), rows)), np.int64)
            for axis, kind in enumerate(listing.types)
        ]
        ways = [columns, columns[::-1]] if listing.undirected else [columns]
        return np.unique(np.concatenate([np.ravel_multi_index(way, shape) for way in ways]))

    def cells(keys: Integers) -> Integers:
        return np.column_stack(np.unravel_index(keys, shape))

    true, false, missing = keys(listing.true), keys(listing.false), keys(listing.missing)
    if len(both := np.intersect1d(true, false, assume_unique=True)):
        names = (types[kind][n] for kind, n in zip(listing.types, cells(both)[0], strict=True))
        raise InputError(f"{listing.name}({', '.join(map(str, names))}) is both true and false")
    if listing.patterns:
        matched = keys([row for each in listing.patterns for row in _matches(each, listing, types)])
        missing = np.union1d(missing, np.setdiff1d(matched, np.append(true, false)))
    true, false = (np.setdiff1d(each, missing, assume_unique=True) for each in (true, false))
    other = cells(missing if listing.closed else false)
    return Relation(
        listing.name, listing.types, cells(true), other, listing.closed, listing.undirected
    )


def _matches(pattern: Row, listing: Listing, types: Mapping[str, Sequence[Term]]) -> Iterable[Row]:
    unknowns = variables(*pattern)
    ranges = [types[listing.types[pattern.index(unknown)]] for unknown in unknowns]
    if math.prod(map(len, ranges)) > _MAX_PATTERN_CELLS:
        cause = f"a pattern marks more than {_MAX_PATTERN_CELLS} cells of {listing.name} as missing"
        raise LimitError(cause, mend="list the false cells instead, and use `--unlisted missing`")
    for values in product(*ranges):
        yield [values[unknowns.index(n)] if isinstance(n, Var) else n for n in pattern]


def _name_order(name: Term) -> tuple[int, float, str]:
    return (0, name, "") if isinstance(name, int | float) else (1, 0, str(name))


def _covering_name(places: Sequence[tuple[Listing, int]]) -> str | None:
    members = set[Term]().union(*(listing.column(axis) for listing, axis in places))
    unary = (listing for listing, _ in places if len(listing.types) == 1)
    return next((each.name for each in unary if {row[0] for row in each.true} == members), None)


def _place_name(listing: Listing, axis: int) -> str:
    if listing.columns:
        return listing.columns[axis]
    role = ("subject", "object")[axis] if len(listing.types) == 2 else f"arg{axis + 1}"
    return f"{listing.name}_{role}"


def _declares_a_type(listing: Listing) -> bool:
    return listing.types == (listing.name,)
