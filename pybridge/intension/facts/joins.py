"""Clause bodies evaluated over fact tables, one literal at a time, as tables of bindings."""

import math
import operator
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intension.facts.tables import (
    MAX_ROWS,
    Constants,
    FactTables,
    Mask,
    Relation,
    Rows,
    check_rows,
    no_rows,
)
from intension.logic.clauses import Clause, Literal
from intension.logic.terms import Predicate, Struct, Term, Var

__all__ = [
    "BUILT_IN",
    "EQUALS",
    "START",
    "Bindings",
    "Database",
    "consequences",
    "fits",
    "matching",
    "solve",
    "variables_of",
]

EQUALS = Predicate("=", 2)

_COMPARISONS = {
    Predicate("<", 2): operator.lt,
    Predicate(">", 2): operator.gt,
    Predicate("=<", 2): operator.le,
    Predicate(">=", 2): operator.ge,
}
BUILT_IN = frozenset({EQUALS, *_COMPARISONS})

# Below this many rows, dropping duplicates costs more than carrying them.
_ROWS_WORTH_MERGING = 200


@dataclass(frozen=True)
class Database:
    """Fact tables over a finite domain, whose objects are the first `size` constants.

    A join that would have more than `limit` rows raises `LimitError`.
    """

    constants: Constants
    size: int
    tables: FactTables
    limit: int = MAX_ROWS

    def table(self, predicate: Predicate) -> Relation:
        """Return a predicate's facts. One that has no table has none."""
        found = self.tables.get(predicate)
        return Relation(no_rows(predicate.arity)) if found is None else found

    def code(self, constant: Term) -> int:
        return self.constants.code(constant)

    def with_tables(self, tables: FactTables) -> "Database":
        return replace(self, tables={**self.tables, **tables})

    def facts(self, predicate: Predicate) -> list[Struct]:
        return self.constants.facts(predicate.name, self.table(predicate).rows)

    def holds(self, fact: Struct) -> bool:
        return len(matching(fact, self.table(fact.predicate).rows, self).rows) > 0


class Bindings(NamedTuple):
    """Ways to give variables values: one column for each variable, one row for each way."""

    variables: tuple[Var, ...]
    rows: Rows

    def values(self, args: Sequence[Term], database: Database) -> Rows:
        """Return what the arguments, each a bound variable or a constant, are in every row."""
        values = np.empty((len(self.rows), len(args)), dtype=np.int32)
        for place, arg in enumerate(args):
            if isinstance(arg, Var):
                values[:, place] = self.rows[:, self.variables.index(arg)]
            else:
                values[:, place] = database.code(arg)
        return values

    def where(self, kept: Mask) -> "Bindings":
        return Bindings(self.variables, self.rows.compress(kept, axis=0))


START = Bindings((), np.zeros((1, 0), dtype=np.int32))


def variables_of(*atoms: Struct) -> tuple[Var, ...]:
    """Return the distinct variables of atoms whose arguments are variables or constants."""
    return tuple({arg: None for atom in atoms for arg in atom.args if isinstance(arg, Var)})


def matching(atom: Struct, rows: Rows, database: Database) -> Bindings:
    """Return the bindings under which an atom is one of these rows."""
    names = variables_of(atom)
    if len(names) == len(atom.args):
        return Bindings(names, rows)
    found = Bindings(names, rows[:, [atom.args.index(name) for name in names]])
    return found.where(fits(atom, rows, database))


def fits(atom: Struct, rows: Rows, database: Database) -> Mask:
    """Return which rows have an atom's constants, and equal values where it repeats a variable."""
    alike = np.ones(len(rows), dtype=np.bool_)
    for column, arg in zip(rows.T, atom.args, strict=True):
        is_variable = isinstance(arg, Var)
        alike &= column == (rows[:, atom.args.index(arg)] if is_variable else database.code(arg))
    return alike


def consequences(clause: Clause, database: Database, start: Bindings = START) -> Rows:
    """Return the heads that a clause derives from the tables in one step, some maybe twice."""
    found = solve(clause.body, database, variables_of(clause.head), start)
    return found.values(clause.head.args, database)


def solve(
    body: Sequence[Literal], database: Database, wanted: Collection[Var], start: Bindings = START
) -> Bindings:
    """Return the extensions of `start` that make a body true, binding at least `wanted`.

    A variable that occurs only in one negated literal, and is not wanted, is local to it. Any
    other that no positive literal binds ranges over the domain.
    """
    uses = Counter(name for literal in body for name in variables_of(literal.atom))
    uses.update(wanted)
    bindings, pending = start, list(body)
    while pending and len(bindings.rows):
        literal = min(pending, key=lambda each: _urgency(each, bindings, uses, database))
        pending.remove(literal)
        uses.subtract(variables_of(literal.atom))
        needed = {name for name, count in uses.items() if count}
        bindings = _project(_apply(literal, bindings, needed, database), needed)
    return _over_domain(wanted, bindings, database)


def _urgency(
    literal: Literal, bindings: Bindings, uses: Counter[Var], database: Database
) -> tuple[int, int]:
    """Order literals: tests, then joins on a bound argument, then products, smallest first."""
    names = variables_of(literal.atom)
    unbound = [name for name in names if name not in bindings.variables]
    predicate = literal.atom.predicate
    if predicate in BUILT_IN:
        return (4 if unbound else 0), 0
    if all(uses[name] == 1 for name in unbound):
        return 0, 0
    if literal.negated:
        return 3, len(unbound)
    return (1 if len(unbound) < len(literal.atom.args) else 2), len(database.table(predicate))


def _apply(literal: Literal, bindings: Bindings, needed: set[Var], database: Database) -> Bindings:
    atom = literal.atom
    if atom.predicate in _COMPARISONS:
        bindings = _over_domain(variables_of(atom), bindings, database)
        left, right = (_numbers(arg, bindings, database) for arg in atom.args)
        return bindings.where(_COMPARISONS[atom.predicate](left, right) != literal.negated)
    fresh = [name for name in variables_of(atom) if name not in bindings.variables]
    if literal.negated:
        bindings = _over_domain([name for name in fresh if name in needed], bindings, database)
    elif needed.intersection(fresh):
        return _join(atom, bindings, database)
    return bindings.where(_satisfiable(atom, bindings, database) != literal.negated)


def _satisfiable(atom: Struct, bindings: Bindings, database: Database) -> Mask:
    """Return for each row whether some value of the unbound variables makes the atom true."""
    relation, columns, probes = _lookup(atom, bindings, database)
    if atom.predicate == EQUALS and len(columns) == 2:
        equal: Mask = probes[:, 0] == probes[:, 1]
        return equal
    return relation.contains(probes, columns)


def _join(atom: Struct, bindings: Bindings, database: Database) -> Bindings:
    relation, columns, probes = _lookup(atom, bindings, database)
    fresh = tuple(name for name in variables_of(atom) if name not in bindings.variables)
    added = relation.rows[:, [atom.args.index(name) for name in fresh]]
    if bindings is START and not columns:
        return Bindings(fresh, added)
    old, new = relation.matches(probes, columns, database.limit)
    rows = np.concatenate([bindings.rows.take(old, axis=0), added.take(new, axis=0)], axis=1)
    return Bindings(bindings.variables + fresh, rows)


def _lookup(
    atom: Struct, bindings: Bindings, database: Database
) -> tuple[Relation, tuple[int, ...], Rows]:
    """Return the facts that an atom may match, its known columns, and their values."""
    args = atom.args
    unbound = [arg for arg in args if isinstance(arg, Var) and arg not in bindings.variables]
    columns = tuple(place for place, arg in enumerate(args) if arg not in unbound)
    if atom.predicate == EQUALS:
        relation = _identity(database.size if unbound else 0)
    else:
        relation = database.table(atom.predicate)
    if len(set(unbound)) < len(unbound):
        first_places = [args.index(arg) for arg in args]
        rows = relation.rows
        relation = Relation(rows[(rows == rows[:, first_places]).all(axis=1)])
    return relation, columns, bindings.values([args[place] for place in columns], database)


def _identity(size: int) -> Relation:
    return Relation(np.arange(size, dtype=np.int32).repeat(2).reshape(size, 2))


def _numbers(arg: Term, bindings: Bindings, database: Database) -> NDArray[np.float64]:
    """Return an argument's value in each row. What is no number compares false with all."""
    codes = bindings.values([arg], database)[:, 0]
    terms = database.constants.terms
    return np.array([t if isinstance(t, int | float) else math.nan for t in terms], float)[codes]


def _over_domain(names: Collection[Var], bindings: Bindings, database: Database) -> Bindings:
    """Return the bindings with each unbound one of these variables set to every object."""
    unbound = tuple(name for name in dict.fromkeys(names) if name not in bindings.variables)
    rows = bindings.rows
    check_rows(len(rows) * database.size ** len(unbound), database.limit)
    for _ in unbound:
        objects = np.tile(np.arange(database.size, dtype=np.int32), len(rows))
        rows = np.column_stack([rows.repeat(database.size, axis=0), objects])
    return Bindings(bindings.variables + unbound, rows) if unbound else bindings


def _project(bindings: Bindings, needed: set[Var]) -> Bindings:
    kept = [place for place, name in enumerate(bindings.variables) if name in needed]
    if len(kept) == len(bindings.variables):
        return bindings
    rows = bindings.rows[:, kept]
    if len(rows) > _ROWS_WORTH_MERGING:
        rows = Relation(rows).rows
    return Bindings(tuple(bindings.variables[place] for place in kept), rows)
