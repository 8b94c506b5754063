"""Small domains and labelled tables for the tests of large languages."""

import numpy as np

from intension.concepts.domain import Dimension, Domain

SWITCHES = Domain(tuple(Dimension(name, ("off", "on"), False) for name in "abc"))
TOYS = Domain((Dimension("color", ("blue", "red"), False), Dimension("size", (1, 2), True)))

VALUES = {"shape": ["disc", "square", "star"], "color": ["blue", "grey", "red"], "size": [1, 2, 3]}


def labelled(rule, worlds, seed=0, concept="c", sizes=(2, 3, 4), values=VALUES):
    """Rows of random worlds. `rule` takes an object and the other objects, as dictionaries."""
    rng, rows = np.random.default_rng(seed), []
    for world in range(worlds):
        objects = [
            {name: choices[rng.integers(len(choices))] for name, choices in values.items()}
            for _ in range(rng.choice(sizes))
        ]
        for place, x in enumerate(objects):
            label = int(rule(x, objects[:place] + objects[place + 1 :]))
            rows.append({"concept": concept, "world": world, **x, "label": label})
    return rows


def is_red(x, others):
    return x["color"] == "red"


def shaped_like_a_red(x, others):
    return any(y["shape"] == x["shape"] and y["color"] == "red" for y in [x, *others])


def blue_and_shaped_like_a_largest(x, others):
    largest = max(y["size"] for y in [x, *others])
    return x["color"] == "blue" and any(
        y["shape"] == x["shape"] and y["size"] == largest for y in [x, *others]
    )
