"""Background knowledge as it was written, split into what tables can hold and what must run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

from intension.clauses.examples import Atoms
from intension.clauses.knowledge import Knowledge
from intension.errors import InputError
from intension.facts.joins import BUILT_IN, Database, variables_of
from intension.facts.programs import check_datalog, evaluate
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

    def __reduce__(self) -> tuple[object, ...]:
        """Leave the tables and the Prolog module behind: a worker builds its own."""
        return Background, tuple(getattr(self, each.name) for each in fields(self))

    @cached_property
    def knowledge(self) -> Knowledge:
        constants = Constants()
        tables = tabulate_facts(self.facts, constants)
        ruled = {clause.head.predicate for clause in self.rules}
        finite = self._finite(ruled, set(tables))
        try:
            laws = [clause for clause in self.rules if clause.head.predicate in finite]
            tables = dict(evaluate(laws, Database(constants, len(constants), tables)).tables)
        except InputError:  # They are too large, or not stratified. Prolog may still run them.
            finite = set()
        unknown = {goal.predicate for goal in self.goals} - ruled - tables.keys()
        library = self._from_prolog(unknown)
        tables = {p: Relation(no_rows(p.arity)) for p in (unknown - library) | finite} | tables
        if not (library or ruled - finite or not all(map(_is_flat, self.goals))):
            return Knowledge(tables, constants)
        from intension.clauses.program import Program

        definitions = defaultdict(list)
        for clause in (*map(Clause, self.facts), *self.rules):
            definitions[clause.head.name].append(clause)
        tabling = [struct("table", struct("/", *predicate)) for predicate in sorted(finite)]
        directives = [*tabling, *self.directives]
        program = Program(definitions, ruled - finite, directives, constants, self.trusted)
        return Knowledge(tables, constants, program)

    def _from_prolog(self, unknown: set[Predicate]) -> set[Predicate]:
        """Return which of the predicates that have no clauses here Prolog may answer for."""
        if not unknown or self.directives:
            return unknown
        from intension.clauses.program import provided_by_prolog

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
