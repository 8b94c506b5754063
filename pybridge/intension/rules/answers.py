"""Answering a query from a model, with the rules and facts behind each answer."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from intension.facts.joins import Database, solve
from intension.facts.tables import Mask, Relation, Rows, no_rows
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate, Struct, Term, Var
from intension.rules.clauses import ENDS, Notation
from intension.rules.graph import Graph
from intension.rules.model import Floats, RuleSet, cells_of, log_odds, pair_evidence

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

    def _matches(self, head: Term, tail: Term, heads: Rows, tails: Rows) -> Mask:
        """Return whether each head and tail, broadcast against each other, fits the query."""
        fits = (heads == tails) | (head != tail)
        for term, values in ((head, heads), (tail, tails)):
            if not isinstance(term, Var):
                fits = fits & (values == self._graph.entities.codes[term])
        return np.asarray(fits)

    def _best_new(self, head: Term, tail: Term, known: Rows, top: int) -> Rows:
        side = int(isinstance(head, Var) and not isinstance(tail, Var))
        given = everyone = np.arange(self._graph.size, dtype=np.int32)
        if not isinstance(fixed := (head, tail)[side], Var):
            given = everyone[[self._graph.entities.codes[fixed]]]
        best, best_scores = no_rows(2), np.empty(0)
        for block, (scores,) in log_odds(self._graph, [self._rules], given, side):
            ends = (everyone, block[:, None]) if side else (block[:, None], everyone)
            wanted = self._matches(head, tail, *ends)
            wanted[cells_of(known, block, side)] = False
            if len(best) == top:
                wanted &= scores > best_scores[-1]
            found = np.column_stack([end[wanted] for end in np.broadcast_arrays(*ends)])
            best_scores = np.concatenate([best_scores, scores[wanted]])
            kept = np.argsort(-best_scores.round(9), kind="stable")[:top]
            best, best_scores = np.concatenate([best, found])[kept], best_scores[kept]
        return best

    def _answer(self, pair: Rows, known: bool, votes: Floats) -> Answer:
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
        instance = clause.substitute(dict(zip(ENDS, fact.args, strict=True)))
        links = [literal for literal in instance.body if len(literal.atom.args) == 2]
        found = solve(links, self._database, instance.variables())
        is_path = rule < len(self._rules.paths) and len(links) > 1
        for row in found.rows.tolist():
            values = [self._graph.entities.terms[code] for code in row]
            proof = instance.substitute(dict(zip(found.variables, values, strict=True)))
            facts = [atom for atom, _ in proof.body]
            revisits = is_path and len({*values, *fact.args}) <= len(links)
            if fact not in facts and not revisits:
                return Reason(clause, vote, proofs, facts)
        raise AssertionError("the rule was counted, so it has a proof")

    @cached_property
    def _database(self) -> Database:
        graph = self._graph
        tables = {Predicate(n, 2): Relation(graph.pairs(r)) for r, n in enumerate(graph.relations)}
        return Database(graph.entities, graph.size, tables)
