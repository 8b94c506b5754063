"""When no rule fits the labels: a few rows that are enough to rule out every one."""

import numpy as np

from intension.concepts.data import BLANK, Observations
from intension.concepts.domain import Domain
from intension.concepts.evaluate import Bits
from intension.concepts.space import Space
from intension.facts.bitsets import WORD, pack, unpack

__all__ = ["conflicting_objects"]

_WORLDS_AT_ONCE = 64
_STARTS = 16


def conflicting_objects(space: Space, domain: Domain, seen: Observations) -> list[tuple[int, int]]:
    """(World, slot) of labelled objects that no rule fits together, none of which can be spared.

    The set is the smallest that a greedy search finds from several starts, so not always a minimum.
    """
    places, fits = _fitting_rules(space, domain, seen)
    # Every conflict holds an object that any one rule gets wrong. The best-fitting rule has fewest.
    best = np.argmax(sum(unpack(row, len(space)).astype(np.int32) for row in fits))
    starts = np.flatnonzero(~unpack(fits[:, [best // WORD]], WORD)[:, best % WORD])[:_STARTS]
    smallest = min((_conflict_from(int(start), fits) for start in starts), key=len)
    return sorted(places[row] for row in smallest)


def _fitting_rules(
    space: Space, domain: Domain, seen: Observations
) -> tuple[list[tuple[int, int]], Bits]:
    """Labelled objects, and a bit for each rule that fits each, up to where no rule is left."""
    places, fits = list[tuple[int, int]](), list[Bits]()
    alive = pack(np.ones(len(space), np.bool_))
    for start in range(0, len(seen.worlds), _WORLDS_AT_ONCE):
        batch = slice(start, start + _WORLDS_AT_ONCE)
        worlds, slots = np.nonzero(seen.labels[batch] != BLANK)
        given = space.labels(domain, seen.worlds[batch])[:, worlds, slots]
        fits.append(pack(np.ascontiguousarray((given == seen.labels[batch][worlds, slots]).T)))
        places += zip((worlds + start).tolist(), slots.tolist(), strict=True)
        alive &= np.bitwise_and.reduce(fits[-1])
        if not alive.any():
            break
    return places, np.concatenate(fits)


def _conflict_from(start: int, fits: Bits) -> list[int]:
    rows, alive = [start], fits[start]
    while alive.any():
        rows.append(int(np.bitwise_count(fits & alive).sum(axis=1).argmin()))
        alive = alive & fits[rows[-1]]
    for row in list(rows):
        rest = [other for other in rows if other != row]
        if rest and not np.bitwise_and.reduce(fits[rest]).any():
            rows = rest
    return rows
