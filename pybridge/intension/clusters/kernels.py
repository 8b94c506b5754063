"""The inner loop of the collapsed sampler: lift entities out, weigh each cluster, put them back.

Each type has numbered slots for its clusters, and `counts` has a row (true cells, false cells) for
each block of each relation. Slot 0 is kept for the entities in hand, so the blocks that involve it
are their *profile*: what they bring to whichever cluster takes them. Joining cluster `k` adds each
row of the profile to `counts[block + k * step]`. Rows are added one after another, so two that meet
in one block, as on the diagonal of a relation that uses a type twice, need no special case.

A seat is drawn by adding Gumbel noise to each cluster's log weight and taking the greatest. A
cluster can then be dropped, with no approximation, as soon as it cannot catch up with the leader.
Most are dropped within a few rows, so a draw costs about one profile and not one for each cluster.

Every move of the sampler and the search is made of calls to `reseat`, which keeps compiling short.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from intension.clusters.data import Floats, Integers
from intension.runtime.jit import bare, bare_kernel

__all__ = ["ANYWHERE", "NOWHERE", "Draw", "Evidence", "Layout", "Seating", "log_evidence", "reseat"]

NOWHERE = -1  # The seat of an entity whose cells are left out of the counts.
ANYWHERE = -2  # As a target: draw the seat.

_BLOCK, _STEP, _TRUE, _FALSE, _HALVES = range(5)  # The columns of a profile.
_OFFSET, _CLOSED, _WEIGHT, _ARITY, _AXES = range(5)  # The columns of `Layout.shapes`.

# An unsigned index needs no test for wrapping round; a literal argument compiles its callee again.
_index = cast(Callable[[int], int], np.uint64)
_variable = cast(Callable[[int], int], np.int64)


class Layout(NamedTuple):
    """The data, as the kernel reads them."""

    kinds: Integers  # The type of each entity.
    slots: Integers  # How many slots each type has, slot 0 included.
    shapes: Integers  # By relation: first block, closed, halves, arity, (type, stride) by axis.
    starts: Integers  # The cells of entity `e` are `cells[starts[e]:starts[e + 1]]`.
    cells: NDArray[np.int32]  # Relation, change to true count, change to false count, entities.


class Seating(NamedTuple):
    """A partition, its block counts, and scratch space."""

    seats: Integers
    sizes: Integers  # By type and slot.
    tops: Integers  # No slot of a type above its top is in use.
    counts: Integers
    profile: Integers
    ceilings: Floats


class Evidence(NamedTuple):
    """β, with tables of log Γ(β + n) and log Γ(2β + n)."""

    beta: float
    single: Floats
    double: Floats


class Draw(NamedTuple):
    """How seats are drawn."""

    log_alpha: float
    heat: float  # The power to which the likelihood is raised.
    noise: float  # 1 to sample, 0 to take the best.
    first: int  # If not 0, the only clusters on offer are `first` and `second`.
    second: int


@bare
def _log_rising(table: Floats, base: float, start: int, stop: int) -> float:
    """Return log Γ(base + stop) − log Γ(base + start)."""
    if start < len(table) and stop < len(table):
        return float(table[_index(stop)] - table[_index(start)])
    low, rise = base + start, stop - start
    if start < 100 or stop < 100:
        return math.lgamma(low + rise) - math.lgamma(low)
    # Stirling's series, arranged so that two huge terms do not cancel.
    high = low + rise
    tail = rise / (12 * low * high)
    return (low - 0.5) * math.log1p(rise / low) + rise * (math.log(high) - 1) - tail


@bare
def _log_gain(evidence: Evidence, true: int, false: int, more_true: int, more_false: int) -> float:
    """Return the change in a block's log marginal likelihood when it gains cells."""
    beta, single, double = evidence
    return (
        _log_rising(single, beta, true, true + more_true)
        + _log_rising(single, beta, false, false + more_false)
        - _log_rising(double, 2 * beta, true + false, true + false + more_true + more_false)
    )


@bare_kernel
def log_evidence(blocks: Integers, evidence: Evidence) -> float:
    """Return the log marginal likelihood of blocks, given as rows (true cells, false cells)."""
    total, none = 0.0, _variable(0)
    for block in range(len(blocks)):
        total += _log_gain(evidence, none, none, blocks[block, 0], blocks[block, 1])
    return total


@bare
def _tally(layout: Layout, seats: Integers, counts: Integers, entity: int) -> None:
    """Count an entity's listed cells into slot 0's blocks. The first in hand counts each cell."""
    cells, shapes = layout.cells, layout.shapes
    for cell in range(layout.starts[entity], layout.starts[entity + 1]):
        relation = _index(cells[cell, 0])
        block, first = shapes[relation, _OFFSET], -1
        for axis in range(shapes[relation, _ARITY]):
            member = cells[cell, 3 + axis]
            seat = seats[_index(member)]
            if seat == NOWHERE:
                first = -1
                break
            if seat == 0 and first < 0:
                first = member
            block += seat * shapes[relation, _AXES + 2 * axis + 1]
        if first == entity:
            counts[_index(block), 0] += cells[cell, 1]
            counts[_index(block), 1] += cells[cell, 2]


@bare
def _list_blocks(
    shapes: Integers, relation: int, kind: int, seating: Seating, low: int
) -> tuple[int, int]:
    """List a relation's blocks in slot 0, with their unlisted false cells; return their rows.

    Partial blocks grow by one axis at a time, in the unused part of the profile from `low` on.
    """
    profile, sizes = seating.profile, seating.sizes
    last = -1
    for axis in range(shapes[relation, _ARITY]):
        if shapes[relation, _AXES + 2 * axis] == kind:
            last = axis
    high = low + (last >= 0)
    profile[low, _BLOCK], profile[low, _STEP] = shapes[relation, _OFFSET], 0
    profile[low, _FALSE] = shapes[relation, _CLOSED]
    for axis in range(shapes[relation, _ARITY]):
        along, stride = shapes[relation, _AXES + 2 * axis], shapes[relation, _AXES + 2 * axis + 1]
        end = high
        for row in range(low, high):
            block, step, cells = profile[row, _BLOCK], profile[row, _STEP], profile[row, _FALSE]
            last_chance = axis == last and step == 0
            for cluster in range(1 if last_chance else seating.tops[along] + 1):
                if sizes[along, cluster] > 0:
                    profile[end, _BLOCK] = block + cluster * stride
                    profile[end, _STEP] = step + stride * (cluster == 0)
                    profile[end, _FALSE] = cells * sizes[along, cluster]
                    end += 1
        low, high = high, end
    return low, high


@bare
def _take_profile(shapes: Integers, seating: Seating, kind: int) -> int:
    """Move slot 0's tallies into the profile, telling rows first, and return its length."""
    profile, counts = seating.profile, seating.counts
    rows = linked = _variable(0)
    for relation in range(len(shapes)):
        low, high = _list_blocks(shapes, relation, kind, seating, rows)
        for row in range(low, high):
            block, step = _index(profile[row, _BLOCK]), profile[row, _STEP]
            true, false = counts[block, 0], counts[block, 1] + profile[row, _FALSE]
            counts[block, 0] = counts[block, 1] = 0
            into = rows
            if true > 0:
                for column in range(5):
                    profile[rows, column] = profile[linked, column]
                into = linked
                linked += 1
            profile[into, _BLOCK], profile[into, _STEP] = block, step
            profile[into, _TRUE], profile[into, _FALSE] = true, false
            profile[into, _HALVES] = shapes[relation, _WEIGHT]
            rows += 1
    # No cluster can predict a row's cells better than their own rate does.
    ceiling = 0.0
    for row in range(rows - 1, -1, -1):
        seating.ceilings[row] = ceiling
        true, false = profile[row, _TRUE], profile[row, _FALSE]
        if true > 0 and false > 0:
            rate = true / (true + false)
            fit = true * math.log(rate) + false * math.log1p(-rate)
            ceiling += 0.5 * profile[row, _HALVES] * fit
    return rows


@bare
def _pour(
    seating: Seating, evidence: Evidence, rows: int, cluster: int, sign: int, floor: float
) -> tuple[float, int]:
    """Add (`sign` 1) or remove (-1) the profile; return the change in log likelihood and rows done.

    This stops early, with −∞, once the change is sure to end below `floor`.
    """
    profile, counts = seating.profile, seating.counts
    change = 0.0
    for row in range(rows):
        block = _index(profile[row, _BLOCK] + cluster * profile[row, _STEP])
        true, false = sign * profile[row, _TRUE], sign * profile[row, _FALSE]
        gain = _log_gain(evidence, counts[block, 0], counts[block, 1], true, false)
        change += 0.5 * profile[row, _HALVES] * gain
        counts[block, 0] += true
        counts[block, 1] += false
        if change + seating.ceilings[row] < floor:
            return -np.inf, row + 1
    return change, rows


@bare
def _shift(counts: Integers, profile: Integers, rows: int, cluster: int, sign: int) -> None:
    """Add or remove the first rows of the profile, without weighing them."""
    for row in range(rows):
        block = _index(profile[row, _BLOCK] + cluster * profile[row, _STEP])
        counts[block, 0] += sign * profile[row, _TRUE]
        counts[block, 1] += sign * profile[row, _FALSE]


@bare
def _log_custom(size: int, group: int, log_alpha: float) -> float:
    """Return the restaurant's log weight for seating `group` entities at a table of `size`."""
    if size == 0:
        return log_alpha + math.lgamma(group)
    return math.log(size) if group == 1 else math.lgamma(size + group) - math.lgamma(size)


@bare_kernel
def reseat(
    entities: Integers,
    bounds: Integers,
    targets: Integers,
    draw: Draw,
    seed: int,
    layout: Layout,
    seating: Seating,
    evidence: Evidence,
) -> tuple[float, float, int]:
    """Move each group `entities[bounds[g]:bounds[g + 1]]`, which shares a seat, to `targets[g]`.

    Returns the change in log likelihood, the log probability of the choices made between
    `draw.first` and `draw.second` (forced or not), and the work done.
    """
    np.random.seed(seed)
    seats, sizes, tops, counts, profile, _ = seating
    change = log_chance = 0.0
    work, add = 0, _variable(1)
    for turn in range(len(bounds) - 1):
        low, high, target = bounds[turn], bounds[turn + 1], targets[turn]
        kind, home, group = layout.kinds[entities[low]], seats[entities[low]], high - low

        for index in range(low, high):
            seats[entities[index]] = 0
        for index in range(low, high):
            entity = entities[index]
            _tally(layout, seats, counts, entity)
            work += layout.starts[entity + 1] - layout.starts[entity]
        if home != NOWHERE:
            sizes[kind, home] -= group
        sizes[kind, 0] = group
        rows = _take_profile(layout.shapes, seating, kind)
        sizes[kind, 0] = 0
        at_home = 0.0
        if home != NOWHERE:
            at_home = -_pour(seating, evidence, rows, home, -add, -np.inf)[0]
        work += 2 * rows

        # Home goes first, as the likeliest leader. One empty slot stands for a new cluster.
        choice, chosen_gain, chosen_weight = NOWHERE, 0.0, 0.0
        leader = total = -np.inf
        spare = True
        for option in range(layout.slots[kind]):
            cluster = option if option else home
            if option > tops[kind] + 1 and option > target:
                break
            if cluster == NOWHERE or option == home:
                continue
            if draw.first:
                offered = cluster == draw.first or cluster == draw.second
            elif target != ANYWHERE:
                offered = cluster == target
            else:
                offered = spare or sizes[kind, cluster] > 0
                spare = spare and sizes[kind, cluster] > 0
            if not offered:
                continue
            prior = _log_custom(sizes[kind, cluster], group, draw.log_alpha)
            luck = np.inf if cluster == target else 0.0
            if draw.noise:
                luck -= math.log(-math.log(np.random.random()))
            gain = at_home
            if option:
                floor = -np.inf if draw.first else (leader - prior - luck) / draw.heat
                gain, done = _pour(seating, evidence, rows, cluster, add, floor)
                _shift(counts, profile, done, cluster, -add)
                work += done + 4
            weight = draw.heat * gain + prior
            if draw.first:
                total = np.logaddexp(total, weight)
            if weight + luck > leader:
                choice, chosen_gain, chosen_weight, leader = cluster, gain, weight, weight + luck

        change += chosen_gain - at_home
        if draw.first:
            log_chance += chosen_weight - total
        for index in range(low, high):
            seats[entities[index]] = choice
        if choice != NOWHERE:
            _shift(counts, profile, rows, choice, add)
            sizes[kind, choice] += group
            if choice > tops[kind]:
                tops[kind] = choice
    return change, log_chance, work
