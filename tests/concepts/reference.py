"""The template model in plain Python, sharing no code with the product. For tiny domains only."""

import operator
from collections import Counter
from itertools import combinations, combinations_with_replacement, permutations, product

COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.gt)


def all_worlds(shape, size, ordered=False, distinct=False):
    objects = list(product(*map(range, shape)))
    if ordered:
        return list(permutations(objects, size) if distinct else product(objects, repeat=size))
    return list((combinations if distinct else combinations_with_replacement)(objects, size))


def templates(shape, has_order):
    """(Symbols, test) for each instance; a test takes an object and the other objects."""
    for op in COMPARISONS:
        usable = [d for d in range(len(shape)) if has_order[d] or op in COMPARISONS[:2]]
        for d in usable:
            for v in range(shape[d]):
                yield 4, lambda x, ys, op=op, d=d, v=v: op(x[d], v)
            for q in (any, all):
                yield 11, lambda x, ys, op=op, d=d, q=q: q(op(y[d], x[d]) for y in ys)
        for outer, inner in product((any, all), repeat=2) if usable else ():
            for swapped in (False, True):
                yield 13, _two_quantifiers(outer, inner, swapped, op, usable)


def _two_quantifiers(outer, inner, swapped, op, usable):
    if swapped:
        return lambda x, ys: outer(inner(op(y[d], x[d]) for y in ys) for d in usable)
    return lambda x, ys: outer(inner(op(y[d], x[d]) for d in usable) for y in ys)


class Reference:
    """Each intension is an integer, with a bit for every object of every world."""

    def __init__(self, shape, has_order, max_size, conjuncts, ordered=False, distinct=False):
        self.ordered = ordered
        self.offsets, objects = {}, []
        for size in range(1, max_size + 1):
            for world in all_worlds(shape, size, ordered, distinct):
                self.offsets[world] = len(objects)
                objects += [(world[i], world[:i] + world[i + 1 :]) for i in range(size)]
        instances = [
            (symbols, sum(test(*each) << bit for bit, each in enumerate(objects)))
            for symbols, test in templates(shape, has_order)
        ]
        self.lengths = {}
        for count in range(1, conjuncts + 1):
            for parts in combinations(instances, count):
                meaning, length = -1, -1
                for symbols, bits in parts:
                    meaning, length = meaning & bits, length + symbols + 1
                self.lengths[meaning] = min(length, self.lengths.get(meaning, length))

    def labels(self, meaning, world):
        listed = world if self.ordered else tuple(sorted(world))
        return [meaning >> (self.offsets[listed] + listed.index(x)) & 1 for x in world]

    def counts(self, meaning):
        return Counter(
            (len(world), (meaning >> offset & (1 << len(world)) - 1).bit_count())
            for world, offset in self.offsets.items()
        )

    def posterior(
        self,
        data,
        decay=0.5,
        likelihood="sampled",
        unlabelled="question",
        noise=0.0,
        base_rate=0.5,
        memory=0.0,
    ):
        """Each surviving intension's probability, given (world, labels) pairs; None is blank."""
        used = [
            (world, labels)
            for world, labels in data
            if set(labels) != {None} or (unlabelled, likelihood) == ("evidence", "sampled")
        ]
        weights = {}
        for meaning, length in self.lengths.items():
            weight, counts = decay**length, self.counts(meaning)
            for age, (world, labels) in enumerate(reversed(used), 1):
                given = self.labels(meaning, world)
                chance = 1 / counts[len(world), sum(given)] if likelihood == "sampled" else 1
                for answer, label in zip(given, labels, strict=True):
                    if label is not None:
                        guess = base_rate if label else 1 - base_rate
                        chance *= (1 - noise) * (answer == label) + noise * guess
                weight *= chance ** (age**-memory)
            if weight:
                weights[meaning] = weight
        total = sum(weights.values())
        return {meaning: weight / total for meaning, weight in weights.items()}
