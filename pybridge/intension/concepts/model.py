"""What is learned: for each concept, a distribution over the rules of one space."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import Universe, Worlds
from intension.concepts.space import Space

__all__ = ["ConceptModel", "Posterior"]

#: Labels to hold in memory at once while predicting.
_LABELS_AT_ONCE = 1 << 23


@dataclass(frozen=True, eq=False)
class Posterior:
    """The rules that the data leave possible, best first, as indices into a space."""

    rules: NDArray[np.intp]
    log_probability: NDArray[np.float64]
    #: Where counts of worlds were estimated: the standard error of each rule's log likelihood.
    log_error: NDArray[np.float64] | None = None

    @property
    def probability(self) -> NDArray[np.float64]:
        return np.exp(self.log_probability)

    @property
    def error(self) -> float:
        """How far any probability may move, were each estimated count two standard errors off."""
        if self.log_error is None:
            return 0.0
        probability = self.probability
        shifts = np.exp(np.minimum(1, self.log_probability + 2 * self.log_error)) - probability
        return min(1.0, float(shifts @ (1 - probability)))


@dataclass(frozen=True, eq=False)
class ConceptModel:
    """Several concepts, each learned on its own, over one universe and one space of rules."""

    universe: Universe
    space: Space
    posteriors: Mapping[str, Posterior]
    #: Neither the space nor any count of worlds is an estimate.
    exact: bool = True

    def predict(self, concept: str, worlds: Worlds) -> NDArray[np.float64]:
        """Shape (worlds, slots): the probability that each object is an instance.

        It is 0 or 1 only where every remaining rule agrees, however improbable the others are.
        """
        posterior = self.posteriors[concept]
        rules = self.space.take(posterior.rules)
        probability = np.maximum(posterior.probability, np.finfo(np.float64).tiny)
        step = max(1, _LABELS_AT_ONCE // (len(rules) * worlds.shape[1]))
        batches = []
        for batch in np.split(worlds, range(step, len(worlds), step)):
            labels = rules.labels(self.universe.domain, batch)
            mass = np.minimum(np.einsum("r,rws->ws", probability, labels), np.nextafter(1, 0))
            batches.append(np.where(labels.all(axis=0), 1.0, mass))
        return np.concatenate(batches)
