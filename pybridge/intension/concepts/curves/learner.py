"""A model of a person learning a concept: a rule learner who sometimes guesses instead."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from intension.concepts.language.grammar import DEFAULT_DECAY, Grammar
from intension.concepts.likelihood import Likelihood
from intension.errors import InputError

__all__ = ["Guessing", "Learner"]

_LIKELIHOOD_PARAMETERS = ("noise", "base_rate", "memory")


@dataclass(frozen=True)
class Guessing:
    """How answers depart from beliefs. By default they do not."""

    #: The probability that an answer is a guess.
    lapse: float = 0.0
    #: A guess says yes with log odds `bias + reliance * vote`, for a vote from -1 to 1.
    bias: float = 0.0
    reliance: float = 0.0
    #: An earlier object's label has weight `exp(-specificity * dimensions that differ)` in a vote.
    specificity: float = 1.0

    def __post_init__(self) -> None:
        if not 0 <= self.lapse <= 1:
            raise InputError(f"the lapse rate must be from 0 to 1, not {self.lapse}")
        if self.specificity < 0 or not all(map(math.isfinite, asdict(self).values())):
            raise InputError("guessing needs finite parameters, and a specificity of 0 or more")

    def answers(
        self, beliefs: NDArray[np.float64], votes: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """The probability of answering yes, given that of being an instance."""
        guesses = (1 + np.tanh((self.bias + self.reliance * votes) / 2)) / 2
        return np.asarray((1 - self.lapse) * beliefs + self.lapse * guesses)


@dataclass(frozen=True)
class Learner:
    """All that a learning curve depends on. The defaults make an ideal learner."""

    #: A built-in language's name, or the path of a grammar file.
    language: str
    likelihood: Likelihood = field(default_factory=lambda: Likelihood("chosen"))
    guessing: Guessing = field(default_factory=Guessing)
    #: Weights that override the grammar's, by the name of the production.
    weights: Mapping[str, float] = field(default_factory=dict)
    decay: float = DEFAULT_DECAY

    def __post_init__(self) -> None:
        if not 0 < self.decay <= 1:
            raise InputError(f"the decay must be above 0 and at most 1, not {self.decay}")

    @property
    def parameters(self) -> dict[str, float]:
        """The numbers that describe its memory and its answers, by name."""
        learning = {name: getattr(self.likelihood, name) for name in _LIKELIHOOD_PARAMETERS}
        return learning | asdict(self.guessing)

    def with_parameters(self, values: Mapping[str, float]) -> Self:
        """The same learner with some of its `parameters` changed."""
        if unknown := values.keys() - self.parameters.keys():
            mend = f"choose among {', '.join(self.parameters)}"
            raise InputError(f"there is no parameter called `{min(unknown)}`", mend=mend)
        merged = self.parameters | dict(values)
        noise, base_rate, memory = (merged[name] for name in _LIKELIHOOD_PARAMETERS)
        return replace(
            self,
            likelihood=replace(self.likelihood, noise=noise, base_rate=base_rate, memory=memory),
            guessing=Guessing(*(merged[each.name] for each in fields(Guessing))),
        )

    def log_weights(self, grammar: Grammar) -> NDArray[np.float64]:
        return grammar.log_weights(self.decay, self.weights)
