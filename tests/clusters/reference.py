"""The model by brute force: every cell of every relation, and every partition of every type."""

import math
from collections import defaultdict
from itertools import product

import numpy as np

from intension.clusters.data import Dataset, Relation


def random_dataset(seed, sizes, schemas, *, closed=True, gaps=0.0):
    """Return relations over the types in `schemas`, such as `"aba"`, with random cells."""
    rng = np.random.default_rng(seed)
    relations = []
    for number, schema in enumerate(schemas):
        shape = [sizes[kind] for kind in schema]
        holds, seen = rng.random(shape) < 0.4, rng.random(shape) >= gaps
        true, other = np.argwhere(holds & seen), np.argwhere(~seen if closed else seen & ~holds)
        relations.append(Relation(f"r{number}", tuple(schema), true, other, closed))
    return Dataset({kind: tuple(range(size)) for kind, size in sizes.items()}, tuple(relations))


def partitions(size):
    """Yield each partition once, with clusters numbered in order of their first member."""
    if size == 0:
        yield ()
        return
    for labels in partitions(size - 1):
        for label in range(len(set(labels)) + 1):
            yield (*labels, label)


def canonical(data, labels):
    """Return labels over all entities in the numbering that `partitions` uses."""
    found = []
    for span in data.spans.values():
        numbers = {}
        found += [numbers.setdefault(label, len(numbers)) for label in labels[span].tolist()]
    return tuple(found)


def log_score(data, labels, alpha, beta):
    """Return the log of prior times likelihood, as a product of one-step predictions."""
    total = 0.0
    for span in data.spans.values():
        seats = list(labels[span])
        for n, seat in enumerate(seats):
            total += math.log((seats[:n].count(seat) or alpha) / (n + alpha))
    for relation in data.relations:
        true, other = ({*map(tuple, cells.tolist())} for cells in (relation.true, relation.other))
        seen = defaultdict(lambda: [0, 0])
        for cell in product(*(range(len(data.types[kind])) for kind in relation.types)):
            if cell in true or (cell in other) != relation.closed:
                places = zip(relation.types, cell, strict=True)
                counts = seen[tuple(labels[data.spans[kind].start + n] for kind, n in places)]
                chance = (counts[cell in true] + beta) / (sum(counts) + 2 * beta)
                total += (0.5 if relation.undirected else 1) * math.log(chance)
                counts[cell in true] += 1
    return total


def log_scores(data, alpha, beta):
    """Return the log score of every partition."""
    every = product(*(partitions(len(names)) for names in data.types.values()))
    return {(labels := sum(parts, ())): log_score(data, labels, alpha, beta) for parts in every}


def normalised(scores):
    total = np.logaddexp.reduce(list(scores.values()))
    return {key: math.exp(score - total) for key, score in scores.items()}
