"""Concept tables, grammar files, saved models and drawings."""

import math
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from concepts.samples import MIXED, PAPER, some_worlds
from intension import InputError, learn_concept, predict
from intension.concepts.domain import Dimension
from intension.display.concept_world import world_svg
from intension.files.concept_model import load_concept_model
from intension.files.concept_table import read_concepts
from intension.files.grammar_file import language_path, read_grammar


@pytest.fixture
def toys(examples):
    return examples / "concepts/toys.csv"


def test_the_first_example(cli, toys):
    result = cli("learn", "concept", toys, "--json").json
    assert result["domain"]["size"] == {"values": [1, 2, 3], "ordered": True}
    best = {name: concept["rules"][0] for name, concept in result["concepts"].items()}
    assert best["biggest"]["words"] == "every other object has a lower size"
    assert best["matching"]["text"] == "∃y≠x: color(y) = color(x)"
    assert best["matching"]["clause"] in cli("learn", "concept", toys).out


def test_paths_data_frames_and_lists_give_one_result(toys):
    frame = pd.read_csv(toys)
    results = [learn_concept(each).to_json() for each in (toys, frame, frame.to_dict("records"))]
    assert results[0] == results[1] == results[2]


def test_predictions_keep_the_order_of_interleaved_rows():
    rows = [["Set", "size", "LABEL"], [1, 1, "Yes"], [2, 2, "no"], [1, 2, "FALSE"], [2, 1, "1.0"]]
    assert learn_concept(rows).concepts["concept"].predictions == pytest.approx([1, 0, 0, 1])


def test_dimensions_are_inferred_or_declared(write):
    text = "object;list;n;code;tone;label\n1;1;2,5;007;High;1\n2;1;1;7;low;0\n"
    data = read_concepts(write("d.csv", text), ["tone=low<mid<high"])
    assert data.domain.dimensions == (
        Dimension("n", (1, 2.5), True),
        Dimension("code", ("007", "7"), False),
        Dimension("tone", ("low", "mid", "high"), True),
    )
    assert data.concepts["concept"].worlds.tolist() == [[[1, 0, 2]], [[0, 1, 0]]]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,b\n1,2", [], "no column is called `label`"),
        ("a,label", [], "no rows"),
        ("world,label\n1,1", [], "no dimensions"),
        ("a,label\n1,1\n2,maybe", [], "d.csv:3: `maybe` is not a label"),
        ("a,b,label\n1,1,1\n2,,0", [], "d.csv:3: this row has no `b`"),
        ("a,label\n1,1\n2,0\nl,0", [], "d.csv:4: `l` is not a number"),
        ("a,label\nred,1\nred,1\nRed,0", [], "d.csv:4: `a` has both `red` and `Red`"),
        ("a,label\n1,1\n5,0", ["--dimension=a=1,2"], "d.csv:3: `5` is not among"),
        ("a,label\n1,1", ["--dimension=b=1,2"], "`b` is declared"),
        ("a,label\n1,1", ["--dimension=a"], "cannot read the dimension"),
        ("a,label\n1,1", ["--dimension=a=2<1"], "must ascend"),
        ("set,a,label\nw,1,1\nw,1,1", ["--distinct"], "d.csv:2: the world `w` has two identical"),
        ("set,a,label\nw,1,1\nw,2,1", ["--max-size=1"], "d.csv:2: the world `w` has 2 objects"),
        ("set,a,label\n" + "w,1,1\n" * 40, [], "limit of 32 objects"),
        ("a,label\n1,1", ["--decay=0"], "the decay must be"),
        ("a,label\n1,1", ["--noise=nan"], "the noise must be"),
        ("a,label\n1,1", ["--language=latin"], "no language called `latin`"),
    ],
)
def test_bad_input_gets_one_message(cli, write, text, options, message):
    outcome = cli("learn", "concept", write("d.csv", text), *options)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err


def test_an_edited_weight_scales_the_prior(write, toys):
    text = language_path("templates").read_text()
    edited = write("mine.pl", text.replace("symbols(11), weight(1)", "symbols(11), weight(3)"))
    plain, weighted = (
        learn_concept(toys, language=language, conjuncts=1).model.space
        for language in ("templates", edited)
    )
    gain = weighted.log_prior - plain.log_prior
    assert gain - gain.min() == pytest.approx((plain.lengths == 11) * math.log(3))


def test_a_small_grammar_of_ones_own(write):
    grammar = """
        start(rule(X), X).
        prior(grammar).
        production(one, rule(X), test(X), [symbols(0), weight(3)]).
        production(either, rule(X), xor(test(X), test(X)), []).
        production(top, test(X), value(X, D) = V, [symbols(4)]) :- values(D, Vs), last(Vs, V).
    """
    rows = [["a", "b", "label"], [1, 1, 0], [1, 2, 1], [2, 1, 1], [2, 2, 0]]
    result = learn_concept(rows, language=write("g.pl", grammar))
    (rule,) = result.concepts["concept"].rules
    assert (result.hypotheses, rule.text, rule.length) == (4, "a(x) = 2 ⊕ b(x) = 2", 9)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("production(p, r(X), true, []) :- shell(ls).", "g.pl:2: a guard calls shell/1"),
        ("production(p, r(X), true, []) :- loop. loop :- loop.", "g.pl:2: .* does not end"),
        ("production(p, r(X), nand(true, true), []).", "g.pl:2: nand/2 is neither"),
        ("production(p, r(X), value(X, weight) = 1, []).", "g.pl:2: .* no dimension called"),
        ("production(p, r(X), value(X, size) = V, []).", "g.pl:2: .* no guard or quantifier"),
        ("production(p, r(X), true, [weight(-1)]).", "g.pl:2: expected a list of the options"),
        ("production(p, r(X), not(r(X)), []).", "derives no rule"),
        ("production(p, r(X), r(f(X)), []).", "over 500 nonterminals"),
        (":- halt.", "g.pl:2: a grammar file cannot run directives"),
    ],
)
def test_a_bad_grammar_gets_one_message(write, line, message):
    with pytest.raises(InputError, match=message):
        read_grammar(write("g.pl", f"start(r(X), X).\n{line}"), PAPER)


def test_a_saved_model_keeps_the_domain_and_the_whole_posterior(tmp_path):
    rows = [
        {"concept": "Big 'one'", "world": 1, **values, "label": label}
        for values, label in zip(MIXED.decode(np.int16([[0, 1, 2], [2, 2, 0]])), "10", strict=True)
    ]
    path = tmp_path / "model.pl"
    options = {"dimensions": MIXED.dimensions, "distinct": True, "conjuncts": 2, "output": path}
    saved, loaded = learn_concept(rows, **options).model, load_concept_model(path)
    assert (loaded.universe, loaded.exact) == (saved.universe, True)
    before, after = (model.posteriors["Big 'one'"] for model in (saved, loaded))
    assert after.log_probability == pytest.approx(before.log_probability)
    assert (loaded.space.log_prior[after.rules] == saved.space.log_prior[before.rules]).all()
    worlds = some_worlds(MIXED, each=20)
    assert loaded.predict("Big 'one'", worlds) == pytest.approx(saved.predict("Big 'one'", worlds))


def test_a_damaged_model_is_refused(toys, tmp_path):
    learn_concept(toys, output=(path := tmp_path / "model.pl"))
    path.write_text(path.read_text().replace("hypothesis(3,", "% "))
    with pytest.raises(InputError, match=r"model.pl:\d+: this part of the model is damaged"):
        load_concept_model(path)


def test_predict_labels_new_worlds(toys, tmp_path):
    result = learn_concept(toys, output=(path := tmp_path / "model.pl"))
    header = ["world", "size", "shape", "color"]
    rows = [header, [1, 1, "circle", "green"], [1, 2, "triangle", "green"]]
    answers = predict(path, rows).to_json()["answers"]
    found = {answer["fact"]: answer["probability"] for answer in answers}
    assert list(found) == ["biggest(1)", "matching(1)", "biggest(2)", "matching(2)"]
    assert found["biggest(2)"] == pytest.approx(result.concepts["biggest"].predictions[-1])
    with pytest.raises(InputError, match="`pink` is not among"):
        result.predict([header, [1, 1, "circle", "pink"]])


def test_a_drawing_is_well_formed_and_keeps_names_as_text():
    svg = world_svg(MIXED, np.int16([[0, 1, 2], [2, 2, 0], [-1] * 3]), {"<b>": [True, False]})
    texts = [node.text for node in ElementTree.fromstring(svg).iter() if node.text]
    assert texts[:4] == ["size 1", "Hair colour it's dark", "x extreme", "✓ <b>"]
    assert len(texts) == 7


def test_plain_prolog_loads_a_concept_that_has_a_built_in_name(tmp_path):
    rows = [["concept", "size", "label"], ["compound", 1, 1], ["compound", 2, 0]]
    learn_concept(rows, output=(path := tmp_path / "model.pl"))
    goal = "assertz(value(a,size,1)), findall(X, call(compound, X), [a])"
    command = ["swipl", "--on-error=status", "-g", goal, "-t", "halt", path]
    assert subprocess.run(command, capture_output=True, text=True).stderr == ""


def test_only_a_learned_model_labels_a_table(toys, write):
    with pytest.raises(InputError, match="only a model that `learn concept` saved"):
        predict(write("rule.pl", "small(X) :- value(X,size,1)."), str(toys))


def test_rules_about_concept_worlds_answer_no_query_without_one(write):
    with pytest.raises(InputError, match="speak of concept worlds"):
        predict(write("rule.pl", "small(X) :- value(X,size,1)."), "small(X)")
