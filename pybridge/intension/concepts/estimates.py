"""c(r, s, k) for one size s, with its error: exact where worlds are few, else from samples.

A uniform sample serves the common count vectors. It says little about the rare ones, and those
matter most, as their likelihood is the highest. But the observed world is itself a case of each
count vector that the posterior needs, so `refine` draws more worlds near it and weights them back.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from intension.concepts.counts import OutOfTime, exact_counts, tally
from intension.concepts.domain import Domain, Universe, Worlds
from intension.concepts.effort import Effort
from intension.concepts.evaluate import Evaluator, batch_size
from intension.concepts.space import Space
from intension.concepts.worlds import (
    MAX_WORLDS,
    listable,
    orderings,
    random_worlds,
    without_repeats,
)
from intension.runtime.progress import Progress

__all__ = ["Counts", "count_or_estimate", "refine"]

type Floats = NDArray[np.float64]

_UNIFORM_WORLDS = 1 << 22
_NEARBY_WORLDS = 1 << 19
# Rules times worlds: a few seconds' sampling, and some twenty seconds' exact counting.
_SAMPLING_WORK = 1e11
_EXACT_WORK = 6e11
# How often a nearby world takes a dimension's values at random; as observed; renamed, so that the
# same objects tie; or each either as observed or at random.
_FRESH, _KEPT, _RENAMED, _MIXED = _MODE_SHARES = (0.3, 0.2, 0.25, 0.25)


@dataclass(frozen=True, eq=False)
class Counts:
    """Natural logs of counts and their standard errors, of shape (rules of a space, size + 1)."""

    log_count: Floats
    log_error: Floats
    exact: bool


def count_or_estimate(
    space: Space, rules: NDArray[np.intp], universe: Universe, size: int, effort: Effort
) -> Counts:
    """The counts of the given rules; those of the space's other rules are left at 1."""
    log_count, log_error = np.zeros((2, len(space), size + 1))
    leaders = rules if space.orbits is None else space.orbits[rules]
    chosen, positions = np.unique(leaders, return_inverse=True)
    affordable = len(chosen) * universe.count(size) <= _EXACT_WORK * effort.max_worlds / MAX_WORLDS
    if listable(universe, size, effort.max_worlds) and affordable:
        with suppress(OutOfTime):
            counts = exact_counts(space, rules, universe, size, effort)
            log_count[rules] = np.log(np.maximum(counts, 1))
            return Counts(log_count, log_error, exact=True)
    hits = _uniform_hits(space.take(chosen), universe, size, effort)[positions]
    drawn, log_total = hits[0].sum(), math.log(universe.count(size))
    log_count[rules] = np.maximum(0, log_total + np.log(np.maximum(hits, 0.5) / drawn))
    # With no hit, the count may be anything from 1 to about what one hit would stand for.
    unseen = np.maximum(1, log_count[rules])
    log_error[rules] = np.where(
        hits, np.sqrt((1 - hits / (drawn + 1)) / np.maximum(hits, 1)), unseen
    )
    return Counts(log_count, log_error, exact=False)


def refine(
    counts: Counts,
    space: Space,
    rules: NDArray[np.intp],
    universe: Universe,
    world: NDArray[np.int16],
    seed: tuple[int, ...],
) -> None:
    """Improves, in place, the count of each rule for the count vector that it gives this world."""
    chosen, size = space.take(rules), len(world)
    labels = chosen.labels(universe.domain, world[np.newaxis])[:, 0]
    step = batch_size(chosen.factors, size)
    batches = range(math.ceil(_NEARBY_WORLDS / step))
    sums = np.sum(
        [_nearby_sums(chosen, labels, universe, world, step, (*seed, n)) for n in batches], axis=0
    )
    found = sums[:, 1] > 0
    (total, squares), instances = sums[found].T, labels[found].sum(axis=1)
    drawn = step * len(batches)
    # Only worlds with the same labels in the same slots were counted.
    placements = np.array([math.comb(size, k) for k in range(size + 1)])[instances]
    log_count = math.log(universe.count(size)) + np.log(placements * total / drawn)
    variance = np.maximum(squares / total**2 - 1 / drawn, 1 / drawn**2)
    cells = rules[found], instances
    earlier = counts.log_error[cells] ** 2
    trust = earlier / (earlier + variance)
    counts.log_count[cells] += trust * (np.maximum(0, log_count) - counts.log_count[cells])
    counts.log_error[cells] = np.sqrt(trust * variance)


def _uniform_hits(space: Space, universe: Universe, size: int, effort: Effort) -> NDArray[np.int64]:
    step = batch_size(space.factors, size)
    worlds = min(_UNIFORM_WORLDS, _SAMPLING_WORK / len(space))
    sources = [
        partial(_uniform, universe, size, step, (effort.seed, size, batch))
        for batch in range(math.ceil(worlds / step))
    ]
    hits = np.zeros((len(space), size + 1), np.int64)
    with Progress(f"sampling worlds of {size}", len(sources)) as progress:
        for batch in effort.workers.map(partial(tally, space, universe.domain), sources):
            hits += batch
            progress.advance()
            if effort.deadline.expired:
                break
    return hits


def _uniform(universe: Universe, size: int, count: int, seed: tuple[int, ...]) -> Worlds:
    return random_worlds(universe, size, count, np.random.default_rng(seed))


def _nearby_sums(
    space: Space,
    labels: NDArray[np.bool_],
    universe: Universe,
    world: NDArray[np.int16],
    count: int,
    seed: tuple[int, ...],
) -> Floats:
    """Shape (rules, 2): the weights, and their squares, of nearby worlds that get `labels` too.

    A weight is the share of all worlds of this size that a draw stands for.
    """
    from intension.concepts.kernels import add_weights

    worlds, log_density = _nearby(universe.domain, world, count, np.random.default_rng(seed))
    weights = np.exp(-log_density - math.log(universe.count(len(world))))
    if not universe.ordered:
        weights /= orderings(worlds)
    if universe.distinct:
        weights *= without_repeats(worlds)
    bits = space.bits(Evaluator(universe.domain, worlds))
    bits[~labels] = ~bits[~labels]
    sums = np.zeros((len(space), 2))
    add_weights(np.bitwise_and.reduce(bits, axis=1), weights, sums)
    return sums


def _nearby(
    domain: Domain, world: NDArray[np.int16], count: int, rng: np.random.Generator
) -> tuple[Worlds, Floats]:
    """Sequences of objects that resemble the world, and the log probability of drawing each."""
    drawn = [
        _nearby_values(observed, values, count, rng)
        for observed, values in zip(world.T, domain.shape, strict=True)
    ]
    columns, densities = zip(*drawn, strict=True)
    return np.stack(columns).T, np.log(densities).sum(axis=0)


def _nearby_values(
    observed: NDArray[np.int16], values: int, count: int, rng: np.random.Generator
) -> tuple[NDArray[np.int16], Floats]:
    """Shape (slots, count): draws of the objects' values on one dimension; and their densities."""
    size, original = len(observed), observed[:, np.newaxis]
    _, leaders, groups = np.unique(observed, return_index=True, return_inverse=True)
    mode = np.searchsorted(np.cumsum(_MODE_SHARES[:-1]), rng.random(count, np.float32))
    fresh = rng.integers(values, size=(size, count), dtype=np.int16)
    mixed = np.where(rng.integers(2, size=(size, count), dtype=np.bool_), original, fresh)
    columns = np.where(
        mode < 2, np.where(mode == 0, fresh, original), np.where(mode == 2, fresh[groups], mixed)
    )

    kept = (columns == original).sum(axis=0)
    same_ties = (columns == columns[leaders[groups]]).all(axis=0)
    by_kept = (
        _FRESH * values**-size
        + _MIXED * (values + 1.0) ** np.arange(size + 1) / (2.0 * values) ** size
    )
    by_kept[size] += _KEPT
    return columns, by_kept[kept] + same_ties * (_RENAMED * values ** -len(leaders))
