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

from intension.concepts.counting.counts import OutOfTime, exact_counts, tally
from intension.concepts.counting.effort import Effort
from intension.concepts.counting.nearby import nearby_objects
from intension.concepts.domain import Universe, Worlds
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

_UNIFORM_WORLDS = 1 << 23
_NEARBY_WORLDS = 1 << 18
# In the units of `_cost`: a few seconds' sampling, and some twenty seconds' exact counting.
_UNIFORM_WORK = 1e12
_NEARBY_WORK = 4e10
_EXACT_WORK = 1e13
# Evaluating a factor costs about as much as counting this many conjunctions.
_FACTOR_COST = 40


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
    work = _cost(space, len(chosen), size) * universe.count(size)
    affordable = work <= _EXACT_WORK * max(1, effort.max_worlds / MAX_WORLDS)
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
    """Improves, in place, the counts for the count vector that the first rule gives this world.

    Of the other rules, those that label the world in the same way gain too.
    """
    labels = space.take(rules).labels(universe.domain, world[np.newaxis])[:, 0]
    rules = rules[(labels == labels[0]).all(axis=1)]
    chosen, size, instances = space.take(rules), len(world), int(labels[0].sum())
    worlds = math.ceil(min(_NEARBY_WORLDS, _NEARBY_WORK / _cost(chosen, len(chosen), size)))
    step = min(worlds, batch_size(chosen.factors, size))
    batches = range(math.ceil(worlds / step))
    groups = world[labels[0]], world[~labels[0]]
    sums = np.sum([_nearby_sums(chosen, universe, *groups, step, (*seed, n)) for n in batches], 0)
    found, drawn = sums[:, 1] > 0, step * len(batches)
    total, squares = sums[found].T
    # Only worlds whose instances come first were counted.
    log_count = math.log(universe.count(size) * math.comb(size, instances)) + np.log(total / drawn)
    variance = np.maximum(squares / total**2 - 1 / drawn, 1 / drawn**2)
    cells = rules[found], instances
    earlier = counts.log_error[cells] ** 2
    trust = earlier / (earlier + variance)
    counts.log_count[cells] += trust * (np.maximum(0, log_count) - counts.log_count[cells])
    counts.log_error[cells] = np.sqrt(trust * variance)


def _cost(space: Space, rules: int, size: int) -> int:
    """The work that one world takes, when so many of the space's rules are counted."""
    return size**2 * (rules + _FACTOR_COST * len(space.factors))


def _uniform_hits(space: Space, universe: Universe, size: int, effort: Effort) -> NDArray[np.int64]:
    step = batch_size(space.factors, size)
    worlds = min(_UNIFORM_WORLDS, _UNIFORM_WORK / _cost(space, len(space), size))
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
    universe: Universe,
    instances: NDArray[np.int16],
    others: NDArray[np.int16],
    count: int,
    seed: tuple[int, ...],
) -> Floats:
    """Shape (rules, 2): the summed weights, and squares, of nearby worlds with the same labels.

    A weight is the share of all worlds of this size that a draw stands for.
    """
    from intension.concepts.counting.kernels import add_weights

    rng = np.random.default_rng(seed)
    groups = [group for group in (instances, others) if len(group)]
    drawn = [nearby_objects(universe.domain, group, count, rng) for group in groups]
    worlds = np.concatenate([objects for objects, _ in drawn], axis=1)
    log_density = np.sum([log for _, log in drawn], axis=0)
    weights = np.exp(-log_density - math.log(universe.count(worlds.shape[1])))
    if not universe.ordered:
        weights /= orderings(worlds)
    if universe.distinct:
        weights *= without_repeats(worlds)
    evaluator = Evaluator(universe.domain, worlds)
    bits = space.bits(evaluator)
    bits[:, len(instances) :] ^= evaluator.present[0]
    sums = np.zeros((len(space), 2))
    add_weights(np.bitwise_and.reduce(bits, axis=1), weights, sums)
    return sums
