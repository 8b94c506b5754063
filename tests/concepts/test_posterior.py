"""Posteriors against brute force, and estimates against exact counts."""

import math
from collections import defaultdict
from functools import cache

import numpy as np
import pytest

from concepts.reference import Reference, all_worlds
from concepts.samples import PAPER_DIMENSIONS
from intension import InputError, LimitError, learn_concept
from intension.concepts.counting import patterns
from intension.concepts.counting.effort import Effort
from intension.concepts.domain import Dimension, Domain, Universe
from intension.concepts.worlds import world_sources
from intension.files.grammar_file import read_grammar

DIMENSIONS = {"size": [0, 1, 2], "tint": ["a", "b"]}
DATA = [
    (((2, 0), (0, 1), (1, 1)), (1, 0, 0)),
    (((0, 0), (1, 0)), (0, None)),
    (((2, 1), (1, 0), (2, 0)), (None, None, None)),
    (((1, 1),), (1,)),
]


def table(data):
    rows = [
        [n, size, "ab"[tint], label]
        for n, (world, labels) in enumerate(data)
        for (size, tint), label in zip(world, labels, strict=True)
    ]
    return [["world", "size", "tint", "label"], *rows]


@cache
def reference(conjuncts=2, ordered=False, distinct=False):
    return Reference((3, 2), (True, False), 3, conjuncts, ordered, distinct)


def learn(data=DATA, **options):
    return learn_concept(table(data), dimensions=DIMENSIONS, max_size=3, **options)


@pytest.mark.parametrize(
    ("structure", "options"),
    [
        ({"conjuncts": 1}, {}),
        ({"conjuncts": 3}, {}),
        ({"conjuncts": 2, "ordered": True}, {"decay": 0.8}),
        ({"conjuncts": 2, "distinct": True}, {"unlabelled": "evidence"}),
        ({"conjuncts": 2, "ordered": True, "distinct": True}, {}),
        ({"conjuncts": 2}, {"likelihood": "chosen", "unlabelled": "evidence"}),
        ({"conjuncts": 2}, {"noise": 0.2, "base_rate": 0.3}),
        ({"conjuncts": 2}, {"noise": 0.1, "memory": 0.7, "likelihood": "chosen"}),
        ({"conjuncts": 2}, {"memory": 1.5}),
    ],
)
def test_the_posterior_matches_brute_force(structure, options):
    brute = reference(**structure)
    expected = brute.posterior(DATA, **options)
    result = learn(**structure, **options)
    concept = result.concepts["concept"]
    assert (result.hypotheses, result.exact) == (len(brute.lengths), True)
    probabilities = [rule.probability for rule in concept.rules]
    assert probabilities == pytest.approx(sorted(expected.values(), reverse=True), rel=1e-9)
    predictions = [
        sum(p * np.array(brute.labels(meaning, world)) for meaning, p in expected.items())
        for world, _ in DATA
    ]
    assert concept.predictions == pytest.approx(np.concatenate(predictions))


def test_worlds_around_each_object_show_every_pattern():
    shape = [("a", range(5), True), ("b", "pqrs", False)]
    domain = Domain(tuple(Dimension(name, tuple(values), order) for name, values, order in shape))
    factors = [production.template for production in read_grammar("templates", domain).productions]
    universe = Universe(domain)
    every = [source for size in universe.sizes for source in world_sources(universe, size, 4096)]
    few, everything = (
        patterns.truth_patterns(factors, domain, sources, Effort())[0]
        for sources in (patterns.complete_sources(factors, universe), every)
    )
    # An empty slot adds the pattern in which all factors are false, which sets no bit.
    assert (np.bitwise_count(few).sum(axis=1) == np.bitwise_count(everything).sum(axis=1)).all()


RARE = {
    "three values": [[(1, 2, 3)] * 4, [(1, 2, 3), (1, 2, 3), (1, 2, 4), (2, 2, 3)]],
    "two pairs": [[(1, 2, 3), (4, 1, 3), (1, 2, 3), (4, 1, 3)]] * 2,
}


@pytest.mark.parametrize("name", RARE)
def test_estimates_of_rare_counts_keep_to_their_stated_error(name, monkeypatch):
    # So small a uniform sample holds few of the rare worlds, or none.
    monkeypatch.setattr("intension.concepts.counting.estimates._UNIFORM_WORLDS", 1)
    monkeypatch.setattr("intension.concepts.posterior._REFINEMENTS", 4)
    rows = [["world", *PAPER_DIMENSIONS, "label"]] + [
        [n, *each, world.count(each) > 1] for n, world in enumerate(RARE[name]) for each in world
    ]
    exact, estimate = (
        learn_concept(rows, dimensions=PAPER_DIMENSIONS, max_worlds=limit)
        for limit in (10**6, 10**5)
    )
    assert (exact.exact, estimate.exact) == (True, False)
    truth, guess = (each.model.posteriors["concept"] for each in (exact, estimate))
    gaps = truth.probability[np.argsort(truth.rules)] - guess.probability[np.argsort(guess.rules)]
    assert truth.error == 0 < np.abs(gaps).sum() / 2 < min(0.03, guess.error)
    assert "Counts of worlds are estimates" in str(estimate).replace("\n", " ")


def test_results_do_not_depend_on_jobs(monkeypatch):
    monkeypatch.setattr("intension.concepts.counting.estimates._UNIFORM_WORLDS", 1 << 18)
    one, two = (learn(max_worlds=30, jobs=jobs).to_json() for jobs in (1, 2))
    assert one == two
    assert one != learn(max_worlds=30, seed=1).to_json()


def test_a_run_out_of_time_says_so_and_is_not_remembered(monkeypatch, tmp_path):
    monkeypatch.setenv("INTENSION_CACHE", str(tmp_path))
    monkeypatch.setattr("intension.concepts.evaluate._MAX_BATCH", 32)
    assert not learn(timeout=0).exact
    assert learn().exact


def test_the_suggested_world_tells_most():
    brute = reference()
    posterior = brute.posterior(DATA)

    def entropy(world):
        outcomes = defaultdict(float)
        for meaning, probability in posterior.items():
            outcomes[tuple(brute.labels(meaning, world))] += probability
        return -sum(p * math.log2(p) for p in outcomes.values())

    best = max(entropy(world) for size in (1, 2, 3) for world in all_worlds((3, 2), size))
    suggestion = learn(conjuncts=2, suggest=True).suggestions["concept"]
    assert suggestion.proved_best
    assert suggestion.bits == pytest.approx(best)
    assert entropy(tuple(map(tuple, suggestion.world.tolist()))) == pytest.approx(best)


def test_climbing_finds_as_good_a_suggestion(monkeypatch):
    best = learn(suggest=True).suggestions["concept"]
    monkeypatch.setattr("intension.concepts.suggest._EXHAUSTIVE_WORK", 0)
    monkeypatch.setattr("intension.concepts.suggest._BATCH_WORK", 2000)
    found = learn(suggest=True).suggestions["concept"]
    assert (found.bits, found.proved_best) == (pytest.approx(best.bits), False)


def test_a_conflict_names_rows_that_no_rule_fits_together():
    data = [*DATA, (((0, 1), (1, 1), (2, 0)), (0, 0, 0))]
    with pytest.raises(InputError, match="the labels on lines 2 and 13 conflict"):
        learn(data)
    assert learn(data, noise=0.1).concepts["concept"].rules_alive > 1000


def test_a_conflict_spares_the_other_concepts(cli, write):
    rows = ["xor,1,1,0", "xor,1,2,1", "xor,2,1,1", "xor,2,2,0", "one,1,1,1", "one,2,1,0"]
    outcome = cli(
        "learn", "concept", write("d.csv", "\n".join(["concept,a,b,label", *rows])), "--json"
    )
    assert "no rule of the language fits `xor`" in outcome.err
    xor, one = outcome.json["concepts"].values()
    assert (xor["rules"], len(xor["conflict"])) == ([], 3)
    assert one["predictions"] == pytest.approx([1, 0])


def test_tiny_probabilities_never_print_as_zero():
    result = learn([DATA[0], DATA[3]] * 400, noise=0.01, conjuncts=1, top=100)
    worst = result.concepts["concept"].rules[-1]
    assert worst.probability == 0
    assert -1e5 < worst.log_probability < -1000
    assert f"e{math.floor(worst.log_probability / math.log(10))} " in str(result)
    assert all(0 < each < 1 for each in result.concepts["concept"].predictions)


def test_too_many_rules_are_refused_with_what_to_reduce():
    dimensions = {name: range(200) for name in "abc"}
    with pytest.raises(LimitError, match="--conjuncts"):
        learn_concept([["a", "b", "c", "label"], [1, 1, 1, 1]], dimensions=dimensions)
