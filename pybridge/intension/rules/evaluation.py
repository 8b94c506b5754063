"""How well rules predict held-out facts: filtered ranks in both directions, and calibration."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from intension.facts.tables import Rows
from intension.rules.graph import Fact, Graph, entities_of, pairs_of
from intension.rules.model import (
    Cells,
    Floats,
    RuleModel,
    RuleSet,
    cells_of,
    log_odds,
    pair_evidence,
)

__all__ = ["Band", "Evaluation", "evaluate", "evaluate_model"]

_TIE = 1e-9

# There are too many candidates to list, so their log-odds are counted in narrow bins.
_RANGE = 40
_BINS_PER_UNIT = 20
_BINS = 2 * _RANGE * _BINS_PER_UNIT + 1
_CENTRES = np.linspace(-_RANGE, _RANGE, _BINS)
_BAND_EDGES = np.array([0, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 1])


class Band(NamedTuple):
    """The candidates in a range of probability: their mean probability, and the share true."""

    low: float
    high: float
    candidates: int
    predicted: float
    observed: float


class Recalibration(NamedTuple):
    """A linear map of log-odds, and the log loss that remains after it."""

    slope: float
    shift: float
    loss: float


class Evaluation(NamedTuple):
    """The rank of each held-out answer, and the right and wrong candidates by log-odds."""

    ranks: Floats
    right: Floats
    wrong: Floats

    @staticmethod
    def of_ranks(ranks: Floats) -> "Evaluation":
        return Evaluation(ranks, np.zeros(_BINS), np.zeros(_BINS))

    @staticmethod
    def pooled(parts: Iterable["Evaluation"]) -> "Evaluation":
        ranks, right, wrong = zip(Evaluation.of_ranks(np.empty(0)), *parts, strict=True)
        return Evaluation(np.concatenate(ranks), np.sum(right, axis=0), np.sum(wrong, axis=0))

    @property
    def mrr(self) -> float:
        return float(np.mean(1 / self.ranks))

    def hits(self, within: int) -> float:
        return float(np.mean(self.ranks <= within))

    @property
    def bands(self) -> list[Band]:
        """The reliability table, without its empty bands."""
        probability, counts = expit(_CENTRES), self.right + self.wrong
        band = _BAND_EDGES[1:-1].searchsorted(probability, side="right")
        totals = (np.bincount(band, each) for each in (counts, counts * probability, self.right))
        return [
            Band(float(low), float(high), int(count), float(mass / count), float(right / count))
            for low, high, count, mass, right in zip(
                _BAND_EDGES[:-1], _BAND_EDGES[1:], *totals, strict=True
            )
            if count
        ]

    @property
    def calibration_error(self) -> float | None:
        """The mean gap between probability and truth, over candidates of probability 0.01 or more.

        The great mass of the others would make any model look well calibrated.
        """
        if not (bands := [band for band in self.bands if band.low > 0]):
            return None
        gaps = [abs(band.predicted - band.observed) for band in bands]
        return float(np.average(gaps, weights=[band.candidates for band in bands]))

    def recalibration(self) -> Recalibration:
        """Return the slope and shift that turn these log-odds into well-calibrated ones.

        Some true candidates count as wrong, being in neither the training nor the held-out
        facts. The share of true ones that are listed is fitted too, so that they do not cap the
        probabilities. A weak prior keeps a handful of facts from changing much.
        """

        def loss(point: Floats) -> float:
            slope, shift, listed = point
            log_right = np.log(listed) + log_expit(slope * _CENTRES + shift)
            log_wrong = np.log1p(-np.exp(log_right))
            prior = 2 * np.log(slope) ** 2 + shift**2 / 18 - 2 * np.log(listed)
            return float(prior - (self.right * log_right + self.wrong * log_wrong).sum())

        bounds = [(0.1, 10), (-20, 20), (0.5, 1 - 1e-6)]
        best = minimize(loss, [1.0, 0.0, 0.9], bounds=bounds)
        return Recalibration(float(best.x[0]), float(best.x[1]), float(best.fun))


def evaluate_model(
    model: RuleModel, held_out: Sequence[Fact], also_true: Sequence[Fact] = ()
) -> Evaluation:
    """Evaluate a model on facts that may name new entities, which then are candidates too.

    Under a new relation all the candidates tie.
    """
    graph = model.graph.widened(entities_of([*held_out, *also_true]))
    asked, true = graph.encode(held_out), graph.encode(also_true)
    parts = [
        evaluate(graph, [rules], pairs_of(asked, rules.relation), pairs_of(true, rules.relation))[0]
        for rules in model.rule_sets
    ]
    unknown = np.full(2 * (len(held_out) - len(asked)), (graph.size + 1) / 2)
    return Evaluation.pooled([*parts, Evaluation.of_ranks(unknown)])


def evaluate(
    graph: Graph, variants: Sequence[RuleSet], held_out: Rows, also_true: Rows
) -> list[Evaluation]:
    """Rank each held-out (head, tail) among all tails for its head, and all heads for its tail.

    Other true answers are not rivals: those in the graph, `held_out` or `also_true`. There is an
    evaluation for each of the variants, which differ only in their weights.
    """
    relation = variants[0].relation
    true = np.concatenate([graph.pairs(relation), held_out, also_true])
    known = graph.holds(relation, held_out)
    parts: list[list[Evaluation]] = [[] for _ in variants]
    for side in (0, 1) if len(held_out) else ():
        for block, matrices in log_odds(graph, variants, np.unique(held_out[:, side]), side):
            asked = np.isin(held_out[:, side], block)
            answers = cells_of(held_out[asked], block, side)
            others = cells_of(true, block, side)
            for rules, scores, found in zip(variants, matrices, parts, strict=True):
                if (asked & known).any():
                    pairs, votes = pair_evidence(graph, rules, held_out[asked & known])
                    scores[cells_of(pairs, block, side)] = votes.sum(axis=1)
                found.append(_ranked(scores, answers, others))
    return [Evaluation.pooled(found) for found in parts]


def _ranked(scores: Floats, answers: Cells, true: Cells) -> Evaluation:
    """Rank each answer in its row, among the cells not true. Ties share their mean rank."""
    right = scores[answers]
    scores[true] = -np.inf
    ahead = [
        np.count_nonzero(scores[row] > score + _TIE) + np.count_nonzero(scores[row] >= score - _TIE)
        for row, score in zip(answers[0], right, strict=True)
    ]
    return Evaluation(
        1 + np.array(ahead) / 2, _histogram(right), _histogram(scores[scores > -np.inf])
    )


def _histogram(scores: Floats) -> Floats:
    places = scores.clip(-_RANGE, _RANGE)
    places *= _BINS_PER_UNIT
    places += _RANGE * _BINS_PER_UNIT + 0.5
    return np.bincount(places.astype(np.intp), minlength=_BINS).astype(np.float64)
