"""A theory and some goals as logic: only the laws that they depend on, read and checked."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property

from intension.concepts.domain import Domain, Universe
from intension.errors import InputError
from intension.logic.clauses import Clause
from intension.logic.printer import format_term
from intension.logic.reader import located
from intension.logic.terms import Predicate, Term, Var, conjunction, subterms, variables
from intension.modal.language.formulas import (
    All,
    Atom,
    Either,
    Formula,
    Not,
    Some,
    both,
    walk,
)
from intension.modal.language.goals import CHAIN, read_atom, read_goal

__all__ = [
    "DIMENSION",
    "IMPOSSIBLE",
    "OBJECT",
    "ORDERED",
    "OTHER",
    "VALUE",
    "Law",
    "Program",
    "Theory",
    "callees",
    "exception_of",
]

IMPOSSIBLE = Predicate("impossible", 0)
OBJECT = Predicate("object", 1)
OTHER = Predicate("other", 2)
DIMENSION = Predicate("dimension", 1)
ORDERED = Predicate("ordered", 1)
VALUE = Predicate("value", 3)


@dataclass(frozen=True)
class Theory:
    """What holds in every world, and what is left to vary between them."""

    #: Laws, exceptions and constraints. No fact of the actual world is among them.
    clauses: tuple[Clause, ...]
    #: The predicates whose facts a world chooses. Among concept worlds: the learned concepts.
    varying: frozenset[Predicate] = frozenset()
    #: The concept worlds, or `None` for relational worlds.
    universe: Universe | None = None
    #: Predicates that exist but have no clause and do not vary, and so are always false.
    empty: frozenset[Predicate] = frozenset()
    #: For some constants: a constraint that holds only where a statement names the constant.
    essences: Mapping[Term, Clause] = field(default_factory=dict, compare=False)
    #: For error messages: where clauses stand in their file.
    lines: Mapping[Clause, int] = field(default_factory=dict, compare=False)

    @property
    def domain(self) -> Domain | None:
        return self.universe.domain if self.universe else None

    @property
    def constraints(self) -> list[Clause]:
        return [clause for clause in self.clauses if clause.head.predicate == IMPOSSIBLE]

    @cached_property
    def own(self) -> frozenset[Predicate]:
        """The user's predicates."""
        defined = {clause.head.predicate for clause in self.clauses} - {IMPOSSIBLE}
        return self.varying | self.empty | defined

    @cached_property
    def built_in(self) -> frozenset[Predicate]:
        """The predicates that describe any world, less those that the user has defined."""
        described = (DIMENSION, ORDERED, VALUE) if self.universe else ()
        return frozenset((OBJECT, OTHER, *described)) - self.own


@dataclass(frozen=True, eq=False)
class Law:
    """A clause as logic. Goals and the steps of a `chain` are laws with no clause of the user's."""

    head: Atom
    body: Formula
    clause: Clause | None = None


class Program:
    """The laws that some goals, the theory's constraints and the predicates in `also` depend on.

    Raises `InputError` for an unknown predicate, or for recursion through negation.
    """

    def __init__(
        self, theory: Theory, goals: Sequence[Term], also: Sequence[Predicate] = ()
    ) -> None:
        self.theory = theory
        self.terms = goals
        self.goals = [
            Law(Atom(Predicate(f"$goal {number}", 0)), read_goal(goal, (), theory.own))
            for number, goal in enumerate(goals)
        ]
        self._clauses: dict[Predicate, list[Clause]] = {}
        mentioned = dict.fromkeys(part for goal in goals for part in subterms(goal))
        essences = [theory.essences[each] for each in mentioned if each in theory.essences]
        for clause in (*theory.clauses, *essences):
            self._clauses.setdefault(_defined_by(clause), []).append(clause)
        self.constraints = [self._read(clause) for clause in self._clauses.get(IMPOSSIBLE, ())]
        #: Each predicate that matters, apart from the built-in ones, with its laws.
        self.definitions: dict[Predicate, list[Law]] = {}
        wanted = Law(Atom(IMPOSSIBLE), All(tuple(map(Atom, also))))
        waiting = [*self.goals, *self.constraints, wanted]
        while waiting:
            waiting += self._define_callees(waiting.pop(0))
        self._check_strata()

    @property
    def laws(self) -> list[Law]:
        defining = (law for laws in self.definitions.values() for law in laws)
        return [*defining, *self.constraints, *self.goals]

    @property
    def stated(self) -> list[Law]:
        """The laws and constraints that are the user's own clauses."""
        return [law for law in self.laws if law.clause]

    @property
    def varying(self) -> list[Predicate]:
        return [each for each in self.definitions if each in self.theory.varying]

    def cycle_of(self, predicate: Predicate) -> list[Predicate]:
        """Return the predicates that call and are called by this one: none unless it recurs."""
        called = self._reached.get(predicate, ())
        return [each for each in called if predicate in self._reached.get(each, ())]

    @cached_property
    def _reached(self) -> dict[Predicate, set[Predicate]]:
        reached = {
            predicate: {callee for law in laws for callee in callees(law.body)}
            for predicate, laws in self.definitions.items()
        }
        for middle, onward in reached.items():
            for found in reached.values():
                if middle in found:
                    found |= onward
        return reached

    def _define_callees(self, caller: Law) -> list[Law]:
        """Read the definitions that `caller` is the first to need, and return their laws."""
        added = []
        for predicate in callees(caller.body):
            if predicate not in self.definitions and predicate not in self.theory.built_in:
                with self.blaming(caller):
                    self.definitions[predicate] = self._definition(predicate)
                added += self.definitions[predicate]
                if (excepted := exception_of(predicate)) in self._clauses:
                    self.definitions[excepted] = self._definition(excepted)
                    added += self.definitions[excepted]
        return added

    def _definition(self, predicate: Predicate) -> list[Law]:
        if predicate.name.startswith(CHAIN):
            return _chain_laws(predicate)
        if predicate not in self.theory.own and predicate not in self._clauses:
            known = ", ".join(map(_as_typed, sorted(self.theory.own | self.theory.built_in)))
            declare = "" if self.theory.universe else f", or declare varies({_as_typed(predicate)})"
            mend = f"use one of {known}{declare}"
            raise InputError(f"there is no predicate {predicate}", mend=mend)
        return [self._read(clause) for clause in self._clauses.get(predicate, ())]

    def _read(self, clause: Clause) -> Law:
        with located(None, self.theory.lines.get(clause)):
            head = Atom(_defined_by(clause), read_atom(clause.head).args)
            goal = conjunction(literal.to_term() for literal in clause.body)
            body = read_goal(goal, variables(clause.head), self.theory.own)
        if (excepted := exception_of(head.predicate)) in self._clauses:
            body = both([body, Not(Atom(excepted, head.args))])
        return Law(head, body, clause)

    def blaming(self, law: Law) -> AbstractContextManager[None]:
        """Return a block in which errors get the line of this law."""
        return located(None, self.theory.lines.get(law.clause) if law.clause else None)

    def _check_strata(self) -> None:
        for predicate, laws in self.definitions.items():
            for law in laws:
                for negated in _negated(law.body):
                    if predicate in self._reached.get(negated, ()):
                        cause = f"{predicate} depends on itself through negation or counting"
                        with self.blaming(law):
                            raise InputError(cause, mend="define it without that loop")


def exception_of(predicate: Predicate) -> Predicate:
    """Return the predicate that `-p(...)` defines: what it matches is false of `p`."""
    return Predicate(f"$not {predicate.name}", predicate.arity)


def _as_typed(predicate: Predicate) -> str:
    return f"{format_term(predicate.name)}/{predicate.arity}"


def _defined_by(clause: Clause) -> Predicate:
    return exception_of(clause.head.predicate) if clause.exception else clause.head.predicate


def _chain_laws(chain: Predicate) -> list[Law]:
    first, middle, last = Var("X"), Var("Y"), Var("Z")
    step = Predicate(chain.name.removeprefix(CHAIN), 2)
    longer = All((Atom(step, (first, middle)), Atom(chain, (middle, last))))
    head = Atom(chain, (first, last))
    return [Law(head, Atom(step, head.args)), Law(head, Some((middle,), longer))]


def callees(formula: Formula) -> list[Predicate]:
    """Return the predicates that occur in a formula."""
    return [part.predicate for part in walk(formula) if isinstance(part, Atom)]


def _negated(formula: Formula) -> Iterator[Predicate]:
    match formula:
        case All(parts) | Either(parts):
            for part in parts:
                yield from _negated(part)
        case Some(_, body):
            yield from _negated(body)
        case Atom():
            pass
        case _:
            yield from callees(formula)
