"""Every rule that one edit makes of a given rule, evaluated in batches.

An edit picks a subformula and replaces it with a library formula, joins it to one, wraps it,
unwraps it or changes its operator. Only the path from there to the root is evaluated again.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intension.concepts.evaluate import Bits
from intension.concepts.search.batches import Batches
from intension.concepts.search.enumeration import commutes
from intension.concepts.search.library import Derivation, Library

__all__ = ["Formulas", "Neighbourhoods"]

#: An edit draws on as many of a shelf's shortest formulas as take up this many words, divided by
#: the square of the rule's size. So a small rule meets the whole library, and all steps cost alike.
_WORDS = 600_000
_FEWEST = 20


class Formulas(NamedTuple):
    """A batch of formulas. Few are ever wanted as derivations, so those are built on demand."""

    truth: Bits
    log_weights: NDArray[np.float64]
    derive: Callable[[int], Derivation]


class Neighbourhoods:
    """Edits rules with the formulas of a library, on one set of worlds."""

    def __init__(
        self, library: Library, batches: Batches, log_weights: NDArray[np.float64]
    ) -> None:
        self._batches, self._log_weights = batches, log_weights
        self._productions = library.grammar.productions
        self._known: dict[Derivation, Formulas] = {}
        truths, weights = library.truths(batches), library.totals(log_weights)
        shelves = {name: _shelved(library, name, truths, weights) for name in library.shelves}
        #: All the library's rules.
        self.rules = shelves[library.grammar.start]
        self._shelves = shelves
        self._compound: Mapping[str, list[int]] = {name: [] for name in shelves}
        for number, production in enumerate(self._productions):
            if production.children and production.nonterminal in shelves:
                self._compound[production.nonterminal].append(number)

    def alone(self, derivation: Derivation) -> Formulas:
        """One formula as a batch."""
        if derivation not in self._known:
            children = [self.alone(child) for child in derivation.children]
            self._known[derivation] = self._apply(derivation.production, children)
        return self._known[derivation]

    def around(self, rule: Derivation, breadth: int | None = None) -> Formulas:
        """The rules that are one edit away. `breadth` caps the words drawn from each shelf."""
        words = min(_WORDS // len(rule.uses()) ** 2, breadth or _WORDS)
        stock = {name: _shortest(shelf, words) for name, shelf in self._shelves.items()}
        return self._edits_within(rule, stock)

    def _edits_within(self, derivation: Derivation, stock: Mapping[str, Formulas]) -> Formulas:
        edits = list(self._edits_at(derivation, stock))
        children = [self.alone(child) for child in derivation.children]
        for hole, child in enumerate(derivation.children):
            varied = [*children[:hole], self._edits_within(child, stock), *children[hole + 1 :]]
            edits.append(self._apply(derivation.production, varied))
        return _joined(edits)

    def _edits_at(
        self, derivation: Derivation, stock: Mapping[str, Formulas]
    ) -> Iterator[Formulas]:
        """The edits of a formula's outermost production."""
        own = self._productions[derivation.production]
        name = own.nonterminal
        yield stock[name]
        children = [self.alone(child) for child in derivation.children]
        yield from (
            child for child, hole in zip(children, own.children, strict=True) if hole == name
        )
        for number in self._compound[name]:
            other = self._productions[number]
            if other.children == own.children and number != derivation.production:
                yield self._apply(number, children)
            if len(other.children) > 2:
                continue
            for hole in range(1 if commutes(other) else len(other.children)):
                if other.children[hole] == name:
                    parts = [stock[child] for child in other.children]
                    parts[hole] = self.alone(derivation)
                    yield self._apply(number, parts)

    def _apply(self, number: int, children: Sequence[Formulas]) -> Formulas:
        """A production over children, all but one of which are single formulas."""
        truth = self._batches.apply(self._productions[number], [each.truth for each in children])
        weights = sum(
            (each.log_weights for each in children), self._log_weights[number : number + 1]
        )
        # The closure must not keep the children's truths alive.
        makers = [(each.derive, len(each.log_weights)) for each in children]

        def derive(place: int) -> Derivation:
            return Derivation(number, tuple(make(place % size) for make, size in makers))

        return Formulas(truth, weights, derive)


def _shelved(
    library: Library,
    name: str,
    truths: Mapping[str, Bits],
    weights: Mapping[str, NDArray[np.float64]],
) -> Formulas:
    return Formulas(truths[name], weights[name], lambda place: library.derivation(place, name))


def _shortest(shelf: Formulas, words: int) -> Formulas:
    count = max(_FEWEST, words // shelf.truth[..., :1].size) if shelf.truth.size else 0
    return Formulas(shelf.truth[..., :count], shelf.log_weights[:count], shelf.derive)


def _joined(batches: Sequence[Formulas]) -> Formulas:
    starts = np.cumsum([0, *(len(batch.log_weights) for batch in batches)])
    makers = [batch.derive for batch in batches]

    def derive(place: int) -> Derivation:
        part = int(starts.searchsorted(place, side="right")) - 1
        return makers[part](place - int(starts[part]))

    truth = np.concatenate([batch.truth for batch in batches], axis=-1)
    return Formulas(truth, np.concatenate([batch.log_weights for batch in batches]), derive)
