"""Relabellings of a domain that turn a language's factors into one another.

Such a relabelling permutes the possible worlds, so a rule and its image have the same counts, and
only one rule in each orbit needs counting.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import Domain
from intension.concepts.formula import (
    MIRRORED,
    Compare,
    Constant,
    Count,
    Formula,
    Value,
    Variable,
    rewrite,
)

__all__ = ["factor_permutations", "orbits"]


@dataclass(frozen=True)
class _Relabelling:
    dimensions: Mapping[str, str] = field(default_factory=dict)
    #: For a dimension, the value that each of its values becomes.
    values: Mapping[str, Mapping[Constant, Constant]] = field(default_factory=dict)
    reverses: bool = False


class _UnknownImage(Exception):
    """A comparison that a relabelling may not respect, such as one across dimensions."""


def factor_permutations(factors: Sequence[Formula], domain: Domain) -> Iterator[NDArray[np.int32]]:
    """For each symmetry found, the index of each factor's image."""
    positions = {factor: position for position, factor in enumerate(factors)}
    for change in _generators(domain):
        try:
            images = [positions.get(_image(factor, change, domain)) for factor in factors]
        except _UnknownImage:
            return
        if None not in images:
            yield np.array(images, np.int32)


def orbits(count: int, permutations: Sequence[NDArray[np.intp]]) -> NDArray[np.intp]:
    """For each of `count` items, the lowest that the permutations can take it to."""
    lowest = np.arange(count)
    while True:
        before = lowest
        for permutation in permutations:
            lowest = np.minimum(lowest, lowest[permutation])
        if np.array_equal(before, lowest):
            return lowest


def _generators(domain: Domain) -> Iterator[_Relabelling]:
    """Every order reversed; two like dimensions swapped; two unordered values swapped."""
    reversals = {
        each.name: dict(zip(each.values, each.values[::-1], strict=True))
        for each in domain.dimensions
        if each.ordered
    }
    yield _Relabelling(values=reversals, reverses=True)
    swapped = set()
    for one, other in combinations(domain.dimensions, 2):
        alike = (len(one.values), one.ordered) == (len(other.values), other.ordered)
        if alike and other not in swapped:
            swapped.add(other)
            values = {
                one.name: dict(zip(one.values, other.values, strict=True)),
                other.name: dict(zip(other.values, one.values, strict=True)),
            }
            yield _Relabelling({one.name: other.name, other.name: one.name}, values)
    for each in domain.dimensions:
        for first, second in pairwise(() if each.ordered else each.values):
            yield _Relabelling(values={each.name: {first: second, second: first}})


def _image(factor: Formula, change: _Relabelling, domain: Domain) -> Formula:
    def moved(value: Value) -> Value:
        name = value.dimension
        return (
            Value(value.object, change.dimensions.get(name, name))
            if isinstance(name, str)
            else value
        )

    def image(node: Formula) -> Formula:
        if not isinstance(node, Compare):
            return node
        operator = MIRRORED[node.operator] if change.reverses else node.operator
        match node.left, node.right:
            case (Variable(_, "object"), Variable(_, "object")) | (Count(), Count() | int()):
                return node
            case Value(_, one) as left, Value(_, other) as right if one == other:
                return Compare(operator, moved(left), moved(right))
            case Value(_, str(name)) as left, int() | float() | str() as value:
                if value in domain[name].values:
                    return Compare(
                        operator, moved(left), change.values.get(name, {}).get(value, value)
                    )
        raise _UnknownImage

    return rewrite(factor, image)
