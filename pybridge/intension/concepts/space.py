"""A hypothesis space: rules, one for each intension, with their prior."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from intension.concepts.domain import Domain, Worlds
from intension.concepts.evaluate import Bits, Evaluator
from intension.concepts.formula import Formula, conjunction
from intension.facts.bitsets import unpack

__all__ = ["Space", "normalised"]


@dataclass(frozen=True, eq=False)
class Space:
    """Rules as conjunctions of shared factors, so that many rules cost few evaluations.

    No two rules have the same intension: within a space, an index identifies a meaning.
    """

    factors: tuple[Formula, ...]
    #: Shape (rules, most conjuncts): indices of factors. A shorter rule repeats its last.
    conjuncts: NDArray[np.int32]
    lengths: NDArray[np.int64]
    log_prior: NDArray[np.float64]
    #: It holds every rule of its language, and they were compared on every world.
    exact: bool = True
    #: For a space found by search: how far independent runs agree, from 0 to 1.
    agreement: float | None = None
    #: Where known: for each rule, the first one that is the same but for a symmetry of the domain.
    orbits: NDArray[np.intp] | None = None

    @classmethod
    def of(
        cls,
        rules: Sequence[Formula],
        lengths: ArrayLike,
        log_prior: ArrayLike,
        exact: bool = True,
        agreement: float | None = None,
    ) -> Self:
        """The space of these rules, each its own factor."""
        conjuncts = np.arange(len(rules), dtype=np.int32)[:, np.newaxis]
        priors = np.asarray(log_prior, np.float64)
        return cls(tuple(rules), conjuncts, np.asarray(lengths, np.int64), priors, exact, agreement)

    def __len__(self) -> int:
        return len(self.conjuncts)

    def factors_of(self, rule: int) -> list[int]:
        """The indices of a rule's factors, each once."""
        return list(dict.fromkeys(self.conjuncts[rule].tolist()))

    def formula(self, rule: int) -> Formula:
        return conjunction(self.factors[factor] for factor in self.factors_of(rule))

    def take(self, rules: ArrayLike) -> Self:
        """Only these rules, in this order, with their priors unchanged."""
        chosen = np.asarray(rules, np.intp)
        conjuncts = self.conjuncts.take(chosen, axis=0)
        used = np.bincount(conjuncts.ravel(), minlength=len(self.factors)) > 0
        return replace(
            self,
            factors=tuple(compress(self.factors, used)),
            conjuncts=(used.cumsum(dtype=np.int32) - 1).take(conjuncts),
            lengths=self.lengths[chosen],
            log_prior=self.log_prior[chosen],
            orbits=None,
        )

    def bits(self, evaluator: Evaluator) -> Bits:
        """Shape (rules, slots, words): each rule's instances in the evaluator's worlds."""
        factors = evaluator.each(self.factors)
        bits = factors.take(self.conjuncts[:, 0], axis=0)
        for column in self.conjuncts.T[1:]:
            bits &= factors.take(column, axis=0)
        return bits

    def labels(self, domain: Domain, worlds: Worlds) -> NDArray[np.bool_]:
        """Shape (rules, worlds, slots): the label that each rule gives each object."""
        return unpack(self.bits(Evaluator(domain, worlds)), len(worlds)).swapaxes(1, 2)


def normalised(log_weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """Log probabilities in the given proportions. At least one weight must be finite."""
    shifted = log_weights - log_weights.max()
    return np.asarray(shifted - np.log(np.exp(shifted).sum()))
