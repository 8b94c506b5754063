"""What the background says of a goal, whether it is a table of facts or a Prolog program."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from intension.clauses.examples import Atoms
from intension.errors import LimitError
from intension.facts.joins import BUILT_IN, EQUALS, Bindings, Database, matching, solve
from intension.facts.programs import evaluate, is_listed_fact
from intension.facts.tables import Constants, FactTables, Mask, Positions, Relation, Rows
from intension.logic.clauses import Clause
from intension.logic.terms import Struct, Var, is_ground, variables

if TYPE_CHECKING:
    from intension.clauses.program import Program

__all__ = ["Columns", "Key", "Knowledge", "OutOfTime", "numbered"]

#: Codes of constants, one row for each variable and one column for each binding.
type Columns = NDArray[np.intp]
type Key = tuple[int, ...]

_EXAMPLE = Var("$example")
_ROWS_AT_ONCE = 2_000_000


class OutOfTime(Exception):
    """The deadline passed in the middle of a batch of calls to Prolog."""


def numbered(count: int, start: int = 0) -> list[Var]:
    """Return the variables that stand for columns: those of a goal's inputs come first."""
    return [Var(f"V{number}") for number in range(start, start + count)]


class Knowledge:
    """Fact tables, and perhaps a `program` that answers for the predicates that have none."""

    def __init__(
        self, tables: FactTables, constants: Constants, program: "Program | None" = None
    ) -> None:
        self.database = Database(constants, len(constants), tables, _ROWS_AT_ONCE)
        self.constants = constants
        self.program = program
        self._relations: dict[Struct, Relation] = {}
        self._answers: dict[tuple[Struct, int], dict[Key, list[Key]]] = {}

    @property
    def work(self) -> float:
        return self.program.work if self.program else 0.0

    def with_tables(self, tables: FactTables) -> "Knowledge":
        return Knowledge({**self.database.tables, **tables}, self.constants, self.program)

    def runner(self, goal: Struct) -> "Program | None":
        """Return the program if it has to run this goal, or `None` if a table answers it."""
        if self.program is None:
            return None
        flat = all(isinstance(arg, Var) or is_ground(arg) for arg in goal.args)
        return None if flat and goal.predicate in self.database.tables else self.program

    def relation(self, goal: Struct) -> Relation:
        """Return the values of a goal's numbered variables for which the tables make it true."""
        if goal not in self._relations:
            self._relations[goal] = Relation(self._rows(goal))
        return self._relations[goal]

    def join(self, goal: Struct, inputs: Columns, limit: float) -> tuple[Positions, Columns]:
        """Return for each answer to a goal which input it extends, and its other variables.

        Raises `LimitError` if there are more than `limit` answers.
        """
        if program := self.runner(goal):
            return program.join(goal, inputs, limit)
        relation, known = self.relation(goal), len(inputs)
        old, new = relation.matches(inputs.T.astype(np.int32), tuple(range(known)), limit)
        return old, relation.rows[:, known:].take(new, axis=0).T.astype(np.intp)

    def answers(self, goal: Struct, keys: Sequence[Key]) -> list[list[Key]]:
        """Return what `join` does as lists, one for each key, which suits a few keys better."""
        if program := self.runner(goal):
            return program.answers(goal, keys)
        known = len(keys[0]) if keys else 0
        if (goal, known) not in self._answers:
            index = self._answers[goal, known] = {}
            for row in map(tuple, self.relation(goal).rows.tolist()):
                index.setdefault(row[:known], []).append(row[known:])
        return [self._answers[goal, known].get(key, []) for key in keys]

    def follows(self, clauses: Sequence[Clause], atoms: Atoms) -> Mask:
        """Return which atoms follow from a theory and the background."""
        laws = [clause for clause in clauses if not is_listed_fact(clause)]
        heads = {clause.head.predicate for clause in clauses}
        called = [literal.atom for law in laws for literal in law.body]
        chained = any(c.exception for c in clauses) or any(a.predicate in heads for a in called)
        stored = not any(self.runner(atom) for atom in called if atom.predicate not in heads)
        tabulated = clauses if chained and stored else filter(is_listed_fact, clauses)
        model = evaluate(tabulated, replace(self.database, size=len(self.constants)))
        found = np.zeros(len(atoms.kinds), dtype=np.bool_)
        for predicate in atoms.predicates:
            positions, rows = atoms.about(predicate)
            found[positions] = model.table(predicate).contains(rows)
            if self.program and ((chained and not stored) or predicate in self.program.ruled):
                found[positions] |= self.program.follows(clauses, predicate, rows)
            elif not chained:
                for law in (law for law in laws if law.head.predicate == predicate):
                    found[positions] |= self.covers(law, rows)
        return found

    def covers(self, clause: Clause, rows: Rows) -> Mask:
        """Return which rows, as arguments of its head, a clause derives in one step."""
        if self.program and any(self.runner(literal.atom) for literal in clause.body):
            return self.program.covers(clause, rows)
        numbers = np.arange(len(rows), dtype=np.int32)
        head = Struct(clause.head.name, (_EXAMPLE, *clause.head.args))
        start = matching(head, np.column_stack([numbers, rows]), self.database)
        covered = np.zeros(len(rows), dtype=np.bool_)
        covered[self._proved(clause, start)] = True
        return covered

    def _proved(self, clause: Clause, start: Bindings) -> Rows:
        try:
            found = solve(clause.body, self.database, [_EXAMPLE], start)
        except LimitError:
            if len(start.rows) == 1:
                raise
            halves = (Bindings(start.variables, half) for half in np.array_split(start.rows, 2))
            return np.concatenate([self._proved(clause, half) for half in halves])
        return found.values([_EXAMPLE], self.database)

    def _rows(self, goal: Struct) -> Rows:
        names = numbered(len(variables(goal)))
        if goal.predicate not in BUILT_IN:
            found = matching(goal, self.database.table(goal.predicate).rows, self.database)
            return found.values(names, self.database)
        objects = np.arange(self.database.size, dtype=np.int32)[:, None]
        if len(names) == 2:
            return objects.repeat(2, axis=1)
        return objects[self._compared(goal)]

    def _compared(self, goal: Struct) -> Sequence[int] | Mask:
        """Return the objects that stand in a built-in relation to a constant."""
        bound = goal.args[1]
        if goal.predicate == EQUALS:
            return [self.constants.code(bound)]
        compare = np.less_equal if goal.name == "=<" else np.greater_equal
        compared: Mask = compare(self._numbers, bound if isinstance(bound, int | float) else np.nan)
        return compared

    @cached_property
    def _numbers(self) -> NDArray[np.float64]:
        terms = self.constants.terms[: self.database.size]
        return np.array([t if isinstance(t, int | float) else math.nan for t in terms], float)
