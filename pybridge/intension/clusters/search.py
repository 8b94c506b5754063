"""The search for the best partition: annealing, then kicks out of each local optimum.

One entity at a time cannot cross the barriers between good partitions, and a lone split or merge
often pays only once other entities have followed it. So a kick makes a few such changes whatever
they cost, lets greedy sweeps settle the rest, and only then is judged.
"""

import numpy as np

from intension.clusters.hyperparameters import Fixed, maximise
from intension.clusters.kernels import NOWHERE
from intension.clusters.moves import split, split_or_merge, sweep
from intension.clusters.posterior import Sample
from intension.clusters.spectral import first_guess
from intension.clusters.state import State

__all__ = ["improve", "start"]

_FIRST_HEAT = 0.3
_ANNEALING_SWEEPS = 20
_SETTLING_SWEEPS = 5
_SETTLED = 1e-6  # The share of the log score under which a sweep's gain does not count.
_LENIENCY = 1e-3  # The share of the log score that a kick may typically lose and yet be kept.


def start(state: State, fixed: Fixed, work: int) -> Sample:
    """Seat every entity and return a first local optimum, spending about `work` on annealing."""
    state.alpha, state.beta = fixed.alpha or 1.0, fixed.beta or 1.0
    seats, informed = first_guess(state.data, state.layout.slots - 1, state.rng, state.deadline)
    state.assign(seats)
    # Heat would melt what the spectrum has found.
    for heat in np.geomspace(1 if informed else _FIRST_HEAT, 1, _ANNEALING_SWEEPS).tolist():
        if state.work > work or state.deadline.expired:
            break
        maximise(state, fixed)
        sweep(state, heat=heat)
        split_or_merge(state)
        if informed:
            _merge_greedily(state)
    _settle(state)
    if _merge_greedily(state):
        _settle(state)
    maximise(state, fixed)
    return state.snapshot()


def improve(state: State, fixed: Fixed, kicks: int, work: int) -> Sample:
    """Kick the state up to `kicks` times, or until it has done `work`; return the best seen."""
    best, kept = state.snapshot(), state.seats.copy()
    height = best.log_score
    for kick in range(kicks):
        if state.work > work or state.deadline.expired:
            break
        leniency = _LENIENCY * abs(height) * (1 - kick / kicks)
        threshold = height - leniency * state.rng.exponential()
        for change in state.rng.integers(len(_CHANGES), size=state.rng.integers(1, 4)):
            _CHANGES[change](state, int(state.kinds[state.rng.integers(len(state.kinds))]))
        _settle(state, threshold)
        if state.log_score() < threshold:
            state.assign(kept)
            continue
        if abs(state.log_score() - height) > 1e-6:
            maximise(state, fixed)
            best = max(best, state.snapshot(), key=fixed.rank)
        kept, height = state.seats.copy(), state.log_score()
    return best


def _settle(state: State, goal: float = -np.inf) -> None:
    """Sweep greedily until little changes, or until `goal` is plainly out of reach."""
    for remaining in reversed(range(_SETTLING_SWEEPS)):
        before = state.log_score()
        sweep(state, greedy=True)
        after = state.log_score()
        if after - before <= _SETTLED * abs(after) or after + remaining * (after - before) < goal:
            break


def _merge_greedily(state: State) -> bool:
    """Merge each cluster into whichever other gains most, if any does; return whether one did."""
    before = state.seats.copy()
    for kind in range(len(state.data.types)):
        for cluster in state.clusters(kind):
            state.move_to_best(state.members(kind, cluster))
    return not np.array_equal(before, state.seats)


def _split(state: State, kind: int) -> None:
    anchor = state.rng.choice(np.flatnonzero(state.kinds == kind))
    home = int(state.seats[anchor])
    members = state.rng.permutation(state.members(kind, home))
    if len(members) > 1 and (free := state.free_cluster(kind)):
        split(state, members[0], members[1], free)
        state.allocate(members[2:], (home, free))


def _merge(state: State, kind: int) -> None:
    state.move_to_best(state.members(kind, state.rng.choice(state.clusters(kind))), new=False)


def _dissolve(state: State, kind: int) -> None:
    members = state.members(kind, state.rng.choice(state.clusters(kind)))
    state.move(members, NOWHERE)
    state.gibbs(state.rng.permutation(members), new=False)


_CHANGES = (_split, _split, _merge, _dissolve)
