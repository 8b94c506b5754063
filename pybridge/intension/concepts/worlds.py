"""Lists or draws the worlds of a universe, as arrays of value codes."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import ABSENT, Universe, Worlds

__all__ = [
    "MAX_WORLDS",
    "Source",
    "every_world",
    "listable",
    "orderings",
    "random_worlds",
    "repeats",
    "stack",
    "varied_worlds",
    "without_repeats",
    "world_sources",
    "worlds_between",
]

#: Makes a batch of worlds. Workers are sent these rather than the worlds.
type Source = Callable[[], Worlds]

#: Worlds of one size are listed one by one only if there are no more than this.
MAX_WORLDS = 1 << 24
_MAX_OBJECTS = 1 << 20


def listable(universe: Universe, size: int, max_worlds: int = MAX_WORLDS) -> bool:
    """Whether the worlds of one size are few enough to go through."""
    return universe.domain.objects <= _MAX_OBJECTS and universe.count(size) <= max_worlds


def every_world(universe: Universe, size: int, chunk: int = 1 << 17) -> Iterator[Worlds]:
    """Each world of `size` objects once, in batches of at most `chunk`."""
    return (source() for source in world_sources(universe, size, chunk))


def world_sources(universe: Universe, size: int, chunk: int) -> list[Source]:
    """The batches of `every_world`, each still to be made."""
    total = universe.count(size)
    return [
        partial(worlds_between, universe, size, start, min(start + chunk, total))
        for start in range(0, total, chunk)
    ]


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
    worlds = np.stack([rng.integers(n, size=(size, count), dtype=np.int16) for n in shape]).T
    for slot in range(1, size):
        if universe.distinct:
            while (clash := repeats(worlds, slot) > 0).any():
                worlds[clash, slot] = rng.integers(shape, size=(clash.sum(), len(shape)))
        elif not universe.ordered:
            # Pólya's urn, with one ball for each object to begin with, is uniform on multisets.
            copying = np.flatnonzero(rng.random(count) < slot / (slot + universe.domain.objects))
            worlds[copying, slot] = worlds[copying, rng.integers(slot, size=len(copying))]
    return worlds


def varied_worlds(universe: Universe, size: int, count: int, rng: np.random.Generator) -> Worlds:
    """Up to `count` worlds, from uniform ones to ones whose objects are nearly all alike.

    Rules often differ only where objects tie, and uniform draws seldom hold many ties.
    """
    worlds = random_worlds(universe, size, count, rng)
    likeness = rng.random((count, 1), np.float32)
    for slot in range(1, size):
        model = worlds[np.arange(count), rng.integers(slot, size=count)]
        np.copyto(worlds[:, slot], model, where=rng.random(model.shape, np.float32) < likeness)
    return worlds[without_repeats(worlds)] if universe.distinct else worlds


def without_repeats(worlds: Worlds) -> NDArray[np.bool_]:
    """For each of some worlds of one size, whether all its objects differ."""
    return ~np.any([repeats(worlds, slot) for slot in range(worlds.shape[1])], axis=0)


def repeats(worlds: Worlds, slot: int) -> NDArray[np.int64]:
    """For each world, how many earlier slots hold the same object as this one."""
    columns = worlds.T
    same = (columns[:, :slot] == columns[:, slot, np.newaxis]).all(axis=0)
    return np.asarray(same.sum(axis=0))


def orderings(worlds: Worlds) -> NDArray[np.float64]:
    """For each of some worlds of one size, in how many different orders it can be listed."""
    total = np.ones(len(worlds))
    for slot in range(1, worlds.shape[1]):
        total *= (slot + 1) / (repeats(worlds, slot) + 1)
    return total


def stack(worlds: Sequence[NDArray[np.int16]]) -> Worlds:
    """Single worlds of any sizes, each of shape (objects, dimensions), as one padded batch."""
    width = max(map(len, worlds))
    batch = np.full((len(worlds), width, worlds[0].shape[1]), ABSENT, np.int16)
    for padded, world in zip(batch, worlds, strict=True):
        padded[: len(world)] = world
    return batch
