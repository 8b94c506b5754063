"""c(r, s, k): how many worlds of s objects have exactly k instances under the rule r."""

import hashlib
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from intension.concepts.counting.effort import Effort
from intension.concepts.domain import Domain, Universe, Worlds
from intension.concepts.evaluate import Evaluator, batch_size
from intension.concepts.formula import Formula
from intension.concepts.space import Space
from intension.concepts.worlds import MAX_WORLDS, Source, every_world, listable, world_sources
from intension.errors import InputError, LimitError
from intension.runtime.cache import cached_arrays
from intension.runtime.progress import Progress

__all__ = ["CODE", "OutOfTime", "count_worlds", "exact_counts", "sample_worlds", "tally"]

# Rules times worlds that cost less to count, once and for all, than loading the kernels again.
_CHEAP_WORK = 2e10
_TILE_WORDS = 256
_MAX_WORLDS_OF_ONE_RULE = 16 * MAX_WORLDS

#: The files that cached counts and intensions depend on.
CODE = sorted([*Path(__file__).parent.glob("*.py"), *Path(__file__).parents[1].glob("*.py")])


class OutOfTime(Exception):
    """The deadline came before every world was counted."""


def exact_counts(
    space: Space,
    rules: NDArray[np.intp],
    universe: Universe,
    size: int,
    effort: Effort | None = None,
) -> NDArray[np.int64]:
    """Shape (rules, size + 1): the counts of some of a space's rules, by going through the worlds.

    Only one rule of each orbit is counted, and the results are kept on disk.
    """
    if space.orbits is None:
        leaders = chosen = rules
    else:
        leaders = space.orbits[rules]
        chosen = np.flatnonzero(space.orbits == np.arange(len(space)))
    if space.orbits is None or len(chosen) * universe.count(size) > _CHEAP_WORK:
        chosen = np.unique(leaders)
    counted = space.take(chosen)
    description = universe, size, counted.factors, hashlib.sha256(counted.conjuncts).hexdigest()
    compute = partial(_count, counted, universe, size, effort or Effort())
    counts = cached_arrays("counts", description, compute, CODE)["counts"]
    return counts[np.searchsorted(chosen, leaders)]


def tally(space: Space, domain: Domain, source: Source) -> NDArray[np.int64]:
    """Shape (rules, slots + 1): in how many of a batch's worlds each rule has k instances."""
    from intension.concepts.counting.kernels import add_at_least

    evaluator = Evaluator(domain, source())
    more_than = np.zeros((len(space), evaluator.width), np.uint64)
    scratch = np.empty((evaluator.width, _TILE_WORDS), np.uint64)
    add_at_least(evaluator.each(space.factors), space.conjuncts, scratch, more_than)
    steps = np.diff(more_than.astype(np.int64), prepend=evaluator.count, append=0)
    return np.asarray(-steps, np.int64)


def count_worlds(rule: Formula, universe: Universe, size: int) -> list[int]:
    """One rule's counts, for k from 0 to `size`. Raises `LimitError` if worlds are too many."""
    counts = np.zeros(size + 1, np.int64)
    for _, instances in _labelled_batches(rule, universe, size):
        counts += np.bincount(instances, minlength=size + 1)
    return list(map(int, counts))


def sample_worlds(
    rule: Formula, universe: Universe, size: int, positives: int, count: int, seed: int = 0
) -> Worlds:
    """`count` independent, uniform draws from the worlds with so many instances."""
    rng = np.random.default_rng(seed)
    drawn, seen = np.empty((count, size, len(universe.domain.shape)), np.int16), 0
    for worlds, instances in _labelled_batches(rule, universe, size):
        if len(fitting := np.flatnonzero(instances == positives)):
            seen += len(fitting)
            replaced = rng.random(count) < len(fitting) / seen
            drawn[replaced] = worlds[rng.choice(fitting, replaced.sum())]
    if not seen:
        raise InputError(f"no world of {size} objects has {positives} instances under this rule")
    return drawn


def _count(
    space: Space, universe: Universe, size: int, effort: Effort
) -> Mapping[str, NDArray[np.int64]]:
    sources = world_sources(universe, size, batch_size(space.factors, size))
    counts = np.zeros((len(space), size + 1), np.int64)
    with Progress(f"counting worlds of {size}", len(sources)) as progress:
        batches = effort.workers.map(partial(tally, space, universe.domain), sources)
        for done, batch in enumerate(batches, 1):
            counts += batch
            progress.advance()
            if effort.deadline.expired and done < len(sources):
                raise OutOfTime
    return {"counts": counts}


def _labelled_batches(
    rule: Formula, universe: Universe, size: int
) -> Iterator[tuple[Worlds, NDArray[np.int64]]]:
    """Every world of one size, in batches, with its number of instances."""
    if not listable(universe, size, _MAX_WORLDS_OF_ONE_RULE):
        cause = f"there are {universe.count(size):,} worlds of {size} objects, too many to count"
        raise LimitError(cause, mend="use smaller worlds, or fewer dimensions or values")
    for worlds in every_world(universe, size, batch_size([rule], size)):
        yield worlds, Evaluator(universe.domain, worlds).labels(rule).sum(axis=1)
