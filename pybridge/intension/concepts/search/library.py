"""The short formulas of a language, one for each meaning, stored as shared derivations.

A formula is a production and the places of its children on their shelves. Running the whole library
on new worlds therefore costs one batched operation for each production and length.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import Universe
from intension.concepts.evaluate import Bits
from intension.concepts.formula import Formula, fill
from intension.concepts.language.grammar import Grammar, Production
from intension.concepts.search.batches import Batches, Signatures

__all__ = ["Derivation", "Library", "Shelf", "runs"]


class Derivation(NamedTuple):
    """A production, by its place in the grammar, and what fills its holes."""

    production: int
    children: tuple["Derivation", ...] = ()

    def formula(self, grammar: Grammar) -> Formula:
        template = grammar.productions[self.production].template
        return fill(template, [child.formula(grammar) for child in self.children])

    def uses(self) -> list[int]:
        """Its productions, each as often as it is used."""
        return [self.production, *(used for child in self.children for used in child.uses())]


class Shelf(NamedTuple):
    """One nonterminal's formulas, by increasing length and then by production."""

    productions: NDArray[np.int32]
    #: Shape (most holes, formulas): the place of each child on its own shelf.
    children: NDArray[np.int32]
    lengths: NDArray[np.int32]
    signatures: Signatures

    @property
    def size(self) -> int:
        return len(self.lengths)


@dataclass(frozen=True, eq=False)
class Library:
    """Every meaning that a language gives to a rule no longer than `reach`."""

    grammar: Grammar
    universe: Universe
    shelves: Mapping[str, Shelf]
    #: What each production adds to a length: its cost under the prior, in whole symbols.
    steps: NDArray[np.int32]
    reach: int
    #: No longer rule has a new meaning.
    complete: bool
    #: It is complete, and nothing was merged or ranked by approximation.
    exact: bool

    @property
    def rules(self) -> Shelf:
        return self.shelves[self.grammar.start]

    def derivation(self, place: int, nonterminal: str | None = None) -> Derivation:
        """The formula at a place on a shelf, by default the shelf of rules."""
        shelf = self.shelves[nonterminal or self.grammar.start]
        production = int(shelf.productions[place])
        holes = self.grammar.productions[production].children
        children = map(self.derivation, shelf.children[:, place].tolist(), holes)
        return Derivation(production, tuple(children))

    def truths(self, batches: Batches) -> dict[str, Bits]:
        """For each nonterminal, the batch of all its formulas on some worlds."""
        truths = {name: batches.empty(name, shelf.size) for name, shelf in self.shelves.items()}
        for _, production, places, children in self._blocks:
            parts = [truths[name].take(chosen, axis=-1) for name, chosen in children]
            truths[production.nonterminal][..., places] = batches.apply(production, parts)
        return truths

    def totals[T: np.generic](self, values: NDArray[T]) -> dict[str, NDArray[T]]:
        """For each formula, the sum over its derivation of a value (or row) for each production."""
        totals = {name: values[shelf.productions] for name, shelf in self.shelves.items()}
        for _, production, places, children in self._blocks:
            for name, chosen in children:
                block = totals[production.nonterminal][places]
                np.add(block, totals[name][chosen], out=block)
        return totals

    @cached_property
    def _blocks(self) -> list["_Block"]:
        """The formulas in groups of one production and length, children before their parents."""
        blocks = []
        for shelf in self.shelves.values():
            for places in runs(shelf.lengths.astype(np.int64) << 32 | shelf.productions):
                production = self.grammar.productions[shelf.productions[places.start]]
                children = list(zip(production.children, shelf.children[:, places], strict=False))
                blocks.append(
                    _Block(int(shelf.lengths[places.start]), production, places, children)
                )
        return sorted(blocks, key=lambda block: block.length)


class _Block(NamedTuple):
    length: int
    production: Production
    places: slice
    children: list[tuple[str, NDArray[np.int32]]]


def runs(keys: NDArray[np.integer]) -> Iterator[slice]:
    """The stretches of an array in which its value stays the same."""
    changes = (np.flatnonzero(np.diff(keys)) + 1).tolist()
    for start, stop in pairwise([0, *changes, len(keys)] if len(keys) else []):
        yield slice(start, stop)
