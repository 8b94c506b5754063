"""The examples that one relation's weights are fitted to: its facts, and some other pairs.

Most other pairs are plainly false and teach nothing. So each rule draws pairs from those that it
proves, and the fit corrects for every pair's known chance of being drawn.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from intension.facts.tables import Mask
from intension.rules.graph import Graph
from intension.rules.mining import Candidates, Family
from intension.rules.model import Floats, evidence
from intension.rules.paths import PathCounter
from intension.runtime.deadline import Deadline

__all__ = ["Sample", "draw_sample"]

_SHARES = {
    Family.LOOP: 0.005,
    Family.DIRECT: 0.045,
    Family.TWO_STEP: 0.2,
    Family.LONG: 0.25,
    Family.BASE: 0.15,
    Family.ROLE: 0.05,
    Family.ENTITY: 0.1,
    Family.CONSTANT: 0.2,
    Family.CLUSTER: 0.05,
}


class Sample(NamedTuple):
    """For each pair: `log2(1 + proofs)` by each rule, whether it is a fact, and its chance."""

    features: sparse.csr_array
    is_fact: Mask
    chance: Floats


def draw_sample(
    graph: Graph, candidates: Candidates, random: np.random.Generator, deadline: Deadline
) -> Sample:
    """Return every fact of the candidates' relation, among pairs that are not known facts."""
    rules = candidates.rules
    facts, paths = graph.pairs(rules.relation), len(rules.paths)
    others = len(facts) if deadline.expired else min(20 * len(facts), 10_000 + 4 * len(facts))
    draws = _draws(candidates, 500 + others)
    rates = (draws / candidates.proofs).astype(np.float32)
    asked = rules.traits.repeat(random.poisson(draws[paths:]), axis=0)
    drawn = np.column_stack([graph.traits.draw(asked[:, side], random) for side in (0, 1)])
    pairs, path_counts = PathCounter(graph, rules.paths).table(
        np.concatenate([facts, drawn]),
        also=lambda counts: random.exponential(size=counts.shape[0]) < counts @ rates[:paths],
    )
    features = evidence(graph, rules, pairs, path_counts)
    chance = -np.expm1(-(features @ rates).astype(np.float64))
    features.data = np.log2(1 + features.data)
    return Sample(features, graph.holds(rules.relation, pairs), chance)


def _draws(candidates: Candidates, total: int) -> Floats:
    """Return how many pairs each rule is to draw, on average."""
    appetite = np.sqrt(candidates.support)
    families = np.bincount(candidates.family, appetite, len(Family))
    shares = np.array([_SHARES.get(family, 0) for family in Family]) * (families > 0)
    each = total * shares / shares.sum() / np.maximum(families, 1)
    draws: Floats = each[candidates.family] * appetite
    return draws
