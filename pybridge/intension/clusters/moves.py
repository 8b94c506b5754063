"""Markov chain moves. Each leaves the posterior unchanged."""

import numpy as np

from intension.clusters.data import Integers
from intension.clusters.hyperparameters import Fixed, resample
from intension.clusters.kernels import NOWHERE
from intension.clusters.state import State

__all__ = ["split", "split_or_merge", "step", "sweep"]

_SPLITS_AND_MERGES = 3


def step(state: State, fixed: Fixed) -> None:
    """Take one step of the full sampler."""
    for _ in range(_SPLITS_AND_MERGES):
        split_or_merge(state)
    sweep(state)
    resample(state, fixed)


def sweep(state: State, *, heat: float = 1.0, greedy: bool = False) -> None:
    """Draw every entity's seat once, in random order."""
    state.gibbs(state.rng.permutation(len(state.seats)), heat=heat, greedy=greedy)


def split_or_merge(state: State) -> None:
    """Pick two entities, and propose to split their cluster or to merge their two clusters.

    The split is Dahl's sequential allocation, under a Metropolis-Hastings test.
    """
    one = int(state.rng.integers(len(state.seats)))
    kind = int(state.kinds[one])
    other = int(state.rng.choice(np.flatnonzero(state.kinds == kind)))
    home, away = int(state.seats[one]), int(state.seats[other])
    threshold = state.log_score() - state.rng.exponential()
    if home != away:
        _try_merge(state, one, other, threshold)
    elif one != other and (free := state.free_cluster(kind)):
        log_chance = split(state, one, other, free)
        if state.log_score() - log_chance < threshold:
            state.move(state.members(kind, free), home)


def split(state: State, one: int, other: int, free: int, seats: Integers | None = None) -> float:
    """Split a cluster around two members, `other` going to `free`; return the log probability.

    If `seats` are given, the remaining members take those.
    """
    home = int(state.seats[one])
    members = state.members(state.kinds[one], home)
    rest = state.rng.permutation(members[(members != one) & (members != other)])
    state.move(rest, NOWHERE)
    state.move(np.array([other]), free)
    return state.allocate(rest, (home, free), None if seats is None else seats[rest])


def _try_merge(state: State, one: int, other: int, threshold: float) -> None:
    kind, home, away = (int(n) for n in (state.kinds[one], state.seats[one], state.seats[other]))
    apart, movers = state.seats.copy(), state.members(kind, away)
    state.move(movers, home)
    merged = state.log_score()
    # The chance of splitting back can only count against a merge, so most need not find it.
    if merged < threshold:
        state.move(movers, away)
    elif merged + split(state, one, other, away, apart) >= threshold:
        state.move(movers, home)
