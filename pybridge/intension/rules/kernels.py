"""The compiled walk that counts the proofs of many path rules at once."""

import numpy as np
from numpy.typing import NDArray

from intension.runtime.jit import bare_kernel, popcount

__all__ = ["MAX_LENGTH", "index_steps", "walk"]

MAX_LENGTH = 8

_STEPS_PER_WORD = 63

type Ints = NDArray[np.int32]
type StepIndex = tuple[NDArray[np.int64], Ints]


def index_steps(owners: Ints, steps: Ints, shape: tuple[int, int]) -> StepIndex:
    """Index a sorted list of distinct (owner, step), with `shape` bounding the two.

    Returns each owner's steps as words of bits, and the position in the list where each word's
    steps begin. One AND then finds the steps that an entity has and a rule wants.
    """
    masks = np.zeros((shape[0], shape[1] // _STEPS_PER_WORD + 1), np.int64)
    word, bit = np.divmod(steps.astype(np.int64), _STEPS_PER_WORD)
    np.add.at(masks, (owners, word), 1 << bit)
    sizes = np.bitwise_count(masks)
    return masks, (sizes.cumsum().reshape(masks.shape) - sizes).astype(np.int32)


@bare_kernel
def walk(
    graph: tuple[NDArray[np.int64], Ints, Ints, Ints],
    trie: tuple[NDArray[np.int64], Ints, Ints, NDArray[np.bool_]],
    sources: Ints,
    scratch: tuple[Ints, Ints, Ints, Ints, Ints, NDArray[np.int64]],
    table: tuple[Ints, Ints, Ints, NDArray[np.float32]],
) -> tuple[int, int]:
    """Fill a sparse table with a row for each pair that some path joins, and a column a path.

    Returns the numbers of sources done and rows filled, stopping early when the table is full.
    The proofs from one source are first chained by where they end, then added up end by end.
    """
    has, first_run, run_start, target = graph
    wants, first_child, path_at, is_inner = trie
    latest, reached, proof_path, earlier, cell_of, stack = scratch
    pairs, starts, columns, counts = table
    rows = cells = starts[0] = 0
    for done in range(len(sources)):
        source = sources[done]
        proofs = ends = 0
        if path_at[0] >= 0:
            reached[0], latest[source], proof_path[0], earlier[0] = source, 0, path_at[0], -1
            proofs = ends = 1
        # At `entity` and trie `node`, the edges up to `stop` lead to `child`. The steps after
        # theirs are the bits of `pending`, and those in the words after `word`.
        depth, entity, node, word = 0, np.int64(source), 0, -1
        pending = child = edge = stop = 0
        stack[0, 0] = entity
        while True:
            if edge < stop:
                end = target[edge]
                edge += 1
                fresh = True
                for before in range(depth + 1):
                    fresh &= stack[before, 0] != end
                if path_at[child] >= 0 and (fresh or depth == 0):
                    if cells + proofs + 3 >= len(columns):
                        return done, rows
                    if latest[end] < 0:
                        reached[ends] = end
                        ends += 1
                    proof_path[proofs], earlier[proofs] = path_at[child], latest[end]
                    latest[end] = proofs
                    proofs += 1
                if fresh and is_inner[child]:
                    frame = stack[depth]
                    frame[1], frame[2], frame[3] = node, word, pending
                    frame[4], frame[5], frame[6] = child, edge, stop
                    depth, entity, node, word = depth + 1, np.int64(end), child, -1
                    pending = edge = stop = 0
                    stack[depth, 0] = entity
            elif pending:
                lower = (pending & -pending) - 1
                pending &= pending - 1
                child = 1 + first_child[node, word] + popcount(wants[node, word] & lower)
                run = first_run[entity, word] + popcount(has[entity, word] & lower)
                edge, stop = run_start[run], run_start[run + 1]
            elif word + 1 < has.shape[1]:
                word += 1
                pending = has[entity, word] & wants[node, word]
            elif depth:
                depth -= 1
                frame = stack[depth]
                entity, node, word, pending = frame[0], frame[1], frame[2], frame[3]
                child, edge, stop = frame[4], frame[5], frame[6]
            else:
                break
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
