"""`worlds`: streaming, counting and sampling."""

from collections import Counter
from itertools import islice

import pytest

import intension
from intension.logic.reader import parse_clauses

COUNTS = {
    "a(X) :- value(X,size,1).": [249900, 313600, 159936, 39168, 3876],
    "a(X) :- value(X,size,V), forall(other(X,Y), (value(Y,size,W), W < V)).": [
        344080,
        422400,
        0,
        0,
        0,
    ],
    "a(X) :- other(X,Y), forall(dimension(D), (value(X,D,V), value(Y,D,V))).": [
        *(635376, 0, 124992, 4032, 2080)
    ],
}
SMALL = {"size": [1, 2, 3], "tone": ["dark", "light"]}
DAGS = "varies(r/2). impossible :- chain(r,X,X)."


@pytest.mark.parametrize(("rule", "counts"), COUNTS.items())
def test_counts_at_three_dimensions_of_four_values(rule, counts):
    clauses = parse_clauses(rule)
    found = [intension.worlds(clauses, size=4, positives=k, count=True).count for k in range(5)]
    assert found == counts


def test_each_world_is_streamed_once_on_a_line(cli, examples):
    arguments = ["worlds", examples / "modal/duplicate.pl", "--size", 4, "--positives", 4]
    lines = cli(*arguments).out.splitlines()
    assert len({tuple(sorted(line.split())) for line in lines}) == len(lines) == 2080
    assert all(line.count("+[") == 4 for line in lines)
    assert cli(*arguments, "--count", "--json").json == {"count": 2080}


def test_no_world_is_shown_to_exist(cli, examples):
    arguments = ["worlds", examples / "modal/duplicate.pl", "--size", 12, "--positives", 1]
    for more in [], ["--sample", 3]:
        outcome = cli(*arguments, *more)
        assert (outcome.status, outcome.out) == (0, "")
        assert "none exists" in outcome.err
    assert cli(*arguments, "--count").out == "0\n"


def test_worlds_come_lazily(examples):
    assert len(list(islice(intension.worlds(examples / "modal/kinship.pl", size=9), 5))) == 5


@pytest.mark.parametrize("where", [None, "object(_)"])
def test_samples_are_uniform_and_repeatable(where):
    rule = parse_clauses("a(X) :- other(X,Y), value(X,size,V), value(Y,size,V).")
    options = {"size": 3, "positives": 3, "dimensions": SMALL, "where": where}
    everything = set(intension.worlds(rule, **options))
    drawn = list(intension.worlds(rule, sample=200 * len(everything), **options))
    assert set(drawn) == everything
    assert all(150 < times < 250 for times in Counter(drawn).values())
    assert list(intension.worlds(rule, sample=len(drawn), **options)) == drawn


def test_worlds_too_many_to_list_can_be_sampled(examples):
    drawn = intension.worlds(examples / "modal/duplicate.pl", size=10, positives=4, sample=5)
    assert [len(world.derived) for world in drawn] == [4] * 5


@pytest.mark.parametrize(
    ("laws", "counts"),
    [(DAGS, [1, 3, 25, 543]), ("varies(r/2). r(X,Z) :- r(X,Y), r(Y,Z).", [2, 13, 171, 3994])],
)
def test_relational_worlds_are_the_known_numbers_of_dags_and_transitive_relations(laws, counts):
    clauses = parse_clauses(laws)
    assert [intension.worlds(clauses, size=n, count=True).count for n in (1, 2, 3, 4)] == counts


def test_several_concepts_need_a_choice(cli, write):
    rules = write("rules.pl", "a(X) :- value(X,size,1). b(X) :- value(X,size,2).")
    arguments = ["worlds", rules, "--size", 1, "--positives", 1, "--count"]
    assert "choose one with --concept" in cli(*arguments).err.lower()
    assert cli(*arguments, "--concept", "b").out == "16\n"
    assert "no predicate c/1" in cli(*arguments, "--concept", "c").err


def test_a_count_cut_short_is_an_error(cli, write):
    outcome = cli("worlds", write("dags.pl", DAGS), "--size", 9, "--count", "--timeout", 0)
    assert outcome.status == 2
    assert "time ran out" in outcome.err
