"""Running the searches that suit a problem, and gathering what they find."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from intension.facts.joins import Database
from intension.logic.terms import Predicate
from intension.theories.clustered import search_with_clusters
from intension.theories.posterior import Posterior, Theory
from intension.theories.scoring import Scorer
from intension.theories.search import Effort, Findings, Proof

__all__ = ["Learned", "lawless_predicates", "learn"]


@dataclass(frozen=True)
class Learned:
    """The posterior, best first.

    `bounds` are those within which no theory beats the best, if that was proved. `nearest_miss`
    is the best theory with a law, where the best of all has none.
    """

    theories: tuple[Theory, ...]
    bounds: str | None = None
    cut_short: bool = False
    nearest_miss: Theory | None = None


def learn(
    scorer: Scorer, effort: Effort, improved: Callable[[Theory], None] = lambda theory: None
) -> Learned:
    """Return the theories found before the deadline, calling `improved` with each new best."""
    posterior = Posterior(scorer)
    bounds = None
    for finding in _search(scorer, effort):
        if isinstance(finding, Proof):
            bounds = finding.bounds
        elif posterior.add(finding) and posterior.best is not None:
            improved(replace(posterior.best, probability=1.0))
    cut_short = effort.deadline.expired
    theories = posterior.theories()
    nearest_miss = None if theories and theories[0].laws else posterior.best_with_laws
    return Learned(theories, None if cut_short else bounds, cut_short, nearest_miss)


def lawless_predicates(scorer: Scorer, model: Database) -> Sequence[Predicate]:
    """Return the observed predicates that a model stretches to most of all possible tuples."""
    return [
        predicate
        for predicate, seen in scorer.positives.items()
        if len(model.table(predicate)) > max(len(seen), model.size**predicate.arity / 2)
    ]


def _search(scorer: Scorer, effort: Effort) -> Findings:
    # Each search is imported only when it runs, which keeps small jobs quick to start.
    if scorer.problem.likelihood == "labelled" or scorer.problem.language:
        from intension.theories.labelled import search
    else:
        from intension.theories.unlabelled import search
    if scorer.problem.memberships:
        yield from search_with_clusters(search, scorer, effort)
    yield from search(scorer, effort)
