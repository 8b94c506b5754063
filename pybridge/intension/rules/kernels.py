"""The compiled walk that counts the proofs of many path rules at once."""

import numpy as np
from numpy.typing import NDArray

from intension.runtime.jit import kernel

__all__ = ["MAX_LENGTH", "walk"]

MAX_LENGTH = 8

type Ints = NDArray[np.int32]


@kernel
def walk(
    graph: tuple[Ints, Ints, Ints, Ints],
    trie: tuple[Ints, Ints],
    sources: Ints,
    scratch: tuple[Ints, Ints, Ints, Ints, Ints, Ints],
    table: tuple[Ints, Ints, Ints, NDArray[np.float32]],
) -> tuple[int, int]:
    """Fill a sparse table with a row for each pair that some path joins, and a column a path.

    Returns the numbers of sources done and rows filled, stopping early when the table is full.
    The proofs from one source are first chained by where they end, then added up end by end.
    """
    first, step, target, next_step = graph
    child, path_at = trie
    latest, reached, proof_path, earlier, cell_of, stack = scratch
    pairs, starts, columns, counts = table
    entity, node, edge = stack[0], stack[1], stack[2]
    rows = cells = starts[0] = 0
    for done in range(len(sources)):
        source = sources[done]
        proofs = ends = depth = 0
        if path_at[0] >= 0:
            reached[0], latest[source], proof_path[0], earlier[0] = source, 0, path_at[0], -1
            proofs = ends = 1
        entity[0], node[0], edge[0] = source, 0, first[source]
        while depth >= 0:
            taken = edge[depth]
            if taken == first[entity[depth] + 1]:
                depth -= 1
                continue
            branch = child[node[depth], step[taken]]
            if branch == 0:
                edge[depth] = next_step[taken]
                continue
            edge[depth] = taken + 1
            end = target[taken]
            fresh = True
            for before in range(depth + 1):
                fresh &= entity[before] != end
            if path_at[branch] >= 0 and (fresh or depth == 0):
                if cells + proofs + 2 >= len(columns):
                    return done, rows
                if latest[end] < 0:
                    reached[ends] = end
                    ends += 1
                proof_path[proofs], earlier[proofs] = path_at[branch], latest[end]
                latest[end] = proofs
                proofs += 1
            if fresh and branch < len(child):
                depth += 1
                entity[depth], node[depth], edge[depth] = end, branch, first[end]
        for place in range(ends):
            end = reached[place]
            proof, latest[end] = latest[end], -1
            while proof >= 0:
                path = proof_path[proof]
                if cell_of[path] < starts[rows]:
                    cell_of[path], columns[cells], counts[cells] = cells, path, 0
                    cells += 1
                counts[cell_of[path]] += 1
                proof = earlier[proof]
            pairs[rows, 0], pairs[rows, 1] = source, end
            rows += 1
            starts[rows] = cells
        if cells + 2 >= len(columns):
            return done + 1, rows
    return len(sources), rows
