"""Fits a learner's parameters and grammar weights to people's answers, by maximum likelihood.

Each step of the optimiser needs every trial's posterior, so it works on a sample of the library for
each sequence: all the rules that ever matter much, and a few of the others to stand for the rest.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import approx_fprime, minimize
from scipy.sparse import csr_array

from intension.concepts.curves.learner import Guessing, Learner
from intension.concepts.curves.prediction import chunks, weigh
from intension.concepts.curves.scores import log_likelihood
from intension.concepts.curves.trials import Trials
from intension.concepts.likelihood import Likelihood
from intension.concepts.search.batches import Batches
from intension.concepts.search.library import Library
from intension.runtime.deadline import Deadline

__all__ = ["Sample", "fit_learner", "sample_rules", "starting_learner"]

type _Floats = NDArray[np.float64]


class _Range(NamedTuple):
    start: float
    least: float
    most: float
    #: The optimiser moves in units of about this much, which are alike in their effects.
    unit: float


_RANGES = {
    "noise": _Range(0.3, 0.001, 0.99, 0.1),
    "base_rate": _Range(0.5, 0.001, 0.999, 0.1),
    "memory": _Range(0.5, 0.0, 4.0, 0.2),
    "lapse": _Range(0.2, 0.001, 0.99, 0.05),
    "bias": _Range(0.0, -5.0, 5.0, 0.3),
    "reliance": _Range(1.0, -10.0, 10.0, 1.0),
    "specificity": _Range(1.0, 0.0, 10.0, 0.5),
}
#: A log weight has a normal prior around the grammar's own, with this standard deviation.
_WEIGHT_SPREAD = 0.7
#: The most by which one use of a production may multiply a rule's prior.
_MOST_FACTOR = 0.5
_SAMPLE_SIZE = 1500
_ITERATIONS = 60
#: The optimiser stops when a step gains less than this share of the log likelihood.
_TOLERANCE = 1e-5


@dataclass(frozen=True, eq=False)
class Sample:
    """Some of a library's rules, on one sequence of trials."""

    trials: Trials
    places: NDArray[np.intp]
    #: Shape (objects, rules).
    answers: NDArray[np.float32]
    #: The log of how many of the library's rules each stands for.
    log_shares: _Floats


def starting_learner(language: str) -> Learner:
    """Where every fit begins. It owes nothing to any data."""
    return Learner(language).with_parameters({name: each.start for name, each in _RANGES.items()})


def sample_rules(library: Library, learner: Learner, trials: Trials, seed: Sequence[int]) -> Sample:
    """Draws rules by the square root of their mean posterior. People's answers play no part."""
    grammar = library.grammar
    truth = library.truths(Batches(grammar, library.universe.domain, trials.worlds))[grammar.start]
    log_prior = library.totals(learner.log_weights(grammar))[grammar.start]
    evidence = trials.evidence(learner.likelihood)
    groups = [
        weigh(trials, evidence, trials.answers_of(truth[..., chunk]), log_prior[chunk])
        for chunk in chunks(trials, len(log_prior))
    ]
    total = np.logaddexp.reduce([group.log_mass for group in groups])
    mass = [np.exp(group.log_mass - total).astype(np.float32) @ group.posterior for group in groups]
    chances = _inclusion_chances(np.sqrt(np.concatenate(mass, dtype=np.float64)))
    places = np.flatnonzero(np.random.default_rng(seed).random(len(chances)) < chances)
    return Sample(trials, places, trials.answers_of(truth[..., places]), -np.log(chances[places]))


def _inclusion_chances(importance: _Floats) -> _Floats:
    """Chances in proportion to importance but at most 1, which add up to the sample's size."""
    if len(importance) <= _SAMPLE_SIZE:
        return np.ones(len(importance))
    chances = importance * (_SAMPLE_SIZE / importance.sum())
    for _ in range(8):
        chances *= _SAMPLE_SIZE / np.minimum(chances, 1).sum()
    return np.minimum(chances, 1)


def fit_learner(
    library: Library,
    start: Learner,
    samples: Sequence[Sample],
    *,
    fixed: frozenset[str] = frozenset(),
    deadline: Deadline,
) -> Learner:
    """The learner that makes people's answers most probable, or the best by the deadline."""
    objective = _Objective(library, start, samples)

    def heed_deadline(_: object) -> None:
        if deadline.expired:
            raise StopIteration

    outcome = minimize(
        objective,
        objective.encode(start),
        jac=True,
        method="L-BFGS-B",
        bounds=objective.bounds(fixed),
        callback=heed_deadline,
        options={"maxiter": _ITERATIONS, "maxcor": 30, "ftol": _TOLERANCE},
    )
    return objective.decode(outcome.x)


class _Objective:
    """The negative log posterior of a learner, as a function of a vector, with its gradient."""

    def __init__(self, library: Library, start: Learner, samples: Sequence[Sample]) -> None:
        self.grammar, self.start, self.samples = library.grammar, start, samples
        productions = self.grammar.productions
        self.usual = {production.name: production.weight for production in productions}
        uses = library.totals(np.eye(len(productions), dtype=np.int8))[self.grammar.start]
        #: Shape (rules, productions): how often each rule uses each production.
        self.uses = csr_array(uses).astype(np.float64)
        self.human = np.concatenate([sample.trials.human for sample in samples])
        self.units = np.array([each.unit for each in _RANGES.values()])

    def bounds(self, fixed: frozenset[str]) -> list[tuple[float, float]]:
        limits = []
        for name, (_, least, most, unit) in _RANGES.items():
            if name in fixed:
                least = most = self.start.parameters[name]
            limits.append((least / unit, most / unit))
        return limits + list(self._weight_limits())

    def _weight_limits(self) -> Iterator[tuple[float, float]]:
        """How far each log weight may move. No production may come to make a rule more probable."""
        log_weights = self.grammar.log_weights(self.start.decay)
        names = np.array([production.name for production in self.grammar.productions])
        for name in self.usual:
            room = np.log(_MOST_FACTOR) - log_weights[names == name].max()
            yield -10.0, max(0.0, room) if self.grammar.prior == "length" else 10.0

    def encode(self, learner: Learner) -> _Floats:
        parameters = [learner.parameters[name] for name in _RANGES] / self.units
        changes = [learner.weights.get(name, usual) / usual for name, usual in self.usual.items()]
        return np.concatenate([parameters, np.log(changes)])

    def decode(self, vector: _Floats) -> Learner:
        parameters, changes = np.split(vector, [len(_RANGES)])
        weights = np.exp(changes) * list(self.usual.values())
        learner = replace(self.start, weights=dict(zip(self.usual, weights.tolist(), strict=True)))
        return learner.with_parameters(
            dict(zip(_RANGES, (parameters * self.units).tolist(), strict=True))
        )

    def __call__(self, vector: _Floats) -> tuple[float, _Floats]:
        """Backpropagates through the posteriors, which are dear, and differences the rest."""
        learner = self.decode(vector)
        votes = cache(self._votes)
        beliefs, by_weight, by_evidence = self._backpropagate(
            learner, votes(learner.likelihood, learner.guessing.specificity)
        )

        @cache
        def answering(likelihood: Likelihood, guessing: Guessing) -> float:
            answers = guessing.answers(beliefs, votes(likelihood, guessing.specificity))
            return -log_likelihood(answers, self.human)

        @cache
        def learning(likelihood: Likelihood) -> float:
            pairs = zip(self.samples, by_evidence, strict=True)
            return sum(float(np.vdot(by, each.trials.evidence(likelihood))) for each, by in pairs)

        def direct(at: _Floats, other: Learner) -> float:
            penalty = np.sum(at[len(_RANGES) :] ** 2) / (2 * _WEIGHT_SPREAD**2)
            return answering(other.likelihood, other.guessing) + float(penalty)

        def linearised(at: _Floats) -> float:
            other = self.decode(at)
            prior = float(by_weight @ other.log_weights(self.grammar))
            return direct(at, other) + learning(other.likelihood) + prior

        return direct(vector, learner), approx_fprime(vector, linearised, self._steps(vector))

    def _steps(self, vector: _Floats) -> _Floats:
        """Small steps to difference by, each away from the nearer end of its parameter's range."""
        middles = np.mean(self.bounds(frozenset()), axis=1)
        return np.where(vector > middles, -1e-6, 1e-6)

    def _votes(self, likelihood: Likelihood, specificity: float) -> _Floats:
        return np.concatenate([each.trials.votes(likelihood, specificity) for each in self.samples])

    def _backpropagate(
        self, learner: Learner, votes: _Floats
    ) -> tuple[_Floats, _Floats, list[NDArray[np.float32]]]:
        """The beliefs, and the loss's slopes by each log weight and by each sample's evidence."""
        log_prior = self.uses @ learner.log_weights(self.grammar)
        beliefs, by_rule, by_evidence = [], np.zeros(len(log_prior)), []
        ends = np.cumsum([len(sample.answers) for sample in self.samples])
        for sample, own_votes in zip(self.samples, np.split(votes, ends[:-1]), strict=True):
            trials, answers = sample.trials, sample.answers
            prior = log_prior[sample.places] + sample.log_shares
            posterior, _, instance = weigh(
                trials, trials.evidence(learner.likelihood), answers, prior
            )
            said = learner.guessing.answers(instance, own_votes).clip(1e-9, 1 - 1e-9)
            yes, no = trials.human.T
            by_belief = np.zeros((len(posterior), len(answers)), np.float32)
            slopes = (1 - learner.guessing.lapse) * (no / (1 - said) - yes / said)
            by_belief[trials.world_of, np.arange(len(answers))] = slopes
            by_score = by_belief @ answers
            by_score -= by_belief @ instance.astype(np.float32)[:, np.newaxis]
            by_score *= posterior
            beliefs.append(instance)
            by_rule[sample.places] += by_score.sum(axis=0)
            by_evidence.append(by_score @ answers.T)
        return np.concatenate(beliefs), by_rule @ self.uses, by_evidence
