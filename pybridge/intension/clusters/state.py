"""The state of one chain: a partition with its block counts, α and β."""

import math
from functools import lru_cache

import numpy as np

from intension.clusters.data import Dataset, Integers
from intension.clusters.kernels import (
    ANYWHERE,
    NOWHERE,
    Draw,
    Evidence,
    Layout,
    log_evidence,
    reseat,
)
from intension.clusters.layout import empty_seating, table_shapes
from intension.clusters.posterior import Sample, relabelled
from intension.runtime.deadline import Deadline

__all__ = ["State"]

_TABLE_LENGTH = 2**16
_CALL_WORK = 2000  # What a call from Python costs, in the kernel's units.
_GRACE_WORK = 10_000_000
_SWEEP_CHUNK = 4096  # Entities between looks at the clock.
_NEVER = -1e12  # A log α under which no cluster is opened while another is on offer.


class State:
    """A partition that can be changed cheaply. Clusters are numbered from 1 within each type.

    `work` counts the steps taken so far, and bounds a search the same way on every machine.
    """

    def __init__(
        self, data: Dataset, layout: Layout, rng: np.random.Generator, deadline: Deadline
    ) -> None:
        self.data, self.layout, self.rng, self.deadline = data, layout, rng, deadline
        self._seating = empty_seating(data)
        self._shapes = table_shapes(data)
        self._singly = np.arange(data.size + 1)
        self._anywhere = np.full(data.size, ANYWHERE)
        self.seats, self.kinds = self._seating.seats, layout.kinds
        self.alpha = self.beta = 1.0
        self.log_likelihood = 0.0
        self.work = 0

    @property
    def out_of_time(self) -> bool:
        """Whether to stop. A moment's grace spares small data from ending as a random partition."""
        return self.work > _GRACE_WORK and self.deadline.expired

    def snapshot(self) -> Sample:
        """Return the present partition, with its clusters numbered from 0 by size."""
        labels = [relabelled(self.seats[span]) for span in self.data.spans.values()]
        return Sample(np.concatenate(labels), self.alpha, self.beta, self.log_score())

    def restore(self, sample: Sample) -> None:
        """Take on a sample's partition, α and β."""
        self.assign(sample.labels + 1)
        self.alpha, self.beta = sample.alpha, sample.beta
        self.log_likelihood = self.log_likelihood_under(self.beta)

    def log_score(self) -> float:
        return self.log_prior_under(self.alpha) + self.log_likelihood

    def log_prior_under(self, alpha: float) -> float:
        """Return the log probability of the partitions under Chinese restaurant processes."""
        total = 0.0
        for row, top in zip(self._seating.sizes, self._seating.tops.tolist(), strict=True):
            sizes = [size for size in row[: top + 1].tolist() if size]
            total += len(sizes) * math.log(alpha) + sum(map(math.lgamma, sizes))
            total += math.lgamma(alpha) - math.lgamma(alpha + sum(sizes))
        return total

    def log_likelihood_under(self, beta: float) -> float:
        """Return the log marginal likelihood, summed afresh over the blocks."""
        tops = dict(zip(self.data.types, self._seating.tops.tolist(), strict=True))
        total, offset = 0.0, 0
        for relation, shape in zip(self.data.relations, self._shapes, strict=True):
            table = self._seating.counts[offset : offset + math.prod(shape)].reshape(*shape, 2)
            used = table[tuple(slice(1, tops[kind] + 1) for kind in relation.types)]
            blocks = np.ascontiguousarray(used).reshape(-1, 2)
            total += relation.weight * log_evidence(blocks, _evidence(beta))
            offset += math.prod(shape)
            self.work += _CALL_WORK + len(blocks)
        return total

    def clusters(self, kind: int) -> list[int]:
        """Return the clusters of a type that have members, smallest first."""
        sizes = self._seating.sizes[kind]
        return sorted(np.flatnonzero(sizes).tolist(), key=sizes.item)

    def members(self, kind: int, cluster: int) -> Integers:
        return np.flatnonzero((self.seats == cluster) & (self.kinds == kind))

    def free_cluster(self, kind: int) -> int | None:
        """Return an empty cluster, or `None` if the type has as many as it may."""
        free = np.flatnonzero(self._seating.sizes[kind, 1 : self.layout.slots[kind]] == 0)
        return int(free[0]) + 1 if len(free) else None

    def assign(self, seats: Integers) -> None:
        """Move to the given seats. Entities that go the same way move as one."""
        moving = np.flatnonzero(seats != self.seats)
        ways = np.stack([self.kinds[moving], self.seats[moving], seats[moving]])
        order = np.lexsort(ways)
        firsts = np.flatnonzero(np.diff(ways[:, order], prepend=-2).any(axis=0))
        bounds = np.append(firsts, len(moving))
        self._reseat(moving[order], bounds, seats[moving[order[firsts]]])

    def move(self, group: Integers, target: int) -> None:
        """Move entities that share a seat to a cluster, or to `NOWHERE`."""
        if len(group):
            self._reseat(group, np.array([0, len(group)]), np.array([target]))

    def move_to_best(self, group: Integers, *, new: bool = True) -> None:
        """Move entities that share a seat, as one, to where they score highest."""
        self._reseat(group, np.array([0, len(group)]), self._anywhere, greedy=True, new=new)

    def gibbs(
        self, entities: Integers, *, heat: float = 1.0, greedy: bool = False, new: bool = True
    ) -> None:
        """Draw each entity's seat in turn given all the others, until the deadline."""
        for start in range(0, len(entities), _SWEEP_CHUNK):
            chunk = entities[start : start + _SWEEP_CHUNK]
            bounds = self._singly[: len(chunk) + 1]
            self._reseat(chunk, bounds, self._anywhere, heat=heat, greedy=greedy, new=new)
            if self.out_of_time and self.seats.min() != NOWHERE:
                break

    def allocate(
        self, entities: Integers, between: tuple[int, int], targets: Integers | None = None
    ) -> float:
        """Draw each entity's seat between two clusters; return the log probability of the result.

        With `targets` the seats are those, and the probability is what it would have been.
        """
        targets = self._anywhere if targets is None else targets
        return self._reseat(entities, self._singly[: len(entities) + 1], targets, between=between)

    def _reseat(
        self,
        entities: Integers,
        bounds: Integers,
        targets: Integers,
        *,
        heat: float = 1.0,
        greedy: bool = False,
        new: bool = True,
        between: tuple[int, int] = (0, 0),
    ) -> float:
        draw = Draw(math.log(self.alpha) if new else _NEVER, heat, float(not greedy), *between)
        seed = self.rng.bit_generator.random_raw() >> 32
        change, log_chance, work = reseat(
            entities, bounds, targets, draw, seed, self.layout, self._seating, _evidence(self.beta)
        )
        self.log_likelihood += change
        self.work += _CALL_WORK + work
        return log_chance


@lru_cache(maxsize=64)
def _evidence(beta: float) -> Evidence:
    steps = np.arange(_TABLE_LENGTH)
    single, double = (np.append(0, np.log(base + steps).cumsum()) for base in (beta, 2 * beta))
    return Evidence(beta, single, double)
