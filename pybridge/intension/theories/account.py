"""What each clause of a theory costs and explains."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from intension.facts.joins import Database, consequences, matching
from intension.facts.programs import is_listed_fact
from intension.facts.tables import Relation
from intension.logic.clauses import Clause
from intension.logic.terms import Struct
from intension.theories.problem import Problem
from intension.theories.scoring import Scorer

__all__ = ["Account", "Entry", "account_for", "listing_bits"]

_LAST_STEP = "last step"


class Entry(NamedTuple):
    """A clause, its own bits under the prior, and for a law how many observed facts it derives."""

    clause: Clause
    bits: float
    explains: int | None


class Account(NamedTuple):
    """A theory's clauses, whose bits and `set_bits` add up to its prior.

    `missed` facts are observed and do not follow; `unobserved` ones follow and are not listed.
    """

    entries: list[Entry]
    set_bits: float
    missed: list[Struct]
    unobserved: list[Struct]


def account_for(
    scorer: Scorer, clauses: Sequence[Clause], explains: Sequence[int | None] | None = None
) -> Account:
    """Return a theory's account. With a prover it has no facts, and uses any counts given."""
    missed: list[Struct] = []
    unobserved: list[Struct] = []
    if scorer.problem.prover is None:
        model = scorer.model(clauses)
        explains = [_facts_explained(scorer, clause, model) for clause in clauses]
        for predicate, seen in scorer.positives.items():
            true = model.table(predicate)
            missed += model.constants.facts(predicate.name, seen.rows[~true.contains(seen.rows)])
            unobserved += model.constants.facts(
                predicate.name, true.rows[~seen.contains(true.rows)]
            )
    elif explains is None:
        explains = [_facts_proved(scorer.problem, clause, clauses) for clause in clauses]
    predicates = scorer.count_predicates(clauses)
    entries = [
        Entry(clause, scorer.clause_bits(clause, predicates), count)
        for clause, count in zip(clauses, explains, strict=True)
    ]
    return Account(entries, scorer.set_bits(len(clauses)), missed, unobserved)


def listing_bits(scorer: Scorer) -> float:
    """Return the score of the theory that only lists the observed facts."""
    problem = scorer.problem
    listed = Counter(fact.predicate for fact in problem.positives)
    labels = scorer.label_bits(0) if problem.likelihood == "labelled" else 0.0
    return scorer.prior_bits((), listed) + labels


def _facts_proved(problem: Problem, law: Clause, theory: Sequence[Clause]) -> int | None:
    """Return how many positives have a proof from a theory that ends with one of its laws."""
    seen = [fact for fact in problem.positives if fact.predicate == law.head.predicate]
    if problem.prover is None or not seen or law.exception or is_listed_fact(law):
        return None
    last_step = law._replace(head=Struct(_LAST_STEP, law.head.args))
    return sum(problem.prover([*theory, last_step], [Struct(_LAST_STEP, f.args) for f in seen]))


def _facts_explained(scorer: Scorer, law: Clause, model: Database) -> int | None:
    seen = scorer.positives.get(law.head.predicate)
    if seen is None or law.exception or is_listed_fact(law):
        return None
    true = seen.rows[model.table(law.head.predicate).contains(seen.rows)]
    return len(Relation(consequences(law, model, matching(law.head, true, model))))
