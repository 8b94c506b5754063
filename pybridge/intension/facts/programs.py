"""What a stratified program makes true over a finite domain, computed from the facts up."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

import numpy as np

from intension.errors import InputError
from intension.facts.joins import BUILT_IN, Database, consequences, fits, matching
from intension.facts.strata import strata
from intension.facts.tables import Mask, Relation, Rows, check_rows, tabulate_facts
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate, Struct, Var, is_ground

__all__ = ["Blocker", "check_datalog", "close", "evaluate", "is_listed_fact"]

#: Says which rows of a predicate must stay false, whatever derives them.
type Blocker = Callable[[Predicate, Rows], Mask]

_CONTROL = frozenset(
    [
        *(Predicate(name, 2) for name in (",", ";", "->", "*->", ":", ":-", "-->", "\\=")),
        *(Predicate(name, 1) for name in ("\\+", "not", "call", ":-", "?-")),
        Predicate("!", 0),
    ]
)
_PROLOG_ONLY = frozenset(
    [
        *(Predicate(name, 2) for name in ("is", "forall", "dif", "==", "\\==", "=:=", "=\\=")),
        *(Predicate(name, 2) for name in ("@<", "@>", "@=<", "@>=", "=..", "succ", "member")),
        *(Predicate(name, 3) for name in ("findall", "bagof", "setof", "aggregate_all", "between")),
    ]
)


def is_listed_fact(clause: Clause) -> bool:
    """Return whether a clause is a fact with no variables, and no exception."""
    return not (clause.body or clause.exception) and is_ground(clause.head)


def check_datalog(clause: Clause, defined: Collection[Predicate] = ()) -> None:
    """Raise `InputError` if a clause is outside the language that `evaluate` computes.

    A name that Prolog has built in, such as `is/2`, is a plain predicate if it is `defined`.
    """
    if clause.exception and clause.body:
        raise InputError("an exception has no body", mend="negate the condition in a law instead")
    if clause.head.predicate in BUILT_IN or clause.head.predicate in _CONTROL:
        raise InputError(f"{clause.head.predicate} is built in and cannot be defined")
    for atom, _ in clause.body:
        called = atom.predicate
        if called in _CONTROL or (called in _PROLOG_ONLY and called not in defined):
            mend = r"a body joins atoms, `\+ atom`, `=`, `\=` and comparisons with commas"
            raise InputError(f"a theory cannot use {called}", mend=mend)
    for atom in (clause.head, *(literal.atom for literal in clause.body)):
        if not all(isinstance(arg, Var) or is_ground(arg) for arg in atom.args):
            cause = f"an argument of {atom.predicate} has a variable inside a compound term"
            raise InputError(cause, mend="make each argument a variable or a ground term")


def evaluate(clauses: Iterable[Clause], database: Database) -> Database:
    """Return the database with all that the clauses add to it.

    What an exception matches is false and supports nothing. Raises `UnstratifiedError` for a
    cycle through negation, and `LimitError` for a table past the database's limit.
    """
    facts: list[Struct] = []
    laws: list[Clause] = []
    exceptions: list[Struct] = []
    for clause in clauses:
        if clause.exception:
            exceptions.append(clause.head)
        elif is_listed_fact(clause):
            facts.append(clause.head)
        else:
            laws.append(clause)
    listed = tabulate_facts(facts, database.constants)
    tables = {p: database.table(p).union(relation.rows) for p, relation in listed.items()}
    blocked = _blocker(exceptions, database)
    for predicate in {atom.predicate for atom in exceptions}:
        rows = tables.get(predicate, database.table(predicate)).rows
        tables[predicate] = Relation(rows[~blocked(predicate, rows)])
    database = database.with_tables(tables)
    for group in strata(laws):
        database = close([law for law in laws if law.head.predicate in group], database, blocked)
    return database


def close(laws: Sequence[Clause], database: Database, blocked: Blocker) -> Database:
    """Return the database closed under the laws of one stratum, but for what is `blocked`.

    After the first round, a law is joined only with the facts that the last round added.
    """
    derived = ((law.head.predicate, consequences(law, database)) for law in laws)
    while fresh := _unknown(derived, database, blocked):
        database = database.with_tables({p: database.table(p).union(fresh[p]) for p in fresh})
        check_rows(sum(len(database.table(p)) for p in fresh), database.limit)
        derived = (each for law in laws for each in _derived_from(fresh, law, database))
    return database


def _blocker(exceptions: Sequence[Struct], database: Database) -> Blocker:
    ground = tabulate_facts(filter(is_ground, exceptions), database.constants)
    patterns = [atom for atom in exceptions if not is_ground(atom)]

    def blocked(predicate: Predicate, rows: Rows) -> Mask:
        struck = np.zeros(len(rows), dtype=np.bool_)
        if predicate in ground:
            struck |= ground[predicate].contains(rows)
        for atom in patterns:
            if atom.predicate == predicate:
                struck |= fits(atom, rows, database)
        return struck

    return blocked


def _derived_from(
    fresh: Mapping[Predicate, Rows], law: Clause, database: Database
) -> Iterator[tuple[Predicate, Rows]]:
    for place, (atom, negated) in enumerate(law.body):
        if not negated and atom.predicate in fresh:
            rest = Clause(law.head, law.body[:place] + law.body[place + 1 :])
            start = matching(atom, fresh[atom.predicate], database)
            yield law.head.predicate, consequences(rest, database, start)


def _unknown(
    derived: Iterable[tuple[Predicate, Rows]], database: Database, blocked: Blocker
) -> dict[Predicate, Rows]:
    """Return the derived facts that are neither in the database nor blocked."""
    found: dict[Predicate, list[Rows]] = {}
    for predicate, rows in derived:
        rows = rows[~database.table(predicate).contains(rows)]
        rows = rows[~blocked(predicate, rows)]
        if len(rows):
            found.setdefault(predicate, []).append(rows)
    return {predicate: Relation(np.concatenate(parts)).rows for predicate, parts in found.items()}
