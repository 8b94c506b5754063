import math

import pytest

from intension import InputError, LimitError, curve, learn_concept
from intension.concepts.curves.learner import Guessing, Learner
from languages.worlds import is_red, labelled, shaped_like_a_red

BINARY = {"shape": ["disc", "star"], "color": ["blue", "red"], "size": [1, 2]}
DIMENSIONS = ["shape=disc,star", "color=blue,red", "size=1,2"]
ROWS = labelled(shaped_like_a_red, 12)


@pytest.fixture(scope="module")
def predictions():
    return curve(ROWS).predictions


@pytest.mark.parametrize("likelihood", ["chosen", "sampled"])
def test_beliefs_are_the_posterior_given_the_earlier_worlds(likelihood):
    rows = labelled(shaped_like_a_red, 6, values=BINARY)
    rows = [row | {"label": ""} if row["world"] == 2 else row for row in rows]
    model = {"language": "boolean", "dimensions": DIMENSIONS, "likelihood": likelihood}
    model |= {"noise": 0.2, "base_rate": 0.3, "memory": 0.7}
    result = curve(rows, parameters="ideal", **model)
    assert result.exact
    for world in (1, 3, 5):
        shown = [row | {"label": ""} if row["world"] >= world else row for row in rows]
        posterior = learn_concept(shown, **model).to_json()["concepts"]["c"]["predictions"]
        for row, belief, expected in zip(rows, result.beliefs, posterior, strict=True):
            if row["world"] == world:
                assert belief == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("parameters", ["people", "ideal"])
def test_no_prediction_depends_on_its_own_label_or_a_later_one(parameters):
    flipped = [row | {"label": 1 - row["label"]} if row["world"] >= 8 else row for row in ROWS]
    before, after = (curve(rows, parameters=parameters).predictions for rows in (ROWS, flipped))
    safe = sum(row["world"] <= 8 for row in ROWS)
    assert before[:safe] == after[:safe]
    assert before[safe:] != after[safe:]


def test_neither_the_seed_nor_peoples_answers_change_a_prediction(predictions):
    answered = [row | {"human_yes": 1 + 3 * row["label"], "human_no": 2} for row in ROWS]
    result = curve(answered, seed=7)
    assert result.predictions == predictions
    assert 0 < result.r_squared < 1


def test_interleaved_concepts_and_lists_are_learned_apart(predictions):
    other = labelled(is_red, 12, seed=3)
    mixed = [row | {"list": 2} for row in other] + [row | {"list": 1} for row in ROWS]
    mixed += [row | {"concept": "d", "list": 1} for row in other]
    mixed.sort(key=lambda row: row["world"])
    together = zip(mixed, curve(mixed).predictions, strict=True)
    assert [p for row, p in together if (row["concept"], row["list"]) == ("c", 1)] == predictions


def test_a_guess_follows_earlier_labels_by_likeness():
    rows = [["a", "b", "label"], ["p", "p", 1], ["q", "q", 0], ["p", "p", ""]]
    guesser = Learner("boolean", guessing=Guessing(lapse=1, bias=0.5, reliance=2, specificity=1))
    vote = (1 - math.exp(-2)) / (1 + math.exp(-2) + 0.3)
    expected = 1 / (1 + math.exp(-0.5 - 2 * vote))
    assert curve(rows, parameters=guesser).predictions[2] == pytest.approx(expected)


def test_a_timeout_still_predicts_every_row_and_says_so():
    result = curve(ROWS, timeout=0)
    assert len(result.predictions) == len(ROWS)
    assert not result.finished and "cut short" in str(result)


def test_the_command_writes_json_a_table_and_plots(cli, examples, tmp_path):
    trials, table, page = examples / "curves/simulated.csv", tmp_path / "p.csv", tmp_path / "p.html"
    outcome = cli("curve", trials, "--language", "boolean", "--json", "-o", table, "--report", page)
    saved = [float(line.split(",")[1]) for line in table.read_text().splitlines()[1:]]
    assert saved == outcome.json["predictions"]
    assert len(saved) == len(trials.read_text().splitlines()) - 1
    assert page.read_text().count("<svg") == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("parameter(noise, 2).", "noise must be"),
        ("parameter(nois, 0.1).", "no parameter called `nois`"),
        ("weight(and, -1).", "above 0"),
        ("language(klingon).", "no language called"),
        (":- halt.", "expected language"),
    ],
)
def test_a_bad_parameter_is_refused_with_its_line(write, text, cause):
    with pytest.raises(InputError, match=rf"mine.pl:2: .*{cause}"):
        curve(ROWS, parameters=write("mine.pl", f"% Mine.\n{text}"))


def test_an_overlong_sequence_is_refused():
    with pytest.raises(LimitError, match="5,001 trials"):
        curve([["size", "label"], *([n % 2, 1] for n in range(5001))])
