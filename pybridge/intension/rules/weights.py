"""Fitting all the weights of one relation jointly: logistic regression with a Gaussian prior.

The world is open: a true fact is only likely to be listed. So a good rule is not held back by the
very facts that it is meant to predict.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from intension.facts.tables import Mask
from intension.rules.mining import Candidates, Family
from intension.rules.model import Floats
from intension.rules.sample import Sample

__all__ = ["Regression", "Setting"]

# How far each family, all its rules together, is expected to move a fact's log-odds.
_SWAY = {
    Family.DIRECT: 1.0,
    Family.TWO_STEP: 2.0,
    Family.LONG: 2.0,
    Family.ROLE: 0.7,
    Family.ENTITY: 0.7,
    Family.LINK: 0.3,
    Family.CONSTANT: 1.0,
    Family.CLUSTER: 1.0,
}
_FIXED_SPREAD = {Family.LOOP: 3.0, Family.BASE: 10.0}
_LISTED = 0.8  # The share of true facts that a graph is taken to hold.
_TYPICAL_VARIANCE = 0.02  # Of the label of a sampled pair. It only speeds the search.
_MAX_LOG_ODDS = 200
_DOUBT = 0.02  # Exceptions to an exclusion that are expected before any is seen.
_LBFGS = {"maxiter": 100, "ftol": 1e-4, "maxcor": 8}


class Setting(NamedTuple):
    """Factors on the prior's spread: for all rules, for those with constants, and for clusters."""

    spread: float = 1.0
    constants: float = 1.0
    clusters: float = 0.0

    def sway(self, family: Family) -> float:
        factors = {
            Family.LINK: self.constants,
            Family.CONSTANT: self.constants,
            Family.CLUSTER: self.clusters,
        }
        return _SWAY[family] * self.spread * factors.get(family, 1.0)


class Regression:
    """The fitting problem for some candidates, which `narrow` thins out between fits."""

    def __init__(self, candidates: Candidates, sample: Sample) -> None:
        self.candidates = candidates
        self._features, self._is_fact = sample.features, sample.is_fact
        self._squares = self._features.power(2)
        facts, others = self._is_fact.sum(), (1 / sample.chance[~self._is_fact]).sum()
        self._base_rate = np.log(facts / max(others, 0.5))
        self._chance = sample.chance
        # The more rules of a family speak of a typical fact, the less each may say.
        voices = self._squares.T @ self._is_fact.astype(np.float32) / facts
        self._dilution = np.sqrt(1 + np.bincount(candidates.family, voices, len(Family)))

    def narrow(self, kept: Mask) -> None:
        self.candidates = self.candidates.select(kept)
        self._features = self._features[:, kept]
        self._squares = self._features.power(2)

    def fit(self, setting: Setting, start: Floats) -> Floats:
        """Return the most probable weights, searching from `start`."""
        spread = self._spread(setting)
        curvature = _TYPICAL_VARIANCE * self._squares.sum(axis=0)
        # The search runs on rescaled weights, along each of which the loss curves about equally.
        stiffness = 1 / (1 + spread**2 * curvature)
        scale = spread * np.sqrt(stiffness)
        transposed = self._features.T

        def loss(point: Floats) -> tuple[float, Floats]:
            listed, response = self._predict(point * scale)
            slopes = transposed @ ((listed - self._is_fact) * response).astype(np.float32)
            misfit = -np.log(np.where(self._is_fact, listed, 1 - listed)).sum()
            return misfit + (stiffness * point**2).sum() / 2, slopes * scale + stiffness * point

        point = np.divide(start, scale, out=np.zeros(len(start)), where=scale > 0)
        best = minimize(loss, point, jac=True, method="L-BFGS-B", options=_LBFGS)
        weights: Floats = best.x * scale
        return weights

    def importance(self, setting: Setting, weights: Floats) -> Floats:
        """Return about how much log-likelihood each rule is worth. The base rate is priceless."""
        listed, _ = self._predict(weights)
        curvature = self._squares.T @ (listed * (1 - listed)).astype(np.float32)
        worth = weights**2 * (curvature / 2 + 1 / np.maximum(self._spread(setting), 1e-9) ** 2)
        return np.where(self.candidates.family == Family.BASE, np.inf, worth)

    def finished(self, weights: Floats) -> Floats:
        """Return fitted weights as a model holds them: with the base rate, and with exclusions.

        Relations that never share a pair with this one each get too little evidence for a firm
        negative weight. Together they have plenty. The chance of an exception is judged by how
        many relations share just one pair with it, as Good and Turing would.
        """
        rules = self.candidates.rules
        seen = self._features.T @ self._is_fact.astype(np.float32)
        mistakes = self._predict(weights)[0] * ~self._is_fact
        expected = self._features.T @ mistakes.astype(np.float32)
        final: Floats = weights + self._base_rate * rules.is_base
        direct = np.flatnonzero(self.candidates.family == Family.DIRECT)
        directions = np.array([rules.paths[rule][0] % 2 for rule in direct.tolist()])
        for group in (direct[directions == 0], direct[directions == 1]):
            excluded = group[seen[group] == 0]
            ratio = ((seen[group] == 1).sum() + _DOUBT) / (expected[excluded].sum() + _DOUBT)
            final[excluded] += min(0, np.log(ratio))
        return final

    def _predict(self, weights: Floats) -> tuple[Floats, Floats]:
        """Return the probability that each sampled pair is a listed fact.

        Also returns how fast the log-odds of that move with the log-odds that the pair is true.
        """
        true = self._features @ weights.astype(np.float32) + self._base_rate
        against = np.exp(-true.clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS))
        unlisted = against + 1 - _LISTED
        return _LISTED / (_LISTED + unlisted * self._chance), against / unlisted

    def _spread(self, setting: Setting) -> Floats:
        """Return the prior standard deviation of each weight."""
        spreads = [
            _FIXED_SPREAD.get(family) or setting.sway(family) / self._dilution[family]
            for family in Family
        ]
        return np.array(spreads)[self.candidates.family]
