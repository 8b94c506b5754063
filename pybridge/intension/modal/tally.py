"""Adds up the posterior mass of the hypotheses that have a witness, and of those that have none."""

import math
import sys

__all__ = ["Tally"]


class Tally[Hypothesis]:
    def __init__(self) -> None:
        #: The most probable hypothesis that is known to have a witness.
        self.example: Hypothesis | None = None
        self.log_example = -math.inf
        self._log_mass = {True: -math.inf, False: -math.inf}
        self._discarded = 0.0
        self._closed = False

    def add(self, log_mass: float, witnessed: bool) -> None:
        low, high = sorted([self._log_mass[witnessed], float(log_mass)])
        if high > -math.inf:
            self._log_mass[witnessed] = high + math.log1p(math.exp(low - high))

    def offer(self, example: Hypothesis, log_probability: float) -> None:
        if self.example is None or log_probability > self.log_example:
            self.example, self.log_example = example, float(log_probability)

    def discard(self, mass: float) -> None:
        """Take a hypothesis out of the posterior, so that the others share its mass."""
        self._discarded += mass

    def close(self) -> None:
        """Record that no hypothesis is left whose verdict could change the shares."""
        self._closed = True

    @property
    def unsettled(self) -> float:
        """The mass with no verdict, which bounds the error of `share`."""
        if self._closed:
            return 0.0
        total = max(sys.float_info.epsilon, 1 - self._discarded)
        return max(sys.float_info.epsilon, 1 - sum(map(math.exp, self._log_mass.values())) / total)

    def share(self, witnessed: bool) -> float:
        """Return one verdict's share of the settled mass: 0 or 1 only if it has none or all."""
        own, other = self._log_mass[witnessed], self._log_mass[not witnessed]
        if own == other:
            return 0.5
        if -math.inf in (own, other):
            return float(own > other)
        share = 1 / (1 + math.exp(min(other - own, 700)))
        return min(share, math.nextafter(1, 0))
