"""Finds what never happens in some facts, although it had many chances to."""

from collections.abc import Collection, Iterator, Mapping
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from intension.facts.tables import Relation, Rows
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate, Struct, Term, Var, conjunction, struct, substitute

__all__ = ["regularities"]

#: Chances to fail that a constraint must have had: facts, two-step paths, or objects at a limit.
_MIN_CHANCES = 10
#: Shared members that two sets would have by chance, for their having none to count.
_MIN_EXPECTED_OVERLAP = 4
#: A limit is believed where this share of the objects that have any partner has exactly so many.
_SHARE_AT_LIMIT = 2 / 3
_MAX_LIMIT = 3
_MAX_DISJOINT = 20

_X, _Y, _N = Var("X"), Var("Y"), Var("N")


def regularities(
    tables: Mapping[Predicate, Relation], varying: Collection[Predicate], objects: int
) -> list[Clause]:
    """Return the constraints that the facts obey and support, those of large relations first.

    Some imply others. Limits, and roles that exclude each other, are sought only for what varies.
    """
    pairs = {each.name: table for each, table in tables.items() if each.arity == 2}
    pairs = dict(sorted(pairs.items(), key=lambda item: (-len(item[1]), item[0])))
    classes = {struct(each.name, _X): t.rows[:, 0] for each, t in tables.items() if each.arity == 1}
    bodies = [body for name, table in pairs.items() for body in _orders(name, table)]
    for name, table in pairs.items():
        for place in (0, 1) if Predicate(name, 2) in varying else ():
            classes[_role(name, place, "_Some")] = table.rows[:, place]
            bodies += _limits(name, place, table.rows)
    overlaps = [*_disjoint_classes(classes, objects), *_disjoint_relations(pairs)]
    overlaps.sort(key=lambda found: -found[0])
    bodies += [body for chance, body in overlaps[:_MAX_DISJOINT] if chance >= _MIN_EXPECTED_OVERLAP]
    return [Clause.from_term(struct(":-", "impossible", conjunction(body))) for body in bodies]


def _orders(name: str, table: Relation) -> Iterator[list[Term]]:
    """Irreflexive, asymmetric and acyclic, as far as they hold."""
    rows = table.rows
    if len(rows) < _MIN_CHANCES or (rows[:, 0] == rows[:, 1]).any():
        return
    yield [struct(name, _X, _X)]
    if table.contains(rows[:, ::-1]).any():
        return
    yield [struct(name, _X, _Y), struct(name, _Y, _X)]
    leaving, arriving = _degrees(rows, int(rows.max()) + 1)
    if leaving @ arriving >= _MIN_CHANCES and _is_acyclic(rows):
        yield [struct("chain", name, _X, _X)]


def _is_acyclic(rows: Rows) -> bool:
    """Peel off the links that nothing leads to, until none or only cycles are left."""
    objects = rows.max() + 1
    while len(rows):
        reached = np.bincount(rows[:, 1], minlength=objects)[rows[:, 0]] > 0
        if reached.all():
            return False
        rows = rows[reached]
    return True


def _limits(name: str, place: int, rows: Rows) -> Iterator[list[Term]]:
    """At most so many partners for an object in this place."""
    having = np.bincount(np.bincount(rows[:, place]))[1:]
    limit = len(having)
    if 0 < limit <= _MAX_LIMIT and having[-1] >= max(_MIN_CHANCES, _SHARE_AT_LIMIT * having.sum()):
        count = struct("aggregate_all", "count", _role(name, place, "_Other"), _N)
        yield [_role(name, place, "_Some"), count, struct(">", _N, limit)]


def _disjoint_classes(
    classes: Mapping[Struct, Rows], objects: int
) -> Iterator[tuple[float, list[Term]]]:
    members = {goal: set(codes.tolist()) for goal, codes in classes.items()}
    for (first, these), (second, those) in combinations(members.items(), 2):
        if these.isdisjoint(those):
            apart = substitute(second, {Var("_Some"): Var("_Other")})
            yield len(these) * len(those) / objects, [first, apart]


def _disjoint_relations(pairs: Mapping[str, Relation]) -> Iterator[tuple[float, list[Term]]]:
    large = list(pairs.items())[:_MAX_DISJOINT]
    objects = max((int(table.rows.max(initial=0)) for _, table in large), default=0) + 1
    for (first, these), (second, those) in combinations(large, 2):
        leaving, arriving = _degrees(these.rows, objects)
        # If the first relation's links were shuffled, with each object keeping its number of them.
        chance = leaving[those.rows[:, 0]] @ arriving[those.rows[:, 1]] / max(1, len(these))
        if chance >= _MIN_EXPECTED_OVERLAP and not these.contains(those.rows).any():
            yield float(chance), [struct(first, _X, _Y), struct(second, _X, _Y)]


def _degrees(rows: Rows, objects: int) -> list[NDArray[np.intp]]:
    return [np.bincount(column, minlength=objects) for column in rows.T]


def _role(name: str, place: int, partner: str) -> Struct:
    return Struct(name, (_X, Var(partner)) if place == 0 else (Var(partner), _X))
