"""The distinct ways in which a list of factors can be true and false of an object.

Millions of objects in worlds show only thousands of such patterns, and two conjunctions of the
factors have one intension just when they agree on every pattern.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
from numpy.typing import NDArray

from intension.concepts.counting import kernels
from intension.concepts.counting.effort import Effort
from intension.concepts.domain import ABSENT, Dimension, Domain, Universe, Worlds
from intension.concepts.evaluate import Bits, Evaluator, batch_size
from intension.concepts.formula import Compare, Count, Formula, Quantify, Value, X, walk
from intension.concepts.worlds import (
    MAX_WORLDS,
    Source,
    listable,
    varied_worlds,
    world_sources,
    worlds_between,
)
from intension.facts.bitsets import WORD, pack
from intension.runtime.progress import Progress

__all__ = ["complete_sources", "sampled_sources", "signatures", "truth_patterns"]

#: A centre, a number of other objects, and a range of the ways to choose those.
type _Span = tuple[tuple[int, ...], int, int, int]

_MAX_CENTRES = 1 << 12
_REMEMBERED_PATTERNS = 1 << 17
_TILE_WORDS = 256


def complete_sources(factors: Sequence[Formula], universe: Universe) -> list[Source] | None:
    """Batches of worlds that between them show every pattern, or `None` if too many are needed."""
    universe = replace(universe, ordered=False)
    step = batch_size(factors, universe.max_size)
    if not universe.distinct and all(map(_compares_only_with_x, factors)):
        return _centred_sources(universe, step)
    if not all(listable(universe, size) for size in universe.sizes):
        return None
    return [source for size in universe.sizes for source in world_sources(universe, size, step)]


def sampled_sources(
    factors: Sequence[Formula], universe: Universe, objects: int, seed: int
) -> list[Source]:
    """Random worlds of every size, with about so many objects in all."""
    step = batch_size(factors, universe.max_size)
    each = math.ceil(objects / sum(universe.sizes))
    return [
        partial(_varied, universe, size, min(step, each - start), (seed, size, start))
        for size in reversed(universe.sizes)
        for start in range(0, each, step)
    ]


def truth_patterns(
    factors: Sequence[Formula],
    domain: Domain,
    sources: Sequence[Source],
    effort: Effort,
) -> tuple[Bits, bool]:
    """Shape (factors, words), with a bit for each pattern; and whether every source was used."""
    found: list[tuple[Bits, NDArray[np.uint8]]] = []
    with Progress("comparing rules", len(sources)) as progress:
        for batch in effort.workers.map(partial(_patterns_in, factors, domain), sources):
            found.append(batch)
            progress.advance()
            if effort.deadline.expired:
                break
    hashes, octets = (np.concatenate(part) for part in zip(*found, strict=True))
    distinct = octets[np.unique(hashes, return_index=True)[1]].T
    rows = [pack(distinct[f // 8] & (128 >> f % 8) != 0) for f in range(len(factors))]
    return np.stack(rows), len(found) == len(sources)


def signatures(patterns: Bits, conjuncts: NDArray[np.int32]) -> Bits:
    """A 64-bit hash of the patterns on which each conjunction of factors is true."""
    hashes, scratch = np.zeros(len(conjuncts), np.uint64), np.empty(_TILE_WORDS, np.uint64)
    factors = patterns.reshape(len(patterns), 1, -1)
    rules = np.ascontiguousarray(conjuncts, np.int32)
    kernels.add_signatures(factors, rules, _salts(patterns.shape[1]), scratch, hashes)
    return hashes


def _salts(count: int) -> Bits:
    return np.random.default_rng(0).integers(1 << 64, size=count, dtype=np.uint64)


def _patterns_in(
    factors: Sequence[Formula], domain: Domain, source: Source
) -> tuple[Bits, NDArray[np.uint8]]:
    """The hashes of the patterns in one batch of worlds, and the patterns as rows of octets."""
    evaluator = Evaluator(domain, worlds := source())
    bits = evaluator.each(factors)
    # Empty slots show the pattern "all false", which tells no two conjunctions apart.
    hashes = np.empty((evaluator.width, WORD * bits.shape[2]), np.uint64)
    recent = np.zeros(_REMEMBERED_PATTERNS, np.uint64)
    kernels.mark_new_patterns(bits, _salts(len(factors) + 1), recent, hashes)
    slots, places = np.nonzero(hashes[:, : len(worlds)])
    octets = bits.view(np.uint8)[:, slots, places // 8]
    truths = (octets >> (places % 8).astype(np.uint8)) & 1
    return hashes[slots, places], np.packbits(truths, axis=0).T


def _varied(universe: Universe, size: int, count: int, seed: Sequence[int]) -> Worlds:
    return varied_worlds(universe, size, count, np.random.default_rng(seed))


def _compares_only_with_x(factor: Formula) -> bool:
    """Whether all that matters of another object is where it stands to x on each dimension."""
    for node in walk(factor):
        match node:
            case Quantify(_, variable) if variable == X:
                return False
            case Count(variables) if X in variables:
                return False
            case Compare(_, left, right):
                foreign = [v for v in (left, right) if isinstance(v, Value) and v.object != X]
                if any(Value(X, value.dimension) not in (left, right) for value in foreign):
                    return False
    return True


def _centred_sources(universe: Universe, step: int) -> list[Source] | None:
    """For each object x, the worlds whose other objects are at most one value away from it."""
    domain = universe.domain
    if domain.objects > _MAX_CENTRES:
        return None
    centres = list(product(*map(range, domain.shape)))
    nearby = [_around(universe, centre)[0] for centre in centres]
    if sum(each.count(size - 1) for each in nearby for size in universe.sizes) > MAX_WORLDS:
        return None
    return [partial(_centred, universe, spans) for spans in _grouped(universe, centres, step)]


def _grouped(
    universe: Universe, centres: Sequence[tuple[int, ...]], step: int
) -> Iterator[list[_Span]]:
    """The worlds around every centre, in groups of at most `step` worlds."""
    group, filled = list[_Span](), 0
    for centre, others in product(centres, range(universe.max_size)):
        total = _around(universe, centre)[0].count(others)
        for start in range(0, total, step):
            length = min(step, total - start)
            if filled + length > step:
                yield group
                group, filled = [], 0
            group.append((centre, others, start, start + length))
            filled += length
    yield group


def _around(universe: Universe, centre: Sequence[int]) -> tuple[Universe, list[int]]:
    """The universe of a centre's neighbours, and the code at which each dimension starts."""
    dimensions, starts = [], []
    for dimension, code in zip(universe.domain.dimensions, centre, strict=True):
        start = max(0, code - 1)
        stop = code + 2 if dimension.ordered else start + 2
        dimensions.append(Dimension(dimension.name, dimension.values[start:stop], True))
        starts.append(start)
    return Universe(Domain(tuple(dimensions)), universe.max_size), starts


def _centred(universe: Universe, spans: Sequence[_Span]) -> Worlds:
    total = sum(stop - start for _, _, start, stop in spans)
    shape = len(universe.domain.shape), universe.max_size, total
    worlds, filled = np.full(shape, ABSENT, np.int16).T, 0
    for centre, others, start, stop in spans:
        batch = worlds[filled : filled + stop - start]
        batch[:, 0] = centre
        if others:
            neighbours, starts = _around(universe, centre)
            batch[:, 1 : others + 1] = worlds_between(neighbours, others, start, stop)
            batch[:, 1 : others + 1] += np.array(starts, np.int16)
        filled += stop - start
    return worlds
