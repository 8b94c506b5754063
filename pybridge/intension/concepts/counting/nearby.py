"""Draws sequences of objects that resemble some given ones, with the probability of each draw.

A rare count vector needs particular values on some dimensions, or ties, or identical objects. So
which objects are identical is drawn first, and then each dimension's values from one of a few
Pólya urns. Every order of the same objects is equally probable. Otherwise the orders seldom
drawn would carry great weights, and a sample that missed them would be sure of too low a count.
"""

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import Domain, Worlds
from intension.concepts.worlds import repeats

__all__ = ["nearby_objects"]

type _Codes = NDArray[np.int16]
type _Floats = NDArray[np.float64]

# The urns: uniform; given to ties; holding the observed values; and a mixture of those. A draw
# repeats one of the t before it with probability t / (t + concentration). If it does not, it takes
# an observed value with probability `fidelity`, and else any value.
_CONCENTRATION = np.array([1e9, 1.0, 1e9, 4.0])
_FIDELITY = np.array([0.0, 0.0, 1.0, 0.6])
# Each sequence takes one of these rows as the probabilities of the urns, for all its dimensions.
_PROFILES = np.array([[0.94, 0.02, 0.02, 0.02], [0.35, 0.1, 0.4, 0.15], [0.3, 0.5, 0.1, 0.1]])


def nearby_objects(
    domain: Domain, observed: _Codes, count: int, rng: np.random.Generator
) -> tuple[Worlds, _Floats]:
    """`count` sequences as long as `observed`, and the natural log of the probability of each.

    Any sequence can be drawn. A draw to be thrown away has an infinite log probability.
    """
    kinds = _kinds(len(observed), count, rng)
    distinct = kinds.max(axis=0) + 1
    thresholds = _PROFILES.cumsum(axis=1)[rng.integers(len(_PROFILES), size=count), :-1].T.copy()
    columns, log_density = [], np.zeros((len(_PROFILES), count))
    for seen, values in zip(observed.T, domain.shape, strict=True):
        column = _from_urns((rng.random(count) > thresholds).sum(axis=0), seen, values, rng)
        log_density += np.log(_PROFILES @ _urn_densities(column, distinct, seen, values))
        columns.append(np.take_along_axis(column, kinds, axis=0))
    objects = np.stack(columns).T
    earlier = np.array([repeats(objects, slot) for slot in range(len(observed))])
    restaurant = (np.maximum(earlier, 1) / np.arange(1, len(observed) + 1)[:, np.newaxis]).prod(0)
    pattern = (restaurant + (distinct == len(observed))) / 2
    # Where two kinds came out identical by chance, the density would be a sum over histories.
    as_planned = (earlier == 0).sum(axis=0) == distinct
    log_mixture = np.logaddexp.reduce(log_density) + np.log(pattern / len(_PROFILES))
    return objects, np.where(as_planned, log_mixture, np.inf)


def _kinds(size: int, count: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """Shape (size, count): equal numbers for objects that are to be identical, from 0 upwards.

    Half of the sequences have none, and the others follow a Chinese restaurant process.
    """
    kinds, draws = np.zeros((size, count), np.intp), np.arange(count)
    twinned = rng.integers(2, size=count, dtype=np.bool_)
    for slot in range(1, size):
        model = rng.integers(slot + 1, size=count)
        copying = twinned & (model < slot)
        kinds[slot] = np.where(copying, kinds[model, draws], kinds.max(axis=0) + 1)
    return kinds


def _from_urns(
    urns: NDArray[np.intp], seen: _Codes, values: int, rng: np.random.Generator
) -> _Codes:
    """Shape (size, count): a sequence of values from each of the urns."""
    shape, draws = (len(seen), len(urns)), np.arange(len(urns))
    column = np.where(
        rng.random(shape, np.float32) < _FIDELITY[urns],
        rng.choice(seen, shape),
        rng.integers(values, size=shape, dtype=np.int16),
    )
    for slot in range(1, len(seen)):
        model = rng.random(len(urns)) * (slot + _CONCENTRATION[urns])
        copying = draws[model < slot]
        column[slot, copying] = column[model[copying].astype(np.intp), copying]
    return column


def _urn_densities(column: _Codes, used: NDArray[np.intp], seen: _Codes, values: int) -> _Floats:
    """Shape (urns, count): the probability that each urn gives a sequence's first `used` values."""
    frequency = np.bincount(seen, minlength=values) / len(seen)
    base = np.outer(_FIDELITY, frequency) + (1 - _FIDELITY[:, np.newaxis]) / values
    concentration = _CONCENTRATION[:, np.newaxis]
    density = np.ones((len(base), len(used)))
    for slot, codes in enumerate(column):
        step = (concentration * base).take(codes, axis=1) + (column[:slot] == codes).sum(axis=0)
        density *= np.where(slot < used, step / (concentration + slot), 1)
    return density
