"""Answers statements: the posterior mass under which each holds, with a witness or a reason."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from intension.logic.printer import format_term
from intension.logic.terms import conjunction, variables
from intension.modal.answers import Answer, Effort
from intension.modal.beliefs import Beliefs, ConceptBeliefs
from intension.modal.language.goals import respelt
from intension.modal.language.program import Program, Theory
from intension.modal.language.ranges import Ranges
from intension.modal.language.scopes import reused_variables
from intension.modal.language.statements import Statement
from intension.modal.solving.settle import Sizes
from intension.modal.under_concepts import ConceptAnswers
from intension.modal.under_theories import under_theories

__all__ = ["answer_all"]


def answer_all(
    beliefs: Beliefs, statements: Sequence[Statement], asked: Sizes, effort: Effort
) -> Iterator[Answer]:
    """Yield each statement's answer. Each may use an equal share of the time that is left."""
    asked.check()
    domain = beliefs.theory.domain
    statements = [each._replace(goal=respelt(each.goal, domain)) for each in statements]
    if isinstance(beliefs, ConceptBeliefs):
        theories, answer = (
            [(beliefs.theory, 1.0)],
            ConceptAnswers(beliefs, statements, asked).answer,
        )
    else:
        theories = beliefs.theories
        answer = partial(under_theories, theories, asked)
    warnings = [_warnings(theories[0][0], statement) for statement in statements]
    for done, statement in enumerate(statements):
        deadline = effort.deadline.share(1 / (len(statements) - done))
        found = answer(statement, effort._replace(deadline=deadline))
        yield replace(found, notes=(*warnings[done], *found.notes))


def _warnings(theory: Theory, statement: Statement) -> list[str]:
    """Check a statement, and return what its author might not expect of it."""
    program = Program(theory, [statement.goal])
    reused = reused_variables(statement.goal, set())
    for head, body, _ in (law.clause for law in program.stated if law.clause):
        reused += reused_variables(conjunction(g.to_term() for g in body), set(variables(head)))
    ranges = Ranges(program, 1)
    ranges.check_comparisons()
    strays = map(format_term, ranges.stray_values())
    empty = sorted(theory.empty.intersection(program.definitions))
    return [
        *(
            f"{each.name} is one variable in all the foralls, counts and negations that mention "
            "it. If they are meant to be independent, give each a variable of its own."
            for each in dict.fromkeys(reused)
        ),
        *(f"No dimension has the value {value}." for value in strays),
        *(f"{each} has no clause and does not vary, so it is always false." for each in empty),
    ]
