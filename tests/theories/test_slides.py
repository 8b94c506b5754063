"""The results of Kemp's slides on learning relational theories."""

import random
import re

import pytest

from intension import learn_theory
from intension.logic.printer import format_clauses
from theories.planted import clauses

LENGTHS = {
    "star": 8,
    "bipartite": 17,
    "exception": 25,
    "symmetric": 27,
    "transitive": 30,
    "random": 52,
}
SHORTEST = {"prior": "length", "likelihood": "complete"}


def facts_of(examples, name):
    return re.findall(r"^r\(.*", (examples / "relational" / f"{name}.pl").read_text(), re.M)


@pytest.mark.parametrize("name", LENGTHS)
def test_the_authors_lengths_are_proved_whatever_the_objects_are_called(examples, name):
    rng = random.Random(name)
    names = rng.sample(["f", "'K 2'", "c", "17", "'é'", "b", "h(x)", "class1", "0"], 9)
    facts = [re.sub(r"\d", lambda digit: names[int(digit[0])], f) for f in facts_of(examples, name)]
    result = learn_theory(clauses("\n".join(rng.sample(facts, len(facts)))), **SHORTEST)
    assert result.best.score == (LENGTHS[name], 0)
    assert result.scorer.score(result.best.clauses) == result.best.score
    assert result.proved_best


@pytest.mark.parametrize(
    ("law", "triples"),
    [
        ("r(X,X,X).", "111 222 333 444"),
        ("r(X,X,1).", "221 331 441 551"),
        ("r(X,X,Y).", "221 443 552 663"),
        ("r(X,Y,Z).", "231 456 615 344"),
        ("r(2,3,X).", "231 234 235 236"),
    ],
)
def test_four_triples_teach_their_law(law, triples):
    result = learn_theory(clauses("\n".join(f"r({','.join(each)})." for each in triples.split())))
    assert format_clauses(result.best.clauses) == [law]
    assert 0.9 < result.best.probability < 1


@pytest.mark.parametrize(
    ("seen", "likely", "unlikely"),
    [("r(9,6).", ["r(9,7)", "r(9,8)"], "r(2,9)"), ("r(1,9).", ["r(2,9)", "r(5,9)"], "r(9,7)")],
)
def test_one_fact_about_a_new_object_predicts_its_others(examples, seen, likely, unlikely):
    data = clauses("\n".join([*facts_of(examples, "exception"), seen]))
    chances = learn_theory(data, new="9", query=[*likely, unlikely], **SHORTEST).queries
    assert all(chances[fact] > 0.6 for fact in likely)
    assert chances[unlikely] < 0.5


def test_a_new_object_may_stand_anywhere_in_an_order_that_one_fact_allows(examples):
    data = clauses("\n".join([*facts_of(examples, "transitive"), "r(3,9)."]))
    queries = [f"r({n},9)" for n in range(1, 7)]
    chances = learn_theory(data, new="9", query=queries, likelihood="complete").queries
    first, second, third, *later = chances.values()
    assert min(first, second, third) > 0.95
    assert 0.95 > later[0] > later[1] > later[2] > 0.1


@pytest.mark.parametrize(
    ("name", "law"),
    [("transitive", "r(X,Y) :- r(X,Z), r(Z,Y)."), ("symmetric", "r(X,Y) :- r(Y,X).")],
)
def test_a_sample_that_shows_no_law_is_also_read_as_complete(cli, examples, name, law):
    out = cli("learn", "theory", examples / "relational" / f"{name}.pl").out
    assert "no law for r/2" in out
    assert law in out


def test_no_theory_in_the_posterior_has_an_idle_clause(examples):
    result = learn_theory(examples / "relational" / "exception.pl", **SHORTEST)
    assert len(result.theories) > 3
    assert sum(theory.probability for theory in result.theories) == pytest.approx(1)
    for theory in result.theories:
        assert result.scorer.score(theory.clauses) == theory.score
        for dropped in theory.clauses:
            rest = [clause for clause in theory.clauses if clause != dropped]
            assert result.scorer.score(rest).data_bits > theory.score.data_bits
