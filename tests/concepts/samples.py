"""Domains, and random formulas and worlds over them."""

import numpy as np

from intension.concepts.domain import Dimension, Domain, Universe
from intension.concepts.formula import (
    CONNECTIVES,
    MIRRORED,
    Compare,
    Count,
    Join,
    Not,
    Quantify,
    Truth,
    Value,
    Variable,
    X,
)
from intension.concepts.worlds import stack, varied_worlds

PAPER_DIMENSIONS = {name: [1, 2, 3, 4] for name in ("size", "color", "ball")}
PAPER = Domain(tuple(Dimension(name, (1, 2, 3, 4), True) for name in PAPER_DIMENSIONS))
MIXED = Domain(
    (
        Dimension("size", (1, 2.5, 7), True),
        Dimension("Hair colour", ("red", "it's dark", "007"), False),
        Dimension("x", ("low", "high", "extreme"), True),
    )
)


def random_domain(rng):
    kinds = [((1, 2, 5), True), (("b", "a", "c"), True), (("p", "q", "r"), False)]
    chosen = [rng.choice(kinds) for _ in range(rng.randint(1, 3))]
    return Domain(
        tuple(
            Dimension(f"d{n}", values[: rng.randint(2, 3)], ordered)
            for n, (values, ordered) in enumerate(chosen)
        )
    )


def random_formula(rng, domain, depth=4, objects=(X,), dimensions=()):
    """A rule that uses every kind of node, and sometimes shadows a variable."""

    def inner(objects=objects, dimensions=dimensions):
        return random_formula(rng, domain, depth - 1, objects, dimensions)

    y = Variable(rng.randrange(3))
    match rng.randrange(7) if depth else None:
        case 0:
            return Not(inner())
        case 1 | 2:
            return Join(rng.choice(list(CONNECTIVES)), inner(), inner())
        case 3:
            return Quantify(rng.choice(["exists", "forall"]), y, inner((*objects, y)))
        case 4:
            q = Variable(3, rng.choice(["dimension", "ordered"]))
            return Quantify(rng.choice(["exists", "forall"]), q, inner(dimensions=(q,)))
        case 5:
            bound = rng.choice([rng.randrange(3), Count((y,), inner((*objects, y)))])
            return Compare(rng.choice(list(MIRRORED)), Count((y,), inner((*objects, y))), bound)
    return _random_test(rng, domain, objects, dimensions)


def _random_test(rng, domain, objects, dimensions):
    one, other = objects[-1], rng.choice(objects)
    dimension = rng.choice(domain.dimensions)
    operator = rng.choice(list(MIRRORED) if dimension.ordered else ["=", "\\="])
    tests = [
        Compare(operator, Value(one, dimension.name), rng.choice(dimension.values)),
        Compare(operator, Value(one, dimension.name), Value(other, dimension.name)),
        Compare(rng.choice(["=", "\\="]), one, other),
        *(Compare(operator, Value(one, q), Value(other, q)) for q in dimensions),
    ]
    return Truth(rng.random() < 0.5) if rng.random() < 0.05 else rng.choice(tests)


def some_worlds(domain, each=3, seed=0):
    """Worlds of 1 to 4 objects, in one padded batch."""
    rng, universe = np.random.default_rng(seed), Universe(domain)
    return stack([w for size in universe.sizes for w in varied_worlds(universe, size, each, rng)])
