import importlib.util

import pytest

from intension import learn_concept
from intension.concepts.evaluate import Evaluator
from intension.files.concept_table import read_concepts
from intension.files.grammar_file import read_grammar
from intension.runtime.paths import PROLOG
from languages.worlds import blue_and_shaped_like_a_largest, labelled, shaped_like_a_red

DIMENSIONS = ["shape=disc,square,star", "color=blue,grey,red", "size=1,2,3"]


def learn(rows, **options):
    model = {"language": "first-order", "likelihood": "chosen", "dimensions": DIMENSIONS}
    return learn_concept(rows, **model | options)


def with_questions(rule, worlds):
    """Labelled worlds, then twenty without labels; and the labels withheld."""
    rows = labelled(rule, worlds + 20)
    withheld = [row["label"] for row in rows if row["world"] >= worlds]
    return [row | {"label": ""} if row["world"] >= worlds else row for row in rows], withheld


def test_search_finds_a_rule_too_long_to_enumerate_whatever_the_seed():
    rows, withheld = with_questions(blue_and_shaped_like_a_largest, 60)
    results = [learn(rows, seed=seed).to_json() for seed in (1, 2)]
    first, second = (each["concepts"]["c"]["predictions"][-len(withheld) :] for each in results)
    assert [round(each) for each in first] == withheld
    assert first == pytest.approx(second, abs=0.02)
    assert not results[0]["exact"]
    assert results[0]["agreement"] > 0.9


def test_an_exception_that_the_guiding_sample_misses_is_still_explained():
    rows = labelled(lambda x, others: x["color"] == "red", 1200, sizes=[1])
    rows = [row for row in rows if (row["shape"], row["size"], row["color"]) != ("star", 3, "red")]
    rows.insert(
        1, rows[0] | {"world": "odd", "shape": "star", "size": 3, "color": "red", "label": 0}
    )
    predictions = learn(rows, language="boolean").to_json()["concepts"]["c"]["predictions"]
    assert [round(each) for each in predictions] == [row["label"] for row in rows]


def test_a_small_boolean_domain_is_exact():
    rows = [["a", "b", "label"], ["p", "p", 0], ["p", "q", 1], ["q", "p", 1], ["q", "q", 0]]
    result = learn_concept(rows, language="boolean").to_json()
    assert (result["hypotheses"], result["exact"]) == (16, True)
    assert result["concepts"]["concept"]["rules"][0]["probability"] == 1


def test_weights_that_reward_length_do_not_trap_the_search(write, capsys):
    text = (PROLOG / "languages" / "boolean.pl").read_text()
    grammar = write(
        "long.pl", text.replace("not(rule(X)), [weight(0.5)]", "not(rule(X)), [weight(9)]")
    )
    rows = labelled(lambda x, others: x["color"] == "red", 10)
    predictions = learn(rows, language=grammar).to_json()["concepts"]["c"]["predictions"]
    assert [round(each) for each in predictions] == [row["label"] for row in rows]
    assert "only the enumerated rules" in capsys.readouterr().err


def test_ask_and_worlds_take_a_searched_model(cli, tmp_path):
    saved = tmp_path / "model.pl"
    learn(labelled(shaped_like_a_red, 60), output=saved)
    statements = "possible((c(X), value(X,color,blue)))", "possible((value(X,color,red), \\+ c(X)))"
    borrowed, unlike_itself = cli("ask", saved, *statements, "--json").json["answers"]
    assert borrowed["probability"] > 0.99 and borrowed["witness"]["size"] == 2
    assert unlike_itself["probability"] < 0.01
    assert (
        cli("worlds", saved, "--size", 1, "--positives", 1, "--count", "--json").json["count"] == 9
    )


def test_the_first_order_language_expresses_every_published_set_concept(shared_data, examples):
    spec = importlib.util.spec_from_file_location(
        "sets", examples.parent / "benchmarks/set_concepts.py"
    )
    spec.loader.exec_module(sets := importlib.util.module_from_spec(spec))
    folder = shared_data / "human" / "piantadosi2016"
    table = read_concepts(folder / "trials_list1.csv")
    grammar = read_grammar("first-order", table.domain)
    rules = sets.true_definitions(grammar, folder / "concepts.csv")
    assert len(rules) == 112
    for name, seen in table.concepts.items():
        labels = Evaluator(table.domain, seen.worlds).labels(rules[name].formula(grammar))
        assert (labels == seen.labels)[seen.present].all(), name
