"""Finding the paths that join the two ends of a relation's facts."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intension.errors import LimitError
from intension.facts.tables import Relation, Rows
from intension.rules.graph import Graph, Path
from intension.rules.model import Floats
from intension.runtime.deadline import Deadline

__all__ = ["Reach", "mine_paths"]

# Work is counted in table rows, so that what is found does not depend on the machine.
_WORK_PER_ROOT_FACT = 50_000
_MAX_WORK_PER_FACT = 6_000
_BATCH_ROWS = 200_000
_MAX_ROWS = 5_000_000

_MAX_PATHS = 1_200
_MIN_CONFIDENCE = 0.001
_PROOFS_PER_FACT = 3_000
_SPARE_PROOFS = 100_000
_MAX_TWO_STEP_PATHS = 5_000
_MAX_TWO_STEP_PROOFS = 5_000_000


class Reach(NamedTuple):
    """Estimates of the facts that a rule proves, and of its proofs of any pair."""

    support: float
    proofs: float


class _Survey(NamedTuple):
    """Paths of one length, the facts among those studied that each proves, and in how many ways."""

    paths: NDArray[np.int64]
    support: NDArray[np.intp]
    proofs: Floats
    studied: int
    work: int


class _Find(NamedTuple):
    merit: float
    cost: float
    path: Path
    reach: Reach


def mine_paths(
    graph: Graph, relation: int, max_length: int, random: np.random.Generator, deadline: Deadline
) -> dict[Path, Reach]:
    """Return the paths worth weighing for a relation.

    The shortest are all offered, since one that proves no fact makes a good negative rule.
    """
    facts = random.permutation(graph.pairs(relation))
    paths: dict[Path, Reach] = {(): Reach(1, graph.size)}
    for step in np.flatnonzero(graph.step_sizes).tolist():
        if step != 2 * relation:
            paths[step,] = Reach(1, graph.step_sizes[step])
    finds = sorted(_finds(graph, facts, max_length, deadline), reverse=True)[:_MAX_PATHS]
    allowance: float = _SPARE_PROOFS + _PROOFS_PER_FACT * len(facts)
    for find in sorted(finds, key=lambda find: find.cost / find.reach.support):
        if (allowance := allowance - find.cost) >= 0:
            paths[find.path] = find.reach
    if max_length >= 2 and not deadline.expired:
        paths = _two_step_paths(graph) | paths
    return paths


def _two_step_paths(graph: Graph) -> dict[Path, Reach]:
    """Return every path of two steps if the graph has few enough, and otherwise none."""
    first, second = graph.fan_out.nonzero()
    proofs = graph.step_sizes[first] * graph.fan_out[first, second]
    if len(proofs) > _MAX_TWO_STEP_PATHS or proofs.sum() > _MAX_TWO_STEP_PROOFS:
        return {}
    paths = zip(first.tolist(), second.tolist(), strict=True)
    return {path: Reach(0, count) for path, count in zip(paths, proofs.tolist(), strict=True)}


def _finds(graph: Graph, facts: Rows, max_length: int, deadline: Deadline) -> Iterator[_Find]:
    """Yield promising paths, growing longer while a fair sample of the facts can be studied."""
    budget = int(_WORK_PER_ROOT_FACT * len(facts) ** 0.5)
    mean_degree = len(graph.edges) / graph.size
    for length in range(2, max_length + 1):
        if deadline.expired or graph.steps**length >= 2**62:
            return
        survey = _survey(graph, facts, length, budget, deadline)
        yield from _promising(graph, survey, len(facts), needed=min(length, 3))
        work_per_fact = survey.work / max(survey.studied, 1)
        if work_per_fact > _MAX_WORK_PER_FACT or 3 * work_per_fact * mean_degree > budget:
            return


def _promising(graph: Graph, survey: _Survey, facts: int, needed: int) -> Iterator[_Find]:
    """Yield the best paths that prove at least the `needed` number of the facts studied."""
    common = survey.support >= needed
    paths, scale = survey.paths[common], facts / max(survey.studied, 1)
    support, hits = scale * survey.support[common], scale * survey.proofs[common]
    branching = graph.fan_out[paths[:, :-1], paths[:, 1:]].cumprod(axis=1)
    prefixes = graph.step_sizes[paths[:, :1]] * branching
    proofs = np.maximum(prefixes[:, -1], hits)
    confidence = hits / (proofs + 5)
    merit = support * np.sqrt(confidence) * 0.8 ** paths.shape[1] * (confidence >= _MIN_CONFIDENCE)
    cost = np.maximum(prefixes.max(axis=1), proofs)
    for best in np.argsort(-merit, kind="stable")[: min(_MAX_PATHS, np.count_nonzero(merit))]:
        path = tuple(paths[best].tolist())
        yield _Find(merit[best], cost[best], path, Reach(support[best], proofs[best]))


def _survey(graph: Graph, facts: Rows, length: int, budget: int, deadline: Deadline) -> _Survey:
    """Tally the paths of one length over as many of the facts as the budget allows."""
    codes, counts = [np.empty(0, np.int64)], [np.empty(0, np.intp)]
    tried = studied = work = 0
    while tried < len(facts) and work < budget and not deadline.expired:
        affordable = min(_BATCH_ROWS, budget - work) * tried // max(work, 1)
        batch = facts[tried:][: max(1, min(affordable, 4 * tried, 2**62 // graph.steps**length))]
        tried += len(batch)
        try:
            fact, code, rows = _proofs(graph, batch, length)
        except LimitError:  # These facts lie between hubs, where a path says little.
            work += _BATCH_ROWS
            continue
        studied, work = studied + len(batch), work + rows
        keys, count = np.unique(code * len(batch) + fact, return_counts=True)
        codes.append(keys // len(batch))
        counts.append(count)
    found, which, support = np.unique(np.hstack(codes), return_inverse=True, return_counts=True)
    paths = found[:, None] // graph.steps ** np.arange(length)[::-1] % graph.steps
    return _Survey(paths, support, np.bincount(which, np.hstack(counts)), studied, work)


def _proofs(graph: Graph, facts: Rows, length: int) -> tuple[Rows, NDArray[np.int64], int]:
    """Return the fact and the path (its steps as digits) of every proof, and the work done.

    Proofs are grown from both ends of a fact, and joined in the middle.
    """
    near, near_code = _half_proofs(graph, facts[:, 0], (length + 1) // 2, backwards=False)
    far, far_code = _half_proofs(graph, facts[:, 1], length // 2, backwards=True)
    ends = Relation(np.column_stack([far[0], far[-1], np.arange(len(far_code), dtype=np.int32)]))
    left, right = ends.matches(np.column_stack([near[0], near[-1]]), (0, 1), _MAX_ROWS)
    right = ends.rows[right, 2]
    distinct = np.ones(len(left), np.bool_)
    later = [column[right] for column in far[1:-1]]
    for column in near[1:-1]:
        earlier = column[left]
        for entities in later:
            distinct &= earlier != entities
    work = len(near_code) + len(far_code) + len(left)
    left, right = left[distinct], right[distinct]
    return near[0][left], near_code[left] * graph.steps ** (length // 2) + far_code[right], work


def _half_proofs(
    graph: Graph, starts: NDArray[np.int32], length: int, backwards: bool
) -> tuple[list[NDArray[np.int32]], NDArray[np.int64]]:
    """Return columns (the start's position, then each entity visited), and each path's digits."""
    columns = [np.arange(len(starts), dtype=np.int32), starts]
    code = np.zeros(len(starts), np.int64)
    for taken in range(length):
        old, edge = graph.edges.matches(columns[-1][:, None], (0,), _MAX_ROWS)
        target = graph.adjacency.target[edge]
        fresh = np.all([column[old] != target for column in columns[1:]], axis=0)
        old, step = old[fresh], graph.edges.rows[edge[fresh], 1].astype(np.int64)
        columns = [*(column[old] for column in columns), target[fresh]]
        if backwards:
            code = code[old] + (step ^ 1) * graph.steps**taken
        else:
            code = code[old] * graph.steps + step
    return columns, code
