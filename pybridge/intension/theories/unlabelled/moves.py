"""Small changes to a theory's laws, which the search then scores exactly."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from intension.facts.tables import Relation
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate
from intension.theories.forms import canonical
from intension.theories.unlabelled.fitting import Fit, Prices, Sketch, called_by
from intension.theories.unlabelled.selection import Shelf

__all__ = ["Move", "exchange", "exchanges", "shortenings"]

#: A move still applies after others have changed the sketch that it was made for.
type Move = Callable[[Sketch], Sketch]

_PER_LAW = 3


def exchange(old: Sequence[Clause], new: Sequence[Clause]) -> Move:
    def move(sketch: Sketch) -> Sketch:
        if not set(old) <= set(sketch.laws):
            return sketch
        kept = (law for law in sketch.laws if law not in old)
        return replace(sketch, laws=tuple(dict.fromkeys([*kept, *map(canonical, new)])))

    return move


def shortenings(fit: Fit) -> Iterator[Move]:
    """Yield the moves that drop a law, then those that drop a literal."""
    yield from (exchange([law], []) for law in fit.sketch.laws)
    for law in fit.sketch.laws:
        for place in range(len(law.body)):
            body = law.body[:place] + law.body[place + 1 :]
            yield exchange([law], [Clause(law.head, body)])


def exchanges(
    fit: Fit, shelves: Mapping[Predicate, Shelf], prices: Prices, slack: float, width: int
) -> list[Move]:
    """Return the moves that add a law, perhaps in place of one, the most promising first.

    A move may seem to lose `slack` bits. Each predicate is offered `width` more laws.
    """
    ranked = [
        each for shelf in shelves.values() for each in _offers(fit, shelf, prices, slack, width)
    ]
    return [move for _, move in sorted(ranked, key=lambda each: -each[0])]


def _offers(
    fit: Fit, shelf: Shelf, prices: Prices, slack: float, width: int
) -> Iterator[tuple[float, Move]]:
    evidence = shelf.evidence
    predicate = evidence.predicate
    worth = prices.fact(predicate) * evidence.scale
    listed = Relation(fit.core[predicate]).contains(evidence.rows)
    own = [law for law in fit.sketch.laws if law.head.predicate == predicate]
    costs = shelf.costs(prices)
    costs[[law in own for law in shelf.laws]] = np.inf
    trials = evidence.try_all(own)
    uses = sum((trial.covers.astype(int) for trial in trials), np.zeros(len(listed), dtype=int))
    for old in (None, *trials):
        needed, freed = listed, 0.0
        if old is not None:
            alone = old.covers & (uses == 1) & ~listed
            needed = listed | alone
            freed = old.bits + prices.order_bits + old.errors * prices.surplus - worth * alone.sum()
        derived = shelf.covers @ needed.astype(np.float32)
        if old is None and predicate in called_by(own):
            # Any fact of a cycle can start it, so a base case need not derive those now listed.
            is_base = [predicate not in calls for calls in shelf.calls]
            derived = np.where(is_base, shelf.covers.sum(axis=1).clip(max=listed.sum()), derived)
        gains = np.where(derived > 0, (worth * derived - costs + freed).round(6), -np.inf)
        for number in (-gains).argsort(kind="stable")[: width if old is None else _PER_LAW]:
            if gains[number] > -slack:
                yield gains[number], exchange([old.law] if old else [], [shelf.laws[number]])
