"""The best partition of facts in memory, for learners that use clusters as concepts or features."""

from collections.abc import Iterable, Mapping

import numpy as np

from intension.clusters.data import Dataset, Integers, Relation
from intension.clusters.listing import Listing, Row, build_dataset, infer_types
from intension.clusters.posterior import Posterior
from intension.logic.terms import Term
from intension.runtime.deadline import Deadline

__all__ = ["partition_facts", "partition_triples"]


def partition_facts[Key](
    facts: Mapping[Key, Iterable[Row]], seed: int = 0, deadline: Deadline | None = None
) -> list[list[Term]]:
    """Return the clusters of the constants in each predicate's facts. Unlisted facts are false.

    >>> partition_facts({"r": [(x, y) for x in "abc" for y in "def"] + [("d", "a")]})
    [['a', 'b', 'c'], ['d', 'e', 'f']]
    """
    tables = ((str(key), list(rows)) for key, rows in facts.items())
    listings = [
        Listing(key, ("",) * len(rows[0]), rows) for key, rows in tables if rows and rows[0]
    ]
    if not listings:
        return []
    infer_types(listings)
    found = _best(build_dataset(listings), seed, deadline).clusters()
    return [cluster for clusters in found.values() for cluster in clusters]


def partition_triples(
    triples: Integers,
    entities: int,
    relations: int,
    seed: int = 0,
    deadline: Deadline | None = None,
) -> tuple[Integers, Integers]:
    """Return the cluster of each entity and of each relation, given rows (head, relation, tail)."""
    true = np.unique(np.asarray(triples, np.int64), axis=0)
    types = {"entity": tuple(range(entities)), "relation": tuple(range(relations))}
    table = Relation("triple", ("entity", "relation", "entity"), true, true[:0])
    labels = _best(Dataset(types, (table,)), seed, deadline).best.labels
    return labels[:entities], labels[entities:]


def _best(data: Dataset, seed: int, deadline: Deadline | None) -> Posterior:
    from intension.clusters.chains import Effort, infer  # Loads numba.
    from intension.clusters.hyperparameters import Fixed

    effort = Effort(chains=2, samples=1, seed=seed, deadline=deadline or Deadline())
    return infer(data, Fixed(), effort)[0]
