"""Rules as clauses, and clauses as rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from intension.errors import InputError
from intension.logic.clauses import Clause, Literal, variable_named
from intension.logic.terms import Struct, Term, Var, is_ground, struct
from intension.rules.graph import Graph, Path
from intension.rules.kernels import MAX_LENGTH
from intension.rules.model import RuleModel, RuleSet
from intension.rules.traits import Kind

__all__ = ["ENDS", "Notation", "WeightedRule", "strongest_first"]

ENDS = Var("X"), Var("Y")


class WeightedRule(NamedTuple):
    weight: float
    clause: Clause


class Notation:
    """Translates between one graph's numbered steps and traits, and clauses."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def clause(self, rules: RuleSet, position: int) -> Clause:
        """Return one rule of a set as a clause."""
        name = self._graph.relations[rules.relation]
        if position < len(rules.paths):
            return self._path_clause(name, rules.paths[position])
        head: list[Term] = []
        body: list[Struct] = []
        for side, trait in enumerate(rules.traits[position - len(rules.paths)].tolist()):
            argument, conditions = self._describe(trait, ENDS[side], Var(f"_{side + 1}"))
            head.append(argument)
            body += conditions
        return Clause(struct(name, *head), tuple(map(Literal, body)))

    def relation(self, atom: Struct) -> int:
        """Return the number of an atom's relation. Raises `InputError` if there is no such."""
        if len(atom.args) != 2 or atom.name not in self._graph.relation_codes:
            mend = f"the relations include {', '.join(self._graph.relations[:20])}"
            raise InputError(f"the model has no facts of {atom.predicate}", mend=mend)
        return self._graph.relation_codes[atom.name]

    def path(self, clause: Clause) -> Path | None:
        """Return the path from a clause's first argument to its second, if its body is one."""
        at, goal = clause.head.args
        visited, steps = [at], []
        for atom, _ in clause.body:
            if len(atom.args) != 2 or at not in atom.args:
                return None
            backwards = atom.args[0] != at
            at = atom.args[1 - backwards]
            visited.append(at)
            steps.append(2 * self.relation(atom) + backwards)
        simple = len({each for each in visited if isinstance(each, Var)}) == len(visited)
        if at != goal or not simple or len(steps) > MAX_LENGTH:
            return None
        if steps == [2 * self.relation(clause.head)]:
            raise InputError("this rule makes a fact evidence for itself")
        return tuple(steps)

    def traits(self, clause: Clause) -> tuple[int, int] | None:
        """Return the traits that a clause asks of its arguments, or `None` if no entity has one.

        Raises `InputError` if the clause has some other shape.
        """
        ends, atoms = clause.head.args, [atom for atom, _ in clause.body]
        about = [[a for a in atoms if isinstance(end, Var) and end in a.args] for end in ends]
        uses = [arg for atom in atoms for arg in atom.args if isinstance(arg, Var)]
        each_about_one_end = Counter(atoms) == Counter(about[0] + about[1])
        linked = len(set(uses)) < len(uses) or (ends[0] == ends[1] and not is_ground(ends[0]))
        if linked or not each_about_one_end:
            raise InputError(
                f"a rule must be a path of up to {MAX_LENGTH} steps from the first argument to "
                "the second, or put at most one condition on each argument"
            )
        head, tail = (
            self._trait_codes.get(self._key(*each)) for each in zip(ends, about, strict=True)
        )
        return None if head is None or tail is None else (head, tail)

    def _path_clause(self, name: str, path: Path) -> Clause:
        first, last = ENDS
        stops = [first, *map(variable_named, range(2, len(path) + 1)), last] if path else [first]
        atoms = (self._atom(step, *ends) for step, ends in zip(path, pairwise(stops), strict=True))
        return Clause(struct(name, stops[0], stops[-1]), tuple(map(Literal, atoms)))

    def _describe(self, trait: int, variable: Var, blank: Var) -> tuple[Term, Sequence[Struct]]:
        """Return what stands in the head for a trait, and what stands in the body."""
        traits, names = self._graph.traits, self._graph.entities.terms
        step, value = int(traits.step[trait]), int(traits.value[trait])
        match traits.kind[trait]:
            case Kind.ROLE:
                return variable, [self._atom(step, variable, blank)]
            case Kind.LINK:
                return variable, [self._atom(step, variable, names[value])]
            case Kind.CLUSTER:
                return variable, [struct(traits.cluster_names[value], variable)]
            case Kind.SELF:
                return names[value], []
        return variable, []

    def _key(self, end: Term, atoms: Sequence[Struct]) -> tuple[int, int, int | None]:
        """Return the kind, step and value of the trait that these conditions ask of an argument."""
        codes, clusters = self._graph.entities.codes, self._graph.traits.cluster_names
        if not atoms:
            return (Kind.ANY, -1, -1) if isinstance(end, Var) else (Kind.SELF, -1, codes.get(end))
        (atom,) = atoms
        if len(atom.args) == 1 and atom.name in clusters:
            return Kind.CLUSTER, -1, clusters.index(atom.name)
        step = 2 * self.relation(atom) + (atom.args[0] != end)
        other = atom.args[1 - step % 2]
        if isinstance(other, Var):
            return Kind.ROLE, step, -1
        return Kind.LINK, step, codes.get(other)

    def _atom(self, step: int, source: Term, target: Term) -> Struct:
        name = self._graph.relations[step // 2]
        return struct(name, target, source) if step % 2 else struct(name, source, target)

    @cached_property
    def _trait_codes(self) -> dict[tuple[int, int, int | None], int]:
        traits = self._graph.traits
        keys = zip(traits.kind.tolist(), traits.step.tolist(), traits.value.tolist(), strict=True)
        return {key: code for code, key in enumerate(keys)}


def strongest_first(model: RuleModel, sign: int = 0) -> Iterator[WeightedRule]:
    """Yield the rules by decreasing size of weight: all of them, or those of one sign."""
    notation = Notation(model.graph)
    places = [
        (float(rules.weights[position]), rules, position)
        for rules in model.rule_sets
        for position in np.flatnonzero(~rules.is_base & (sign * rules.weights >= 0)).tolist()
    ]
    for weight, rules, position in sorted(places, key=lambda place: -abs(place[0])):
        yield WeightedRule(weight, notation.clause(rules, position))
