"""Answering a query from a model, with the rules and facts behind each answer."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from intension.facts.joins import Bindings, Database, solve
from intension.facts.tables import Relation, Rows, no_rows
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate, Struct, Term, Var, struct
from intension.rules.clauses import Notation
from intension.rules.graph import Graph
from intension.rules.model import RuleSet, cells_of, log_odds, pair_evidence

__all__ = ["Answer", "Answerer", "Reason"]

_REASONS = 5


class Reason(NamedTuple):
    """A rule, what it adds to the log-odds, its number of proofs, and the facts of one."""

    clause: Clause
    vote: float
    proofs: int
    facts: Sequence[Struct]


class Answer(NamedTuple):
    """A fact's log-odds, as the sum of a base rate, the main reasons and some lesser ones.

    A fact that the graph holds is `known`, and is scored from the other facts alone.
    """

    fact: Struct
    known: bool
    log_odds: float
    base: float
    reasons: Sequence[Reason]
    lesser_rules: int

    @property
    def probability(self) -> float:
        return float(expit(self.log_odds))


class Answerer:
    """Answers queries on one relation. Their constants must be entities of the graph."""

    def __init__(self, graph: Graph, rules: RuleSet) -> None:
        self._graph, self._rules = graph, rules

    def answers(self, head: Term, tail: Term, top: int) -> list[Answer]:
        """Return up to `top` known answers, then up to `top` new ones, the most probable first."""
        known = self._graph.pairs(self._rules.relation)
        known = known[self._matches(head, tail, *known.T)]
        wanted = np.concatenate([known, self._best_new(head, tail, known, top)])
        pairs, votes = pair_evidence(self._graph, self._rules, wanted)
        is_known = self._graph.holds(self._rules.relation, pairs)
        order = np.lexsort((pairs[:, 1], pairs[:, 0], -votes.sum(axis=1).round(9)))
        chosen = [*order[is_known[order]][:top], *order[~is_known[order]]]
        return [
            self._answer(pairs[row], is_known[row], votes[[row]].toarray()[0]) for row in chosen
        ]

    def _matches(self, head: Term, tail: Term, heads: Rows, tails: Rows) -> np.ndarray:
        """Return whether each head and tail, broadcast against each other, fits the query."""
        fits = (heads == tails) | (head != tail)
        for term, values in ((head, heads), (tail, tails)):
            if not isinstance(term, Var):
                fits = fits & (values == self._graph.entities.codes[term])
        return np.asarray(fits)

    def _best_new(self, head: Term, tail: Term, known: Rows, top: int) -> Rows:
        side = int(isinstance(head, Var) and not isinstance(tail, Var))
        everyone, fixed = np.arange(self._graph.size, dtype=np.int32), (head, tail)[side]
        given = (
            everyone if isinstance(fixed, Var) else everyone[[self._graph.entities.codes[fixed]]]
        )
        best, best_scores = no_rows(2), np.empty(0)
        for block, (scores,) in log_odds(self._graph, [self._rules], given, side):
            ends = (everyone, block[:, None]) if side else (block[:, None], everyone)
            wanted = self._matches(head, tail, *ends)
            wanted[cells_of(known, block, side)] = False
            if len(best) == top:
                wanted &= scores > best_scores[-1]
            rows, partners = wanted.nonzero()
            found = np.column_stack([block[rows], everyone[partners]])[:, :: 1 - 2 * side]
            best_scores = np.concatenate([best_scores, scores[wanted]])
            kept = np.argsort(-best_scores.round(9), kind="stable")[:top]
            best, best_scores = np.concatenate([best, found])[kept], best_scores[kept]
        return best

    def _answer(self, pair: Rows, known: bool, votes: np.ndarray) -> Answer:
        graph, rules = self._graph, self._rules
        fact = graph.entities.facts(graph.relations[rules.relation], pair[None])[0]
        voters = np.flatnonzero((votes != 0) & ~rules.is_base)
        main = voters[np.argsort(-abs(votes[voters]), kind="stable")[:_REASONS]]
        reasons = [self._reason(fact, rule, float(votes[rule])) for rule in main.tolist()]
        base, lesser = float(votes[rules.is_base].sum()), len(voters) - len(main)
        return Answer(fact, bool(known), float(votes.sum()), base, reasons, lesser)

    def _reason(self, fact: Struct, rule: int, vote: float) -> Reason:
        """Return a rule's part in a fact, with a proof found by joining the fact tables."""
        clause = Notation(self._graph).clause(self._rules, rule)
        proofs = round(2 ** (vote / self._rules.weights[rule]) - 1)
        ends = {
            arg: end
            for arg, end in zip(clause.head.args, fact.args, strict=True)
            if isinstance(arg, Var)
        }
        links = tuple(literal for literal in clause.body if len(literal.atom.args) == 2)
        body = Clause(struct("body"), links)
        entities = self._graph.entities
        start = Bindings((*ends,), np.array([[entities.codes[e] for e in ends.values()]], np.int32))
        found = solve(links, self._database, body.variables(), start)
        must_differ = rule < len(self._rules.paths) and len(links) > 1
        for row in found.rows.tolist():
            values = {v: entities.terms[code] for v, code in zip(found.variables, row, strict=True)}
            facts = [atom for atom, _ in clause.substitute(ends | values).body]
            if fact not in facts and not (must_differ and len(set(row)) < len(row)):
                return Reason(clause, vote, proofs, facts)
        raise AssertionError("the rule was counted, so it has a proof")

    @cached_property
    def _database(self) -> Database:
        graph = self._graph
        tables = {Predicate(n, 2): Relation(graph.pairs(r)) for r, n in enumerate(graph.relations)}
        return Database(graph.entities, graph.size, tables)
