import numpy as np
import pytest
from scipy.special import expit

from intension.rules.evaluation import Evaluation, _histogram, evaluate_model
from intension.rules.graph import Graph
from intension.rules.model import RuleModel, RuleSet

# One rule, `likes(X,Y) :- knows(X,Y)`, under which b, c and d tie as tails for a.
GRAPH = Graph.of([("a", "knows", tail) for tail in "bcd"] + [("e", "likes", "e")])
BASE = np.array([[0, 0]])
MODEL = RuleModel(
    GRAPH, [RuleSet(0, [], BASE, np.zeros(1)), RuleSet(1, [(0,)], BASE, np.array([4.0, -3.0]))]
)


def ranks(*arguments):
    return evaluate_model(MODEL, *arguments).ranks.tolist()


def test_ties_share_their_mean_rank():
    assert ranks([("a", "likes", "b")]) == [2, 1]
    assert ranks([("b", "likes", "a")]) == [3, 3]


def test_other_true_answers_are_no_rivals():
    assert ranks([("a", "likes", "b")], [("a", "likes", "c")]) == [1.5, 1]
    assert ranks([("a", "likes", "b"), ("a", "likes", "c")]) == [1.5, 1.5, 1, 1]
    assert ranks([("a", "likes", "e")]) == [4.5, 2.5]


def test_unseen_entities_and_relations_are_ranked_and_not_skipped():
    assert ranks([("a", "likes", "stranger")]) == [5, 3.5]
    assert ranks([("a", "hates", "b")]) == [3, 3]


def test_bands_hold_each_candidate_once():
    low, high = evaluate_model(MODEL, [("a", "likes", "b")]).bands
    assert (low.candidates, low.observed) == (6, 0)
    assert (high.candidates, high.observed) == (4, 0.5)
    assert high.predicted == pytest.approx(expit(1))


@pytest.mark.parametrize("listed", [1, 0.7])
def test_recalibration_recovers_a_known_map_although_true_facts_go_unlisted(listed):
    random = np.random.default_rng(0)
    scores = random.normal(-2, 6, 100_000)
    right = random.random(len(scores)) < listed * expit(0.6 * scores + 1)
    evaluation = Evaluation(np.ones(1), _histogram(scores[right]), _histogram(scores[~right]))
    assert evaluation.recalibration()[:2] == pytest.approx((0.6, 1), abs=0.08)


def test_without_held_out_facts_nothing_is_recalibrated():
    assert Evaluation.pooled([]).recalibration()[:2] == pytest.approx((1, 0), abs=1e-3)
