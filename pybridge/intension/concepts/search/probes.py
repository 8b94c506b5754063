"""The worlds on which formulas are compared: those that agree on all of them count as one."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from intension.concepts.domain import Universe, Worlds
from intension.concepts.language.grammar import Grammar
from intension.concepts.search.batches import bound_objects
from intension.concepts.worlds import every_world, random_worlds, stack

__all__ = ["Probes", "probe_worlds"]

_OBJECTS = 4096
_FEWEST_WORLDS = 128


class Probes(NamedTuple):
    worlds: Worlds
    #: No other world could tell two of the language's formulas apart.
    exhaustive: bool


def probe_worlds(grammar: Grammar, universe: Universe) -> Probes:
    """Every world that matters if there are few, and otherwise a fixed sample."""
    if not any(map(bound_objects, grammar.productions)):
        universe = replace(universe, max_size=1)
    universe = replace(universe, ordered=False)
    sizes = universe.sizes
    wanted = max(_FEWEST_WORLDS, _OBJECTS // sizes[-1] // 64 * 64)
    if sum(map(universe.count, sizes)) <= wanted:
        every = [
            world for size in sizes for batch in every_world(universe, size) for world in batch
        ]
        return Probes(stack(every), exhaustive=True)
    rng = np.random.default_rng(0)
    # Larger worlds can differ in more ways, so they get more of the sample.
    shares = rng.multinomial(wanted, np.array(sizes) / sum(sizes))
    drawn = [_varied(universe, size, share, rng) for size, share in zip(sizes, shares, strict=True)]
    return Probes(stack([world for batch in drawn for world in batch]), exhaustive=False)


def _varied(universe: Universe, size: int, count: int, rng: np.random.Generator) -> Worlds:
    """Random worlds, many with objects more alike than chance: rules often differ only there."""
    worlds = random_worlds(universe, size, count, rng)
    likeness = rng.choice([0.0, 0.3, 0.6], size=(count, 1, 1))
    alike = np.where(rng.random(worlds.shape) < likeness, worlds[:, :1], worlds)
    if universe.distinct:
        twins = (alike[:, :, np.newaxis] == alike[:, np.newaxis]).all(axis=-1).sum(
            axis=(1, 2)
        ) > size
        alike[twins] = worlds[twins]
    return alike
