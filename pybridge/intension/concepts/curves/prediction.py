"""Learning curves: for each object, what a learner believes given only the earlier worlds.

The library depends on no data, and a rule found by search counts only from the world after those
that led to it. So no prediction can depend on its own label or a later one.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intension.concepts.curves.learner import Learner
from intension.concepts.curves.trials import Trials
from intension.concepts.evaluate import Bits
from intension.concepts.formula import Formula
from intension.concepts.likelihood import Likelihood
from intension.concepts.search.batches import signatures
from intension.concepts.search.counts import LogCounts
from intension.concepts.search.guided import Budget, Find, Search
from intension.concepts.search.library import Library
from intension.concepts.search.misfit import Misfit, remembered_costs
from intension.runtime.deadline import Deadline
from intension.runtime.progress import Progress
from intension.runtime.workers import Workers

__all__ = ["Beliefs", "Curve", "chunks", "predict_curves", "weigh"]

#: A search follows every so many worlds, or a quarter as many again as it has seen if that is more.
_SEARCH_EVERY = 4
#: Curves are compared row by row, so no seed may change them: the random run is only a check.
_BUDGET = Budget(patience=4, breadth=6000, finds=30, adopt_below=0)
_CHUNK_CELLS = 1 << 18
#: Weights further below the best are zero to single precision, and slow to compute with.
_DEPTH = 60.0


@dataclass(frozen=True, eq=False)
class Curve:
    """One sequence of trials, as a learner meets it."""

    trials: Trials
    #: For each object, the probability that it is an instance, and that the learner says so.
    beliefs: NDArray[np.float64]
    predictions: NDArray[np.float64]
    #: The most probable rule as the last world is shown.
    rule: Formula
    #: The least agreement between independent runs, over its searches.
    agreement: float

    @property
    def accuracy(self) -> NDArray[np.float64]:
        """For each world, the expected share of right answers."""
        return self.trials.accuracy(self.predictions, 1 - self.predictions)


class Beliefs(NamedTuple):
    """What a group of rules holds as each world is shown."""

    #: Shape (worlds, rules): the posterior within the group.
    posterior: NDArray[np.float32]
    #: For each world, the log of the group's unnormalised mass.
    log_mass: NDArray[np.float64]
    #: For each object, the probability that it is an instance.
    instance: NDArray[np.float64]


def weigh(
    trials: Trials,
    evidence: NDArray[np.float64],
    answers: NDArray[np.float32],
    log_prior: NDArray[np.floating],
) -> Beliefs:
    """The beliefs of a group of rules. Their log prior may have a row for each world."""
    # Measured from the labels, the score of a rule that fits them has no rounding error.
    departures = answers - (trials.object_labels == 1)[:, np.newaxis]
    weights = evidence.astype(np.float32) @ departures
    weights += log_prior.astype(np.float32)
    peaks = weights.max(axis=1, keepdims=True)
    weights -= peaks
    np.exp(np.maximum(weights, -_DEPTH, out=weights), out=weights)
    totals = weights.sum(axis=1, keepdims=True)
    weights /= totals
    instance = np.vecdot(weights[trials.world_of], answers).astype(np.float64)
    return Beliefs(weights, (peaks.astype(np.float64) + np.log(totals)).ravel(), instance)


def chunks(trials: Trials, rules: int) -> Iterator[slice]:
    """Groups of rules whose answers fit the processor's cache."""
    size = max(256, _CHUNK_CELLS // len(trials.world_of))
    return (slice(start, start + size) for start in range(0, rules, size))


def predict_curves(
    library: Library,
    lessons: Sequence[tuple[Learner, Trials]],
    *,
    counts: LogCounts | None = None,
    seed: int = 0,
    workers: Workers | None = None,
    deadline: Deadline | None = None,
) -> list[Curve]:
    """The curve of each learner on its trials. Past the deadline, there is no more search.

    Sampled worlds need `counts`, and then only the library's rules take part.
    """
    task = partial(_curve, library, counts, seed, deadline or Deadline())
    curves = []
    with Progress("curves", len(lessons)) as progress:
        for curve in (workers or Workers()).map(task, lessons):
            curves.append(curve)
            progress.advance()
    return curves


def _curve(
    library: Library,
    counts: LogCounts | None,
    seed: int,
    deadline: Deadline,
    lesson: tuple[Learner, Trials],
) -> Curve:
    learner, trials = lesson
    likelihood = learner.likelihood
    search = Search(library, learner.log_weights(library.grammar), trials.worlds)
    evidence = trials.evidence(likelihood)
    truth, log_prior = search.rules.truth, search.rules.log_weights
    finds: dict[int, list[Find]] = {}
    agreement = 1.0
    if counts is None:
        for world in _search_points(len(trials.worlds)):
            misfit = _misfit_before(world, trials, likelihood)
            agreed = search.explore(misfit, _BUDGET, [seed, world], deadline)
            agreement = min(agreement, agreed)
            finds[world] = list(search.finds.values())
        truth, log_prior = _merged(truth, log_prior)
    masses, parts = [], []
    for chunk in chunks(trials, len(log_prior)):
        answers, prior = trials.answers_of(truth[..., chunk]), log_prior[chunk]
        if counts is not None:
            prior = prior - _log_counts_seen(trials, likelihood, answers, counts, chunk)
        _, log_mass, instance = weigh(trials, evidence, answers, prior)
        masses.append(log_mass)
        parts.append(instance)
    log_mass, instance = _beliefs_of_finds(trials, evidence, finds)
    beliefs = _pooled(trials, np.array([*masses, log_mass]), np.array([*parts, instance]))
    votes = trials.votes(likelihood, learner.guessing.specificity)
    last = _misfit_before(len(trials.worlds) - 1, trials, likelihood)
    _, best, _ = next(search.ranked(last, 1))
    rule = best.formula(library.grammar)
    return Curve(trials, beliefs, learner.guessing.answers(beliefs, votes), rule, agreement)


def _search_points(worlds: int) -> Iterator[int]:
    seen = _SEARCH_EVERY
    while seen < worlds:
        yield seen
        seen += max(_SEARCH_EVERY, seen // 4)


def _misfit_before(world: int, trials: Trials, likelihood: Likelihood) -> Misfit:
    return Misfit(trials.labels, remembered_costs(likelihood, trials.labels, world))


def _merged(truth: Bits, log_prior: NDArray[np.float64]) -> tuple[Bits, NDArray[np.float64]]:
    """One rule for each way to label these worlds, with the prior of all that do so."""
    marks = signatures(truth)
    order = np.argsort(marks)
    starts = np.flatnonzero(np.diff(marks[order], prepend=~marks[order[:1]]))
    pooled = np.add.reduceat(np.exp(np.maximum(log_prior[order] - log_prior.max(), -700)), starts)
    return truth.take(order[starts], axis=-1), np.log(pooled) + log_prior.max()


def _log_counts_seen(
    trials: Trials,
    likelihood: Likelihood,
    answers: NDArray[np.float32],
    counts: LogCounts,
    chunk: slice,
) -> NDArray[np.float64]:
    """Shape (worlds, rules): the remembered sum of log c(r, s, k) over the earlier worlds."""
    sizes = trials.present.sum(axis=1)
    found = np.add.reduceat(answers, sizes.cumsum() - sizes).astype(np.intp)
    rules = np.arange(answers.shape[1])
    logs = [counts[size][:, chunk][k, rules] for size, k in zip(sizes.tolist(), found, strict=True)]
    return np.asarray(trials.memory(likelihood) @ np.array(logs))


def _beliefs_of_finds(
    trials: Trials, evidence: NDArray[np.float64], finds: Mapping[int, list[Find]]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The log mass and the beliefs of the rules that searches had found before each world."""
    log_mass, instance = np.full(len(trials.worlds), -math.inf), np.zeros(len(trials.world_of))
    for world, known in finds.items():
        if known:
            answers = trials.answers_of(np.concatenate([find.truth for find in known], axis=-1))
            held = weigh(trials, evidence, answers, np.array([find.log_weight for find in known]))
            log_mass[world:] = held.log_mass[world:]
            instance = np.where(trials.world_of >= world, held.instance, instance)
    return log_mass, instance


def _pooled(
    trials: Trials, log_masses: NDArray[np.float64], instances: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The beliefs of several groups of rules taken together."""
    shares = np.exp(log_masses - log_masses.max(axis=0))
    shares /= shares.sum(axis=0)
    return np.asarray((shares[:, trials.world_of] * instances).sum(axis=0).clip(0, 1))
