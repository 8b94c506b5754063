"""The Infinite Relational Model: kinds of entity, and the laws that hold between the kinds."""

from intension.clusters.partition import partition_facts, partition_triples

__all__ = ["partition_facts", "partition_triples"]
