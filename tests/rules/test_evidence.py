"""Proof counts against brute force."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from intension.rules import path_mining, paths
from intension.rules.clauses import Notation
from intension.rules.graph import Graph
from intension.rules.mining import mine
from intension.rules.model import RuleSet, log_odds, pair_evidence
from intension.rules.paths import PathCounter
from intension.rules.sample import draw_sample
from intension.runtime.deadline import Deadline
from rules.graphs import all_paths, fires, path_proofs, random_facts, random_graph


def all_pairs(graph):
    return np.array(list(product(range(graph.size), repeat=2)), np.int32)


def candidates_of(graph, seed=0):
    return mine(graph, 0, 3, np.random.default_rng(seed), Deadline())


def randomly_weighted(rules):
    weights = np.random.default_rng(0).normal(size=len(rules.weights))
    return RuleSet(rules.relation, rules.paths, rules.traits, weights)


@pytest.mark.parametrize("cells", [16, 2**20])
def test_path_counts_match_brute_force_whatever_the_buffer(monkeypatch, cells):
    monkeypatch.setattr(paths, "_CELLS", cells)
    graph = random_graph(1, entities=6)
    chosen = all_paths(graph, 2) + all_paths(graph, 4)[21::7]
    pairs, counts = PathCounter(graph, chosen).table(all_pairs(graph))
    expected = [[path_proofs(graph, path, *pair) for path in chosen] for pair in pairs.tolist()]
    assert counts.toarray().tolist() == expected


def test_path_counts_with_more_steps_than_bits_in_a_word():
    graph = random_graph(2, entities=4, relations=70, facts=150)
    chosen = all_paths(graph, 2)[::97]
    pairs, counts = PathCounter(graph, chosen).table(all_pairs(graph))
    expected = [[path_proofs(graph, path, *pair) for path in chosen] for pair in pairs.tolist()]
    assert graph.steps > 64
    assert counts.toarray().tolist() == expected


@pytest.mark.parametrize("length", [2, 3, 4])
def test_mining_finds_every_path_between_the_facts_with_its_support(length):
    graph = random_graph(3, entities=6, facts=20)
    facts = graph.pairs(0)
    survey = path_mining._survey(graph, facts, length, 10**9, Deadline())
    expected = Counter(
        path
        for path in product(range(graph.steps), repeat=length)
        for pair in facts.tolist()
        if path_proofs(graph, path, *pair)
    )
    assert dict(zip(map(tuple, survey.paths.tolist()), survey.support, strict=True)) == expected


@pytest.mark.parametrize("seed", range(3))
def test_trait_rules_fire_as_their_clauses_do_without_the_fact_itself(seed):
    facts = random_facts(seed, entities=9, facts=45)
    graph = Graph.of(facts)
    traits = candidates_of(graph).rules.traits
    rules = RuleSet(0, [], traits, np.ones(len(traits)))
    clauses = [Notation(graph).clause(rules, position) for position in range(len(traits))]
    pairs, votes = pair_evidence(graph, rules, all_pairs(graph))
    for pair, row in zip(pairs.tolist(), votes.toarray().tolist(), strict=True):
        head, tail = (graph.entities.terms[code] for code in pair)
        others = set(facts) - {(head, "r0", tail)}
        assert row == [fires(clause, others, head, tail) for clause in clauses]


@pytest.mark.parametrize("side", [0, 1])
def test_ranking_from_either_side_agrees_with_scoring_each_pair(side):
    graph = random_graph(4, entities=12, facts=70)
    rules = randomly_weighted(candidates_of(graph).rules)
    pairs, votes = pair_evidence(graph, rules, all_pairs(graph))
    ((_, (scores,)),) = log_odds(graph, [rules], np.arange(graph.size, dtype=np.int32), side)
    new = ~graph.holds(0, pairs)
    assert scores[pairs[new, side], pairs[new, 1 - side]] == pytest.approx(votes.sum(axis=1)[new])


def test_sampled_pairs_stand_for_all_pairs_when_weighted_by_their_chance():
    graph = random_graph(5, entities=150, facts=400)
    candidates = candidates_of(graph)
    samples = [
        draw_sample(graph, candidates, np.random.default_rng(seed), Deadline()) for seed in range(8)
    ]
    others = graph.size**2 - len(graph.pairs(0))
    assert all(sample.is_fact.sum() == len(graph.pairs(0)) for sample in samples)
    assert all(len(sample.chance) < others / 3 for sample in samples)
    estimates = [(1 / sample.chance[~sample.is_fact]).sum() for sample in samples]
    assert np.mean(estimates) == pytest.approx(others, rel=0.03)
