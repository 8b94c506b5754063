"""Reads weighted rules as laws. Taken strictly they rule nothing out, as no weight is infinite."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from intension.logic.clauses import Clause, Hypothesis, Literal
from intension.logic.terms import Predicate, Struct, struct
from intension.modal.beliefs import NEARLY_ALWAYS, TheoryBeliefs
from intension.rules.clauses import Notation
from intension.rules.model import RuleModel, RuleSet
from intension.rules.paths import PathCounter

__all__ = ["rule_beliefs"]

_MIN_PAIRS = 10
_MAX_LAWS = 100
_MAX_CONSTRAINTS = 20

_READING = (
    "Weighted rules are read as laws, so these answers are not the model's probabilities. Of its "
    f"path rules that join {_MIN_PAIRS} pairs or more in the training facts, those for a fact that "
    f"are right {NEARLY_ALWAYS:.0%} of the time are laws (at most {_MAX_LAWS}), and those against "
    f"that are never wrong are constraints (at most {_MAX_CONSTRAINTS}). The rest are left out."
)


def rule_beliefs(model: RuleModel) -> TheoryBeliefs:
    """Return a model's surest rules as laws and constraints, with every relation left to vary."""
    sure = [each for rules in model.rule_sets for each in _sure_rules(model, rules)]
    clauses = [clause for _, clause in sorted(sure, key=lambda each: -each[0])]
    laws = [clause for clause in clauses if clause.head.args][:_MAX_LAWS]
    constraints = [clause for clause in clauses if not clause.head.args][:_MAX_CONSTRAINTS]
    relations = [Predicate(name, 2) for name in model.graph.relations]
    varying = [Clause(struct("varies", struct("/", *each))) for each in relations]
    hypothesis = Hypothesis((*laws, *constraints, *varying))
    return TheoryBeliefs((hypothesis,), known=tuple(relations), reading=_READING)


def _sure_rules(model: RuleModel, rules: RuleSet) -> Iterator[tuple[float, Clause]]:
    """Yield each sure path rule of one relation, after the size of its weight."""
    if not rules.paths:
        return
    graph, notation = model.graph, Notation(model.graph)
    joined, true = np.zeros((2, len(rules.paths)))
    for pairs, proofs in PathCounter(graph, rules.paths).counts(
        np.arange(graph.size, dtype=np.int32)
    ):
        joined += (proofs > 0).sum(axis=0)
        true += (proofs[graph.holds(rules.relation, pairs)] > 0).sum(axis=0)
    for position in np.flatnonzero(joined >= _MIN_PAIRS).tolist():
        clause, weight = notation.clause(rules, position), float(rules.weights[position])
        # A proof of several steps visits no entity twice.
        stops = clause.variables() if len(clause.body) > 1 else []
        body = (*clause.body, *(Literal(struct("=", *p), True) for p in combinations(stops, 2)))
        if weight > 0 and true[position] >= NEARLY_ALWAYS * joined[position]:
            yield weight, Clause(clause.head, body)
        elif weight < 0 and true[position] == 0:
            yield -weight, Clause(Struct("impossible"), (Literal(clause.head), *body))
