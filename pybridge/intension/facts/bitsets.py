"""Sets of examples or worlds as rows of 64-bit words."""

import numpy as np
from numpy.typing import NDArray

from intension.facts.tables import Mask

__all__ = ["WORD", "Words", "count", "pack", "unpack", "words_for"]

type Words = NDArray[np.uint64]

WORD = 64


def words_for(members: int) -> int:
    return -(-members // WORD)


def pack(members: Mask) -> Words:
    """Return the last axis of a mask as words, padded with zeros."""
    octets = np.packbits(members, axis=-1, bitorder="little")
    words = np.zeros((*members.shape[:-1], words_for(members.shape[-1])), np.uint64)
    words.view(np.uint8)[..., : octets.shape[-1]] = octets
    return words


def unpack(words: Words, members: int) -> Mask:
    """Return the first bits of the last axis: the inverse of `pack`."""
    spread = np.ascontiguousarray(words).view(np.uint8)
    return np.unpackbits(spread, axis=-1, count=members, bitorder="little").view(np.bool_)


def count(words: Words) -> NDArray[np.float64]:
    """Return the size of each set."""
    # A product adds up short rows several times faster than `sum` does.
    sizes: NDArray[np.float64] = np.bitwise_count(words) @ np.ones(words.shape[-1])
    return sizes
