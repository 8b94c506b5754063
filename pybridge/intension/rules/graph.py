"""A knowledge graph as integer tables, with the indexes that rules are evaluated on.

A *step* follows a relation forwards (`2 * relation`) or backwards (`2 * relation + 1`).
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intension.errors import LimitError
from intension.facts.tables import Constants, Relation, Rows
from intension.logic.terms import Term
from intension.rules.kernels import index_steps
from intension.rules.traits import Traits

__all__ = [
    "MAX_RELATIONS",
    "Adjacency",
    "Fact",
    "Graph",
    "Path",
    "entities_of",
    "pairs_of",
    "reverse",
]

MAX_RELATIONS = 2_000

type Fact = tuple[Term, str, Term]
type Path = tuple[int, ...]


class Adjacency(NamedTuple):
    """The edges in runs that share a source and a step, behind an index of each entity's steps."""

    has: NDArray[np.int64]
    first_run: NDArray[np.int32]
    run_start: NDArray[np.int32]
    target: NDArray[np.int32]


@dataclass(frozen=True)
class Graph:
    """Facts as rows of (relation, head, tail), and optionally a cluster for each entity."""

    entities: Constants
    relations: Sequence[str]
    facts: Relation
    clusters: Mapping[int, str] = field(default_factory=dict)

    @staticmethod
    def of(facts: Sequence[Fact]) -> "Graph":
        """Return the graph of these facts, numbered alike whatever their order."""
        relations = sorted({relation for _, relation, _ in facts})
        if len(relations) > MAX_RELATIONS:
            cause = f"there are {len(relations):,} relations, past the limit of {MAX_RELATIONS:,}"
            raise LimitError(cause, mend="check that the columns are head, relation, tail")
        empty = Graph(Constants(), relations, Relation(np.empty((0, 3), np.int32)))
        named = empty.widened(entities_of(facts))
        return replace(named, facts=Relation(named.encode(facts)))

    def widened(self, entities: Iterable[Term]) -> "Graph":
        """Return this graph with further entities, of which it knows no facts."""
        strangers = sorted(set(entities).difference(self.entities.codes), key=repr)
        if not strangers:
            return self
        return replace(self, entities=Constants([*self.entities.terms, *strangers]))

    def encode(self, facts: Iterable[Fact]) -> Rows:
        """Return facts about this graph's entities as rows, less those of unknown relations."""
        entity, relation = self.entities.codes, self.relation_codes
        rows = [(relation[r], entity[h], entity[t]) for h, r, t in facts if r in relation]
        return np.array(rows, np.int32).reshape(-1, 3)

    def pairs(self, relation: int) -> Rows:
        """Return the (head, tail) rows of one relation, sorted."""
        return pairs_of(self.facts.rows, relation)

    def holds(self, relation: int, pairs: Rows) -> NDArray[np.bool_]:
        """Return for each (head, tail) whether it is a fact of the relation."""
        return self.facts.contains(np.insert(pairs, 0, relation, axis=1))

    @property
    def size(self) -> int:
        return len(self.entities)

    @property
    def steps(self) -> int:
        return 2 * len(self.relations)

    @cached_property
    def relation_codes(self) -> dict[str, int]:
        return {name: code for code, name in enumerate(self.relations)}

    @cached_property
    def edges(self) -> Relation:
        """Every fact both ways round, as rows of (source, step, target)."""
        relation, head, tail = self.facts.rows.T
        ways = [(head, 2 * relation, tail), (tail, 2 * relation + 1, head)]
        return Relation(np.concatenate([np.column_stack(way) for way in ways]))

    @cached_property
    def adjacency(self) -> Adjacency:
        source, step, target = self.edges.rows.T
        starts = np.flatnonzero(np.diff(source, prepend=-1) | np.diff(step, prepend=-1))
        index = index_steps(source[starts], step[starts], (self.size, self.steps))
        return Adjacency(*index, np.append(starts, len(step)).astype(np.int32), target.copy())

    @cached_property
    def traits(self) -> Traits:
        return Traits(self.edges.rows, self.size, self.steps, self.clusters)

    @cached_property
    def step_sizes(self) -> NDArray[np.intp]:
        """The number of edges of each step."""
        return np.bincount(self.edges.rows[:, 1], minlength=self.steps)

    @cached_property
    def fan_out(self) -> NDArray[np.float64]:
        """At `[a, b]`, the mean number of ways to go on by step `b` after arriving by step `a`."""
        degrees = self.traits.degrees.astype(np.float64)
        meetings = (degrees.T @ degrees).toarray() - np.diag(self.step_sizes)
        arrivals = np.maximum(self.step_sizes, 1)[:, None]
        means: NDArray[np.float64] = meetings[np.arange(self.steps) ^ 1] / arrivals
        return means


def entities_of(facts: Iterable[Fact]) -> set[Term]:
    return {entity for head, _, tail in facts for entity in (head, tail)}


def pairs_of(facts: Rows, relation: int) -> Rows:
    """Return the (head, tail) of those (relation, head, tail) rows that have this relation."""
    return facts[facts[:, 0] == relation, 1:]


def reverse(path: Path) -> Path:
    """Return the path that leads back."""
    return tuple(step ^ 1 for step in reversed(path))
