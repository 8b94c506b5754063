"""The posterior over a space's rules, for each concept of a table."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from intension.concepts.counting.effort import Effort
from intension.concepts.counting.estimates import Counts, count_or_estimate, refine
from intension.concepts.data import BLANK, ConceptData, Observations
from intension.concepts.domain import ABSENT, Domain, Universe, Worlds
from intension.concepts.likelihood import Likelihood
from intension.concepts.model import ConceptModel, Posterior
from intension.concepts.space import Space, normalised
from intension.runtime.progress import Progress

__all__ = ["infer"]

type Floats = NDArray[np.float64]

_LABELS_AT_ONCE = 1 << 22
# Estimated counts are refined, a few rules and one world at a time, until the posterior's error
# from rare count vectors is below the target. A count with a smaller error than `_RARE` is common.
_REFINEMENTS = 24
_RULES_PER_REFINEMENT = 400
_TARGET_ERROR = 0.002
_RARE = 0.01


@dataclass(frozen=True, eq=False)
class _Evidence:
    """What one concept's worlds say about the rules that they leave possible, counts aside."""

    rules: NDArray[np.intp]
    #: The log prior plus the log likelihood of the labels.
    log_score: Floats
    #: For each size of world, shape (rules, size + 1): the weight of worlds with k instances.
    vectors: Mapping[int, Floats]
    worlds: Worlds

    def posterior(self, counts: Mapping[int, Counts]) -> tuple[Floats, Floats]:
        """The rules' log probabilities, and the standard errors of their log likelihoods."""
        score, variance = self.log_score.copy(), np.zeros(len(self.rules))
        for size, weights in self.vectors.items():
            score -= (weights * counts[size].log_count[self.rules]).sum(axis=1)
            variance += ((weights * counts[size].log_error[self.rules]) ** 2).sum(axis=1)
        return normalised(score), np.sqrt(variance)


def infer(
    space: Space,
    universe: Universe,
    data: ConceptData,
    likelihood: Likelihood,
    effort: Effort | None = None,
) -> ConceptModel:
    """Each concept's posterior. A concept whose labels no rule fits is left out of the model."""
    effort = effort or Effort()
    weighed = {
        name: evidence
        for name, seen in data.concepts.items()
        if len((evidence := _weigh(space, universe.domain, seen, likelihood)).rules)
    }
    counts = {}
    for size in sorted({size for evidence in weighed.values() for size in evidence.vectors}):
        needed = np.zeros(len(space), np.bool_)
        for evidence in weighed.values():
            needed[evidence.rules] |= size in evidence.vectors
        counts[size] = count_or_estimate(space, np.flatnonzero(needed), universe, size, effort)
    estimated = not all(each.exact for each in counts.values())
    if estimated:
        _refine_rare_counts(space, universe, list(weighed.values()), counts, effort)
    posteriors = {}
    for name, evidence in weighed.items():
        log_probability, log_error = evidence.posterior(counts)
        order = np.lexsort((space.lengths[evidence.rules], -log_probability.round(9)))
        errors = log_error[order] if estimated else None
        posteriors[name] = Posterior(evidence.rules[order], log_probability[order], errors)
    return ConceptModel(universe, space, posteriors, exact=space.exact and not estimated)


def _weigh(space: Space, domain: Domain, seen: Observations, likelihood: Likelihood) -> _Evidence:
    sampled = likelihood.worlds == "sampled"
    used = (seen.labels != BLANK).any(axis=1) | (sampled and likelihood.unlabelled == "evidence")
    worlds, labels, sizes = seen.worlds[used], seen.labels[used], seen.sizes[used]
    weights = likelihood.recency(len(worlds))
    rules, score = np.arange(len(space)), space.log_prior
    vectors = {size: np.zeros((len(space), size + 1)) for size in set(sizes.tolist()) if sampled}
    # Without noise, the first few worlds rule out most rules, so batches start small.
    start, step = 0, 8
    while start < len(worlds) and len(rules):
        batch = slice(start, start + step)
        given = space.take(rules).labels(domain, worlds[batch])
        score = score + _log_likelihood(given, labels[batch], weights[batch], likelihood)
        if not (alive := np.isfinite(score)).all():
            rules, score, given = rules[alive], score[alive], given[alive]
            vectors = {size: table[alive] for size, table in vectors.items()}
        instances = given.sum(axis=2, dtype=np.int8)
        for size, table in vectors.items():
            of_size = sizes[batch] == size
            for k in range(size + 1):
                table[:, k] += (instances[:, of_size] == k) @ weights[batch][of_size]
        start, step = start + step, max(8, _LABELS_AT_ONCE // ((len(rules) + 1) * worlds.shape[1]))
    return _Evidence(rules, score, vectors, worlds)


def _log_likelihood(
    given: NDArray[np.bool_], labels: NDArray[np.int8], weights: Floats, likelihood: Likelihood
) -> Floats:
    """For each rule, the weighted log probability of `labels` when it gives the labels `given`."""
    worlds, slots = np.nonzero(labels != BLANK)
    observed, table = labels[worlds, slots], likelihood.label_table()
    wrong = given[:, worlds, slots] != observed.astype(np.bool_)
    if likelihood.noise == 0:
        return np.where(wrong.any(axis=1), -np.inf, 0.0)
    if_right, if_wrong = table[observed, observed], table[1 - observed, observed]
    return np.asarray(
        weights[worlds] @ if_right + wrong @ (weights[worlds] * (if_wrong - if_right))
    )


def _refine_rare_counts(
    space: Space,
    universe: Universe,
    concepts: list[_Evidence],
    counts: Mapping[int, Counts],
    effort: Effort,
) -> None:
    """Spends more samples, again and again, on the world that leaves a posterior most in doubt."""
    concepts = [evidence for evidence in concepts if evidence.vectors]
    doubts = [_greatest_doubt(space, universe.domain, each, counts) for each in concepts]
    with Progress("refining rare counts") as progress:
        for turn in range(_REFINEMENTS):
            worst = max(range(len(concepts)), key=lambda concept: doubts[concept][0])
            doubt, world, rules = doubts[worst]
            if doubt < _TARGET_ERROR or effort.deadline.expired:
                return
            refine(counts[len(world)], space, rules, universe, world, (effort.seed, 0, turn))
            doubts[worst] = _greatest_doubt(space, universe.domain, concepts[worst], counts)
            progress.advance()


def _greatest_doubt(
    space: Space, domain: Domain, evidence: _Evidence, counts: Mapping[int, Counts]
) -> tuple[float, NDArray[np.int16], NDArray[np.intp]]:
    """The most error that one world's rare counts cause, that world, and its rules, worst first."""
    log_probability, log_error = evidence.posterior(counts)
    # A rule matters if it could be probable, were its counts lower than they seem.
    hopeful = np.exp(np.minimum(0, log_probability + 2 * log_error))
    stake = np.where(log_probability > np.log(0.5), hopeful.sum() - hopeful, hopeful)
    top = np.argsort(-stake * log_error)[:_RULES_PER_REFINEMENT]
    rules, stake = evidence.rules[top], np.minimum(stake[top], 1)
    instances = space.take(rules).labels(domain, evidence.worlds).sum(axis=2)
    worlds = [padded[padded[:, 0] != ABSENT] for padded in evidence.worlds]
    errors = np.array(
        [
            counts[len(world)].log_error[rules, k]
            for world, k in zip(worlds, instances.T, strict=True)
        ]
    )
    doubts = np.where(errors > _RARE, errors, 0) * stake
    worst = doubts.sum(axis=1).argmax()
    concerned = np.argsort(-doubts[worst])[: np.count_nonzero(doubts[worst])]
    return float(doubts[worst].sum()), worlds[worst], rules[concerned]
