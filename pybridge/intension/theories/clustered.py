"""Clusters as candidate invented predicates.

A search is run with the memberships as if they were background. Each theory that it finds then
takes in the memberships that it needs and pays for them, so a cluster wins only where it is worth
its cost beside the theories that do without.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from intension.errors import InputError
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate, Term, struct
from intension.theories.posterior import Posterior
from intension.theories.problem import Problem
from intension.theories.scoring import Scorer
from intension.theories.search import Candidate, Effort, Findings

__all__ = ["search_with_clusters", "with_clusters"]

_THEORIES_KEPT = 10
_MOST_MEMBERS_TESTED = 200


def with_clusters(problem: Problem, clusters: Mapping[str, Sequence[Term]]) -> Problem:
    """Return the problem with those members of the clusters that are in its domain on offer."""
    if problem.language or problem.prover:
        raise InputError("clusters cannot be added to a bias, or to background that is a program")
    for name in clusters:
        if Predicate(name, 1) in problem.predicates:
            cause = f"the cluster {name} has the name of a predicate of the data"
            raise InputError(cause, mend="rename it in the member_of/2 facts")
    domain = set(problem.constants)
    members = [struct(name, each) for name in clusters for each in clusters[name] if each in domain]
    if not members:
        raise InputError("these clusters hold no constant of the data")
    return replace(problem, memberships=tuple(map(Clause, members)))


def search_with_clusters(
    search: Callable[[Scorer, Effort], Findings], scorer: Scorer, effort: Effort
) -> Iterator[Candidate]:
    """Yield the best theories that `search` finds when it may use the problem's memberships."""
    problem = scorer.problem
    helped = Scorer(replace(problem, background=problem.background + problem.memberships))
    found = Posterior(helped)
    for finding in search(helped, replace(effort, deadline=effort.deadline.share(0.5))):
        if isinstance(finding, Candidate):
            found.add(finding)
    for theory in found.theories()[:_THEORIES_KEPT]:
        used = {literal.atom.predicate for clause in theory.clauses for literal in clause.body}
        members = [fact for fact in problem.memberships if fact.head.predicate in used]
        yield Candidate((*theory.clauses, *_needed(members, theory.clauses, scorer, effort)))


def _needed(
    members: list[Clause], clauses: Sequence[Clause], scorer: Scorer, effort: Effort
) -> list[Clause]:
    """Return the members, less those that can go without lowering the likelihood."""
    if len(members) > _MOST_MEMBERS_TESTED:
        return members
    bits = scorer.score([*clauses, *members]).data_bits
    for member in tuple(members):
        if effort.deadline.expired:
            break
        rest = [each for each in members if each != member]
        if (without := scorer.score([*clauses, *rest]).data_bits) <= bits:
            members, bits = rest, without
    return members
