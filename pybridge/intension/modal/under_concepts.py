"""Answers statements about concept worlds, over the rules that were learned or written."""

import math
from collections.abc import Sequence
from dataclasses import replace

from intension.errors import InputError
from intension.modal.answers import Answer, Effort, tallied, with_witness
from intension.modal.beliefs import ConceptBeliefs
from intension.modal.language.program import Program, Theory
from intension.modal.language.statements import Statement
from intension.modal.learned.sweep import Sweep
from intension.modal.solving.settle import Sizes, settle
from intension.modal.under_theories import under_theories

__all__ = ["ConceptAnswers"]


class ConceptAnswers:
    """Answers about concept worlds. Statements about the same learned concepts share a `Sweep`."""

    def __init__(
        self, beliefs: ConceptBeliefs, statements: Sequence[Statement], asked: Sizes
    ) -> None:
        self._beliefs, self._asked = beliefs, asked
        self._groups: dict[tuple[str, ...], list[Statement]] = {}
        self._sweeps: dict[tuple[str, ...], Sweep] = {}
        if beliefs.universe.count(asked.size or 1) == 0:
            raise InputError(f"no world has {asked.size} objects that all differ")
        for statement in statements:
            learned = Program(beliefs.theory, [statement.goal]).varying
            self._groups.setdefault(tuple(sorted(p.name for p in learned)), []).append(statement)

    def answer(self, statement: Statement, effort: Effort) -> Answer:
        model, theory, asked = self._beliefs.model, self._beliefs.theory, self._sizes(statement)
        concepts, group = next(pair for pair in self._groups.items() if statement in pair[1])
        if model is None or not concepts:
            return under_theories([(theory, 1.0)], asked, statement, effort)
        if theory.constraints and not Program(theory, ["true"]).varying:
            # This raises an error if the constraints allow no world.
            under_theories([(theory, 1.0)], asked, Statement("", "possible", "true"), effort)
        if concepts not in self._sweeps:
            each = [self._sizes(other).up_to(model.universe.max_size) for other in group]
            every = range(min(sizes[0] for sizes in each), max(sizes[-1] for sizes in each) + 1)
            goals = [other.goal for other in group]
            self._sweeps[concepts] = Sweep(model, theory, concepts, goals, every, effort.seed)
        sweep, sizes = self._sweeps[concepts], asked.up_to(model.universe.max_size)
        tally = sweep.weigh(
            group.index(statement), sizes, effort.tolerance, effort.deadline.share(0.9)
        )
        answer = tallied(statement, tally, sizes)
        notes = (
            [] if model.exact else ["The posterior is an estimate, from the rules that were found."]
        )
        if tally.unsettled > effort.tolerance:
            notes.append("Time ran out before all the probable rules were tried.")
        counting = sum(model.posteriors[name].error for name in concepts)
        answer = replace(
            answer, error_bound=min(1.0, answer.error_bound + counting), notes=(*notes,)
        )
        if tally.example is None:
            return answer
        chosen = Theory((*sweep.clauses(tally.example), *theory.clauses), universe=theory.universe)
        program = Program(chosen, [statement.goal])
        finding = settle(program, asked, effort.deadline, thorough=True)
        return with_witness(answer, program, finding, math.exp(tally.log_example))

    def _sizes(self, statement: Statement) -> Sizes:
        """An intension covers all sizes, whatever size the other statements are about."""
        if statement.kind != "same":
            return self._asked
        largest = max(self._asked.size or 1, self._beliefs.universe.max_size)
        return Sizes(max_size=self._asked.max_size or largest)
