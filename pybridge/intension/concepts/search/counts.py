"""Rough counts c(r, s, k) for every rule of a library, from one sample of worlds of each size."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from intension.concepts.search.batches import Batches, instances
from intension.concepts.search.library import Library
from intension.concepts.worlds import every_world, random_worlds
from intension.facts.bitsets import WORD

__all__ = ["SAMPLED_WORLDS", "LogCounts", "library_counts"]

#: For each size of world, shape (instances, rules): the log of c(r, s, k), up to a constant.
type LogCounts = Mapping[int, NDArray[np.float32]]

#: Where a size has no more worlds than this, all are counted.
SAMPLED_WORLDS = 8192
_BATCH = 512


def library_counts(library: Library, sizes: Iterable[int]) -> LogCounts:
    """The log counts for worlds of these sizes. A count that the sample misses is taken as ½."""
    return {
        size: np.log(np.maximum(_counts(library, size), 0.5), dtype=np.float32) for size in sizes
    }


def _counts(library: Library, size: int) -> NDArray[np.int64]:
    from intension.concepts.counting.kernels import add_at_least

    grammar, universe, rules = library.grammar, library.universe, library.rules.size
    if (total := universe.count(size)) <= SAMPLED_WORLDS:
        sample = every_world(universe, size, _BATCH)
    else:
        rng, total = np.random.default_rng(size), SAMPLED_WORLDS
        sample = (random_worlds(universe, size, _BATCH, rng) for _ in range(total // _BATCH))
    more_than = np.zeros((rules, size), np.uint64)
    each_alone = np.arange(rules, dtype=np.int32)[:, np.newaxis]
    scratch = np.empty((size, _BATCH // WORD), np.uint64)
    for worlds in sample:
        truth = library.truths(Batches(grammar, universe.domain, worlds))[grammar.start]
        add_at_least(np.ascontiguousarray(instances(truth).T), each_alone, scratch, more_than)
    return np.asarray(
        -np.diff(more_than.T.astype(np.int64), axis=0, prepend=total, append=0), np.int64
    )
