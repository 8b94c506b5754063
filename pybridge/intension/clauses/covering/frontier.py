"""The clauses of one length that are still to be refined, and the order to take them in."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intension.clauses.covering.tree import Children
from intension.facts.bitsets import Words, count
from intension.facts.tables import Positions

__all__ = ["Focus", "Level"]

_MAX_WORDS = 3_000_000
# How long a clause waits for its turn, by its number of loose ends: each needs another literal.
_PACE = (1, 1, 12)


class Focus(NamedTuple):
    """The positives that a pass tries to cover, and the negatives that it tries not to.

    A clause scores its information gain, with the positives it covers raised to `breadth`.
    """

    positives: Words
    negatives: Words
    breadth: float = 1.0

    def scores(self, covers: Words) -> NDArray[np.float64]:
        split = len(self.positives)
        right = count(covers[:, :split] & self.positives)
        wrong = count(covers[:, split:] & self.negatives)
        all_right, all_wrong = count(self.positives), count(self.negatives)
        odds = (right + 1e-3) / (right + wrong + 1) * ((all_right + all_wrong + 1) / all_right)
        scores: NDArray[np.float64] = right**self.breadth * np.log(odds)
        scores[right == 0] = -np.inf
        return scores


class Level:
    """Open clauses with equally many literals. `whole` turns false if it outgrows its memory."""

    def __init__(self, everything: Focus) -> None:
        self._everything = everything
        self.size = 0
        self.whole = True
        self._parts: list[Children] = []
        self._closed: list[Positions] = []

    def add(self, children: Children) -> None:
        if len(children.costs):
            self._parts.append(children)
            self.size += len(children.costs)
            if self.size > (most := _MAX_WORDS // (children.covers.shape[1] + 4)):
                clauses, best = self.ranked(self._everything, most // 2)
                self._parts, self.size, self.whole = [clauses.take(best)], len(best), False

    def close(self, positions: Positions) -> None:
        """Remove clauses, given by their positions in what `ranked` last returned."""
        self._closed.append(positions)
        self.size -= len(positions)

    def ranked(self, focus: Focus, most: int) -> tuple[Children, Positions]:
        """Return the open clauses, and the positions of at most so many of the best.

        A literal that only brings in a variable gains nothing yet, so clauses compete only with
        those that have as many variables and loose ends, and the groups take turns.
        """
        clauses = self._gathered()
        scores = focus.scores(clauses.covers) - 1e-6 * clauses.costs
        picks, turns = [], []
        loose_ends = np.minimum(clauses.loose_ends, len(_PACE) - 1)
        groups = np.where(scores > -np.inf, 1 + clauses.variables * len(_PACE) + loose_ends, 0)
        for number in np.bincount(groups, minlength=2)[1:].nonzero()[0]:
            group = (groups == number + 1).nonzero()[0]
            if len(group) > most:
                group = group[(-scores[group]).argpartition(most)[:most]]
            picks.append(group[(-scores[group]).argsort(kind="stable")])
            turns.append((1 + np.arange(len(group))) * _PACE[number % len(_PACE)])
        if not picks:
            return clauses, np.empty(0, dtype=np.intp)
        return clauses, np.concatenate(picks)[np.concatenate(turns).argsort(kind="stable")][:most]

    def _gathered(self) -> Children:
        if self._closed:
            kept = np.ones(len(self._parts[0].costs), dtype=np.bool_)
            kept[np.concatenate(self._closed)] = False
            self._parts[0], self._closed = self._parts[0].take(kept.nonzero()[0]), []
        if len(self._parts) > 1:
            self._parts = [Children.joined(self._parts)]
        return self._parts[0]
