import numpy as np
import pytest

from intension import InputError, curve, fit
from intension.concepts.curves.learner import Learner
from intension.concepts.curves.validation import assign_folds
from intension.files.concept_groups import read_groups
from intension.runtime.paths import PROLOG
from languages.worlds import is_red, labelled

BINARY = {"shape": ["disc", "star"], "color": ["blue", "red"], "size": [1, 2]}
RULES = {
    "red": is_red,
    "red again": is_red,
    "both": lambda x, _: x["color"] == "red" and x["size"] == 1,
    "either": lambda x, _: x["color"] == "red" or x["shape"] == "star",
    "one": lambda x, _: (x["size"] == 2) != (x["shape"] == "star"),
    "any": lambda x, _: x["size"] == 2 or x["shape"] == "star" or x["color"] == "blue",
}
PERSON = Learner("boolean", weights={"or": 0.1}).with_parameters(
    {"noise": 0.2, "base_rate": 0.3, "memory": 0.8, "lapse": 0.3, "bias": -0.5, "reliance": 2}
)


@pytest.fixture(scope="module")
def trials():
    """Rows with the answers expected of 500 people who are all like `PERSON`."""
    rows = [
        row
        for seed, (name, rule) in enumerate(RULES.items())
        for row in labelled(rule, 10, seed, name, values=BINARY)
    ]
    said = zip(rows, curve(rows, parameters=PERSON).predictions, strict=True)
    return [row | {"human_yes": 500 * p, "human_no": 500 * (1 - p)} for row, p in said]


def test_the_parameters_that_made_the_answers_are_recovered(trials):
    learner = fit(trials, languages="boolean", folds=1).learner
    assert learner.parameters == pytest.approx(PERSON.parameters, abs=0.1)
    assert learner.weights["or"] < learner.weights["and"] / 3


def test_a_fixed_parameter_stays_even_at_the_end_of_its_range(trials):
    learner = fit(trials, languages="boolean", folds=1, fixed={"lapse": 0, "noise": 1}).learner
    assert (learner.parameters["lapse"], learner.parameters["noise"]) == (0, 1)


def test_the_language_that_made_the_answers_wins(trials):
    best, worse = fit(trials, languages=["templates", "boolean"], folds=2).languages
    assert best.learner.language == "boolean"
    assert best.log_likelihood > worse.log_likelihood
    assert best.r_squared > 0.98


def test_held_out_answers_do_not_reach_their_own_predictions(trials):
    groups = [["concept", "same_as"], ["red again", "red"]]
    twins = np.array([row["concept"].startswith("red") for row in trials])
    contrary = [
        row | {"human_yes": 9, "human_no": 9} if twin else row
        for row, twin in zip(trials, twins, strict=True)
    ]
    before, after = (
        np.array(
            fit(rows, languages="boolean", folds=2, groups=groups).languages[0].held_out.predictions
        )
        for rows in (trials, contrary)
    )
    assert (before[twins] == after[twins]).all()
    assert (before != after).any()


def test_concepts_linked_in_a_chain_share_a_fold():
    groups = read_groups([["concept", "same_as"], ["a", "b"], ["c", "b"], ["d", "c"]], "abcdefg")
    for seed in range(5):
        folds = assign_folds(groups, 4, seed)
        assert len({folds[name] for name in "abcd"}) == 1
        assert len(set(folds.values())) == 4


def test_saved_parameters_find_their_grammar_from_anywhere(trials, write, tmp_path, monkeypatch):
    write("mine.pl", (PROLOG / "languages" / "boolean.pl").read_text())
    (tmp_path / "fits").mkdir()
    monkeypatch.chdir(tmp_path)
    learner = fit(trials, languages="mine.pl", folds=1, output="fits/saved.pl").learner
    expected = curve(trials, parameters=learner).predictions
    monkeypatch.chdir("fits")
    assert curve(trials, parameters="saved.pl").predictions == pytest.approx(expected, abs=1e-3)


def test_the_command_finds_groups_beside_the_trials(cli, trials, write):
    lines = [",".join(trials[0]), *(",".join(map(str, row.values())) for row in trials)]
    write("concepts.csv", "concept,same_as\nred,\nred again,red\n")
    options = "--language", "boolean", "--folds", 2, "--fix", "memory=0.8", "--json"
    result = cli("fit", write("trials.csv", "\n".join(lines)), *options).json
    assert result["groups"] == len(RULES) - 1
    assert result["languages"][0]["parameters"]["memory"] == 0.8


def test_a_table_without_answers_is_refused():
    with pytest.raises(InputError, match="no answers from people"):
        fit(labelled(is_red, 3))
