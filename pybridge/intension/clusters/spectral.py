"""A first partition from the data's singular vectors.

In a large sparse graph every random partition looks alike, so Gibbs sampling has no slope to climb.
The guess made here has too many clusters on purpose: merging is easier than splitting.
"""

import math
import warnings
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from intension.clusters.data import Dataset, Integers
from intension.runtime.deadline import Deadline

if TYPE_CHECKING:
    from scipy.sparse import csr_array

__all__ = ["first_guess"]

type _Points = NDArray[np.float32]

_SMALL_TYPE = 200  # A type up to this size starts at random.
_RANDOM_CLUSTERS = 20
_RANDOM_BLOCKS = 20_000
_DIMENSIONS = (32, 128, 320)
_POWER_STEPS = 8
_CLEAR_GAP = 1.05
_POINTS_PER_CENTRE = 100


def first_guess(
    data: Dataset, limits: Integers, rng: np.random.Generator, deadline: Deadline
) -> tuple[Integers, bool]:
    """Return seats from 1 to each type's limit, and whether any come from the spectrum."""
    arity = max(len(relation.types) for relation in data.relations)
    at_random = min(_RANDOM_CLUSTERS, math.ceil(_RANDOM_BLOCKS ** (1 / arity)))
    seats, informed = [], False
    for (kind, names), limit in zip(data.types.items(), limits.tolist(), strict=True):
        if len(names) > _SMALL_TYPE and (links := _links(data, kind)).nnz:
            seats.append(_group(_embed(links, rng, deadline), limit, rng))
            informed = True
        else:
            seats.append(rng.integers(min(at_random, limit), size=len(names)))
    return np.concatenate(seats) + 1, informed


def _links(data: Dataset, kind: str) -> "csr_array":
    """Return a matrix with a row for each entity, and a column for each context it can fill."""
    from scipy.sparse import csr_array, diags_array, hstack

    parts = []
    for relation in data.relations:
        for axis in (axis for axis, along in enumerate(relation.types) if along == kind):
            others = relation.true.copy()
            others[:, axis] = 0
            shape = [len(data.types[along]) for along in relation.types]
            used, columns = np.unique(np.ravel_multi_index(others.T, shape), return_inverse=True)
            entries = np.ones(len(columns), np.float32), (relation.true[:, axis], columns)
            parts.append(csr_array(entries, shape=(shape[axis], len(used) + 1)))
    links = hstack(parts, format="csr")
    # Scaling by degree, padded with its mean, keeps hubs and twigs out of the leading vectors.
    rows, columns = (
        diags_array(1 / np.sqrt(degree + degree.mean() + 1)) for degree in map(links.sum, (1, 0))
    )
    return csr_array(rows @ links @ columns)


def _embed(links: "csr_array", rng: np.random.Generator, deadline: Deadline) -> _Points:
    """Return the left singular vectors above the last clear gap in the spectrum."""
    for dimensions in _DIMENSIONS:
        vectors, values = _leading_vectors(links, min(dimensions, *links.shape), rng, deadline)
        # The last values have not converged, and the first only reflects the degrees.
        trusted = values[: len(values) * 7 // 8]
        gaps = np.flatnonzero(trusted[1:-1] > _CLEAR_GAP * trusted[2:])
        if len(gaps):
            return vectors[:, : gaps[-1] + 2]
        if deadline.expired or dimensions * 8 > links.shape[0]:
            break
    return vectors[:, : _DIMENSIONS[0]]


def _leading_vectors(
    links: "csr_array", count: int, rng: np.random.Generator, deadline: Deadline
) -> tuple[_Points, _Points]:
    """Return left singular vectors and values, largest first, by subspace iteration.

    The libraries' solvers orthogonalise by QR, which at this shape costs ten times the products.
    """
    vectors = rng.standard_normal((links.shape[0], count), np.float32)
    for _ in range(_POWER_STEPS):
        vectors = links @ (links.T @ vectors)
        squares, rotation = np.linalg.eigh(vectors.T @ vectors)
        lengths = np.sqrt(np.maximum(squares, 1e-6 * squares[-1]))[::-1]
        vectors = vectors @ (rotation[:, ::-1] / lengths)
        if deadline.expired:
            break
    return vectors, np.sqrt(lengths)


def _group(points: _Points, limit: int, rng: np.random.Generator) -> Integers:
    """Return k-means labels for the points' directions, with more groups than dimensions."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import normalize

    points = normalize(points)
    count = min(points.shape[1] * 3 // 2 + 2, limit, len(points))
    sample = points[rng.permutation(len(points))[: count * _POINTS_PER_CENTRE]]
    means = KMeans(count, max_iter=15, random_state=int(rng.integers(2**32)))
    with warnings.catch_warnings(
        action="ignore", category=ConvergenceWarning
    ):  # Few points differ.
        return np.asarray(means.fit(sample).predict(points), np.int64)
