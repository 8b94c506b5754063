"""Settles one goal under one theory: a smallest witness, or a bound and the laws to blame."""

from collections.abc import Iterator
from typing import NamedTuple

from intension.errors import InputError, LimitError
from intension.logic.clauses import Clause
from intension.modal.language.program import Program
from intension.modal.language.ranges import Ranges
from intension.modal.language.small_model import sufficient_size
from intension.modal.solving.search import Search
from intension.modal.solving.world import World
from intension.runtime.deadline import Deadline

__all__ = ["Finding", "Sizes", "settle"]

MAX_SIZE = 100
DEFAULT_BOUND = 8

#: Small worlds are cheap to ground and hold most witnesses, so sizes are tried this many at a time.
_STAGE = 4


class Sizes(NamedTuple):
    """The worlds that a question is about: of exactly `size` objects, or of at most `max_size`."""

    size: int | None = None
    max_size: int | None = None

    def check(self) -> None:
        if self.size is not None and self.max_size is not None:
            raise InputError("give either a size or a maximum size, not both")
        for number in (each for each in self if each is not None):
            if number < 1:
                raise InputError(f"a world holds at least one object, not {number}")
            if number > MAX_SIZE:
                raise LimitError(f"a world holds at most {MAX_SIZE} objects, not {number}")

    def up_to(self, default: int) -> range:
        return range(self.size or 1, (self.size or self.max_size or default) + 1)


class Finding(NamedTuple):
    """A witness, or how far it is certain that there is none."""

    sizes: range
    world: World | None = None
    #: The search that was asked for ran to its end: the world is smallest, or the blame minimal.
    finished: bool = True
    #: With no world: the largest size that has been ruled out.
    bound: int = 0
    every_size: bool = False
    responsible: tuple[Clause, ...] = ()

    @property
    def settled(self) -> bool:
        return self.world is not None or self.bound == self.sizes[-1]


def settle(program: Program, asked: Sizes, deadline: Deadline, thorough: bool = False) -> Finding:
    """Look for a world in which the program's goal is true.

    If `thorough`, the world is a smallest one, and the lack of one is blamed on a minimal set of
    laws. Raises `InputError` if the sizes cannot hold the objects that the program names.
    """
    ranges, universe = Ranges(program, 1), program.theory.universe
    named = len(ranges.named_objects())
    sizes = asked.up_to(universe.max_size if universe else max(DEFAULT_BOUND, named + _STAGE))
    if named > sizes[-1]:
        cause = f"the statement and laws name {named} objects, and a world holds only {sizes[-1]}"
        raise InputError(cause, mend=f"ask about worlds of {named} objects or more")
    enough = sufficient_size(program, ranges, program.goals[0])
    if enough <= sizes[-1]:
        small = _staged(program, range(1, int(enough) + 1), named, deadline, thorough)
        if small.world is None and small.settled:
            return small._replace(sizes=sizes, bound=sizes[-1], every_size=True)
        if sizes[0] == 1:
            return small._replace(sizes=sizes)
    return _staged(program, sizes, named, deadline, thorough)


def _staged(
    program: Program, sizes: range, named: int, deadline: Deadline, thorough: bool
) -> Finding:
    optional = program.stated if thorough else []
    finding = Finding(sizes)
    for stage in _stages(sizes, named):
        if deadline.expired:
            return finding
        try:
            search = Search(program, stage, deadline, optional)
        except LimitError:
            if finding.bound:
                return finding
            raise
        verdict = search.decide(stage, optional)
        if verdict.satisfiable is None:
            return finding
        if verdict.satisfiable:
            return Finding(sizes, *search.witness(verdict, smallest=thorough))
        finding = Finding(sizes, bound=stage[-1])
    laws, minimal = search.responsible(verdict)
    return finding._replace(responsible=laws, finished=minimal)


def _stages(sizes: range, named: int) -> Iterator[range]:
    for largest in range(named + _STAGE, sizes[-1], _STAGE):
        if largest >= sizes[0]:
            yield range(sizes[0], largest + 1)
    yield sizes
