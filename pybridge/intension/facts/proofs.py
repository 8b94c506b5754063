"""Why a fact follows from a program, or where each attempt to derive it stops."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from intension.facts.joins import BUILT_IN, START, Bindings, Database, matching, solve, variables_of
from intension.logic.clauses import Clause, Literal
from intension.logic.terms import Predicate, Struct, Var, is_ground

__all__ = ["Explainer", "Obstacle", "Step"]


class Step(NamedTuple):
    """A clause, and its instance that derives a fact."""

    clause: Clause
    instance: Clause

    @property
    def premises(self) -> list[Struct]:
        body = self.instance.body
        return [atom for atom, negated in body if not negated and atom.predicate not in BUILT_IN]


class Obstacle(NamedTuple):
    """A clause for a false fact: goals that do hold, and the next, which then cannot.

    An exception that matches the fact is an obstacle with no goals.
    """

    clause: Clause
    met: tuple[Literal, ...] = ()
    failed: Literal | None = None


class Explainer:
    """Explains facts, given a program and the database of all that it makes true."""

    def __init__(self, program: Sequence[Clause], model: Database) -> None:
        self._model = model
        self._listed: set[Struct] = set()
        self._laws: defaultdict[Predicate, list[Clause]] = defaultdict(list)
        self._exceptions = [clause for clause in program if clause.exception]
        for clause in program:
            if clause.exception:
                continue
            if clause.body or not is_ground(clause.head):
                self._laws[clause.head.predicate].append(clause)
            else:
                self._listed.add(clause.head)

    def proof(self, fact: Struct) -> dict[Struct, Step]:
        """Return a step for a true fact and for each premise beneath it, with no circle among them.

        Steps are gathered a level at a time, so a short proof is found without exploring the rest.
        """
        proved: dict[Struct, Step] = {}
        waiting: list[Step] = []
        seen, level = {fact}, [fact]
        while level and fact not in proved:
            steps = [step for goal in level for step in self._steps(goal)]
            waiting += steps
            while ready := [s for s in waiting if all(p in proved for p in s.premises)]:
                for step in ready:
                    proved.setdefault(step.instance.head, step)
                waiting = [step for step in waiting if step.instance.head not in proved]
            level = [*dict.fromkeys(p for step in steps for p in step.premises if p not in seen)]
            seen.update(level)
        return proved

    def obstacles(self, fact: Struct) -> list[Obstacle]:
        """Return what keeps each clause that could derive a false fact from doing so."""
        for exception in self._exceptions:
            if exception.head.predicate == fact.predicate and len(
                self._start(exception, fact).rows
            ):
                return [Obstacle(exception)]
        starts = ((law, self._start(law, fact)) for law in self._laws[fact.predicate])
        return [self._obstacle(law, start) for law, start in starts if len(start.rows)]

    def _steps(self, fact: Struct) -> Iterator[Step]:
        if fact in self._listed:
            yield Step(Clause(fact), Clause(fact))
            return
        for law in self._laws[fact.predicate]:
            if len((start := self._start(law, fact)).rows):
                found = solve(law.body, self._model, _shared_variables(law), start)
                yield from (Step(law, instance) for instance in self._instances(law, found))

    def _obstacle(self, law: Clause, found: Bindings) -> Obstacle:
        shared = _shared_variables(law)
        body = sorted(law.body, key=lambda goal: goal.negated or goal.atom.predicate in BUILT_IN)
        for place, goal in enumerate(body):
            wanted = {*found.variables, *(v for v in variables_of(goal.atom) if v in shared)}
            further = solve([goal], self._model, wanted, found)
            if not len(further.rows):
                tried = Clause(law.head, tuple(body[: place + 1]))
                *met, failed = next(self._instances(tried, found)).body
                return Obstacle(law, tuple(met), failed)
            found = further
        return Obstacle(law)

    def _start(self, clause: Clause, fact: Struct) -> Bindings:
        """Return the bindings, one or none, that make a clause's head this fact."""
        row = START.values(fact.args, self._model)
        return matching(clause.head, row, self._model)

    def _instances(self, clause: Clause, found: Bindings) -> Iterator[Clause]:
        terms = self._model.constants.terms
        for row in found.rows.tolist():
            yield clause.substitute(
                {v: terms[c] for v, c in zip(found.variables, row, strict=True)}
            )


def _shared_variables(law: Clause) -> list[Var]:
    """Return a law's variables, but for those that are local to one negated goal."""
    atoms = [law.head, *(goal.atom for goal in law.body)]
    binders = variables_of(law.head, *(goal.atom for goal in law.body if not goal.negated))
    return [v for v in law.variables() if v in binders or sum(v in a.args for a in atoms) > 1]
