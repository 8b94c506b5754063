"""Background knowledge as it was written, split into what tables can hold and what must run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

from intension.clauses.examples import Atoms
from intension.clauses.knowledge import Knowledge
from intension.clauses.program import Program, provided_by_prolog
from intension.errors import InputError
from intension.facts.joins import BUILT_IN, Database, variables_of
from intension.facts.programs import check_datalog, evaluate, is_listed_fact
from intension.facts.tables import Constants, Relation, no_rows, tabulate_facts
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate, Struct, Term, struct, variables

__all__ = ["Background"]


@dataclass(frozen=True)
class Background:
    """Ground facts, other clauses and directives. Call it to ask what follows from a theory.

    `facts` leaves out the predicates that have `rules`, whose clauses stay in their order.
    `goals` are those that learned clauses may call, defined here or not.
    """

    facts: Sequence[Struct]
    rules: Sequence[Clause] = ()
    directives: Sequence[Term] = ()
    goals: Sequence[Struct] = ()
    trusted: bool = False

    def __call__(self, clauses: Sequence[Clause], atoms: Sequence[Struct]) -> list[bool]:
        knowledge = self.knowledge
        found: list[bool] = knowledge.follows(
            clauses, Atoms.of(atoms, knowledge.constants)
        ).tolist()
        return found

    @staticmethod
    def of(
        clauses: Sequence[Clause], directives: Sequence[Term], goals: Sequence[Struct]
    ) -> "Background":
        ruled = {clause.head.predicate for clause in clauses if not is_listed_fact(clause)}
        facts = [clause.head for clause in clauses if clause.head.predicate not in ruled]
        return Background(
            facts, [c for c in clauses if c.head.predicate in ruled], directives, goals
        )

    def __reduce__(self) -> tuple[object, ...]:
        """Leave the tables and the Prolog module behind: a worker builds its own."""
        return Background, tuple(getattr(self, each.name) for each in fields(self))

    @property
    def declarations(self) -> tuple[Term, ...]:
        """The directives under which Prolog gives the answers that this background does."""
        return (
            *(struct("table", struct("/", *p)) for p in sorted(self._split[1])),
            *self.directives,
        )

    @cached_property
    def knowledge(self) -> Knowledge:
        database, finite = self._split
        ruled = {clause.head.predicate for clause in self.rules} - finite
        unknown = {goal.predicate for goal in self.goals} - ruled - finite - database.tables.keys()
        library = self._from_prolog(unknown)
        empty = {p: Relation(no_rows(p.arity)) for p in sorted((unknown - library) | finite)}
        tables, constants = {**empty, **database.tables}, database.constants
        if not (library or ruled) and all(map(_is_flat, self.goals)):
            return Knowledge(tables, constants)
        definitions = defaultdict(list)
        for clause in (*map(Clause, self.facts), *self.rules):
            definitions[clause.head.name].append(clause)
        program = Program(definitions, ruled, self.declarations, constants, self.trusted)
        return Knowledge(tables, constants, program)

    @cached_property
    def _split(self) -> tuple[Database, set[Predicate]]:
        """The tables, and which predicates with rules they hold."""
        constants = Constants()
        tables = tabulate_facts(self.facts, constants)
        database = Database(constants, len(constants), tables)
        finite = self._finite({clause.head.predicate for clause in self.rules}, set(tables))
        try:
            return evaluate([c for c in self.rules if c.head.predicate in finite], database), finite
        except InputError:  # They are too large, or not stratified. Prolog may still run them.
            return database, set()

    def _from_prolog(self, unknown: set[Predicate]) -> set[Predicate]:
        """Return which of the predicates that have no clauses here Prolog may answer for."""
        if not unknown or self.directives:
            return unknown
        return provided_by_prolog(unknown)

    def _finite(self, ruled: set[Predicate], tabled: set[Predicate]) -> set[Predicate]:
        """Return the predicates that safe Datalog rules define from the tables alone."""
        defined = ruled | tabled
        finite = ruled - {c.head.predicate for c in self.rules if not _is_safe(c, defined)}
        while leaning := finite & _callers(self.rules, finite | tabled | BUILT_IN):
            finite -= leaning
        return finite


def _callers(rules: Iterable[Clause], allowed: set[Predicate]) -> set[Predicate]:
    """Return the heads of the rules that call anything not allowed."""
    return {
        head.predicate
        for head, body, _ in rules
        if any(atom.predicate not in allowed for atom, _ in body)
    }


def _is_safe(clause: Clause, defined: set[Predicate]) -> bool:
    """Return whether a clause means the same from the facts up as it does to Prolog."""
    try:
        check_datalog(clause, defined)
    except InputError:
        return False
    bound: set[Term] = set()
    for place, (atom, negated) in enumerate(clause.body):
        unbound = set(variables_of(atom)) - bound
        others = (clause.head, *(literal.atom for literal in clause.body[place + 1 :]))
        if atom.predicate in BUILT_IN:
            if unbound or any(isinstance(arg, Struct) for arg in atom.args):
                return False
        elif not negated:
            bound |= unbound
        elif unbound.intersection(variables_of(*others)):
            return False
    return bound.issuperset(variables_of(clause.head))


def _is_flat(goal: Struct) -> bool:
    return len(variables_of(goal)) == len(variables(goal))
