"""How probable labelled worlds are under each rule."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from intension.errors import InputError

__all__ = ["Likelihood"]


@dataclass(frozen=True)
class Likelihood:
    """What the learner assumes about how its data came to be."""

    #: `sampled`: each world was drawn from those with its numbers of objects and instances, as in
    #: Kemp, Han and Jern's model. `chosen`: an experimenter picked it, so only labels are evidence.
    worlds: Literal["sampled", "chosen"] = "sampled"
    #: The probability that a label ignores the rule. It is then yes with probability `base_rate`.
    noise: float = 0.0
    base_rate: float = 0.5
    #: The world seen `age` worlds ago (1 is the latest) has weight `age ** -memory`.
    memory: float = 0.0
    #: Whether a sampled world with no label at all is a `question` or also `evidence`.
    unlabelled: Literal["question", "evidence"] = "question"

    def __post_init__(self) -> None:
        for name, value, valid, expected in [
            ("likelihood", self.worlds, self.worlds in ("sampled", "chosen"), "sampled or chosen"),
            ("noise", self.noise, 0 <= self.noise <= 1, "from 0 to 1"),
            ("base rate", self.base_rate, 0 < self.base_rate < 1, "between 0 and 1"),
            ("memory decay", self.memory, 0 <= self.memory < math.inf, "0 or more"),
            (
                "role of unlabelled worlds",
                self.unlabelled,
                self.unlabelled in ("question", "evidence"),
                "question or evidence",
            ),
        ]:
            if not valid:
                raise InputError(f"the {name} must be {expected}, not {value}")

    def yes_probability(self, instance: NDArray[np.float64]) -> NDArray[np.float64]:
        """The probability of the label yes, given the probability of being an instance."""
        return (1 - self.noise) * instance + self.noise * self.base_rate

    def label_table(self) -> NDArray[np.float64]:
        """The log probability of a label, indexed by [the rule's answer, the label]."""
        yes = self.yes_probability(np.array([0.0, 1.0]))
        no = (1 - self.noise) * np.array([1.0, 0.0]) + self.noise * (1 - self.base_rate)
        with np.errstate(divide="ignore"):
            return np.log(np.stack([no, yes], axis=1))

    def recency(self, worlds: int) -> NDArray[np.float64]:
        """The weight of each of so many worlds, from the earliest to the latest."""
        return np.arange(worlds, 0, -1, dtype=np.float64) ** -self.memory
