"""The search for the best partition: annealing, a greedy climb, then kicks out of local optima.

One entity at a time cannot cross the barriers between good partitions, and a lone split or merge
often pays only once other entities have followed it. So a kick makes a few such changes whatever
they cost, lets greedy sweeps settle the rest, and only then is judged.
"""

import numpy as np

from intension.clusters.data import Integers
from intension.clusters.hyperparameters import Fixed, maximise
from intension.clusters.kernels import NOWHERE
from intension.clusters.moves import split, split_or_merge, sweep
from intension.clusters.posterior import Sample
from intension.clusters.spectral import first_guess
from intension.clusters.state import State

__all__ = ["improve", "start"]

_FIRST_HEAT = 0.3
_ANNEALING_SWEEPS = 20
_MOST_CHANGES = 3  # In one kick.
_SETTLING_SWEEPS = 5
_SETTLED = 1e-6  # A gain under this share of the log score does not count.
_SLOWED = 1e-3  # Under this share, sweeps alone have done what they can.
_LENIENCY = 1e-3  # The share of the log score that a kick may typically lose and yet be kept.
_MOST_LENIENCY = 30.0


def start(state: State, fixed: Fixed, work: int) -> None:
    """Seat every entity and climb to a first local optimum, within about `work`."""
    state.alpha, state.beta = fixed.alpha or 1.0, fixed.beta or 1.0
    seats, informed = first_guess(state.data, state.layout.slots - 1, state.rng, state.deadline)
    state.assign(seats)
    if not informed:  # Heat would melt what the spectrum has found.
        _anneal(state, fixed, work)
    kinds = range(len(state.data.types))
    while state.work < work and not state.out_of_time:
        maximise(state, fixed)
        before = state.log_score()
        sweep(state, greedy=True)
        for kind in kinds:
            _merge_while_it_pays(state, kind)
            _merge_through_losses(state, kind)
        if state.log_score() - before <= _SLOWED * abs(before):
            for kind in kinds:
                _split_where_it_pays(state, kind)
        if state.log_score() - before <= _SLOWED / 10 * abs(before):
            break
    maximise(state, fixed)


def improve(state: State, fixed: Fixed, kicks: int, work: int) -> Sample:
    """Kick the state up to `kicks` times, or until it has done `work`; return the best seen."""
    best = kept = state.snapshot()
    for kick in range(kicks):
        if state.work > work or state.out_of_time:
            break
        leniency = min(1 + _LENIENCY * abs(kept.log_score), _MOST_LENIENCY) * (1 - kick / kicks)
        slack = leniency * state.rng.exponential()
        for change in state.rng.choice(len(_CHANGES), state.rng.integers(_MOST_CHANGES) + 1):
            _CHANGES[change](state, int(state.rng.choice(state.kinds)))
        _settle(state, kept.log_score - slack)
        maximise(state, fixed)
        if fixed.rank(found := state.snapshot()) < fixed.rank(kept) - slack:
            state.restore(kept)
        else:
            best, kept = max(best, found, key=fixed.rank), found
    return best


def _anneal(state: State, fixed: Fixed, work: int) -> None:
    for heat in np.geomspace(_FIRST_HEAT, 1, _ANNEALING_SWEEPS).tolist():
        if state.work > work / 2 or state.out_of_time:
            break
        maximise(state, fixed)
        sweep(state, heat=heat)
        split_or_merge(state)


def _settle(state: State, goal: float) -> None:
    """Sweep greedily until little changes, or until `goal` is plainly out of reach."""
    for remaining in reversed(range(_SETTLING_SWEEPS)):
        before = state.log_score()
        sweep(state, greedy=True)
        after = state.log_score()
        if after - before <= _SETTLED * abs(after) or after + remaining * (after - before) < goal:
            break


def _merge_while_it_pays(state: State, kind: int) -> None:
    for cluster in state.clusters(kind):
        state.move_to_best(state.members(kind, cluster))


def _merge_through_losses(state: State, kind: int) -> None:
    """Merge down to one cluster, then go back to the best point on the way.

    Clusters fitted to noise prop one another up: no one merge pays, though all together do.
    """
    height, best = state.log_score(), state.seats.copy()
    while len(clusters := state.clusters(kind)) > 1:
        state.move_to_best(state.members(kind, clusters[0]), new=False)
        if state.log_score() > height:
            height, best = state.log_score(), state.seats.copy()
    state.assign(best)


def _split_where_it_pays(state: State, kind: int) -> None:
    for cluster in state.clusters(kind):
        before, members = state.log_score(), state.members(kind, cluster)
        if state.out_of_time:
            break
        _split_cluster(state, kind, cluster)
        if state.log_score() < before:
            state.move(members[state.seats[members] != cluster], cluster)


def _split_cluster(state: State, kind: int, cluster: int) -> None:
    members = state.rng.permutation(state.members(kind, cluster))
    if len(members) > 1 and (free := state.free_cluster(kind)):
        split(state, members[0], members[1], free)
        state.allocate(members[2:], (cluster, free))


def _any_cluster(state: State, kind: int) -> Integers:
    return state.members(kind, int(state.rng.choice(state.clusters(kind))))


def _split(state: State, kind: int) -> None:
    _split_cluster(state, kind, int(state.rng.choice(state.seats[state.kinds == kind])))


def _merge(state: State, kind: int) -> None:
    state.move_to_best(_any_cluster(state, kind), new=False)


def _recut(state: State, kind: int) -> None:
    """Draw the border between a cluster and its nearest neighbour afresh."""
    members = _any_cluster(state, kind)
    state.move_to_best(members, new=False)
    _split_cluster(state, kind, int(state.seats[members[0]]))


def _dissolve(state: State, kind: int) -> None:
    members = _any_cluster(state, kind)
    state.move(members, NOWHERE)
    state.gibbs(state.rng.permutation(members), new=False)


_CHANGES = (_split, _split, _recut, _recut, _merge, _dissolve)
