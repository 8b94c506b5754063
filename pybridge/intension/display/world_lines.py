"""Worlds as single lines of text, quickly enough to stream millions."""

from collections.abc import Sequence
from functools import cache
from itertools import batched

from intension.concepts.domain import Domain
from intension.logic.printer import format_term
from intension.logic.terms import Struct
from intension.modal.solving.world import World

__all__ = ["WorldLines"]


class WorldLines:
    """`+[size=1,color=2] -[size=3,color=2]` for a concept world, `[parent(a,b)]` for a relational.

    If `marked`, each object of a concept world has a sign that says whether it is an instance.
    """

    def __init__(self, domain: Domain | None, marked: bool) -> None:
        self._width = len(domain.dimensions) if domain else 0
        self._signs = "-+" if marked else ("", "")
        self._term = cache(format_term)
        self._object = cache(self._described)

    def of(self, world: World) -> str:
        if not self._width:
            return f"[{', '.join(map(self._term, world.facts))}]"
        instances = [fact.args[0] for fact in world.derived]
        return " ".join(
            self._signs[values[0].args[0] in instances] + self._object(values)
            for values in batched(world.facts, self._width)
        )

    def _described(self, values: Sequence[Struct]) -> str:
        return f"[{','.join('='.join(map(self._term, fact.args[1:])) for fact in values)}]"
