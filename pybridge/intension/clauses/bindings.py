"""Binding tables: every way in which a clause's body holds of each example.

Each row also carries one bit for each literal of the clause's menu. A child inherits its
parent's rows and bits, and the coverage of all its own children is read off them at once.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from intension.clauses.knowledge import Columns, Knowledge
from intension.clauses.refine import Menu, Step
from intension.facts.bitsets import WORD, Words
from intension.facts.tables import Positions

__all__ = ["Table", "coverage", "fingerprint", "first_table", "narrowed", "probed"]

_BYTE_PLACES = np.uint64(1) << np.arange(8, dtype=np.uint64)


class Table(NamedTuple):
    """Bindings in order of example. The first `sections` of the menu are in `bits`."""

    examples: Positions
    values: Columns
    bits: Words
    sections: int = 0

    @property
    def size(self) -> int:
        return self.examples.nbytes + self.values.nbytes + self.bits.nbytes


def first_table(examples: Positions, values: Columns) -> Table:
    return Table(examples, values, np.empty((0, len(examples)), dtype=np.uint64))


def narrowed(table: Table, number: int, step: Step, knowledge: Knowledge, limit: int) -> Table:
    """Return the bindings after the literal with this number in the menu.

    Raises `LimitError` if there would be more than `limit`.
    """
    examples, values, bits, sections = table
    pattern, given = step
    rows = (bits[number // WORD] & np.uint64(1 << number % WORD)).nonzero()[0]
    if pattern.new_types and not pattern.negated:
        old, new = knowledge.join(pattern.goal, values.take(given, 0).take(rows, 1), limit)
        rows = rows.take(old)
        values = np.concatenate([values.take(rows, axis=1), new])
    else:
        values = values.take(rows, axis=1)
    return Table(examples.take(rows), values, bits.take(rows, axis=1), sections)


def probed(table: Table, menu: Menu) -> Table:
    """Return a table with the bits of all the literals in a menu."""
    examples, values, known, sections = table
    if sections == len(menu.sections):
        return table
    bits = np.zeros((menu.words, len(examples)), dtype=np.uint64)
    bits[: len(known)] = known
    columns = list(values)
    for probe, given, start in menu.sections[sections:]:
        word = bits[start // WORD]
        word |= probe.test([columns[number] for number in given]) << np.uint64(start % WORD)
    return Table(examples, values, bits, len(menu.sections))


def coverage(table: Table, literals: Positions, words: int) -> Words:
    """Return for each of these literals the examples of which it holds, as a row of words."""
    if not len(literals):
        return np.empty((0, words), dtype=np.uint64)
    examples, bits = table.examples, table.bits
    changes = np.ones(len(examples), dtype=np.bool_)
    np.not_equal(examples[1:], examples[:-1], out=changes[1:])
    firsts = changes.nonzero()[0]
    if len(firsts) < len(examples):
        examples, bits = examples.take(firsts), np.bitwise_or.reduceat(bits, firsts, axis=1)
    by_example = np.zeros((words * WORD, len(bits)), dtype=np.uint64)
    by_example[examples] = bits.T
    # Transpose the bits: give each a byte, then merge the bytes of every eight examples.
    spread = np.unpackbits(by_example.view(np.uint8), bitorder="little").view(np.uint64)
    merged = np.einsum("ijk,j->ik", spread.reshape(words * 8, 8, -1), _BYTE_PLACES)
    covered: Words = merged.view(np.uint8).T[literals].copy().view(np.uint64)
    return covered


def fingerprint(table: Table, fixed: int, types: tuple[str, ...]) -> tuple[object, ...]:
    """Return a hash of the bindings that ignores the order of all but `fixed` variables."""
    examples = _scrambled(table.examples) | 1
    values = _scrambled(table.values)
    marks = (values[fixed:] @ examples).tolist()
    order = sorted(zip(types[fixed:], marks, range(fixed, len(types)), strict=True))
    ranks = list(range(len(types)))
    for rank, (_, _, column) in enumerate(order, fixed):
        ranks[column] = rank
    values ^= _salts(tuple(ranks))
    values |= 1
    return int(np.multiply.reduce(values, axis=0) @ examples), *(kind for kind, _, _ in order)


def _scrambled(codes: Positions) -> Positions:
    mixed = codes * 0x5851F42D4C957F2D
    mixed += 0x14057B7EF767814F
    mixed ^= mixed >> 29
    mixed *= 0x2545F4914F6CDD1D
    return mixed


@cache
def _salts(ranks: tuple[int, ...]) -> Positions:
    return _scrambled(~np.array(ranks, dtype=np.intp))[:, None]
