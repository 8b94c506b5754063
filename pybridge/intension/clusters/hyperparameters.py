"""α and β. One that is inferred has an exponential prior of mean 1, on a geometric grid."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from intension.clusters.posterior import Sample
from intension.errors import InputError

if TYPE_CHECKING:
    from intension.clusters.state import State

__all__ = ["GRID", "Fixed", "maximise", "resample"]

GRID = [2 ** (power / 4) for power in range(-48, 41)]

_LONGEST_JUMP = 4
_LOWEST, _HIGHEST = 1e-9, 1e6

type _LogWeight = Callable[[float], float]


@dataclass(frozen=True)
class Fixed:
    """The values of α and β that the user gave. `None` means that one is inferred."""

    alpha: float | None = None
    beta: float | None = None

    def __post_init__(self) -> None:
        for name, value in (("alpha", self.alpha), ("beta", self.beta)):
            if value is not None and not _LOWEST <= value <= _HIGHEST:
                cause = f"{name} must lie between {_LOWEST:g} and {_HIGHEST:g}, not at {value:g}"
                raise InputError(cause, mend="leave it out to have it inferred")

    def rank(self, sample: Sample) -> float:
        """Return what the search maximises: the log score, with the priors of α and β."""
        pairs = ((sample.alpha, self.alpha), (sample.beta, self.beta))
        return sample.log_score + sum(_log_prior(value) for value, given in pairs if given is None)


def resample(state: "State", fixed: Fixed) -> None:
    """Take a Metropolis step along the grid in α and in β, unless they are fixed."""
    _update(state, fixed, lambda value, weight: _metropolis(value, weight, state.rng))


def maximise(state: "State", fixed: Fixed) -> None:
    """Climb to the most probable α and β for the present partition, unless they are fixed."""
    _update(state, fixed, _climb)


def _update(state: "State", fixed: Fixed, choose: Callable[[float, _LogWeight], float]) -> None:
    if fixed.alpha is None:
        state.alpha = choose(state.alpha, lambda a: _log_prior(a) + state.log_prior_under(a))
    if fixed.beta is None:
        beta = choose(state.beta, lambda b: _log_prior(b) + state.log_likelihood_under(b))
        state.beta, state.log_likelihood = beta, state.log_likelihood_under(beta)


def _log_prior(value: float) -> float:
    return math.log(value) - value  # The grid's spacing grows with the value.


def _metropolis(value: float, log_weight: _LogWeight, rng: np.random.Generator) -> float:
    place = GRID.index(value) + int(rng.integers(-_LONGEST_JUMP, _LONGEST_JUMP + 1))
    if 0 <= place < len(GRID) and log_weight(GRID[place]) > log_weight(value) - rng.exponential():
        return GRID[place]
    return value


def _climb(value: float, log_weight: _LogWeight) -> float:
    place, height = GRID.index(value), log_weight(value)
    for way in (-1, 1):
        while 0 <= place + way < len(GRID) and (near := log_weight(GRID[place + way])) > height:
            place, height = place + way, near
    return GRID[place]
