"""The inner loops over bits. They see only truth values, never formulas.

`factors` has shape (factors, slots, words), with one bit for each world. A rule is a row of
`conjuncts`, the indices of the factors that it conjoins. Loops run over tiles of words that stay in
the processor's cache, and are kept plain so that the compiler vectorises them.
"""

import numpy as np
from numpy.typing import NDArray

from intension.runtime.jit import inlined, kernel, popcount

__all__ = ["add_at_least", "add_signatures", "add_weights", "mark_new_patterns"]

type _Bits = NDArray[np.uint64]

_ODD = np.uint64(0x9E3779B97F4A7C15)
_ONE, _HALF = np.uint64(1), np.uint64(32)


@inlined
def _scrambled(word: np.uint64) -> np.uint64:
    word = (word ^ (word >> _HALF)) * _ODD
    word = (word ^ (word >> _HALF)) * _ODD
    return word ^ (word >> _HALF)


@inlined
def _conjoin(factors: _Bits, rule: NDArray[np.int32], slot: int, start: int, tile: _Bits) -> None:
    first = factors[rule[0], slot, start:]
    for word in range(len(tile)):
        tile[word] = first[word]
    for position in range(1, len(rule)):
        other = factors[rule[position], slot, start:]
        for word in range(len(tile)):
            tile[word] &= other[word]


@kernel
def add_at_least(
    factors: _Bits, conjuncts: NDArray[np.int32], scratch: _Bits, totals: _Bits
) -> None:
    """Adds to `totals[rule, k]` the number of worlds in which the rule has more than k instances.

    `scratch` has shape (slots, tile).
    """
    _, slots, words = factors.shape
    for start in range(0, words, scratch.shape[1]):
        span = min(scratch.shape[1], words - start)
        for rule in range(len(conjuncts)):
            # Row k holds the worlds with more than k instances so far. Each slot enters as a new
            # last row and sinks into place, as in an insertion sort.
            for slot in range(slots):
                _conjoin(factors, conjuncts[rule], slot, start, scratch[slot, :span])
                for k in range(slot, 0, -1):
                    fewer, more = scratch[k - 1], scratch[k]
                    for word in range(span):
                        fewer[word], more[word] = fewer[word] | more[word], fewer[word] & more[word]
            for k in range(slots):
                row, total = scratch[k], np.uint64(0)
                for word in range(span):
                    total += popcount(row[word])
                totals[rule, k] += total


@kernel
def add_signatures(
    factors: _Bits, conjuncts: NDArray[np.int32], salts: _Bits, scratch: _Bits, signatures: _Bits
) -> None:
    """Adds to each rule's signature a hash of its bits in slot 0. `salts` has one for each word."""
    words = factors.shape[2]
    for start in range(0, words, len(scratch)):
        tile, salt = scratch[: min(len(scratch), words - start)], salts[start:]
        for rule in range(len(conjuncts)):
            _conjoin(factors, conjuncts[rule], 0, start, tile)
            total = np.uint64(0)
            for word in range(len(tile)):
                total += _scrambled(tile[word] ^ salt[word])
            signatures[rule] += total


@kernel
def mark_new_patterns(factors: _Bits, salts: _Bits, recent: _Bits, hashes: _Bits) -> None:
    """Sets `hashes[slot, world]` to a hash of which factors hold there, or to 0 for a repeat.

    `salts` has one for each factor and one to start from. `recent` is a table of hashes seen, whose
    length is a power of two. It forgets some, so a pattern may be reported more than once.
    """
    count, slots, words = factors.shape
    for slot in range(slots):
        for word in range(words):
            block = hashes[slot, 64 * word :]
            for bit in range(64):
                block[bit] = salts[count]
            for factor in range(count):
                bits, salt = factors[factor, slot, word], salts[factor]
                for bit in range(64):
                    block[bit] ^= salt if (bits >> np.uint64(bit)) & _ONE else np.uint64(0)
            for bit in range(64):
                place = block[bit] & np.uint64(len(recent) - 1)
                if recent[place] == block[bit]:
                    block[bit] = 0
                else:
                    recent[place] = block[bit]


@kernel
def add_weights(chosen: _Bits, weights: NDArray[np.float64], sums: NDArray[np.float64]) -> None:
    """Adds to `sums[row]` the weights of the row's worlds, and the squares of those weights."""
    for row in range(len(chosen)):
        for word in range(chosen.shape[1]):
            bits = chosen[row, word]
            while bits:
                weight = weights[64 * word + np.int64(popcount(~bits & (bits - _ONE)))]
                sums[row, 0] += weight
                sums[row, 1] += weight * weight
                bits &= bits - _ONE
