"""Counting the proofs of path rules.

A proof of two or more steps visits no entity twice. So it cannot use a fact that joins its two
ends, and no fact is ever part of its own proof.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from intension.errors import LimitError
from intension.facts.tables import Mask, Relation, Rows
from intension.rules.graph import Graph, Path
from intension.rules.kernels import MAX_LENGTH, index_steps, walk

__all__ = ["PathCounter"]

_CELLS = 2**20
_MAX_CELLS = 2**26


class PathCounter:
    """Follows a set of distinct paths through a graph, sharing the work on common beginnings."""

    def __init__(self, graph: Graph, paths: Sequence[Path]) -> None:
        self._graph = graph
        self._width = len(paths)
        # In this order the children of each node of the trie stand together, sorted by step.
        levels = [{*paths}]
        while parents := {path[:-1] for path in levels[-1] if len(path) > 1}:
            levels.append(parents)
        branches = sorted(sorted(set().union(*levels) - {()}), key=len)
        nodes = {path: node for node, path in enumerate([(), *branches])}
        parent = np.array([nodes[path[:-1]] for path in branches], np.int32)
        step = np.array([path[-1] for path in branches], np.int32)
        path_at = np.full(len(nodes), -1, np.int32)
        path_at[[nodes[path] for path in paths]] = np.arange(len(paths))
        wants, first_child = index_steps(parent, step, (len(nodes), graph.steps))
        self._trie = wants, first_child, path_at, wants.any(axis=1)

    def counts(self, sources: NDArray[np.int32]) -> Iterator[tuple[Rows, sparse.csr_array]]:
        """Yield in batches the pairs joined from these sources, and their proofs by each path."""
        sources, cells = np.ascontiguousarray(sources, np.int32), _CELLS
        while len(sources):
            done, pairs, counts = self._walk(sources, cells)
            sources = sources[done:]
            if done:
                yield pairs, counts
            elif (cells := 4 * cells) > _MAX_CELLS:
                cause = f"one entity starts more proofs than the limit of {_MAX_CELLS:,}"
                raise LimitError(cause, mend="learn with a smaller --max-length")

    def table(
        self,
        wanted: Rows,
        also: Callable[[sparse.csr_array], Mask] | None = None,
    ) -> tuple[Rows, sparse.csr_array]:
        """Return the wanted pairs in some order, and their proofs by each path.

        With `also`, pairs are added that it picks, by their counts, from all that the paths join.
        """
        asked = Relation(wanted)
        sources = np.arange(self._graph.size) if also else np.unique(wanted[:, 0])
        rows, tables = [wanted[:0]], []
        for pairs, counts in self.counts(sources.astype(np.int32)):
            kept = asked.contains(pairs) | (also(counts) if also else False)
            rows.append(pairs[kept])
            tables.append(counts[kept])
        rows.append(asked.rows[~Relation(np.concatenate(rows)).contains(asked.rows)])
        tables.append(sparse.csr_array((len(rows[-1]), self._width), dtype=np.float32))
        return np.concatenate(rows), sparse.vstack(tables, format="csr")

    def _walk(self, sources: NDArray[np.int32], cells: int) -> tuple[int, Rows, sparse.csr_array]:
        size = self._graph.size
        starts, columns, proof_path, earlier = np.empty((4, cells), np.int32)
        pairs, counts = np.empty((cells, 2), np.int32), np.empty(cells, np.float32)
        latest, reached = np.full((2, size), -1, np.int32)
        cell_of = np.full(self._width, -1, np.int32)
        stack = np.empty((MAX_LENGTH, 7), np.int64)
        scratch = latest, reached, proof_path, earlier, cell_of, stack
        table = pairs, starts, columns, counts
        done, rows = walk((*self._graph.adjacency,), self._trie, sources, scratch, table)
        filled = counts[: starts[rows]], columns[: starts[rows]], starts[: rows + 1]
        return done, pairs[:rows], sparse.csr_array(filled, shape=(rows, self._width))
