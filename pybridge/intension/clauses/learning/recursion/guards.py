"""Recursive programs whose recursive clauses need tests, as "every element is even" does.

For each short base clause that all the positives reach, the calls on their shortest proofs must
stay. The guards are the bodies true of all those calls, and a choice of them must cut every
proof of a negative.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from intension.clauses.covering.tree import Tree
from intension.clauses.examples import Examples
from intension.clauses.language import plain_mode
from intension.clauses.learning.recursion.calls import CallGraph, as_atoms
from intension.clauses.learning.recursion.descents import Descent
from intension.clauses.refine import Refiner
from intension.facts.bitsets import Words, pack, unpack
from intension.facts.tables import Mask
from intension.logic.clauses import Clause

__all__ = ["Base", "Guards"]

_LONGEST_BASE = 3
_LONGEST_GUARD = 4
_MOST_COMBINATIONS = 400


class Base(NamedTuple):
    clause: Clause
    cost: float
    goals: frozenset[int]


class _Guarded(NamedTuple):
    clause: Clause
    cost: float
    cut: frozenset[int]


class Guards:
    """Searches one call graph, whose first `positives` starts are true and the others false."""

    def __init__(
        self,
        refiner: Refiner,
        clause_bits: Callable[[Clause], float],
        descents: Sequence[Descent],
        graph: CallGraph,
        positives: int,
    ) -> None:
        self._refiner, self._clause_bits = refiner, clause_bits
        self._descents, self._graph = descents, graph
        self._true, self._false = graph.starts[:positives], graph.starts[positives:]
        self._work = 0.0

    def spent(self) -> float:
        """Return the work done since the last call."""
        work, self._work = self._work, 0.0
        return work

    def bases(self, budget: Callable[[], float]) -> Iterator[list[Base]]:
        """Yield, a few at a time, the clauses that each positive reaches and no negative is."""
        graph, refiner, size = self._graph, self._refiner, len(self._graph.goals)
        reach = np.zeros((len(self._true), size), dtype=np.bool_)
        for row, start in zip(reach, self._true, strict=True):
            row[list(graph.reached(start))] = True
        reached = pack(reach)

        def wanted(covers: Words) -> Mask:
            fit: Mask = (covers[:, None] & reached).any(axis=2).all(axis=1)
            return fit

        tree = Tree(refiner, Examples(as_atoms(graph.goals), size).goals(), self._clause_bits)
        roots = [refiner.start(head) for head in refiner.language.heads]
        seen = set()
        for found in self._counted(tree, tree.enumerate(roots, wanted, _LONGEST_BASE)):
            if found and min(cost for _, cost, _ in found) >= budget():
                return
            bases = []
            for draft, cost, covers in found:
                allowed = not draft.owed and (draft.steps or refiner.language.facts)
                if allowed and covers.tobytes() not in seen:
                    seen.add(covers.tobytes())
                    goals = frozenset(unpack(covers, size).nonzero()[0].tolist())
                    if goals.isdisjoint(self._false):
                        bases.append(Base(refiner.clause(draft).renamed(), cost, goals))
            yield bases

    def programs(self, base: Base, budget: Callable[[], float]) -> Iterator[list[Clause] | None]:
        """Yield guarded clauses within the budget that suit a base, and `None` as work goes on."""
        graph = self._graph
        needed = {edge for start in self._true for edge in graph.proof(start, base.goals) or ()}
        if len({graph.edges[edge].descent for edge in needed}) < len(self._descents):
            return
        streams = [self._guarded(number, needed, budget) for number in range(len(self._descents))]
        options: list[list[_Guarded]] = [[] for _ in streams]
        proofs: list[list[int]] = []
        while running := [
            (n, found) for n, each in enumerate(streams) if (found := next(each, None)) is not None
        ]:
            for number, found in running:
                choices = product(*(found if n == number else old for n, old in enumerate(options)))
                priced = ((sum(each.cost for each in choice), choice) for choice in choices)
                for cost, choice in sorted(priced, key=lambda each: each[0])[:_MOST_COMBINATIONS]:
                    cut = frozenset().union(*(each.cut for each in choice))
                    if cost < budget() and self._cuts_all(cut, base, proofs):
                        yield [each.clause for each in choice]
                options[number] += found
            yield None

    def _cuts_all(self, cut: frozenset[int], base: Base, proofs: list[list[int]]) -> bool:
        """Return whether no negative has a proof left. `proofs` remembers those that were."""
        self._work += 0.02
        if any(map(cut.isdisjoint, proofs)):
            return False
        for start in self._false:
            self._work += 0.1
            if (proof := self._graph.proof(start, base.goals, cut)) is not None:
                proofs.append(proof)
                return False
        return True

    def _guarded(
        self, number: int, needed: set[int], budget: Callable[[], float]
    ) -> Iterator[list[_Guarded]]:
        """Yield, shortest first, the versions of one descent that keep the needed calls."""
        refiner, descent = self._refiner, self._descents[number]
        edges = [n for n, edge in enumerate(self._graph.edges) if edge.descent == number]
        head = plain_mode(descent.call.predicate.name, descent.draft.types, inputs=True)
        atoms = as_atoms((head.predicate, self._graph.edges[n].binding) for n in edges)
        kept = pack(np.array([edge in needed for edge in edges]))
        root = refiner.start(head)
        root = root._replace(ready=root.ready & ~descent.blocked, owed=descent.owed)
        longest = min(_LONGEST_GUARD, refiner.language.max_body - len(descent.parts))
        tree = Tree(refiner, Examples(atoms, len(edges)).goals(), self._clause_bits)
        bare = [each.bare() for each in self._descents]
        extra = sum(map(self._clause_bits, bare)) - self._clause_bits(refiner.clause(root))
        seen = set()
        batches = tree.enumerate([root], lambda covers: ~(kept & ~covers).any(axis=1), longest)
        for found in self._counted(tree, batches):
            if found and min(cost for _, cost, _ in found) + extra >= budget():
                return
            versions = []
            for draft, _, covers in found:
                if not draft.owed and covers.tobytes() not in seen:
                    guard = [(refiner.language.modes[m], names) for m, names in draft.literals()]
                    if clause := descent.clause(guard):
                        seen.add(covers.tobytes())
                        cut = frozenset(np.array(edges)[~unpack(covers, len(edges))].tolist())
                        versions.append(_Guarded(clause, self._clause_bits(clause), cut))
            yield versions

    def _counted[Item](self, tree: Tree, batches: Iterator[list[Item]]) -> Iterator[list[Item]]:
        for batch in batches:
            self._work += 1 + tree.work + len(batch) / 20
            tree.work = 0
            yield batch
