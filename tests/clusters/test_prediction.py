"""Link probabilities against exact enumeration, and `predict` on a saved model."""

from dataclasses import replace

import numpy as np
import pytest

from clusters.reference import log_scores, normalised, random_dataset
from intension import learn_clusters
from intension.api.predict_clusters import predict_clusters
from intension.clusters.data import Dataset
from intension.clusters.posterior import Posterior, Sample
from intension.clusters.prediction import Observation, Predictor
from intension.errors import InputError
from intension.files.saved import read_prolog
from intension.logic.terms import struct

ALPHA, BETA = 0.7, 0.5
DATA = random_dataset(3, {"a": 3}, ["aa"], closed=False, gaps=0.3)


def exact_posterior():
    """Return a posterior whose samples repeat each partition in proportion to its probability."""
    samples = [
        Sample(np.array(labels), ALPHA, BETA, 0.0)
        for labels, chance in normalised(log_scores(DATA, ALPHA, BETA)).items()
        for _ in range(round(200 * chance))
    ]
    return Posterior(DATA, samples[0], samples)


def evidence(size, cells):
    """Return the probability of the data and some further cells, among `size` entities."""
    relation = DATA.relations[0]
    true = [*relation.true, *(cell for cell, holds in cells.items() if holds)]
    false = [*relation.other, *(cell for cell, holds in cells.items() if not holds)]
    grown = replace(relation, true=np.array(true), other=np.array(false))
    data = Dataset({"a": tuple(range(size))}, (grown,))
    return np.exp(list(log_scores(data, ALPHA, BETA).values())).sum()


UNSEEN = min({*np.ndindex(3, 3)} - {(*c,) for r in DATA.relations for c in (*r.true, *r.other)})


@pytest.mark.parametrize(
    ("size", "seen", "asked"),
    [
        (3, {}, UNSEEN),
        (4, {(3, 0): True, (1, 3): False, (3, 3): True}, (3, 1)),
        (5, {(3, 4): True, (4, 0): False}, (4, 3)),
    ],
    ids=["known entities", "one new entity", "two new entities"],
)
def test_a_prediction_is_the_ratio_of_two_evidences(size, seen, asked):
    observations = [Observation(struct("r0", *cell), holds) for cell, holds in seen.items()]
    [answer] = Predictor(exact_posterior(), observations).answers(struct("r0", *asked), top=1)
    expected = evidence(size, seen | {asked: True}) / evidence(size, seen)
    assert answer.probability == pytest.approx(expected, abs=0.003)


@pytest.fixture(scope="module")
def model(examples, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "blocks.pl"
    learn_clusters(examples / "clusters/blocks_one_way.pl", output=path)
    return path


def test_one_touch_tells_a_new_block_s_kind(cli, model, examples):
    given = examples / "clusters/new_block.pl"
    found = cli("predict", model, "activates(x,Y)", "--given", given, "--json").json
    likely = {each["fact"] for each in found["answers"] if each["probability"] > 0.9}
    assert likely == {f"activates(x,{block})" for block in "befhj"}
    assert "joins block_1" in found["notes"][0]


def test_a_feature_serves_as_a_predicate_and_a_table_as_observations(examples):
    result = learn_clusters(examples / "clusters/animals.csv")
    assert result.predict("fins(trout)").answers[0].probability > 0.9
    seen = [("animal", "fur", "swims"), ("goat", 1, 0)]
    assert result.predict("milk(goat)", given=seen).answers[0].probability > 0.8
    assert result.predict("has(goat,gills)", given=seen).answers[0].probability < 0.2


@pytest.mark.parametrize(
    ("query", "cause"),
    [("activates(q,a)", "no block called `q`"), ("lights(a,b)", "no relation lights/2")],
)
def test_an_unknown_name_is_an_error(model, query, cause):
    with pytest.raises(InputError, match=cause):
        predict_clusters(read_prolog(model), query)


@pytest.mark.parametrize("damage", [("entities(block,[a,", "entities(block,["), ("best(", "rest(")])
def test_a_damaged_model_is_an_error(model, write, damage):
    damaged = write("damaged.pl", model.read_text().replace(*damage))
    with pytest.raises(InputError, match=r"[Ll]earn it again"):
        predict_clusters(read_prolog(damaged), "activates(a,b)")
