"""What objects can be like, and which collections of them count as worlds."""

import math
import operator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from intension.concepts.formula import Constant
from intension.errors import InputError

__all__ = ["ABSENT", "DEFAULT_MAX_SIZE", "Dimension", "Domain", "Universe", "Worlds"]

#: Shape (worlds, slots, dimensions). Each entry is an index into its dimension's values, or
#: `ABSENT` in the trailing slots of a world that has fewer objects than the widest.
type Worlds = NDArray[np.int16]

ABSENT = -1
DEFAULT_MAX_SIZE = 4

_ORDERINGS = {"<": operator.lt, ">": operator.gt, "=<": operator.le, ">=": operator.ge}


@dataclass(frozen=True)
class Dimension:
    """A respect in which objects vary. If it is ordered, its values ascend."""

    name: str
    values: tuple[Constant, ...]
    ordered: bool

    def __str__(self) -> str:
        return f"{self.name}={('<' if self.ordered else ',').join(map(str, self.values))}"


@dataclass(frozen=True)
class Domain:
    """The dimensions; an object has one value on each."""

    dimensions: tuple[Dimension, ...]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dimension.name for dimension in self.dimensions)

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """How many values each dimension has."""
        return tuple(len(dimension.values) for dimension in self.dimensions)

    @property
    def objects(self) -> int:
        """How many different objects there are."""
        return math.prod(self.shape)

    def __getitem__(self, name: str) -> Dimension:
        return self.dimensions[self.names.index(name)]

    def spelling(self, name: str) -> str:
        """The name of the dimension that `name` means in any letter case, or else `name` itself."""
        return next((each for each in self.names if each.casefold() == name.casefold()), name)

    def range(self, sort: str) -> tuple[Constant, ...]:
        """What a variable of any sort but `object` ranges over."""
        if sort == "value":
            return tuple(dict.fromkeys(v for each in self.dimensions for v in each.values))
        return tuple(each.name for each in self.dimensions if each.ordered or sort == "dimension")

    def compares(
        self, comparison: str, left: Constant, right: Constant, dimension: str | None = None
    ) -> bool:
        """Whether a comparison holds between two constants, one of them a value of `dimension`.

        Numbers compare by size and names by their dimension's order. Names that have no order are
        neither below nor above anything.
        """
        if comparison in ("=", "\\="):
            return (left == right) == (comparison == "=")
        if not isinstance(left, str) and not isinstance(right, str):
            return bool(_ORDERINGS[comparison](left, right))
        for scale in self.dimensions if dimension is None else [self[dimension]]:
            if scale.ordered and left in scale.values and right in scale.values:
                ranks = scale.values.index(left), scale.values.index(right)
                return bool(_ORDERINGS[comparison](*ranks))
        return False

    def decode(self, world: NDArray[np.int16]) -> list[dict[str, Constant]]:
        """One world's objects, each as a mapping from dimension to value."""
        return [
            {
                each.name: each.values[code]
                for each, code in zip(self.dimensions, codes, strict=True)
            }
            for codes in world.tolist()
            if codes[0] != ABSENT
        ]


@dataclass(frozen=True)
class Universe:
    """The possible worlds: by default, every multiset of 1 to `max_size` objects."""

    domain: Domain
    max_size: int = DEFAULT_MAX_SIZE
    #: Worlds that list the same objects in different orders are different worlds.
    ordered: bool = False
    #: No world holds two identical objects.
    distinct: bool = False

    def __post_init__(self) -> None:
        if self.max_size < 1:
            raise InputError(f"a world holds at least one object, not {self.max_size}")

    @property
    def sizes(self) -> range:
        """The sizes that some world has."""
        largest = min(self.max_size, self.domain.objects) if self.distinct else self.max_size
        return range(1, largest + 1)

    def count(self, size: int) -> int:
        """How many worlds have `size` objects."""
        objects = self.domain.objects
        if self.ordered:
            return math.perm(objects, size) if self.distinct else int(objects**size)
        return math.comb(objects if self.distinct else objects + size - 1, size)
