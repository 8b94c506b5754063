"""Questions about learned concepts: the worked cases, and brute force on a small domain."""

import json
from itertools import product

import numpy as np
import pytest

import intension
from intension.concepts.worlds import every_world
from intension.logic.reader import parse_clauses
from intension.modal.beliefs import ConceptBeliefs
from intension.modal.learned import joint, sweep

DIMENSIONS = [f"{name}=1,2,3,4" for name in ("size", "color", "ball")]
OPTIONS = [word for each in DIMENSIONS for word in ("--dimension", each)]
PAIRS = [
    "same_dimension",
    "different_dimensions",
    "identical",
    "duplicates_and_singletons",
    "superset",
]

ROWS = [
    ["concept", "world", "size", "tone", "label"],
    *(["a", 1, 1, 1, 1], ["a", 1, 2, 1, 0], ["a", 1, 3, 2, 0]),
    *(["b", 2, 1, 2, 1], ["b", 2, 3, 2, 0], ["b", 2, 3, 1, 0]),
    *(["c", 3, 1, 1, 1], ["c", 3, 1, 2, 1], ["c", 3, 2, 2, 0]),
]


@pytest.fixture(scope="module")
def small():
    return intension.learn_concept(ROWS, conjuncts=2, max_size=3)


def brute_force(model, names, truth, sizes):
    """The mass of the choices of rules that have a world, by summing over seatings."""
    posteriors = [model.posteriors[name] for name in names]
    prior = np.exp(model.space.log_prior)
    grids = np.ix_(*(each.rules for each in posteriors))
    weight = np.prod(
        np.broadcast_arrays(*np.ix_(*(each.probability for each in posteriors))), axis=0
    )
    a, b, *c = grids
    seatings = 1 + (a == b) / prior[a]
    if c:
        seatings = seatings + (a == c[0]) / prior[a] + (b == c[0]) / prior[b]
        seatings = seatings + 2 * ((a == b) & (b == c[0])) / prior[a] ** 2
    witnessed = np.zeros(weight.shape, bool)
    for worlds in (batch for size in sizes for batch in every_world(model.universe, size)):
        for labels in model.space.labels(model.universe.domain, worlds).swapaxes(0, 1):
            witnessed |= truth(*(labels[grid] for grid in grids))
    return (weight * seatings)[witnessed].sum() / (weight * seatings).sum()


@pytest.mark.parametrize("name", PAIRS)
def test_the_worked_pairs(name, cli, examples):
    expected = json.loads((examples / "concepts/expected.json").read_text())[f"{name}.csv"]
    data = examples / f"concepts/{name}.csv"
    answers = cli("ask", data, *expected, *OPTIONS, "--size", 4, "--json").json["answers"]
    assert [each["probability"] for each in answers] == pytest.approx(
        [*expected.values()], abs=1e-4
    )
    assert all(each["error_bound"] <= 1e-4 and each["max_size"] == 4 for each in answers)
    for answer in answers[:5]:
        assert (answer["witness"] is None) == (answer["probability"] == 0)


@pytest.mark.parametrize("random_worlds", [(1,), sweep._RANDOM_WORLDS])
@pytest.mark.parametrize("size", [None, 3])
def test_probabilities_are_those_of_brute_force(small, size, random_worlds, monkeypatch):
    monkeypatch.setattr(sweep, "_RANDOM_WORLDS", random_worlds)
    monkeypatch.setattr(joint, "_BATCH", 5000)
    cases = {
        r"possible((a(X), \+ b(X)))": ("ab", lambda a, b: (a & ~b).any(-1)),
        "possible(forall(object(X), (a(X), b(X))))": ("ab", lambda a, b: (a & b).all(-1)),
        r"possible((\+ a(X), \+ b(X), a(Y), b(Y)))": (
            "ab",
            lambda a, b: (~a & ~b).any(-1) & (a & b).any(-1),
        ),
        "possible((aggregate_all(count, a(_), N), aggregate_all(count, b(_), M), N > M + 1))": (
            "ab",
            lambda a, b: a.sum(-1) > b.sum(-1) + 1,
        ),
    }
    result = intension.ask(small, *cases, size=size, tolerance=0)
    for answer, (names, truth) in zip(result.answers, cases.values(), strict=True):
        exact = brute_force(small.model, names, truth, [size] if size else [1, 2, 3])
        assert (answer.probability, answer.error_bound) == (pytest.approx(exact, abs=1e-9), 0)


@pytest.mark.parametrize("tolerance", [1e-2, 1e-4])
def test_three_concepts_are_seated_as_in_a_chinese_restaurant(small, tolerance):
    statement = r"necessary(forall(a(X), (b(X) ; c(X))))"
    (answer,) = intension.ask(small, statement, tolerance=tolerance).answers
    exact = 1 - brute_force(small.model, "abc", lambda a, b, c: (a & ~b & ~c).any(-1), [1, 2, 3])
    assert abs(answer.probability - exact) <= answer.error_bound + 1e-9 <= tolerance + 1e-9


def test_same_is_about_intensions_whatever_size_is_asked(small):
    differ = brute_force(small.model, "ab", lambda a, b: (a != b).any(-1), [1, 2, 3])
    for size, statement in product([None, 1], ["same(a, b)", "same(b, a)"]):
        (answer,) = intension.ask(small, statement, size=size, tolerance=0).answers
        assert answer.probability == pytest.approx(1 - differ)
    assert intension.ask(small, "same(a, a)").answers[0].probability == 1


def test_a_witness_is_smallest_under_the_best_hypothesis_that_has_one(examples):
    data = examples / "concepts/duplicates_and_singletons.csv"
    likely, rare = intension.ask(
        data, "possible(a(X))", "possible((a(X), b(X)))", dimensions=DIMENSIONS
    ).answers
    assert likely.witness.size == 2
    assert 0 < rare.witness.probability <= rare.probability < 1e-4


def test_a_saved_model_gives_the_same_answers(small, tmp_path):
    small.save(tmp_path / "model.pl")
    statements = [r"possible((b(X), \+ a(X)))", "same(a, c)"]
    fresh, saved = (intension.ask(each, statements) for each in (small, tmp_path / "model.pl"))
    assert [each.probability for each in saved.answers] == pytest.approx(
        [each.probability for each in fresh.answers]
    )


def test_rules_by_hand_may_call_learned_concepts(small):
    rules = parse_clauses(
        """near(X,Y) :- other(X,Y), value(X,tone,V), value(Y,tone,V).
        only(X) :- a(X), \\+ b(X). only(X) :- near(X,Y), only(Y)."""
    )
    beliefs = ConceptBeliefs(small.model.universe, small.model, tuple(rules))
    direct, through = intension.ask(
        beliefs, r"possible((a(X), \+ b(X)))", "possible(only(X))", tolerance=0
    ).answers
    assert through.probability == pytest.approx(direct.probability)


def test_any_language_can_be_asked_about():
    result = intension.ask(ROWS, "possible((a(X), b(X)))", language="boolean", max_size=3)
    assert result.answers[0].probability > 0.5
    assert result.answers[0].witness.size == 1
