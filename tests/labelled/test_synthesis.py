"""Programs with large numbers, exact thresholds and invented conjunctions."""

import random

import pytest

from intension import learn_theory
from labelled.tasks import best, folder, labelled, learned

SUMS = {
    "bk": "head([H|_],H). tail([_|T],T). sum(A,B,C) :- C is A + B.",
    "bias": """enable_recursion. head_pred(f,2). body_pred(head,2). body_pred(tail,2).
        body_pred(sum,3). type(f,(list,int)). type(head,(list,int)). type(tail,(list,list)).
        type(sum,(int,int,int)). direction(f,(in,out)). direction(head,(in,out)).
        direction(tail,(in,out)). direction(sum,(in,in,out)).""",
}
LISTS = ([700, 410], [950, 333, 871], [512, 640, 909, 777], [404, 808, 606, 303, 999])
SUM_EXAMPLES = labelled(
    [f"f({each},{sum(each)})" for each in LISTS], [f"f({each},{sum(each) + 1})" for each in LISTS]
)


@pytest.mark.parametrize("addition", ["C is A + B", "plus(A,B,C)"])
def test_the_sum_of_a_list_of_large_numbers(tmp_path, addition):
    bk = SUMS["bk"].replace("C is A + B", addition)
    task = folder(tmp_path, exs=SUM_EXAMPLES, bk=bk, bias=SUMS["bias"])
    assert learn_theory(task, prior="size").best.score == (7, 0)


def test_each_clause_of_a_recursive_program_counts_the_facts_it_explains(tmp_path):
    task = folder(tmp_path, exs=SUM_EXAMPLES + "pos(f([5],5)).", **SUMS)
    laws = learn_theory(task, prior="size").to_json()["laws"]
    assert sorted(law["explains"] for law in laws) == [1, 4]


def test_a_recursive_clause_gets_its_guard_despite_wrong_labels(tmp_path):
    rng = random.Random(0)
    even = [[2 * rng.randrange(20) for _ in range(rng.randint(3, 12))] for _ in range(80)]
    odd = [rng.sample([*each, 7], len(each) + 1) for each in even[40:]]
    true, false = ([f"f({each})" for each in lists] for lists in (even[:40], odd))
    task = folder(
        tmp_path,
        exs=labelled(true[4:] + false[:4], false[4:] + true[:4]),
        bk="head([H|_],H). tail([_|T],T). empty([]). even(X) :- integer(X), 0 is X mod 2.",
        bias="""enable_recursion. head_pred(f,1).
            body_pred(head,2). body_pred(tail,2). body_pred(empty,1). body_pred(even,1).""",
    )
    assert best(learn_theory(task, prior="size", noisy=True)) == [
        "f(X) :- empty(X).",
        "f(X) :- tail(X,Y), head(X,Z), even(Z), f(Y).",
    ]


def test_a_threshold_may_be_any_value_in_the_facts():
    ages = "".join(f"age(p{age},{age}).\n" for age in range(200))
    people = [f"old(p{age})" for age in range(200)]
    result = learned(ages + labelled(people[67:], people[:67]), prior="size")
    assert best(result) == ["old(X) :- age(X,Y), Y >= 67."]
    assert not result.proved_best


def test_a_threshold_may_be_any_value_in_a_column(tmp_path):
    rows = "".join(f"{income},{income <= 4110}\n" for income in range(1000, 9000, 10))
    (path := tmp_path / "people.csv").write_text("income,class\n" + rows)
    assert best(learn_theory(path, effort=0.1)) == ["class(X) :- income(X,Y), Y =< 4110."]


def test_an_aleph_threshold_may_be_any_value_in_the_facts(tmp_path):
    (tmp_path / "old.b").write_text(
        """:- modeh(1,old(+person)). :- modeb(1,age(+person,-n)). :- modeb(1,gteq(+n,#n)).
        gteq(X,Y) :- nonvar(Y), !, X >= Y.
        gteq(X,X).
        """
        + "".join(f"age(p{age},{age}).\n" for age in range(200))
    )
    for name, ages in (("old.f", range(67, 200)), ("old.n", range(67))):
        (tmp_path / name).write_text("".join(f"old(p{age}).\n" for age in ages))
    result = learn_theory(tmp_path / "old.b", prior="size")
    assert best(result) == ["old(X) :- age(X,Y), gteq(Y,67)."]
    assert not result.proved_best


def test_a_repeated_run_of_literals_is_invented(tmp_path):
    task = folder(
        tmp_path,
        exs=labelled(["f(0,6)", "f(3,9)"], ["f(0,5)"]),
        bk="right(X,Y) :- Y is X + 1.",
        bias="""enable_pi. max_body(3). max_vars(4). head_pred(f,2). body_pred(right,2).
            direction(f,(in,out)). direction(right,(in,out)).""",
    )
    result = learn_theory(task, prior="size")
    assert result.best.score == (7, 0)
    assert {clause.head.name for clause in result.best.clauses} == {"f", "inv1"}
