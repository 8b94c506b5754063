"""One step of refinement from a given clause, for searches that steer themselves."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from intension.clauses.bindings import coverage, first_table, probed
from intension.clauses.language import Language, Mode, Slot
from intension.clauses.refine import Draft, Refiner, Step
from intension.facts.bitsets import unpack, words_for
from intension.facts.joins import matching, solve, variables_of
from intension.facts.tables import Mask, Rows
from intension.logic.clauses import Clause, Literal
from intension.logic.terms import Predicate, Struct, Var

__all__ = ["Specialisations", "specialise"]

_EXAMPLE = Var("$example")


@dataclass(frozen=True)
class Specialisations:
    """The clauses one literal longer than `parent`. Row i of `covered` belongs to `clause(i)`."""

    parent: Clause
    covered: Mask
    _refiner: Refiner
    _draft: Draft
    _steps: Sequence[Step | None]

    def kind(self, number: int) -> tuple[Predicate, bool]:
        """Return what the added literal calls and whether it is negated, without building it."""
        step = self._steps[number]
        assert step is not None
        return step.pattern.goal.predicate, step.pattern.negated

    def clause(self, number: int) -> Clause:
        step = self._steps[number]
        assert step is not None
        added = self._refiner.clause(self._refiner.extend(self._draft, step))
        names = {name: Var(f"New{name.name}") for name in added.variables()}
        names |= {Var(f"V{n}"): slot.variable for n, slot in enumerate(self._draft.head.slots)}
        literal = added.substitute(names).body[0]
        return Clause(self.parent.head, (*self.parent.body, literal)).renamed()


def specialise(refiner: Refiner, clause: Clause, rows: Rows) -> Specialisations:
    """Return each specialisation of a clause that covers any of these arguments for its head."""
    clause = clause.renamed()
    database = refiner.knowledge.database
    names = variables_of(clause.head, *(atom for atom, negated in clause.body if not negated))
    numbers = np.arange(len(rows), dtype=np.int32)
    head = Struct(clause.head.name, (_EXAMPLE, *clause.head.args))
    start = matching(head, np.column_stack([numbers, rows]), database)
    found = solve(clause.body, database, (_EXAMPLE, *names), start)
    columns = found.values((_EXAMPLE, *names), database).T.astype(np.intp)
    columns = columns.take(columns[0].argsort(kind="stable"), axis=1)

    types = _types(clause, refiner.language)
    slots = tuple(Slot(name, types.get(name, ""), input=True) for name in names)
    draft = refiner.start(Mode(Literal(clause.head), slots))
    draft = draft._replace(room=refiner.language.max_vars - len(clause.variables()))
    menu = refiner.menu(draft.head, draft.types)
    literals = refiner.offered(draft, menu)[0].nonzero()[0]
    if not (len(literals) and len(found.rows)):
        return Specialisations(clause, np.zeros((0, len(rows)), np.bool_), refiner, draft, ())
    table = probed(first_table(columns[0], columns[1:]), menu)
    covered = coverage(table, literals, words_for(len(rows)))
    some = covered.any(axis=1)
    steps = [menu.steps[number] for number in literals[some].tolist()]
    return Specialisations(clause, unpack(covered[some], len(rows)), refiner, draft, steps)


def _types(clause: Clause, language: Language) -> dict[Var, str]:
    """Return the type of each variable that stands in a slot of some mode."""
    atoms = {atom.predicate: atom for atom in (clause.head, *(each.atom for each in clause.body))}
    types: dict[Var, str] = {}
    for mode in (*language.heads, *language.modes):
        if mode.predicate in atoms and len(mode.slots) == mode.predicate.arity:
            for atom in (clause.head, *(literal.atom for literal in clause.body)):
                if atom.predicate == mode.predicate and atom.name != "=":
                    for arg, slot in zip(atom.args, mode.slots, strict=True):
                        if isinstance(arg, Var):
                            types.setdefault(arg, slot.type)
    return types
