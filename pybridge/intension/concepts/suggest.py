"""The world to show next: the one whose labels the remaining rules disagree about most."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import Domain, Universe, Worlds
from intension.concepts.model import ConceptModel
from intension.concepts.space import Space
from intension.concepts.worlds import every_world, listable, varied_worlds, without_repeats

__all__ = ["Suggestion", "suggest_world"]

_MAX_RULES = 1000
_MAX_SIZE = 8
# Rules times worlds: what trying every world of a size may cost, and what one batch may.
_EXHAUSTIVE_WORK = 1 << 24
_BATCH_WORK = 1 << 20
_CLIMBERS = 12


@dataclass(frozen=True, eq=False)
class Suggestion:
    """A world, with the entropy of its labels: what they are expected to tell, noise aside."""

    world: NDArray[np.int16]
    bits: float
    #: Every world was tried against every remaining rule, so none tells more.
    proved_best: bool = False


@dataclass(frozen=True, eq=False)
class _Judge:
    """Scores worlds against the most probable rules."""

    domain: Domain
    rules: Space
    probability: NDArray[np.float64]

    @property
    def batch(self) -> int:
        return min(1 << 14, _BATCH_WORK // len(self.rules))

    def entropies(self, worlds: Worlds) -> NDArray[np.float64]:
        count, size = worlds.shape[:2]
        labels = self.rules.labels(self.domain, worlds)
        outcomes = sum(labels[:, :, slot].view(np.uint8) << slot for slot in range(size))
        cells = (outcomes + (np.arange(count) << size)).ravel()
        mass = np.bincount(cells, np.repeat(self.probability, count), count << size)
        terms = mass * np.log2(np.where(mass > 0, mass, 1))
        return np.abs(terms.reshape(count, -1).sum(axis=1))

    def best(self, batches: Iterable[Worlds]) -> Suggestion:
        leaders = []
        for worlds in batches:
            bits = self.entropies(worlds)
            leaders.append(Suggestion(worlds[bits.argmax()], float(bits.max())))
        return max(leaders, key=lambda leader: leader.bits)


def suggest_world(model: ConceptModel, concept: str, seed: int = 0) -> Suggestion:
    """The most informative world found for a concept, and the smallest among equals."""
    posterior = model.posteriors[concept]
    probability = posterior.probability[:_MAX_RULES]
    rules = model.space.take(posterior.rules[:_MAX_RULES])
    judge = _Judge(model.universe.domain, rules, probability / probability.sum())
    universe = replace(model.universe, ordered=False)  # Order never changes a label.
    rng = np.random.default_rng(seed)
    found, exhaustive = [], len(posterior.rules) <= _MAX_RULES and universe.max_size <= _MAX_SIZE
    for size in universe.sizes[:_MAX_SIZE]:
        if listable(universe, size, _EXHAUSTIVE_WORK // len(rules)):
            found.append(judge.best(every_world(universe, size, judge.batch)))
        elif len(worlds := varied_worlds(universe, size, judge.batch, rng)):
            starts = worlds[np.argsort(-judge.entropies(worlds))[:_CLIMBERS]]
            found += [_climb(judge, universe, start) for start in starts]
            exhaustive = False
    best = max(found, key=lambda each: round(each.bits, 12))
    return replace(best, proved_best=exhaustive)


def _climb(judge: _Judge, universe: Universe, world: NDArray[np.int16]) -> Suggestion:
    """Changes one value at a time, for as long as that tells more."""
    changes = [
        (slot, dimension, code)
        for slot in range(len(world))
        for dimension, values in enumerate(universe.domain.shape)
        for code in range(values)
    ]
    slots, dimensions, codes = np.array(changes).T
    current = Suggestion(world, -1.0)
    while True:
        worlds = np.repeat(current.world[np.newaxis], len(changes), axis=0)
        worlds[np.arange(len(changes)), slots, dimensions] = codes
        better = judge.best([worlds[without_repeats(worlds)] if universe.distinct else worlds])
        if better.bits <= current.bits + 1e-12:
            return current
        current = better
