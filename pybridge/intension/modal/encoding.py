"""Joins a compiled program to the fixed encodings in `asp/`, and reads worlds back from clingo."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from intension.concepts.domain import Domain, Worlds
from intension.logic.asp import Assumption, Solver
from intension.logic.terms import Predicate, Struct, Term, Var, struct
from intension.modal.compiler import Compiler
from intension.modal.formulas import (
    Atom,
    Formula,
    both,
    conjuncts,
    free_variables,
    hoisted,
    negation,
    replaced,
    some,
)
from intension.modal.program import Law, Program, exception_of
from intension.modal.ranges import Range

__all__ = ["SORTED", "Encoding", "World", "kept", "value_codes"]

SORTED = Struct("sorted")


class World(NamedTuple):
    """Some objects, the facts chosen for them, and what the laws add."""

    objects: tuple[Term, ...]
    facts: tuple[Struct, ...]
    derived: tuple[Struct, ...] = ()

    @property
    def size(self) -> int:
        return len(self.objects)


class Encoding(Compiler):
    """The worlds of a program whose sizes are in `sizes`, as ASP.

    Each law in `optional` holds only if `kept(its position)` is assumed. Without it a constraint is
    lifted, and any other law may derive whatever it likes, so that keeping less never loses a world.
    """

    def __init__(self, program: Program, sizes: range, optional: Sequence[Law] = ()) -> None:
        super().__init__(program, sizes[-1])
        self.sizes = sizes
        #: The binary predicates that number the free objects, in the order of `link/3`.
        self.links: list[Predicate] = []
        self._traits = 0
        self._shown: list[Predicate] = []
        self._meanings: dict[Struct, tuple[tuple[int, ...], Struct]] = {}
        self._dimensions = program.theory.domain.names if program.theory.domain else ()
        self._switches = {law: f"kept({number})" for number, law in enumerate(optional)}
        self.rules += [f"{{ {switch} }}." for switch in self._switches.values()]
        for law in program.laws:
            if law in self._switches:
                self._add_optional(law, self._switches[law])
            elif law not in program.goals:
                self.add_law(law)
        if program.constraints:
            self.add_rule("", [self.atom(program.constraints[0].head.predicate, ())])
        if program.theory.universe:
            self._add_domain()
        else:
            self._add_varying()

    def solver(self, *encodings: str, options: Sequence[str] = ()) -> Solver:
        """Ground what has been added so far, with any further fixed encodings."""
        world = "concept_world" if self.program.theory.universe else "relational_world"
        constants = {
            "fewest": max(self.sizes[0], self.named),
            "most": self.sizes[-1],
            "named": self.named,
            "traits": self._traits,
            "links": len(self.links),
        }
        settings = [f"--const={name}={value}" for name, value in constants.items()]
        # With choice rules translated away, clingo 5.8 was seen to refute a program wrongly after `restrict`.
        settings.append("--trans-ext=no")
        return Solver(["objects", world, *encodings], self.text, [*settings, *options])

    def sized(self, sizes: range) -> list[Assumption]:
        """Return the assumptions that keep a world's size within `sizes`."""
        return [(struct("object", sizes[0]), True), (struct("object", sizes[-1] + 1), False)]

    def asking(self, goal: int | None) -> list[Assumption]:
        """Return the assumptions that make one of the goals true, or leave them all open."""
        return [(struct("asked", each), each == goal) for each in range(len(self.program.goals))]

    def add_goals(self) -> None:
        """Make each goal hold when asked, of the objects that `asp/symmetry.lp` names for it."""
        for number, goal in enumerate(self.program.goals):
            self._add_goal(goal, f"asked({number})")

    def _add_goal(self, goal: Law, asked: str) -> None:
        scope = self.ranges[goal]
        outermost, parts = hoisted(goal.body)
        for part in list(parts):
            if isinstance(part, Atom) and self.program.cycle_of(part.predicate):
                parts.append(self._add_induction(part, outermost, parts, scope))
        named = [each for each in outermost if scope[each] == Range(True)]
        self.rules += [f"{{ {asked} }}.", f"variable(1..{len(named)}) :- {asked}."]
        rest = some([each for each in outermost if each not in named], both(parts))
        for part in conjuncts(rest):
            names = [f"names({named.index(v) + 1},{self.term(v)})" for v in free_variables(part)]
            self.add_rule("", [asked, *names, self.literal(negation(part), scope)])

    def _add_induction(
        self, atom: Atom, outermost: list[Var], parts: list[Formula], scope: dict[Var, Range]
    ) -> Atom:
        """Return a further conjunct, which some solution of `parts` meets if there is any.

        Take the solution in which the recursive `atom` has the shortest derivation. No atom that
        this derivation rests on belongs to a solution. That is an induction hypothesis, and it spares
        the solver from trying every path through the world.
        """
        recursive = atom.predicate
        solved, earlier, first = (
            Predicate(f"${role} {len(self.rules)}", recursive.arity)
            for role in ("solved", "earlier", "first")
        )
        solution = some([each for each in outermost if each not in atom.args], both(parts))
        self.add_rule(self.literal(Atom(solved, atom.args), scope), self.body(solution, scope))
        args = _arguments(recursive)
        true = self.atom(recursive, args)
        self.add_rule(self.atom(earlier, args), [true, f"not {self.atom(solved, args)}"])
        for law in self.program.definitions[recursive]:
            head, within = Atom(first, law.head.args), self.ranges[law]
            body = self.body(replaced(law.body, recursive, earlier), within, free_variables(head))
            self.add_rule(self.literal(head, within), body)
            if law in self._switches:
                self.add_rule(self.atom(first, args), [true, f"not {self._switches[law]}"])
        if recursive in self.program.varying:
            self.add_rule(self.atom(first, args), [f"fact({self._fact(recursive)})"])
        return Atom(first, atom.args)

    def add_listing(self, goal: Law, shown: Sequence[Predicate]) -> None:
        """Give each world in which a goal holds one answer set, which shows what is derived."""
        self.add_rule("", [self.literal(negation(goal.body), self.ranges[goal])])
        for predicate in shown:
            args = _arguments(predicate)
            true = self.atom(predicate, args)
            if predicate in self.program.varying:
                # Whether a derived fact is also chosen makes no other world.
                self.add_rule("", [true, f"not fact({self._fact(predicate)})"])
                self.add_rule("", [f"not {true}", f"fact({self._fact(predicate)})"])
            else:
                self._shown.append(predicate)
                self.rules.append(
                    f"#show derived({len(self._shown) - 1},args({','.join(args)})) : {true}."
                )

    def world(self, atoms: Iterable[Struct]) -> World:
        """Return the world that an answer set shows."""
        known = self._meanings
        parts: tuple[list[Struct], ...] = ([], [], [], [])
        for key, fact in sorted([known.get(atom) or self._meaning(atom) for atom in atoms]):
            parts[key[0]].append(fact)
        return World(tuple(self.objects[: len(parts[0])]), tuple(parts[1]), tuple(parts[2]))

    def _meaning(self, atom: Struct) -> tuple[tuple[int, ...], Struct]:
        """Return a shown atom in the user's words, after its place: part of `World`, then order."""
        match atom:
            case Struct("value", (int(owner), name, value)):
                fact = Struct("value", tuple(map(self.constant, (owner, name, value))))
                key: tuple[int, ...] = (1, owner, self._dimensions.index(fact.args[1]))
            case Struct("fact" | "derived" as kind, (int(number), Struct(_, args))):
                predicates = self.program.varying if kind == "fact" else self._shown
                fact = Struct(predicates[number].name, tuple(map(self.constant, args)))
                key = (1 if kind == "fact" else 2, number, *map(_code, args))
            case _:
                fact, key = atom, (0 if atom.name == "object" else 3,)
        return self._meanings.setdefault(atom, (key, fact))

    def constant(self, term: Term) -> Term:
        """Return the constant that clingo knows by this term."""
        return self.objects[term - 1] if isinstance(term, int) else self.coded(-_code(term))

    def _add_optional(self, law: Law, switch: str) -> None:
        self.add_law(law, switch)
        if law not in self.program.constraints:
            args = _arguments(law.head.predicate)
            guards = map(self.guard, args, self.ranges.of_places(law.head.predicate))
            self.add_rule(
                f"{{ {self.atom(law.head.predicate, args)} }}", [f"not {switch}", *guards]
            )

    def _add_domain(self) -> None:
        universe = self.program.theory.universe
        assert universe is not None
        self.rules += ["distinct."] * universe.distinct
        for dimension in universe.domain.dimensions:
            name = self.term(dimension.name)
            self.rules += [f"dimension({name}).", *[f"ordered({name})."] * dimension.ordered]
            for value in map(self.term, dimension.values):
                self.rules.append(f"takes({name},{value}).")
                self._add_trait(f"value(A0,{name},{value})")

    def _add_varying(self) -> None:
        for predicate in self.program.varying:
            args, fact = _arguments(predicate), self._fact(predicate)
            self.charge([Range(True)] * predicate.arity)
            chosen = [f"fact({fact})"]
            if (excepted := exception_of(predicate)) in self.program.definitions:
                chosen.append(f"not {self.atom(excepted, args)}")
            self.add_rule(f"candidate({fact})", [f"object({arg})" for arg in args])
            self.add_rule(self.atom(predicate, args), chosen)

    def _fact(self, predicate: Predicate) -> str:
        return f"{self.program.varying.index(predicate)},args({','.join(_arguments(predicate))})"

    def add_marks(self, predicates: Iterable[Predicate]) -> None:
        """Let `asp/symmetry.lp` number the free objects by these predicates."""
        for predicate in predicates:
            if all(each == Range(True) for each in self.ranges.of_places(predicate)):
                if predicate.arity == 1:
                    self._add_trait(self.atom(predicate, ["A0"]))
                elif predicate.arity == 2:
                    self.links.append(predicate)
                    link = self.atom(predicate, ["A0", "A1"])
                    self.add_rule(f"link({len(self.links)},A0,A1)", [link])

    def _add_trait(self, atom: str) -> None:
        self._traits += 1
        self.add_rule(f"trait({self._traits},A0)", [atom])


def value_codes(facts: Iterable[Struct], domain: Domain) -> Worlds:
    """Return a concept world's facts, in `World`'s order, as an array of objects by dimensions."""
    codes = [domain[str(fact.args[1])].values.index(fact.args[2]) for fact in facts]
    return np.array(codes, np.int16).reshape(-1, len(domain.dimensions))


def kept(number: int, truth: bool = True) -> Assumption:
    return struct("kept", number), truth


def _arguments(predicate: Predicate) -> list[str]:
    return [f"A{place}" for place in range(predicate.arity)]


def _code(term: Term) -> int:
    """Return an object's number, or for `c(N)` the negative of N."""
    return -_code(term.args[0]) if isinstance(term, Struct) else int(str(term))
