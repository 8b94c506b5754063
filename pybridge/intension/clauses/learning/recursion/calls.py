"""The goals that some recursive clauses lead to from the examples, as a graph."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from intension.clauses.examples import Atoms
from intension.clauses.knowledge import Key, Knowledge
from intension.clauses.learning.recursion.descents import Descent, Goal, bindings_of, term_size

__all__ = ["CallGraph", "Edge", "as_atoms"]

# Calls are taken never to end past this depth, growth of their terms, or number of goals.
_DEEPEST = 250
_GROWTH = 3
_GOALS_PER_EXAMPLE = 2000


class Edge(NamedTuple):
    """One call: the goals at its ends, which descent makes it, and with what bindings."""

    source: int
    target: int
    descent: int
    binding: Key


class CallGraph:
    """Goals are numbered as they are met. `starts` holds the number of each example."""

    def __init__(self, descents: Sequence[Descent], knowledge: Knowledge) -> None:
        self.goals: list[Goal] = []
        self.edges: list[Edge] = []
        self.starts: list[int] = []
        self._descents, self._knowledge = descents, knowledge
        self._numbers: dict[Goal, int] = {}
        self._leaving: list[list[int]] = []

    def add(self, examples: Sequence[Goal]) -> bool:
        """Follow the calls from more examples. Return false if they seem never to end."""
        done = len(self.goals)
        self.starts += map(self._number, examples)
        largest = _GROWTH * max(map(self._size, examples), default=0)
        for depth in range(1, _DEEPEST):
            frontier, done = self.goals[done:], len(self.goals)
            if not frontier:
                return True
            if done > _GOALS_PER_EXAMPLE * len(self.starts):
                break
            if depth % 8 == 0 and self._size(frontier[-1]) > largest + _GROWTH:
                break
            for number, (draft, call, arguments, *_) in enumerate(self._descents):
                head, called = draft.head.predicate, call.predicate
                rows = [key for predicate, key in frontier if predicate == head]
                for row in bindings_of(draft.steps, rows, self._knowledge):
                    source = self._numbers[head, row[: head.arity]]
                    target = self._number((called, tuple([row[place] for place in arguments])))
                    self._leaving[source].append(len(self.edges))
                    self.edges.append(Edge(source, target, number, row))
        return False

    def reached(self, start: int, cut: Collection[int] = ()) -> dict[int, int | None]:
        """Return the goals reached without the `cut` edges, nearest first, and by which edge."""
        found: dict[int, int | None] = {start: None}
        queue = [start]
        for goal in queue:
            for edge in self._leaving[goal]:
                if (target := self.edges[edge].target) not in found and edge not in cut:
                    found[target] = edge
                    queue.append(target)
        return found

    def proof(
        self, start: int, bases: Collection[int], cut: Collection[int] = ()
    ) -> list[int] | None:
        """Return the edges of a shortest path to one of the `bases`, if there is one."""
        reached = self.reached(start, cut)
        goal = next((goal for goal in reached if goal in bases), None)
        if goal is None:
            return None
        path = []
        while (edge := reached[goal]) is not None:
            path.append(edge)
            goal = self.edges[edge].source
        return path

    def _size(self, goal: Goal) -> int:
        return sum(term_size(self._knowledge.constants.terms[code]) for code in goal[1])

    def _number(self, goal: Goal) -> int:
        if goal not in self._numbers:
            self._numbers[goal] = len(self.goals)
            self.goals.append(goal)
            self._leaving.append([])
        return self._numbers[goal]


def as_atoms(goals: Iterable[Goal]) -> Atoms:
    listed = list(goals)
    predicates = tuple(dict.fromkeys(predicate for predicate, _ in listed))
    width = max((predicate.arity for predicate in predicates), default=0)
    rows = np.array([key + (0,) * (width - len(key)) for _, key in listed], dtype=np.int32)
    kinds = np.array([predicates.index(predicate) for predicate, _ in listed], dtype=np.intp)
    return Atoms(predicates, kinds, rows.reshape(len(listed), width))
