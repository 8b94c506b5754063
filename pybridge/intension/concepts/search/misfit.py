"""What a rule loses in log likelihood by disagreeing with labels."""

import numpy as np
from numpy.typing import NDArray

from intension.concepts.data import BLANK
from intension.concepts.evaluate import Bits
from intension.concepts.likelihood import Likelihood
from intension.concepts.search.batches import Signatures, instances, signatures
from intension.facts.bitsets import pack

__all__ = ["Misfit", "error_costs", "memory_weights", "remembered_costs"]

#: Stands in for an infinite cost, so that rules can still be ranked when none fits.
_FATAL = 200.0


def error_costs(likelihood: Likelihood, labels: NDArray[np.int8]) -> NDArray[np.float64]:
    """For each object, the nats lost by a rule that contradicts its label; 0 if it has none."""
    table = likelihood.label_table()
    by_label = np.minimum(table.diagonal() - table[::-1].diagonal(), _FATAL)
    return np.where(labels == BLANK, 0.0, by_label[labels])


def memory_weights(
    likelihood: Likelihood, labels: NDArray[np.int8], seen: int | NDArray[np.intp]
) -> NDArray[np.float64]:
    """The weight of each world once the first `seen` have been; an array gives a row for each.

    A world with no label is a question: it has no weight, and the others grow no older by it.
    """
    labelled = (labels != BLANK).any(axis=1)
    lessons = np.concatenate([[0], labelled.cumsum()])
    ages = np.maximum(np.subtract.outer(lessons[seen], lessons[:-1]), 0) * labelled
    return np.asarray(np.concatenate([[0.0], likelihood.recency(len(labels))[::-1]])[ages])


def remembered_costs(
    likelihood: Likelihood, labels: NDArray[np.int8], seen: int
) -> NDArray[np.float64]:
    """The `error_costs` of a learner who has seen the first so many worlds."""
    return error_costs(likelihood, labels) * memory_weights(likelihood, labels, seen)[:, np.newaxis]


class Misfit:
    """Scores batches of rules quickly enough to guide a search.

    Costs within a factor of √2 are replaced by their mean, so that a few bit counts do the work.
    """

    def __init__(self, labels: NDArray[np.int8], costs: NDArray[np.float64]) -> None:
        counted = costs > 0
        #: The mean cost of one error, or 0 where no label counts.
        self.typical = float(costs[counted].mean()) if counted.any() else 0.0
        self._yes, self._counted = _as_batch(labels == 1), _as_batch(counted)
        bands = np.floor(2 * np.log2(np.where(counted, costs, 1)))
        members = [counted & (bands == band) for band in set(bands[counted].tolist())]
        self._bands = [(float(costs[each].mean()), _as_batch(each)) for each in members]

    def __call__(self, rules: Bits) -> NDArray[np.float64]:
        wrong = instances(rules) ^ self._yes
        total = np.zeros(rules.shape[-1])
        for cost, band in self._bands:
            total += cost * np.bitwise_count(wrong & band).sum(axis=(0, 1), dtype=np.uint32)
        return total

    def behaviours(self, rules: Bits) -> Signatures:
        """A mark that rules share if they give the same answers for the labelled objects."""
        return signatures(instances(rules) & self._counted)


def _as_batch(flags: NDArray[np.bool_]) -> Bits:
    return pack(flags.T).T[..., np.newaxis]
