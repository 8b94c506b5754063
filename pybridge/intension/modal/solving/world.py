"""One possible world, in the user's words, and how it is read from an answer set."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from intension.concepts.domain import Domain, Worlds
from intension.logic.terms import Predicate, Struct, Term
from intension.modal.solving.compiler import Compiler

__all__ = ["World", "WorldReader", "value_codes"]

_OBJECT, _FACT, _DERIVED, _OTHER = range(4)


class World(NamedTuple):
    """Some objects, the facts chosen for them, and what the laws add."""

    objects: tuple[Term, ...]
    facts: tuple[Struct, ...]
    derived: tuple[Struct, ...] = ()

    @property
    def size(self) -> int:
        return len(self.objects)


class WorldReader:
    """Reads `object/1`, `value/3`, `fact/2`, and `derived/2` of the predicates in `shown`."""

    def __init__(self, compiled: Compiler, shown: Sequence[Predicate]) -> None:
        self._compiled, self._shown = compiled, shown
        domain = compiled.program.theory.domain
        self._dimensions = domain.names if domain else ()
        #: For each atom met so far: its part of the world and its order there, and its meaning.
        self._known: dict[Struct, tuple[tuple[int, ...], Struct]] = {}

    def read(self, atoms: Iterable[Struct]) -> World:
        known = self._known
        parts: tuple[list[Struct], ...] = ([], [], [], [])
        for place, fact in sorted([known.get(atom) or self._learn(atom) for atom in atoms]):
            parts[place[0]].append(fact)
        objects = self._compiled.objects[: len(parts[_OBJECT])]
        return World(tuple(objects), tuple(parts[_FACT]), tuple(parts[_DERIVED]))

    def _learn(self, atom: Struct) -> tuple[tuple[int, ...], Struct]:
        match atom:
            case Struct("value", (owner, dimension, _) as args):
                fact = Struct("value", tuple(map(self._constant, args)))
                place: tuple[int, ...] = (
                    _FACT,
                    _code(owner),
                    self._dimensions.index(self._constant(dimension)),
                )
            case Struct("fact" | "derived" as kind, (int(number), Struct(_, args))):
                predicates = self._compiled.program.varying if kind == "fact" else self._shown
                fact = Struct(predicates[number].name, tuple(map(self._constant, args)))
                place = (_FACT if kind == "fact" else _DERIVED, number, *map(_code, args))
            case _:
                fact, place = atom, (_OBJECT if atom.name == "object" else _OTHER,)
        return self._known.setdefault(atom, (place, fact))

    def _constant(self, term: Term) -> Term:
        if isinstance(term, int):
            return self._compiled.objects[term - 1]
        return self._compiled.coded(-_code(term))


def value_codes(facts: Iterable[Struct], domain: Domain) -> Worlds:
    """Return a concept world's facts, in `World`'s order, as an array of objects by dimensions."""
    codes = [domain[str(fact.args[1])].values.index(fact.args[2]) for fact in facts]
    return np.array(codes, np.int16).reshape(-1, len(domain.dimensions))


def _code(term: Term) -> int:
    """Return an object's number, or for `c(N)` the negative of N."""
    return -_code(term.args[0]) if isinstance(term, Struct) else int(str(term))
