import numpy as np
import pytest

from intension import learn_rules, predict
from intension.files.rule_model import load_rules, read_facts
from intension.files.saved import read_prolog
from intension.logic.printer import format_clause
from intension.rules import learning
from rules.graphs import random_facts


def weights(result):
    return {format_clause(clause): weight for weight, clause in result.rules}


def test_family_laws_are_found_and_predict_the_test_facts(family):
    found = weights(family)
    assert found["husband(X,Y) :- wife(Y,X)."] > 2
    assert found["uncle(X,Y) :- brother(X,Z), mother(Z,Y)."] > 1
    assert found["son(X,Y) :- daughter(X,Y)."] < -3
    assert family.test.mrr > 0.95


def test_a_training_fact_is_no_evidence_for_itself():
    """In a random graph, a fact that could prove itself would rank first."""
    facts = random_facts(0, entities=200, relations=3, facts=500)
    result = learn_rules(facts, test=facts)
    assert result.test.mrr < 0.4
    assert max(answer.probability for answer in result.predict("r0(X, Y)").answers[10:]) < 0.1


def test_probabilities_are_calibrated_for_queries_that_have_an_answer():
    random = np.random.default_rng(0)
    causes = [(f"a{n}", "cause", f"b{n}") for n in range(1500)]
    effects = [(head, "effect", tail) for head, _, tail in causes if random.random() < 0.3]
    hidden, rest = effects[:100], effects[100:]
    result = learn_rules(causes + rest, valid=hidden[:50], test=hidden[50:])
    # A query is known to have an answer, and only one candidate has the cause.
    head, _, tail = hidden[-1]
    assert result.predict(f"effect({head}, {tail})").answers[0].probability > 0.8
    assert result.test.calibration_error < 0.2


def test_rules_with_constants_are_learned():
    towns = {"rome": "italian", "paris": "french", "bonn": "german"}
    people = [(f"{town}{n}", town) for town in towns for n in range(12)]
    facts = [(name, "lives_in", town) for name, town in people]
    facts += [(name, "speaks", towns[town]) for name, town in people[1:]]
    result = learn_rules(facts, max_length=1)
    assert weights(result)["speaks(X,italian) :- lives_in(X,rome)."] > 1
    assert result.predict("speaks(rome0, X)").answers[0].fact.args == ("rome0", "italian")


def test_clusters_are_used_where_they_help(cli, write, tmp_path):
    random = np.random.default_rng(0)
    pairs = [(a, b) for a in range(60) for b in range(60) if (a + 1) % 3 == b % 3]
    facts = [(f"e{a}", "beats", f"e{b}") for a, b in pairs if random.random() < 0.35]
    train = write("train.tsv", "".join("\t".join(fact) + "\n" for fact in facts))
    assert cli("learn", "clusters", train, "-o", tmp_path / "kinds.pl").status == 0
    result = learn_rules(
        train, clusters=tmp_path / "kinds.pl", max_length=1, output=tmp_path / "rules.pl"
    )
    assert result.setting.clusters
    assert any(len(atom.args) == 1 for _, clause in result.rules for atom, _ in clause.body)
    loaded = predict(tmp_path / "rules.pl", "beats(e0, X)")
    assert loaded == result.predict("beats(e0, X)")


def test_jobs_row_order_and_test_facts_do_not_change_the_model(family, splits):
    backwards = read_facts(splits["train"])[::-1]
    other = learn_rules(backwards, valid=splits["valid"], test=[("x", "son", "y")], jobs=2)
    assert other.rules == family.rules


@pytest.mark.parametrize("size", [0, 40])
def test_size_bounds_the_number_of_rules(splits, size):
    result = learn_rules(**splits, size=size)
    assert len(result.rules) == result.to_json()["rules"] == size
    assert result.test.mrr > (0.8 if size else 0)


def test_a_run_out_of_time_says_so_and_still_predicts(splits):
    result = learn_rules(**splits, timeout=0)
    assert not result.complete
    assert "cut short" in str(result)
    assert result.test.mrr > 0.5


def test_a_long_run_saves_usable_models_as_it_goes(monkeypatch, splits, tmp_path):
    output, sizes = tmp_path / "model.pl", []

    def train(task, train=learning.train):
        if output.exists():
            sizes.append(load_rules(read_prolog(output)).size)
        return train(task)

    monkeypatch.setattr(learning, "_CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr(learning, "train", train)
    learn_rules(splits["train"], max_length=1, output=output)
    assert len(sizes) == 9
    assert 0 < sizes[0] < sizes[-1]


@pytest.mark.parametrize(
    "facts", [[("a", "r", "a")], [("a", "r", "b")], [(h, "r", t) for h in "ab" for t in "ab"]]
)
def test_the_smallest_graphs(facts):
    result = learn_rules(facts, test=facts)
    assert 0 < result.test.mrr <= 1
    assert result.predict("r(a, X)").answers[0].probability == 1


def test_a_real_graph_is_ranked_well(shared_data):
    folder = shared_data / "relational" / "nations"
    assert learn_rules(folder / "train.tsv", valid=folder / "valid.tsv").validation.mrr > 0.72


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--size", "-1"], "0 rules or more"),
        (["--max-length", "99"], "1 to 8 steps"),
        (["--jobs", "0"], "1 or more"),
        (["--valid", "absent.tsv"], "absent.tsv"),
    ],
)
def test_bad_options(cli, splits, options, message):
    outcome = cli("learn", "rules", splits["train"], *options)
    assert outcome.status == 2
    assert message in outcome.err


def test_held_out_facts_about_another_graph_are_refused(cli, splits, write):
    outcome = cli("learn", "rules", splits["train"], "--test", write("t.tsv", "a\tb\tc\n"))
    assert outcome.status == 2
    assert "t.tsv: the test facts share no relation" in outcome.err
