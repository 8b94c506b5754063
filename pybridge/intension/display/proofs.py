"""Proofs, and the reasons for failure, as indented lines."""

from collections.abc import Iterator, Mapping, Sequence

from intension.facts.proofs import Obstacle, Step
from intension.logic.printer import format_clause, format_term
from intension.logic.terms import Struct, conjunction

__all__ = ["failure_lines", "proof_lines"]


def proof_lines(fact: Struct, proof: Mapping[Struct, Step]) -> Iterator[str]:
    """Yield a proof as a tree, in which a fact that recurs is unfolded only once."""
    unfolded: set[Struct] = set()
    pending = [(0, fact)]
    while pending:
        depth, goal = pending.pop()
        line = "  " * depth + format_term(goal)
        if (step := proof.get(goal)) is None:
            yield line
        elif step.clause.head == goal and not step.clause.body:
            yield f"{line}  % a fact"
        elif goal in unfolded:
            yield f"{line}  % as above"
        else:
            yield f"{line}  % by {format_clause(step.clause)}"
            unfolded.add(goal)
            pending += [(depth + 1, each.to_term()) for each in reversed(step.instance.body)]


def failure_lines(fact: Struct, obstacles: Sequence[Obstacle]) -> Iterator[str]:
    """Yield why no clause derives a fact."""
    yield f"{format_term(fact)} is false{':' if obstacles else ': no fact or law matches it.'}"
    for clause, met, failed in obstacles:
        yield f"  {format_clause(clause)}"
        if clause.exception:
            yield "    is an exception that matches it"
        elif failed is not None:
            before = f", after {format_term(conjunction(g.to_term() for g in met))}" if met else ""
            yield f"    fails at {format_term(failed.to_term())}{before}"
