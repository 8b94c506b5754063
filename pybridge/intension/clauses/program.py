"""Background knowledge that has to be run: the Python half of `prolog/background.pl`."""

import weakref
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from intension.clauses.knowledge import Columns, Key, OutOfTime, numbered
from intension.errors import InputError
from intension.facts.tables import Constants, Mask, Positions, Rows, check_rows
from intension.logic import prolog
from intension.logic.clauses import Clause, Literal, as_goal
from intension.logic.terms import (
    ListTerm,
    Predicate,
    Struct,
    Term,
    conjunction,
    struct,
    substitute,
    subterms,
    variables,
)
from intension.runtime.deadline import Deadline

__all__ = ["Program", "provided_by_prolog"]

_INFERENCES_PER_UNIT_OF_WORK = 1000


def provided_by_prolog(predicates: Iterable[Predicate]) -> set[Predicate]:
    """Return those of some predicates that are built into Prolog or its library."""
    wanted = [tuple(predicate) for predicate in predicates]
    found = prolog.call("background", "provided", wanted) if wanted else []
    return {Predicate(*predicate) for predicate in found}


class Program:
    """Answers goals under a limit of inferences and, unless it is `trusted`, in the sandbox.

    A goal's variables are `numbered`, and a key gives the codes of the first few. Clauses reach
    Prolog only when a goal might call them. `ruled` are the predicates that no table holds.
    """

    def __init__(
        self,
        definitions: Mapping[str, Sequence[Clause]],
        ruled: Collection[Predicate],
        directives: Sequence[Term],
        constants: Constants,
        trusted: bool,
    ) -> None:
        self.work = 0.0
        self.overruns = 0
        self.deadline = Deadline()
        self._unloaded = dict(definitions)
        self.ruled = ruled
        self._constants, self._trusted = constants, trusted
        self._module: str = prolog.call("background", "new_module")
        self._goals: dict[tuple[Struct, int], int] = {}
        self._answers: dict[tuple[Struct, int], dict[Key, list[Key]]] = {}
        self._encoded: dict[int, object] = {}
        self._declared: set[Predicate] = set()
        weakref.finalize(self, _forgotten.append, self._module)
        while _forgotten:
            prolog.call("background", "forget", _forgotten.pop())
        for directive in directives:
            self._load(directive if trusted else "true")
            self._run(directive)

    def truths(self, goals: Sequence[Struct], keys: Sequence[Key]) -> list[int]:
        """Return for each key an integer whose bit i says whether goal i has an answer."""
        numbers = [self._id(goal, len(keys[0]), outputs=goal.name != "\\+") for goal in goals]
        return self._batches("truths", numbers, keys)

    def answers(self, goal: Struct, keys: Sequence[Key]) -> list[list[Key]]:
        """Return for each key the values of the goal's other variables."""
        if not keys:
            return []
        known = self._answers.setdefault((goal, len(keys[0])), {})
        if unseen := sorted(set(keys).difference(known)):
            found = self._batches("answers", self._id(goal, len(keys[0])), unseen)
            for key, answers in zip(unseen, found, strict=True):
                known[key] = [tuple(map(self._code, answer)) for answer in answers]
        return [known[key] for key in keys]

    def join(self, goal: Struct, inputs: Columns, limit: float) -> tuple[Positions, Columns]:
        answers = self.answers(goal, list(map(tuple, inputs.T.tolist())))
        counts = [len(each) for each in answers]
        check_rows(sum(counts), limit)
        new = np.array(list(chain.from_iterable(answers)), dtype=np.intp)
        width = len(variables(goal)) - len(inputs)
        return np.arange(len(counts)).repeat(counts), new.reshape(-1, width).T

    def covers(self, clause: Clause, rows: Rows) -> Mask:
        """Return which rows, as arguments of its head, a clause derives in one step."""
        given = ListTerm(tuple(numbered(clause.head.predicate.arity)))
        head, body, _ = clause.renamed()
        match = Literal(struct("=", given, ListTerm(head.args)))
        goal = as_goal(conjunction(literal.to_term() for literal in (match, *body)))
        return self._holds(goal, [], rows)

    def follows(self, theory: Sequence[Clause], predicate: Predicate, rows: Rows) -> Mask:
        """Return which rows, as arguments of a predicate, a theory derives."""
        self._prepare(theory, [self._constants.terms[code] for code in set(rows.flat)])
        return self._holds(Struct(predicate.name, tuple(numbered(predicate.arity))), theory, rows)

    def instances(self, theory: Sequence[Clause], query: Struct) -> list[Struct]:
        """Return the ground instances of a query that a theory derives."""
        self._prepare(theory, query.args)
        names = variables(query)
        goal = as_goal(substitute(query, dict(zip(names, numbered(len(names)), strict=True))))
        [answers] = self._batches("answers", self._id(goal, 0), [()], theory)
        values = (zip(names, map(prolog.decode, answer), strict=True) for answer in answers)
        return [as_goal(substitute(query, dict(each))) for each in values]

    def troubles(self) -> list[tuple[Predicate, str]]:
        """Return the predicates that have looped or thrown, and how."""
        found = prolog.call("background", "troubles", self._module)
        return [(Predicate(*predicate), cause) for predicate, cause in found]

    def _prepare(self, theory: Sequence[Clause], args: Sequence[Term]) -> None:
        """Declare a theory's predicates, and check and load what its clauses call.

        They are tabled, so that cycles end, unless the arguments include compound terms: a table
        of ever larger terms would fill the memory well within the limit of inferences.
        """
        atomic = not any(isinstance(arg, Struct | ListTerm) for arg in args)
        for head in {clause.head.predicate for clause in theory} - self._declared:
            self._declared.add(head)
            for declaration in ("dynamic", "table")[: 1 + atomic]:
                self._run(struct(declaration, struct("/", *head)))
        for clause in theory:
            for literal in clause.body:
                self._id(literal.to_term(), 0)

    def _holds(self, goal: Struct, theory: Sequence[Clause], rows: Rows) -> Mask:
        number = self._id(goal, rows.shape[1], outputs=False)
        keys = list(map(tuple, rows.tolist()))
        return np.array(self._batches("truths", [number], keys, theory), dtype=np.bool_)

    def _id(self, goal: Struct, known: int, outputs: bool = True) -> int:
        if (goal, known) not in self._goals:
            self._load(goal)
            rest = numbered(len(variables(goal)) - known, known) if outputs else []
            names = tuple(prolog.encode(ListTerm(tuple(part))) for part in (numbered(known), rest))
            try:
                self._goals[goal, known] = prolog.call(
                    "background",
                    "add_goal",
                    self._module,
                    self._trusted,
                    prolog.encode(goal),
                    names,
                )
            except InputError as error:
                error.mend = "if you trust the background, give `--trust`"
                raise
        return self._goals[goal, known]

    def _run(self, directive: Term) -> None:
        prolog.call("background", "run_directive", self._module, prolog.encode(directive))

    def _load(self, goal: Term) -> None:
        """Give Prolog the clauses of every predicate named in a goal, and of those they name."""
        pending = [goal]
        while pending:
            for term in subterms(pending.pop()):
                name = term.name if isinstance(term, Struct) else term
                if isinstance(name, str) and (clauses := self._unloaded.pop(name, None)):
                    encoded = [prolog.encode(clause.to_term()) for clause in clauses]
                    prolog.call("background", "add_clauses", self._module, encoded)
                    pending += [literal.atom for clause in clauses for literal in clause.body]

    def _batches(
        self, task: str, goals: int | list[int], keys: Sequence[Key], theory: Sequence[Clause] = ()
    ) -> list[Any]:
        assumed = [prolog.encode(clause.to_term()) for clause in theory]
        results: list[Any] = []
        while len(results) < len(keys):
            if results and self.deadline.expired:
                raise OutOfTime
            part = keys[len(results) : len(results) + 1000]
            encoded = [[self._encode(code) for code in key] for key in part]
            inferences, overruns, found = prolog.call("background", task, goals, assumed, encoded)
            self.work += 0.2 + 0.02 * len(found) + inferences / _INFERENCES_PER_UNIT_OF_WORK
            self.overruns += overruns
            results += found
        return results

    def _code(self, data: object) -> int:
        return self._constants.code(prolog.decode(data))

    def _encode(self, code: int) -> object:
        if code not in self._encoded:
            term = self._constants.terms[code]
            if isinstance(term, ListTerm) and all(type(x) in (str, int) for x in term.items):
                self._encoded[code] = ("flat", list(term.items))
            else:
                self._encoded[code] = prolog.encode(term)
        return self._encoded[code]


# Modules to free. A finaliser may run in the middle of a query, so it only lists them.
_forgotten: list[str] = []
