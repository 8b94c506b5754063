"""Packing a data set into the arrays that the kernel reads."""

import math

import numpy as np
from numpy.typing import NDArray

from intension.clusters.data import Dataset, Relation
from intension.clusters.kernels import NOWHERE, Layout, Seating
from intension.errors import LimitError

__all__ = ["cluster_limit", "empty_seating", "lay_out", "table_shapes"]

MAX_CLUSTERS = 1000
MAX_BLOCKS = 2**23


def cluster_limit(data: Dataset) -> int:
    """Return the most clusters that a type may have, so that the tables of blocks fit in memory."""
    limit = MAX_CLUSTERS
    while sum(map(math.prod, _shapes(data, limit))) > MAX_BLOCKS:
        limit = limit * 9 // 10
        if limit < 2:
            cause = f"two clusters a type already make more blocks than the limit of {MAX_BLOCKS}"
            raise LimitError(cause, mend="use fewer relations, or relations with fewer arguments")
    return limit


def table_shapes(data: Dataset) -> list[tuple[int, ...]]:
    """Return the shape of each relation's table of blocks. They lie end to end in `counts`."""
    return _shapes(data, cluster_limit(data))


def lay_out(data: Dataset) -> Layout:
    """Return the data as the kernel reads them."""
    kinds = {kind: number for number, kind in enumerate(data.types)}
    lengths = np.array([len(names) for names in data.types.values()])
    widest = max(len(relation.types) for relation in data.relations)
    shapes = np.zeros((len(data.relations), 4 + 2 * widest), np.int64)
    offset = 0
    for row, relation, shape in zip(shapes, data.relations, table_shapes(data), strict=True):
        row[:4] = offset, relation.closed, 2 * relation.weight, len(shape)
        for axis, kind in enumerate(relation.types):
            row[4 + 2 * axis : 6 + 2 * axis] = kinds[kind], math.prod(shape[axis + 1 :])
        offset += math.prod(shape)

    cells = np.concatenate([_cells(data, *each, widest) for each in enumerate(data.relations)])
    members = cells[:, 3:]
    # Each cell is filed once under each distinct entity in it.
    distinct = members >= 0
    for axis in range(1, widest):
        distinct[:, axis] &= (members[:, :axis] != members[:, [axis]]).all(axis=1)
    owners = members[distinct]
    filed = np.nonzero(distinct)[0][np.argsort(owners, kind="stable")]
    return Layout(
        kinds=np.repeat(np.arange(len(kinds)), lengths),
        slots=np.minimum(lengths, cluster_limit(data)) + 1,
        shapes=shapes,
        starts=np.append(0, np.bincount(owners, minlength=data.size).cumsum()),
        cells=cells[filed],
    )


def empty_seating(data: Dataset) -> Seating:
    """Return a seating with nobody in it. Pages of it that are never touched take no memory."""
    shapes = table_shapes(data)
    # Listing a relation's blocks in slot 0 takes up to their number of rows for each axis.
    rows = 1 + sum((len(s) + 1) * sum(math.prod(s) // side for side in s) for s in shapes)
    return Seating(
        seats=np.full(data.size, NOWHERE),
        sizes=np.zeros((len(data.types), max(map(max, shapes)) + 1), np.int64),
        tops=np.zeros(len(data.types), np.int64),
        counts=np.zeros((sum(map(math.prod, shapes)), 2), np.int64),
        profile=np.empty((rows, 5), np.int64),
        ceilings=np.empty(rows),
    )


def _shapes(data: Dataset, limit: int) -> list[tuple[int, ...]]:
    slots = {kind: min(len(names), limit) + 1 for kind, names in data.types.items()}
    return [tuple(slots[kind] for kind in relation.types) for relation in data.relations]


def _cells(data: Dataset, number: int, relation: Relation, widest: int) -> NDArray[np.int32]:
    """Return a relation's listed cells, with what each changes in its block's counts."""
    listed = data.positions(relation, np.concatenate([relation.true, relation.other]))
    cells = np.full((len(listed), 3 + widest), -1, np.int32)
    cells[: len(relation.true), :3] = number, 1, -1 if relation.closed else 0
    cells[len(relation.true) :, :3] = number, 0, -1 if relation.closed else 1
    cells[:, 3 : 3 + len(relation.types)] = listed
    return cells
