"""A posterior over relational theories, at the REPL."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from intension.api.beliefs import model_beliefs
from intension.api.predict_theory import theory_predictions
from intension.api.runnable import runnable
from intension.display.blocks import format_probability
from intension.display.proofs import failure_lines, proof_lines
from intension.facts.joins import Database, fits
from intension.facts.programs import check_datalog, is_listed_fact
from intension.facts.proofs import Explainer
from intension.files.theory_model import CONSTRAINTS, SavedTheory, constants_of, save_theory
from intension.logic.clauses import Clause, Hypothesis
from intension.logic.printer import format_clauses, format_term
from intension.logic.terms import Predicate, Struct
from intension.modal.actual import beyond_joins
from intension.modal.beliefs import Beliefs
from intension.runtime.paths import FilePath
from intension.theories.forms import canonical
from intension.toplevel.subject import Subject, check_laws

__all__ = ["TheorySubject"]

_CHANGES_SHOWN = 3


class TheorySubject(Subject):
    """Goals are answered from a table of all that a theory makes true, so every query ends."""

    def __init__(self, theory: SavedTheory) -> None:
        self._become(theory)

    @property
    def predicates(self) -> frozenset[Predicate]:
        if self._theory.domain is None:
            return frozenset({*self._theory.observed, *(c.head.predicate for c in self._program)})
        return self._beliefs.predicates

    def beliefs(self) -> Beliefs:
        return self._beliefs

    def hypotheses(self) -> Iterable[Hypothesis]:
        return self._theory.hypotheses

    def ranking(self, count: int) -> Iterable[str]:
        best, *others = self._theory.hypotheses[:count]
        yield f"{format_probability(best.probability):9}the theory that laws/0 lists"
        for clauses, probability in others:
            dropped = [f"- {text}" for text in _only_in(best.clauses, clauses)]
            added = [f"+ {text}" for text in _only_in(clauses, best.clauses)]
            changes = (dropped[:_CHANGES_SHOWN] + added[:_CHANGES_SHOWN]) or ["the same"]
            if unshown := max(0, len(dropped) + len(added) - len(changes)):
                changes.append(f"and {unshown:,} more changes")
            yield f"{format_probability(probability):9}" + f"\n{'':9}".join(changes)

    def listing(self) -> Iterable[str]:
        laws = [clause for clause in self._program if not is_listed_fact(clause)]
        yield from format_clauses([*laws, *self._theory.constraints])
        yield f"% and {len(self._program) - len(laws):,} facts"

    def chances(self, goal: Struct) -> Iterable[tuple[Struct, float]]:
        answers = theory_predictions(runnable(self._theory), goal).answers
        return [(answer.fact, answer.probability) for answer in answers]

    def solutions(self, goal: Struct) -> Iterable[Struct]:
        if self._theory.domain is None:  # There is no table to list: the sandbox runs the goal.
            answers = theory_predictions(self._best, goal).answers
            return [answer.fact for answer in answers if answer.probability]
        rows = self._model.table(goal.predicate).rows
        return self._model.constants.facts(goal.name, rows[fits(goal, rows, self._model)])

    def explain(self, fact: Struct) -> Iterable[str]:
        laws = [law for law in beyond_joins(self._program) if law.head.predicate == fact.predicate]
        if laws and self._theory.domain is not None:
            verdict = "true" if self._model.holds(fact) else "false"
            listed = (f"  {text}" for text in format_clauses(laws))
            return [f"{format_term(fact)} is {verdict} under:", *listed]
        program = (*self._best.hypotheses[0].clauses, *self._best.background)
        for clause in program:
            check_datalog(clause, self.predicates)
        explainer = Explainer(program, self._model)
        if self._model.holds(fact):
            return proof_lines(fact, explainer.proof(fact))
        return failure_lines(fact, explainer.obstacles(fact))

    def save(self, path: FilePath) -> None:
        save_theory(path, self._theory, "A theory saved from Intension's REPL.")

    def add(self, clauses: Sequence[Clause]) -> None:
        theory = self._theory
        constraints = [clause for clause in clauses if clause.head.predicate in CONSTRAINTS]
        laws = [clause for clause in clauses if clause.head.predicate not in CONSTRAINTS]
        hypotheses = [Hypothesis(_union(h.clauses, laws), h.probability) for h in theory.hypotheses]
        edited = replace(
            theory,
            hypotheses=tuple(hypotheses),
            constraints=_union(theory.constraints, constraints),
            domain=None if theory.domain is None else _union(theory.domain, constants_of(laws)),
        )
        if theory.domain is not None:
            check_laws(model_beliefs(edited))
        self._become(edited)

    def retract(self, clause: Clause) -> bool:
        theory, form = self._theory, canonical(clause)

        def without(clauses: Iterable[Clause]) -> tuple[Clause, ...]:
            return tuple(each for each in clauses if canonical(each) != form)

        edited = replace(
            theory,
            hypotheses=tuple(h._replace(clauses=without(h.clauses)) for h in theory.hypotheses),
            background=without(theory.background),
            constraints=without(theory.constraints),
        )
        self._become(edited)
        return edited != theory

    def _become(self, theory: SavedTheory) -> None:
        self._theory = theory
        self._program = (*theory.hypotheses[0].clauses, *theory.background)
        self._beliefs = model_beliefs(theory)
        self._ready: SavedTheory | None = None

    @property
    def _best(self) -> SavedTheory:
        theory = self._theory
        self._ready = self._ready or runnable(replace(theory, hypotheses=theory.hypotheses[:1]))
        return self._ready

    @property
    def _model(self) -> Database:
        return self._best.models[0][0]


def _only_in(these: Sequence[Clause], those: Sequence[Clause]) -> list[str]:
    shared = set(those)
    laws_first = sorted((c for c in these if c not in shared), key=is_listed_fact)
    return format_clauses(laws_first)


def _union[Item](first: Iterable[Item], second: Iterable[Item]) -> tuple[Item, ...]:
    return tuple(dict.fromkeys([*first, *second]))
