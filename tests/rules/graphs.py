"""Small random graphs, and what rules say of them by brute force."""

import math
from itertools import permutations, product

import numpy as np

from intension.logic.terms import Var
from intension.rules.graph import Graph


def random_facts(seed, entities=7, relations=2, facts=30):
    """Return distinct facts, among them some that relate an entity to itself."""
    rows = np.random.default_rng(seed).integers([entities, relations, entities], size=(facts, 3))
    return sorted({(f"e{head}", f"r{relation}", f"e{tail}") for head, relation, tail in rows})


def random_graph(seed, **sizes):
    return Graph.of(random_facts(seed, **sizes))


def all_paths(graph, longest):
    lengths = range(longest + 1)
    return [path for n in lengths for path in product(range(graph.steps), repeat=n)]


def path_proofs(graph, path, head, tail):
    """Count a path's proofs by trying every sequence of entities."""
    edges = set(map(tuple, graph.edges.rows.tolist()))
    if len(path) < 2:
        return int((head, *path, tail) in edges) if path else int(head == tail)
    if head == tail:
        return 0
    middles = permutations(set(range(graph.size)) - {head, tail}, len(path) - 1)
    return sum(
        all(edge in edges for edge in zip((head, *middle), path, (*middle, tail), strict=True))
        for middle in middles
    )


def fires(clause, facts, head, tail):
    """Return whether a rule with one condition on each argument proves a pair from the facts."""
    values = {}
    for arg, entity in zip(clause.head.args, (head, tail), strict=True):
        if isinstance(arg, Var):
            values[arg] = entity
        elif arg != entity:
            return False

    def fits(arg, entity):
        return values.get(arg, entity) == entity if isinstance(arg, Var) else arg == entity

    return all(
        any(r == name and fits(args[0], h) and fits(args[1], t) for h, r, t in facts)
        for (name, args), _ in clause.body
    )


def logit(probability):
    return math.log(probability / (1 - probability))
