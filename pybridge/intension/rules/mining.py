"""The candidate rules for one relation, before any has a weight."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy import sparse

from intension.facts.tables import Mask, Positions, Rows
from intension.rules.graph import Graph
from intension.rules.model import Floats, RuleSet
from intension.rules.path_mining import mine_paths
from intension.rules.traits import ANYTHING, Kind, Traits
from intension.runtime.deadline import Deadline

__all__ = ["Candidates", "Family", "mine"]

_MAX_LINK_RULES = 100
_CONSTANT_RULES_PER_FACT = 3
_MIN_CONSTANT_CONFIDENCE = 0.02
_MAX_CLUSTER_RULES = 1_000


class Family(IntEnum):
    """The shapes of rule. The rules of a family share a prior."""

    LOOP = 0  # r(X,X).
    DIRECT = 1  # r(X,Y) :- s(Y,X).
    TWO_STEP = 2  # r(X,Y) :- s(X,Z), t(Z,Y).
    LONG = 3
    BASE = 4  # r(X,Y).
    ROLE = 5  # r(X,Y) :- s(X,_).
    ENTITY = 6  # r(X,c).
    LINK = 7  # r(X,Y) :- s(X,d).
    CONSTANT = 8  # r(X,c) :- s(X,d).
    CLUSTER = 9  # r(X,Y) :- cluster(X,a), cluster(Y,b).


class Candidates(NamedTuple):
    """Rules, each with its family, the facts that it proves, and its proofs of any pair."""

    rules: RuleSet
    family: Positions
    support: Floats
    proofs: Floats

    def select(self, kept: Mask) -> "Candidates":
        columns = self.family[kept], self.support[kept], self.proofs[kept]
        return Candidates(self.rules.select(kept), *columns)


class _Batch(NamedTuple):
    """Rules of one family: a trait of one argument, a trait of the other, and their support."""

    family: Family
    own: Positions
    other: Positions
    support: Floats


def mine(
    graph: Graph, relation: int, max_length: int, random: np.random.Generator, deadline: Deadline
) -> Candidates:
    """Return the rules to be weighed for a relation. Past the deadline they are the simplest."""
    paths = mine_paths(graph, relation, max_length, random, deadline)
    pairs, traits = graph.pairs(relation), graph.traits
    anything = np.array([ANYTHING])
    batches = [_Batch(Family.BASE, anything, anything, np.array([len(pairs)], float))]
    for side in (0, 1):
        own, other = pairs[:, side], pairs[:, 1 - side]
        found = [*_one_sided_rules(traits, own)]
        if not deadline.expired:
            found.append(_constant_rules(traits, 2 * relation + side, own, other))
        batches += [
            each._replace(own=each.other, other=each.own) if side else each for each in found
        ]
    if graph.clusters:
        batches.append(_cluster_rules(traits, pairs))
    rows = np.concatenate([np.column_stack([batch.own, batch.other]) for batch in batches])
    families = [[min(len(path), Family.LONG) for path in paths]]
    families += [[batch.family] * len(batch.own) for batch in batches]
    support, proofs = np.array(list(paths.values())).T
    return Candidates(
        RuleSet(relation, list(paths), rows, np.zeros(len(paths) + len(rows))),
        np.concatenate(families).astype(np.intp),
        np.concatenate([support, *(batch.support for batch in batches)]),
        np.concatenate([proofs, traits.size[rows].prod(axis=1)]),
    )


def _one_sided_rules(traits: Traits, own: Rows) -> Iterator[_Batch]:
    """Yield the rules that ask a trait of one argument, and nothing of the other."""
    support = traits.frequency(own)
    links = np.flatnonzero((traits.kind == Kind.LINK) & (support >= 3) & (traits.size >= 3))
    for family, chosen in (
        (Family.ROLE, np.flatnonzero((traits.kind == Kind.ROLE) & (traits.size > 0))),
        (Family.ENTITY, np.flatnonzero((traits.kind == Kind.SELF) & (support >= 2))),
        (Family.LINK, links[_best(support[links], traits.size[links], _MAX_LINK_RULES)]),
    ):
        yield _Batch(family, chosen, np.full(len(chosen), ANYTHING), support[chosen])


def _constant_rules(traits: Traits, step: int, own: Rows, other: Rows) -> _Batch:
    """Return rules that name the argument that `step` leads to, given a trait of the other."""
    size = traits.held.shape[0]
    partners = np.bincount(other, minlength=size)
    common = partners[other] >= 2
    ones = np.ones(common.sum(), np.float32)
    facts = sparse.csr_array((ones, (other[common], own[common])), shape=(size, size))
    together = (facts @ traits.held).tocoo()
    constant, trait, support = together.row, together.col, together.data.astype(np.float64)
    circular = (traits.step[trait] == step) & (
        (traits.value[trait] == constant) | (traits.kind[trait] == Kind.ROLE)
    )
    chance = np.maximum(partners[constant] / size, _MIN_CONSTANT_CONFIDENCE)
    telling = (support >= 2) & (support > chance * (traits.size[trait] + 5))
    kept = np.flatnonzero((traits.step[trait] >= 0) & ~circular & telling)
    kept = kept[_best(support[kept], traits.size[trait[kept]], _CONSTANT_RULES_PER_FACT * len(own))]
    selves = np.flatnonzero(traits.kind == Kind.SELF)
    return _Batch(Family.CONSTANT, trait[kept], selves[constant[kept]], support[kept])


def _cluster_rules(traits: Traits, pairs: Rows) -> _Batch:
    """Return a rule for each pair of clusters that several facts join."""
    clusters = np.flatnonzero(traits.kind == Kind.CLUSTER)
    members = traits.holders[clusters].T.tocsr()
    blocks = (members[pairs[:, 0]].T @ members[pairs[:, 1]]).tocoo()
    head, tail, support = clusters[blocks.row], clusters[blocks.col], blocks.data.astype(np.float64)
    kept = _best(support, traits.size[head] * traits.size[tail], _MAX_CLUSTER_RULES)
    kept = kept[support[kept] >= 3]
    return _Batch(Family.CLUSTER, head[kept], tail[kept], support[kept])


def _best(support: Floats, proofs: Positions, count: int) -> Positions:
    """Return the positions of the rules with the highest support times smoothed confidence."""
    return np.argsort(-(support**2) / (proofs + 5), kind="stable")[:count]
