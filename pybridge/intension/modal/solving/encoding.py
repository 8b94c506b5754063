"""Joins a compiled program to the fixed encodings in `asp/`."""

from collections.abc import Iterable, Sequence

from intension.concepts.domain import Universe
from intension.logic.asp import Assumption, Solver
from intension.logic.terms import Predicate, Struct, Var, struct
from intension.modal.language.formulas import (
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
from intension.modal.language.program import Law, Program, exception_of
from intension.modal.language.ranges import Range
from intension.modal.solving.compiler import Compiler
from intension.modal.solving.world import World, WorldReader

__all__ = ["PINNED", "SORTED", "Encoding", "kept"]

SORTED = Struct("sorted")
PINNED = Struct("pinned")


class Encoding(Compiler):
    """The worlds of a program whose sizes are in `sizes`, as ASP.

    Each law in `optional` holds only if `kept(its position)` is assumed. Without it a constraint is
    lifted, and any other law may derive anything, so that keeping less never loses a world.
    """

    def __init__(self, program: Program, sizes: range, optional: Sequence[Law] = ()) -> None:
        super().__init__(program, sizes[-1])
        self.sizes = sizes
        #: The binary predicates that number the free objects, in the order of `link/3`.
        self.links: list[Predicate] = []
        self._traits = 0
        self._shown: list[Predicate] = []
        self._reader = WorldReader(self, self._shown)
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
            self._add_domain(program.theory.universe)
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
        return Solver(["objects", world, *encodings], self.text, [*settings, *options])

    def world(self, atoms: Iterable[Struct]) -> World:
        """Return the world that an answer set shows."""
        return self._reader.read(atoms)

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
        this derivation rests on belongs to a solution. That is an induction hypothesis, and it
        spares the solver from trying every path through the world.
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

    def _add_optional(self, law: Law, switch: str) -> None:
        self.add_law(law, switch)
        if law not in self.program.constraints:
            predicate = law.head.predicate
            args = _arguments(predicate)
            guards = map(self.guard, args, self.ranges.of_places(predicate))
            body = [f"not {switch}", *guards, *self._unexcepted(predicate)]
            self.add_rule(f"{{ {self.atom(predicate, args)} }}", body)

    def _unexcepted(self, predicate: Predicate) -> list[str]:
        if (excepted := exception_of(predicate)) not in self.program.definitions:
            return []
        return [f"not {self.atom(excepted, _arguments(predicate))}"]

    def _add_domain(self, universe: Universe) -> None:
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
            self.add_rule(f"candidate({fact})", [f"object({arg})" for arg in args])
            self.add_rule(
                self.atom(predicate, args), [f"fact({fact})", *self._unexcepted(predicate)]
            )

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


def kept(number: int, truth: bool = True) -> Assumption:
    return struct("kept", number), truth


def _arguments(predicate: Predicate) -> list[str]:
    return [f"A{place}" for place in range(predicate.arity)]
