"""The figures of Kemp, Han and Jern's model, from an independent implementation."""

import json
import math
from collections import Counter

import numpy as np
import pytest

from concepts.samples import PAPER, PAPER_DIMENSIONS
from intension import learn_concept
from intension.concepts.counting.counts import exact_counts
from intension.concepts.counting.intensions import finite_space
from intension.concepts.domain import Universe
from intension.concepts.language.wording import rule_text
from intension.files.grammar_file import read_grammar

UNIVERSE = Universe(PAPER)


@pytest.fixture(scope="module")
def space():
    return finite_space(read_grammar("templates", PAPER), UNIVERSE)


def test_the_domain_has_766480_worlds_of_four():
    assert (PAPER.objects, UNIVERSE.count(4)) == (64, 766_480)


def test_the_templates_have_96_instances():
    productions = read_grammar("templates", PAPER).productions
    assert Counter(production.symbols for production in productions) == {4: 48, 11: 24, 13: 24}
    assert sum(math.comb(len(productions), n) for n in (1, 2, 3)) == 147_536


def test_conjunctions_have_39220_intensions(space):
    assert (len(space), space.exact) == (39_220, True)
    assert np.ptp(space.log_prior - space.lengths * math.log(0.5)) < 1e-9
    assert np.exp(space.log_prior).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("size(x) = 1", [249900, 313600, 159936, 39168, 3876]),
        ("∀y≠x: size(y) < size(x)", [344080, 422400, 0, 0, 0]),
        ("∃y≠x: color(y) = color(x)", [65536, 0, 417792, 156672, 126480]),
        ("∃y≠x ∀Q: Q(y) = Q(x)", [635376, 0, 124992, 4032, 2080]),
        ("∀Q ∃y≠x: Q(y) = Q(x)", [308352, 259200, 171648, 23040, 4240]),
        ("size(x) < 1", [766480, 0, 0, 0, 0]),
    ],
)
def test_counts_of_worlds(space, text, counts):
    short = np.flatnonzero(space.lengths <= 13)
    rules = np.array([rule for rule in short if rule_text(space.formula(rule)) == text])
    assert exact_counts(space, rules, UNIVERSE, 4).tolist() == [counts]


def test_symmetry_changes_no_count(space):
    rules = np.random.default_rng(0).choice(len(space), 300)
    one_by_one = exact_counts(space.take(rules), np.arange(300), UNIVERSE, 4)
    assert (exact_counts(space, rules, UNIVERSE, 4) == one_by_one).all()
    assert len(np.unique(space.orbits)) < len(space) / 8


def test_classification(cli, examples):
    expected = json.loads((examples / "concepts/expected.json").read_text())["classify.csv"]
    declared = [f"--dimension={name}=1,2,3,4" for name in PAPER_DIMENSIONS]
    data = examples / "concepts/classify.csv"
    result = cli("learn", "concept", data, *declared, "--unlabelled", "evidence", "--json").json
    assert result["hypotheses"] == 39_220
    assert list(result["concepts"]) == list(expected)
    for name, concept in result["concepts"].items():
        best = concept["rules"][0]
        assert len(concept["rules"]) == expected[name]["rules_alive"]
        assert best["length"] == expected[name]["best_length"]
        assert best["probability"] == pytest.approx(expected[name]["best_probability"], abs=1e-6)
        assert concept["predictions"][6:] == pytest.approx(expected[name]["third_world"], abs=1e-6)


def test_blank_worlds_change_nothing_by_default(examples):
    rows = [line.split(",") for line in (examples / "concepts/classify.csv").read_text().split()]
    whole, labelled = (
        learn_concept(table, dimensions=PAPER_DIMENSIONS).concepts["largest"].rules
        for table in (rows, [row for row in rows if row[-1]])
    )
    assert whole == labelled
