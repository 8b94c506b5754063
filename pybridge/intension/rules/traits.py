"""What can be said of one entity alone. A rule that is no path asks one trait of each argument."""

from collections.abc import Mapping
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from intension.facts.tables import Mask, Positions, Relation, Rows

__all__ = ["ANYTHING", "Kind", "Traits"]

ANYTHING = 0


class Kind(IntEnum):
    ANY = 0  # True of everything.
    ROLE = 1  # mother(X, _)
    LINK = 2  # lives_in(X, rome)
    CLUSTER = 3  # X is in a given cluster.
    SELF = 4  # X is rome.


class Traits:
    """All the traits of a graph, numbered by kind so that new entities renumber none.

    `step` is the step of a role or link. `value` is the entity of a link or self, or a position
    in `cluster_names`. Both are -1 where they do not apply.
    """

    def __init__(self, edges: Rows, size: int, steps: int, clusters: Mapping[int, str]) -> None:
        self.cluster_names = sorted(set(clusters.values()))
        links = Relation(edges[:, 1:])
        cluster_codes = {name: code for code, name in enumerate(self.cluster_names)}
        memberships = np.array([cluster_codes[name] for name in clusters.values()], np.intp)
        everyone, none = np.arange(size), np.array([-1])
        # For each kind: its traits' steps and values, then who holds which of them.
        kinds: list[tuple[NDArray[np.integer], ...]] = [
            (none, none, everyone, np.zeros(size, np.intp)),
            (np.arange(steps), none, edges[:, 0], edges[:, 1]),
            (links.rows[:, 0], links.rows[:, 1], edges[:, 0], links.positions(edges[:, 1:])),
            (none, np.arange(len(cluster_codes)), np.array([*clusters], np.intp), memberships),
            (none, everyone, everyone, everyone),
        ]
        described = [np.broadcast_arrays(step, value) for step, value, _, _ in kinds]
        widths = [len(step) for step, _ in described]
        self.kind = np.repeat(list(Kind), widths)
        self.step, self.value = np.concatenate(described, axis=1)
        blocks = [
            sparse.csr_array((np.ones(len(who), np.float32), (who, which)), shape=(size, width))
            for (_, _, who, which), width in zip(kinds, widths, strict=True)
        ]
        self.degrees = blocks[Kind.ROLE]
        self._witnesses = sparse.hstack(blocks, format="csr")
        self.held = self._witnesses.sign()
        self.holders = self.held.T.tocsr()
        self.size: NDArray[np.int64] = np.diff(self.holders.indptr).astype(np.int64)

    def frequency(self, entities: NDArray[np.int32]) -> NDArray[np.float64]:
        """Return how many of these entities, counted with repeats, hold each trait."""
        counts = np.bincount(entities, minlength=self.held.shape[0])
        frequencies: NDArray[np.float64] = self.holders @ counts.astype(np.float64)
        return frequencies

    def draw(self, traits: Positions, random: np.random.Generator) -> NDArray[np.int32]:
        """Return a random holder of each trait."""
        places = self.holders.indptr[traits] + random.integers(self.size[traits])
        return np.asarray(self.holders.indices[places], np.int32)

    def firings(
        self, rules: Positions, relation: int, pairs: Rows, known: Mask
    ) -> sparse.csr_array:
        """Return a 1 for each pair and each rule (a trait of the head, one of the tail) that fits.

        A `known` pair is a fact of the relation, and no trait may then rest on that fact alone.
        """
        costs = [self.frequency(pairs[:, side])[rules[:, side]] for side in (0, 1)]
        found = []
        for side in (0, 1):
            # Each rule is looked up by the trait that fewer of the pairs have.
            chosen = np.flatnonzero((costs[0] > costs[1]) == side)
            likely = self.holders[rules[chosen, side]].T.tocsr()[pairs[:, side]].tocoo()
            row, rule = likely.row, chosen[likely.col]
            fits = self._count(pairs[row, 1 - side], rules[rule, 1 - side]) > 0
            found.append((row[fits], rule[fits]))
        row, rule = np.concatenate(found, axis=1)
        fair = np.ones(len(row), np.bool_)
        doubtful = np.flatnonzero(known[row])
        for side in (0, 1):
            traits, facts = rules[rule[doubtful], side], pairs[row[doubtful]]
            fair[doubtful] &= ~self._rests_on(traits, facts[:, side], relation, facts)
        ones = np.ones(fair.sum(), np.float32)
        return sparse.csr_array((ones, (row[fair], rule[fair])), shape=(len(pairs), len(rules)))

    def _count(self, entities: NDArray[np.int32], traits: Positions) -> NDArray[np.float32]:
        """Return in how many ways each entity has its trait."""
        return np.asarray(self._witnesses[entities, traits] if len(traits) else [], np.float32)

    def _rests_on(
        self, traits: Positions, entities: NDArray[np.int32], relation: int, facts: Rows
    ) -> Mask:
        """Return whether each entity would lose its trait without the fact beside it."""
        step, value = self.step[traits], self.value[traits]
        uses = np.zeros(len(traits), np.bool_)
        for side in (0, 1):
            leaves = (step == 2 * relation + side) & (entities == facts[:, side])
            uses |= leaves & ((value < 0) | (value == facts[:, 1 - side]))
        uses[uses] = self._count(entities[uses], traits[uses]) == 1
        return uses
