"""Has Prolog confirm, from the user's own clauses, each world that clingo proposes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import permutations

from intension.errors import IntensionError
from intension.logic import prolog
from intension.logic.clauses import Clause, as_goal
from intension.logic.terms import Struct, Term, struct
from intension.modal.language.program import Law, Program
from intension.modal.language.ranges import Ranges
from intension.modal.solving.world import World

__all__ = ["Witness", "checked", "inspect"]


@dataclass(frozen=True)
class Witness:
    """An example or counterexample, and the most probable hypothesis that has one."""

    objects: tuple[Term, ...]
    #: What this world chooses: its objects' values, or the facts of the predicates that vary.
    facts: tuple[Struct, ...]
    #: What the laws add to them.
    derived: tuple[Struct, ...]
    #: Values of the statement's variables that show it.
    bindings: Mapping[str, Term]
    #: The hypothesis's laws that bear on the statement, and the hypothesis's probability.
    hypothesis: tuple[Clause, ...]
    probability: float
    #: No world has fewer objects, or as many and fewer facts. False if the search gave up.
    smallest: bool = True

    @property
    def size(self) -> int:
        return len(self.objects)


def checked(program: Program, world: World, probability: float, smallest: bool) -> Witness:
    """Return a world as a witness of the program's goal, once Prolog agrees that it is one."""
    if (found := inspect(program, world)) is None:
        raise IntensionError("Prolog rejects the witness that clingo found: please report this")
    bindings, derived = found
    laws = (law.clause for law in program.stated if law.clause and law not in program.constraints)
    return Witness(world.objects, world.facts, derived, bindings, (*laws,), probability, smallest)


def inspect(program: Program, world: World) -> tuple[dict[str, Term], tuple[Struct, ...]] | None:
    """Return the goal's bindings and the derived facts, or `None` if the world is no witness."""
    ranges, domain = Ranges(program, world.size), program.theory.domain

    def ranged(term: Term, law: Law) -> object:
        values = {
            variable.name: [*world.objects * within.objects, *within.constants]
            for variable, within in ranges[law].items()
        }
        return prolog.encode(term), [(name, [*map(prolog.encode, v)]) for name, v in values.items()]

    facts = [prolog.encode(fact) for fact in (*world.facts, *_built_in_facts(program, world))]
    scales = [list(each.values) for each in (domain.dimensions if domain else ()) if each.ordered]
    laws = [ranged(law.clause.to_term(), law) for law in program.stated if law.clause]
    goal = ranged(program.terms[0], program.goals[0])
    wanted = [tuple(each) for each in program.definitions if each in program.theory.own]
    found = prolog.call("witness", "inspect", (facts, scales), laws, goal, wanted)
    if found is None:
        return None
    bindings = {name: prolog.decode(value) for name, value in found[0] if name[0] != "_"}
    true = (as_goal(prolog.decode(fact)) for fact in found[1])
    return bindings, tuple(sorted(set(true) - set(world.facts), key=repr))


def _built_in_facts(program: Program, world: World) -> Iterator[Struct]:
    facts = [struct("object", each) for each in world.objects]
    facts += [struct("other", *pair) for pair in permutations(world.objects, 2)]
    for dimension in program.theory.domain.dimensions if program.theory.domain else ():
        facts.append(struct("dimension", dimension.name))
        facts += [struct("ordered", dimension.name)] * dimension.ordered
    return (fact for fact in facts if fact.predicate in program.theory.built_in)
