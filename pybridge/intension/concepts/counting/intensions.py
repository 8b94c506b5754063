"""The whole hypothesis space of a finite grammar: a shortest conjunction for each intension."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from intension.concepts.counting.counts import CODE
from intension.concepts.counting.effort import Effort
from intension.concepts.domain import Universe, Worlds
from intension.concepts.evaluate import Bits
from intension.concepts.formula import Formula, fill
from intension.concepts.language.grammar import DEFAULT_DECAY, Grammar
from intension.concepts.space import Space, normalised
from intension.errors import LimitError
from intension.facts.bitsets import WORD
from intension.runtime.cache import cached_arrays

__all__ = ["MAX_DERIVATIONS", "derivation_count", "finite_space"]

MAX_DERIVATIONS = 20_000
MAX_CONJUNCTIONS = 6_000_000

# Conjunctions times words of patterns: a few seconds' hashing.
_SIGNATURE_WORK = 3e9
_SAMPLED_OBJECTS = 1 << 21


class _Derivations(NamedTuple):
    formulas: tuple[Formula, ...]
    lengths: NDArray[np.int64]
    log_weights: NDArray[np.float64]


class _Incomplete(Exception):
    """Not every world could be used, so the result belongs to this run and is not cached."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.arrays = arrays


def finite_space(
    grammar: Grammar,
    universe: Universe,
    decay: float = DEFAULT_DECAY,
    observed: Sequence[Worlds] = (),
    effort: Effort | None = None,
) -> Space:
    """Every rule that the grammar derives, keeping only a shortest one of each intension.

    Where the worlds are too many to compare rules on them all, a sample and the `observed` worlds
    are used, and the space is not `exact`. Raises `LimitError` if the rules are too many.
    """
    factors = _derivations(grammar, decay)
    merge = partial(_merged, grammar, universe, observed, effort or Effort())
    description = grammar.productions, grammar.start, grammar.prior, grammar.conjuncts, universe
    try:
        arrays = cached_arrays("intensions", description, merge, CODE)
        exact = True
    except _Incomplete as incomplete:
        arrays, exact = incomplete.arrays, False
    conjuncts = arrays["conjuncts"]
    lengths, log_weights = _costs(conjuncts, factors, decay)
    prior = normalised(log_weights)
    return Space(factors.formulas, conjuncts, lengths, prior, exact, orbits=arrays.get("orbits"))


def derivation_count(grammar: Grammar) -> float:
    """How many formulas the start symbol derives: infinitely many if the grammar is recursive."""

    @cache
    def count(nonterminal: str) -> int:
        choices = (each for each in grammar.productions if each.nonterminal == nonterminal)
        return min(1 << 62, sum(math.prod(map(count, each.children)) for each in choices))

    return count(grammar.start) if grammar.finite else math.inf


def _derivations(grammar: Grammar, decay: float) -> _Derivations:
    choices = defaultdict(list)
    for production, log_weight in zip(grammar.productions, grammar.log_weights(decay), strict=True):
        choices[production.nonterminal].append((production, log_weight))

    @cache
    def derive(nonterminal: str) -> list[tuple[Formula, int, float]]:
        return [
            (
                fill(production.template, [formula for formula, _, _ in children]),
                production.symbols + sum(length for _, length, _ in children),
                log_weight + sum(weight for _, _, weight in children),
            )
            for production, log_weight in choices[nonterminal]
            for children in product(*map(derive, production.children))
        ]

    formulas, lengths, log_weights = zip(*derive(grammar.start), strict=True)
    return _Derivations(formulas, np.array(lengths), np.array(log_weights))


def _costs(
    conjuncts: NDArray[np.int32], factors: _Derivations, decay: float
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The length and log weight of each conjunction. Each "and" is one symbol."""
    lengths, log_weights = factors.lengths[conjuncts[:, 0]], factors.log_weights[conjuncts[:, 0]]
    for previous, column in zip(conjuncts.T, conjuncts.T[1:], strict=False):
        lengths += (column != previous) * (factors.lengths[column] + 1)
        log_weights += (column != previous) * (factors.log_weights[column] + math.log(decay))
    return lengths, log_weights


def _merged(
    grammar: Grammar,
    universe: Universe,
    observed: Sequence[Worlds],
    effort: Effort,
) -> Mapping[str, NDArray[Any]]:
    factors = _derivations(grammar, DEFAULT_DECAY)
    sizes = range(1, min(grammar.conjuncts, len(factors.formulas)) + 1)
    candidates = sum(math.comb(len(factors.formulas), size) for size in sizes)
    if grammar.conjuncts <= 3:  # Longer conjunctions merge so often that this bound says little.
        _check_candidates(candidates // 2, factors)

    from intension.concepts.counting import (
        patterns,  # It imports numba, which a cached space can spare.
    )

    complete = patterns.complete_sources(factors.formulas, universe)
    affordable = int(WORD * _SIGNATURE_WORK / min(candidates, MAX_CONJUNCTIONS))
    sources = complete or patterns.sampled_sources(
        factors.formulas, universe, min(_SAMPLED_OBJECTS, affordable), effort.seed
    )
    find = partial(patterns.truth_patterns, factors.formulas, universe.domain)
    truths, finished = find(sources, effort)
    if complete and finished:
        conjuncts, signatures = _shortest(truths, factors, len(sizes))
        orbits = _orbits(truths, factors.formulas, universe, conjuncts, signatures)
        return {"conjuncts": conjuncts, "orbits": orbits}
    if observed:
        seen, _ = find([worlds.copy for worlds in observed], Effort())
        truths = np.concatenate([truths, seen], axis=1)
    raise _Incomplete({"conjuncts": _shortest(truths, factors, len(sizes))[0]})


def _check_candidates(count: int, factors: _Derivations) -> None:
    if count > MAX_CONJUNCTIONS:
        cause = (
            f"the language has {len(factors.formulas):,} basic rules for these dimensions, which "
            f"make more than the limit of {MAX_CONJUNCTIONS:,} conjunctions"
        )
        raise LimitError(cause, mend="lower --conjuncts, or use fewer dimensions or values")


def _shortest(truths: Bits, factors: _Derivations, most: int) -> tuple[NDArray[np.int32], Bits]:
    """A shortest conjunction of up to `most` factors for each intension, and its signature.

    Any part of a shortest conjunction is itself shortest, so each round extends only the survivors
    of the last, and only by later factors.
    """
    from intension.concepts.counting.patterns import signatures

    kept, hashes = np.empty((0, most), np.int32), np.empty(0, np.uint64)
    fresh = np.repeat(np.arange(len(factors.formulas), dtype=np.int32)[:, np.newaxis], most, axis=1)
    usable = fresh[:, 0]
    for size in range(1, most + 1):
        earlier = len(kept)
        kept = np.concatenate([kept, fresh])
        hashes = np.concatenate([hashes, signatures(truths, fresh[:, :size])])
        lengths, log_weights = _costs(kept, factors, DEFAULT_DECAY)
        order = np.lexsort((-log_weights.round(9), lengths))
        best = np.sort(order[np.unique(hashes[order], return_index=True)[1]])
        survivors, kept, hashes = kept[best[best >= earlier]], kept[best], hashes[best]
        if size == 1:
            usable = survivors[:, 0]
        if size < most:
            # The survivors are in order of their last factor, so those to extend are a prefix.
            counts = np.searchsorted(survivors[:, -1], usable)
            _check_candidates(int(counts.sum()), factors)
            fresh = np.concatenate([survivors[:count] for count in counts])
            fresh[:, size:] = np.repeat(usable, counts)[:, np.newaxis]
    return kept, hashes


def _orbits(
    truths: Bits,
    factors: Sequence[Formula],
    universe: Universe,
    conjuncts: NDArray[np.int32],
    hashes: Bits,
) -> NDArray[np.intp]:
    from intension.concepts.counting.patterns import signatures
    from intension.concepts.counting.symmetry import factor_permutations, orbits

    order = np.argsort(hashes)
    images = [
        order[np.searchsorted(hashes[order], signatures(truths, permutation[conjuncts]))]
        for permutation in factor_permutations(factors, universe.domain)
    ]
    return orbits(len(conjuncts), images)
