"""`learn clusters`: discover kinds of entity, and the laws between the kinds."""

import os
import time
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from intension.api.cluster_result import ClusterResult
from intension.clusters.data import Dataset
from intension.clusters.hyperparameters import Fixed
from intension.clusters.posterior import Posterior, Sample
from intension.errors import InputError
from intension.files.cluster_data import Source, read_dataset
from intension.files.cluster_model import write_posterior
from intension.runtime.deadline import Deadline, anytime
from intension.runtime.paths import FilePath
from intension.runtime.progress import note
from intension.runtime.workers import Workers

__all__ = ["learn_clusters"]

_CELLS_WORTH_PROCESSES = 5000
_SECONDS_WORTH_PROCESSES = 10
_MOST_JOBS = 4
_SPARSE = 0.2
_CHECKPOINT_SECONDS = 5


def learn_clusters(
    *data: Source,
    missing: Source | None = None,
    unlisted: Literal["false", "missing"] = "false",
    types: Sequence[str] = (),
    undirected: bool = False,
    alpha: float | None = None,
    beta: float | None = None,
    chains: int | None = None,
    samples: int = 100,
    output: FilePath | None = None,
    seed: int = 0,
    timeout: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> ClusterResult:
    """Return the best partition of each type of entity, with samples from the posterior.

    Each of `data` is a table (triples, edges, tuples, or entities by features), a file of Prolog
    facts or a networkx graph. `alpha` and `beta` are inferred unless given. Without a `timeout`
    the result depends on the seed alone. Bad input raises `InputError`.

    >>> learn_clusters([(a, b) for a in "abc" for b in "xyz"]).clusters
    {'entity': [['a', 'b', 'c'], ['x', 'y', 'z']]}
    """
    with anytime(timeout) as deadline:
        fixed = Fixed(alpha, beta)
        if unlisted not in ("false", "missing"):
            raise InputError(f"unlisted cells are `false` or `missing`, not `{unlisted}`")
        closed = unlisted == "false"
        dataset = read_dataset(data, missing, types, closed=closed, undirected=undirected)
        _warn_of_symmetry(dataset)
        from intension.clusters.chains import Effort, infer  # Loads numba.

        workers = Workers(_usual_jobs(dataset, deadline) if jobs is None else jobs, scheduler)
        effort = Effort(chains, samples, seed, deadline, workers)
        posterior, agreement = infer(dataset, fixed, effort, _checkpoint(dataset, output))
    result = ClusterResult(posterior, agreement, fixed)
    if output is not None:
        result.save(output)
    return result


def _warn_of_symmetry(data: Dataset) -> None:
    """Links listed both ways count twice, which in a sparse graph makes clusters out of noise."""
    pairings = [each for each in data.relations if each.types == (each.types[0],) * 2]
    if len(pairings) == 1 and not (relation := pairings[0]).undirected:
        mirrored = relation.true[np.argsort(relation.true[:, 1], kind="stable"), ::-1]
        if 0 < data.link_rate(relation) < _SPARSE and np.array_equal(mirrored, relation.true):
            note(f"{relation.predicate} is symmetric: --undirected would count each pair once")


def _usual_jobs(data: Dataset, deadline: Deadline) -> int:
    """Each process takes about a second to start, which a small or hurried run never wins back."""
    if data.listed < _CELLS_WORTH_PROCESSES or deadline.remaining < _SECONDS_WORTH_PROCESSES:
        return 1
    return min(os.cpu_count() or 1, _MOST_JOBS)


def _checkpoint(data: Dataset, output: FilePath | None) -> Callable[[Sample], None]:
    """Return a function that keeps a long run's best partition on disk, at little cost in time."""
    due = time.monotonic() + _CHECKPOINT_SECONDS

    def keep(best: Sample) -> None:
        nonlocal due
        if output is not None and (started := time.monotonic()) >= due:
            write_posterior(output, Posterior(data, best, ()))
            due = started + 10 * (time.monotonic() - started)

    return keep
