"""Lists or draws the worlds of a universe, as arrays of value codes."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import ABSENT, Universe, Worlds

__all__ = ["CHUNK", "every_world", "orderings", "random_worlds", "stack", "worlds_between"]

#: Worlds to handle at a time: enough to hide numpy's overhead, few enough to stay in the cache.
CHUNK = 1 << 17


def every_world(universe: Universe, size: int, chunk: int = CHUNK) -> Iterator[Worlds]:
    """Each world of `size` objects once, in batches of at most `chunk`."""
    total = universe.count(size)
    for start in range(0, total, chunk):
        yield worlds_between(universe, size, start, min(start + chunk, total))


def worlds_between(universe: Universe, size: int, start: int, stop: int) -> Worlds:
    """The worlds that `every_world` lists at the positions from `start` up to `stop`."""
    ranks = np.arange(start, stop)
    objects = universe.domain.objects
    if not universe.ordered:
        members = _combinations(ranks, size, objects, universe.distinct)
    elif universe.distinct:
        members = _arrangements(ranks, size, objects)
    else:
        members = np.array(np.unravel_index(ranks, [objects] * size))
    codes = np.indices(universe.domain.shape, np.int16).reshape(-1, objects)
    return codes.take(members, axis=1).T


def _combinations(
    ranks: NDArray[np.int64], size: int, objects: int, distinct: bool
) -> NDArray[np.int64]:
    """Shape (size, ranks): the ascending choices of objects that have these colex ranks."""
    members = np.empty((size, len(ranks)), np.int64)
    for slot in reversed(range(1, size)):
        # A multiset is a set once each member is raised by its position.
        lift = 0 if distinct else slot
        before = np.array([math.comb(top + lift, slot + 1) for top in range(objects)])
        members[slot] = np.searchsorted(before, ranks, side="right") - 1
        ranks = ranks - before[members[slot]]
    members[0] = ranks
    return members


def _arrangements(ranks: NDArray[np.int64], size: int, objects: int) -> NDArray[np.int64]:
    """Shape (size, ranks): the sequences without repeats that have these Lehmer ranks."""
    members = np.array(np.unravel_index(ranks, range(objects, objects - size, -1)))
    for slot in reversed(range(size - 1)):
        members[slot + 1 :] += members[slot + 1 :] >= members[slot]
    return members


def random_worlds(universe: Universe, size: int, count: int, rng: np.random.Generator) -> Worlds:
    """`count` independent, uniform draws from the worlds of `size` objects, however many exist."""
    shape = universe.domain.shape
    worlds = np.empty((count, size, len(shape)), np.int16)
    for slot in range(size):
        worlds[:, slot] = rng.integers(shape, size=(count, len(shape)))
        if universe.distinct:
            while (clash := _repeats(worlds, slot) > 0).any():
                worlds[clash, slot] = rng.integers(shape, size=(clash.sum(), len(shape)))
        elif not universe.ordered:
            # Pólya's urn, with one ball for each object to begin with, is uniform on multisets.
            copying = np.flatnonzero(rng.random(count) < slot / (slot + universe.domain.objects))
            worlds[copying, slot] = worlds[copying, rng.integers(slot or 1, size=len(copying))]
    return worlds


def _repeats(worlds: Worlds, slot: int) -> NDArray[np.int64]:
    """For each world, how many earlier slots hold the same object as this one."""
    columns = worlds.T
    same = (columns[:, :slot] == columns[:, slot, np.newaxis]).all(axis=0)
    return np.asarray(same.sum(axis=0))


def orderings(worlds: Worlds) -> NDArray[np.float64]:
    """For each of some worlds of one size, in how many different orders it can be listed."""
    total = np.ones(len(worlds))
    for slot in range(1, worlds.shape[1]):
        total *= (slot + 1) / (_repeats(worlds, slot) + 1)
    return total


def stack(worlds: Sequence[NDArray[np.int16]]) -> Worlds:
    """Single worlds of any sizes, each of shape (objects, dimensions), as one padded batch."""
    width = max(map(len, worlds))
    batch = np.full((len(worlds), width, worlds[0].shape[1]), ABSENT, np.int16)
    for padded, world in zip(batch, worlds, strict=True):
        padded[: len(world)] = world
    return batch
