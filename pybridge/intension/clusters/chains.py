"""Several chains that search in rounds, then sample the posterior from the best that each found."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from intension.clusters import moves, search
from intension.clusters.data import Dataset
from intension.clusters.hyperparameters import Fixed
from intension.clusters.kernels import Layout
from intension.clusters.layout import cluster_limit, lay_out
from intension.clusters.posterior import Agreement, Posterior, Sample, adjusted_rand
from intension.clusters.state import State
from intension.errors import InputError
from intension.runtime.deadline import Deadline
from intension.runtime.progress import Progress, note
from intension.runtime.workers import Workers

__all__ = ["Effort", "infer"]

_MANY_CELLS = 50_000
_USUAL, _USUAL_IF_MANY = 4, 2  # Chains, and rounds without a timeout.
_PATIENCE = 20  # With a timeout: rounds in a row that find nothing better.
_KICKS = 60  # In a round.
# Bounds on each chain's work, of which a core does about 100 million units a second.
_START_WORK = 800_000_000
_ROUND_WORK = 150_000_000
_SAMPLING_WORK = 300_000_000
_SEARCH_SHARE = 0.85
_SAME_SCORE = 0.01
_SAME_PARTITION = 0.98


@dataclass(frozen=True)
class Effort:
    """How much to do. Only a deadline makes the result depend on the machine."""

    chains: int | None = None
    samples: int = 100
    seed: int = 0
    deadline: Deadline = field(default_factory=Deadline)
    workers: Workers = field(default_factory=Workers)

    def __post_init__(self) -> None:
        for name, count in (("chains", self.chains), ("samples", self.samples)):
            if count is not None and count < 1:
                raise InputError(f"the number of {name} must be 1 or more, not {count}")


class _Task(NamedTuple):
    data: Dataset
    layout: Layout
    fixed: Fixed
    seed: tuple[int, ...]
    deadline: Deadline
    best: Sample | None
    samples: int = 0

    def state(self) -> State:
        state = State(self.data, self.layout, np.random.default_rng(self.seed), self.deadline)
        if self.best:
            state.restore(self.best)
        return state


def infer(
    data: Dataset,
    fixed: Fixed,
    effort: Effort,
    improved: Callable[[Sample], None] = lambda _: None,
) -> tuple[Posterior, Agreement]:
    """Return the posterior and whether the chains agree. `improved` hears of each new best."""
    base = _Task(data, lay_out(data), fixed, (), effort.deadline, None)
    deadline = _load_kernels(base)
    searching = deadline.share(_SEARCH_SHARE)
    bests = _search(base._replace(deadline=searching), effort, improved)
    late = searching.expired
    shares = map(len, np.array_split(range(effort.samples), len(bests)))
    tasks = [
        base._replace(seed=(effort.seed, chain), deadline=deadline, best=best, samples=share)
        for chain, (best, share) in enumerate(zip(bests, shares, strict=True))
    ]
    with Progress("sampling", len(tasks)) as progress:
        samples: list[Sample] = []
        for chain, drawn in enumerate(effort.workers.map(_sample, tasks)):
            samples += drawn
            bests[chain] = max([bests[chain], *drawn], key=fixed.rank)
            progress.advance()
    best = max(bests, key=fixed.rank)
    limit = cluster_limit(data)
    if best.labels.max() + 1 == limit < max(map(len, data.types.values())):
        note(f"a type has {limit} clusters, the most that these relations' blocks leave room for")
    agreement = _compare(data, bests, fixed)
    agreement = agreement._replace(cut_short=late and not agreement.agree)
    return Posterior(data, best, samples or [best]), agreement


def _load_kernels(task: _Task) -> Deadline:
    """Compile or load the kernels once for all workers, and return the deadline that then holds.

    Compiling counts against a timeout, except that it never takes more than a fifth of it.
    """
    deadline, started = task.deadline, time.time()
    state = task.state()
    state.move(np.array([0]), 1)
    state.log_likelihood_under(1.0)
    if deadline.timeout is None:
        return deadline
    excess = max(0.0, time.time() - started - deadline.timeout / 5)
    return Deadline(deadline.timeout + excess, deadline.started)


def _search(base: _Task, effort: Effort, improved: Callable[[Sample], None]) -> list[Sample]:
    """Return each chain's best, once they agree or rounds, patience or time run out."""
    usual = _USUAL if base.data.listed < _MANY_CELLS else _USUAL_IF_MANY
    rank, timed = base.fixed.rank, base.deadline.timeout is not None
    bests: dict[int, Sample] = {}
    latest: dict[int, Sample] = {}
    record, rounds, last_round = -np.inf, 0, usual
    with Progress("searching") as progress:
        while rounds < last_round:
            rounds += 1
            tasks = [
                base._replace(seed=(effort.seed, chain, rounds), best=latest.get(chain))
                for chain in range(effort.chains or usual)
            ]
            for chain, found in enumerate(effort.workers.map(_search_round, tasks)):
                if found is None:
                    continue
                bests[chain] = max(bests.get(chain, found), found, key=rank)
                if rank(found) > record + _SAME_SCORE:
                    record, last_round = rank(found), rounds + _PATIENCE if timed else usual
                    improved(found)
                # A chain that has stalled behind the leader does better to start again.
                stalled = chain in latest and rank(found) < rank(latest[chain]) + _SAME_SCORE
                latest[chain] = found
                if timed and stalled and rank(found) < record - _SAME_SCORE:
                    del latest[chain]
                progress.advance(status=f"log score {max(bests.values(), key=rank).log_score:.1f}")
            if base.deadline.expired or _compare(base.data, [*bests.values()], base.fixed).agree:
                break
    return list(bests.values())


def _search_round(task: _Task) -> Sample | None:
    """Return a chain's best after one more round. Out of time, only the first chain starts."""
    _, chain, number = task.seed
    if task.deadline.expired and (chain, number) != (0, 1):
        return task.best
    state = task.state()
    if task.best is None:
        search.start(state, task.fixed, _START_WORK)
    return search.improve(state, task.fixed, _KICKS, _ROUND_WORK)


def _sample(task: _Task) -> list[Sample]:
    """Return a chain's samples: fewer than were asked for if work or time runs out."""
    if task.deadline.expired:
        return []
    state, samples = task.state(), list[Sample]()
    # The chain starts at a mode, from which it needs only a short walk.
    for steps in (10, *[2] * task.samples)[: task.samples]:
        for _ in range(steps):
            moves.step(state, task.fixed)
            if state.work > _SAMPLING_WORK / 2 or task.deadline.expired:
                break
        samples.append(state.snapshot())
        if state.work > _SAMPLING_WORK or task.deadline.expired:
            break
    return samples


def _compare(data: Dataset, bests: Sequence[Sample], fixed: Fixed) -> Agreement:
    best = max(bests, key=fixed.rank)
    similarities = tuple(
        min(adjusted_rand(best.labels[span], each.labels[span]) for span in data.spans.values())
        for each in bests
    )
    agree = len(bests) > 1 and all(
        similarity >= _SAME_PARTITION or fixed.rank(each) > fixed.rank(best) - _SAME_SCORE
        for each, similarity in zip(bests, similarities, strict=True)
    )
    return Agreement(tuple(each.log_score for each in bests), similarities, agree)
