"""How well predicted answers match people's. `human` has shape (objects, 2): counts of yes, no."""

import numpy as np
from numpy.typing import NDArray

__all__ = ["log_likelihood", "r_squared"]

#: A learner who never lapses can be certain, and one dissenter should not make the score infinite.
_LEAST_PROBABILITY = 1e-9


def log_likelihood(predictions: NDArray[np.float64], human: NDArray[np.float64]) -> float:
    """The natural log of the probability of all the answers."""
    yes = predictions.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    return float(human[:, 0] @ np.log(yes) + human[:, 1] @ np.log1p(-yes))


def r_squared(predictions: NDArray[np.float64], human: NDArray[np.float64]) -> float | None:
    """The squared correlation with the proportion of yes; `None` if either side is constant."""
    answered = human.sum(axis=1) > 0
    pairs = np.array([predictions[answered], human[answered, 0] / human[answered].sum(axis=1)])
    if not answered.any() or np.ptp(pairs, axis=1).min() == 0:
        return None
    return float(np.corrcoef(pairs)[0, 1] ** 2)
