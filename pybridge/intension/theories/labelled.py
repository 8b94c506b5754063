"""The search for theories of labelled examples, or of any data that come with a language."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from intension.clauses.background import Background
from intension.clauses.examples import Atoms, Costs, Examples
from intension.clauses.knowledge import Knowledge
from intension.clauses.language import Language
from intension.clauses.learning.learner import Learner
from intension.clauses.learning.record import Record, Solution
from intension.logic.terms import Struct, Term
from intension.runtime.progress import note
from intension.theories.language import language_for
from intension.theories.problem import Problem
from intension.theories.scoring import Score, Scorer
from intension.theories.search import Candidate, Effort, Findings, Proof

__all__ = ["search"]

# Where the rate of noise is unknown, the search starts from this guess and then follows its best.
_LIKELY_NOISE = 0.15
_MOST_UNOBSERVED = 2000


def search(scorer: Scorer, effort: Effort) -> Findings:
    """Yield ever better theories, then runners-up, then a proof if the search was complete."""
    problem = scorer.problem
    knowledge = _knowledge(scorer)
    examples, given_errors = _open_examples(problem.positives, problem.negatives, knowledge)
    language = language_for(problem, knowledge, examples)
    if problem.likelihood == "labelled":
        record = Record(language, knowledge, examples, *_label_costs(scorer))
    else:
        record = _closed_world(scorer, language, knowledge, random.Random(effort.seed))

    def candidate(solution: Solution) -> Candidate:
        if problem.prover is None:
            return Candidate(solution.clauses)
        errors = given_errors + int(solution.mistakes.sum())
        score = Score(scorer.prior_bits(solution.clauses), scorer.label_bits(errors))
        return Candidate(solution.clauses, score, solution.explains)

    learner = Learner(record, effort=effort.patience, seed=effort.seed)
    yield from map(
        candidate, learner.solutions(effort.deadline, lambda: effort.report("searching"))
    )
    if problem.prior == "grammar":
        yield from map(candidate, _thinned(record, scorer, effort))
    for predicate, cause in knowledge.program.troubles() if knowledge.program else ():
        if predicate.name.isidentifier() and predicate not in problem.observed:
            note(f"the background's {predicate} {cause}; such calls count as false")
    if learner.proved and (bounds := _bounds(problem, language, record.best)):
        yield Proof(bounds)


def _bounds(problem: Problem, language: Language, best: Solution) -> str | None:
    """Return what a complete search for flat theories has proved the best within, if anything."""
    # The grammar's discount for a set of clauses is no sum over them, as the pruning assumes.
    if problem.prior == "grammar" or problem.likelihood != "labelled" or best.explains is None:
        return None
    if problem.noise is None and best.mistakes.any():
        return None
    if problem.language is None:
        return f"{language.bounds()} in the inferred language, and no recursion or invention"
    return (
        None
        if language.calls or language.invention
        else f"{language.bounds()} in the task's language"
    )


def _thinned(record: Record, scorer: Scorer, effort: Effort) -> Iterator[Solution]:
    """Yield the best theory without each law that costs more than listing its facts would.

    The search prices clauses one by one, but the grammar makes each cheaper the more there are.
    """

    def bits(solution: Solution) -> float:
        return solution.bits + scorer.set_bits(len(solution.clauses))

    for before, after in pairwise(record.thinnings(record.best)):
        if bits(after) >= bits(before) or effort.deadline.expired:
            return
        yield after


def _knowledge(scorer: Scorer) -> Knowledge:
    if isinstance(scorer.problem.prover, Background):
        return scorer.problem.prover.knowledge.with_tables({})
    model = scorer.model(())
    return Knowledge(model.tables, model.constants)


def _open_examples(
    positives: Sequence[Struct], negatives: Sequence[Struct], knowledge: Knowledge
) -> tuple[Examples, int]:
    """Return the examples that do not follow already, and how many negatives do."""
    examples = Examples(Atoms.of([*positives, *negatives], knowledge.constants), len(positives))
    given = knowledge.follows((), examples.atoms)
    return examples.take((~given).nonzero()[0]), int(given[len(positives) :].sum())


def _label_costs(scorer: Scorer) -> tuple[Costs, Callable[[int, int], float] | None]:
    noise = scorer.problem.noise
    if noise is None:
        return Costs(scorer.clause_bits, math.inf, math.inf), None
    rate = _LIKELY_NOISE if noise == "unknown" else noise
    bits = round(math.log2((1 - rate) / rate), 9)
    total = len(scorer.problem.positives) + len(scorer.problem.negatives)

    def label_bits(missed: int, wrong: int) -> float:
        return scorer.label_bits(min(missed + wrong, total))

    return Costs(scorer.clause_bits, bits, bits), label_bits if noise == "unknown" else None


def _closed_world(
    scorer: Scorer, language: Language, knowledge: Knowledge, rng: random.Random
) -> Record:
    """Return a record whose negatives are a sample of the well-typed facts not observed."""
    problem = scorer.problem
    seen = set(problem.positives)
    unobserved: list[Struct] = []
    total = 0
    for predicate in problem.observed:
        columns = _domains(predicate.name, problem.positives, language, knowledge)
        total += (size := math.prod(map(len, columns)))
        drawn = (tuple(map(rng.choice, columns)) for _ in range(_MOST_UNOBSERVED))
        tuples = product(*columns) if size <= _MOST_UNOBSERVED else dict.fromkeys(drawn)
        unobserved += [
            fact for args in tuples if (fact := Struct(predicate.name, args)) not in seen
        ]
    scale = max(1.0, (total - len(seen)) / max(len(unobserved), 1))
    examples, _ = _open_examples(problem.positives, unobserved, knowledge)
    widest = max(len(head.slots) for head in language.heads)
    language = replace(language, required=tuple(range(widest)))
    if problem.likelihood == "complete":
        return Record(language, knowledge, examples, Costs(scorer.clause_bits, math.inf, math.inf))

    def label_bits(missed: int, wrong: int) -> float:
        return math.inf if missed else scorer.extension_bits(wrong * scale)

    costs = Costs(scorer.clause_bits, math.inf, scale)
    return Record(language, knowledge, examples, costs, label_bits)


def _domains(
    name: str, facts: Sequence[Struct], language: Language, knowledge: Knowledge
) -> list[list[Term]]:
    """Return for each argument of a target the constants that have its type."""
    rows = (fact.args for fact in facts if fact.name == name)
    columns = [dict.fromkeys(column) for column in zip(*rows, strict=False)]
    head = next((head for head in language.heads if head.predicate.name == name), None)
    types = (
        {}
        if head is None
        else {head.literal.atom.args.index(s.variable): s.type for s in head.slots}
    )
    for mode in language.modes:
        table = knowledge.database.table(mode.predicate).rows
        for slot, (place, kind) in product(mode.slots, types.items()):
            if slot.type == kind and slot.variable in mode.literal.atom.args:
                codes = np.unique(table[:, mode.literal.atom.args.index(slot.variable)])
                columns[place] |= dict.fromkeys(
                    knowledge.constants.terms[c] for c in codes.tolist()
                )
    return [list(column) for column in columns]
