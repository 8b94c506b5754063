"""The sampler and the search against exact enumeration."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import betaln
from sklearn.metrics import adjusted_rand_score

from clusters.reference import canonical, log_score, log_scores, normalised, random_dataset
from intension.clusters import moves
from intension.clusters.chains import Effort, infer
from intension.clusters.data import Dataset, Relation
from intension.clusters.hyperparameters import GRID, Fixed, resample
from intension.clusters.layout import lay_out
from intension.clusters.posterior import adjusted_rand
from intension.clusters.state import State
from intension.runtime.deadline import Deadline

PATH = np.array([(0, 1), (1, 0), (1, 2), (2, 1), (2, 3), (3, 2)])
TINY = {
    "one type twice, with its diagonal": random_dataset(1, {"a": 4}, ["aa"]),
    "triples": random_dataset(2, {"a": 3, "r": 3}, ["ara"]),
    "one type three times, with gaps": random_dataset(3, {"a": 4}, ["aaa"], gaps=0.7),
    "several relations": random_dataset(4, {"a": 3, "b": 3}, ["aa", "ab", "b"], gaps=0.2),
    "open": random_dataset(5, {"a": 4}, ["aa", "a"], closed=False, gaps=0.3),
    "undirected": Dataset(
        {"a": (0, 1, 2, 3)}, (Relation("r", ("a", "a"), PATH, PATH[:0], undirected=True),)
    ),
}


def state_of(data, alpha=0.8, beta=0.4, seats=None):
    state = State(data, lay_out(data), np.random.default_rng(0), Deadline())
    state.alpha, state.beta = alpha, beta
    state.assign(np.ones(data.size, int) if seats is None else seats)
    return state


def distance(draws, exact):
    """Return the total variation between draws' frequencies and exact probabilities."""
    counts = Counter(draws)
    assert counts.keys() <= exact.keys()
    return sum(abs(counts[key] / counts.total() - chance) for key, chance in exact.items()) / 2


def walk(state, move, steps):
    for _ in range(steps):
        move(state)
        yield canonical(state.data, state.seats)


@pytest.mark.parametrize("name", TINY)
def test_gibbs_frequencies_match_enumeration(name):
    exact = normalised(log_scores(TINY[name], 0.8, 0.4))
    assert distance(walk(state_of(TINY[name]), moves.sweep, 25_000), exact) < 0.02


@pytest.mark.parametrize("name", ["one type twice, with its diagonal", "triples"])
def test_split_merge_alone_matches_enumeration(name):
    exact = normalised(log_scores(TINY[name], 0.8, 0.4))
    assert distance(walk(state_of(TINY[name]), moves.split_or_merge, 30_000), exact) < 0.035


def test_the_samples_returned_match_enumeration():
    data = TINY["one type twice, with its diagonal"]
    posterior, _ = infer(data, Fixed(1.0, 1.0), Effort(samples=2500))
    draws = (canonical(data, sample.labels) for sample in posterior.samples)
    assert distance(draws, normalised(log_scores(data, 1, 1))) < 0.05


@pytest.mark.parametrize("name", ["alpha", "beta"])
def test_an_inferred_hyperparameter_follows_its_posterior(name):
    data, labels = random_dataset(6, {"a": 6}, ["aa"]), np.array([0, 0, 1, 1, 2, 0])
    state, given = state_of(data, 1.0, 1.0, labels + 1), {"alpha": 1.0, "beta": 1.0}
    fixed = replace(Fixed(**given), **{name: None})
    scores = {v: log_score(data, labels, **given | {name: v}) + math.log(v) - v for v in GRID}
    draws = []
    for _ in range(12_000):
        resample(state, fixed)
        draws.append(getattr(state, name))
    assert distance(draws, normalised(scores)) < 0.05


@pytest.mark.parametrize("seed", range(8))
def test_the_search_finds_the_best_partition(seed):
    data = random_dataset(seed, {"a": 5, "b": 3}, ["aa", "ab"], gaps=0.1)
    posterior, _ = infer(data, Fixed(1.0, 0.3), Effort(samples=1))
    assert posterior.best.log_score == pytest.approx(max(log_scores(data, 1, 0.3).values()))


@pytest.mark.parametrize("closed", [True, False])
def test_the_running_score_stays_true_through_every_move(closed):
    data = random_dataset(7, {"a": 7, "b": 4}, ["abab", "aaa", "b", "ba"], closed=closed, gaps=0.3)
    state = state_of(data, 1.0, 1.0, np.arange(data.size) % 3 + 1)
    for _ in range(15):
        moves.step(state, Fixed(beta=1.0))
        state.move_to_best(state.members(0, state.seats[0]), new=False)
        expected = log_score(data, state.seats, state.alpha, state.beta)
        assert state.log_score() == pytest.approx(expected)


def test_blocks_too_large_for_the_tables_score_exactly():
    size, links = 3000, np.array([(n, n * 7 % 3000) for n in range(3000)])
    data = Dataset({"a": tuple(range(size))}, (Relation("r", ("a", "a"), links, links[:0]),))
    state = state_of(data)
    state.move(np.arange(1000), 2)
    state.move(np.arange(1000), 1)
    state.move(np.arange(1), 2)  # Entity 0 links only to itself.
    blocks = [(1, 0), (0, size - 1), (0, size - 1), (size - 1, (size - 1) * (size - 2))]
    expected = sum(betaln(true + 0.4, false + 0.4) - betaln(0.4, 0.4) for true, false in blocks)
    assert state.log_likelihood == pytest.approx(expected, abs=1e-5)


def test_adjusted_rand_matches_scikit_learn():
    one, other = np.random.default_rng(0).integers(4, size=(2, 30))
    assert adjusted_rand(one, other) == pytest.approx(adjusted_rand_score(one, other))
    assert adjusted_rand(one, 3 - one) == adjusted_rand(one[:1], one[:1]) == 1
