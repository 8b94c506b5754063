"""Kinds of task on which users of other learners report failure."""

from itertools import product

import networkx as nx
import pytest

from intension import learn_theory, predict
from labelled.tasks import best, folder, labelled, learned

EDGES = [(1, 2), (2, 3), (3, 1), (3, 4), (4, 5), (5, 6), (6, 4), (7, 1), (8, 7), (6, 9)]
GRAPH = " ".join(f"edge({a},{b})." for a, b in EDGES)


def closed_world(name, objects, holds):
    pairs = list(product(objects, repeat=2))
    return labelled(*([f"{name}({a},{b})" for a, b in pairs if holds(a, b) == t] for t in (1, 0)))


def test_positive_examples_alone_give_a_tight_rule(tmp_path):
    pairs = [(a, c) for a, b in EDGES for also, c in EDGES if b == also]
    exs = labelled([f"two({a},{c})" for a, c in pairs], [])
    task = folder(tmp_path, exs=exs, bk=GRAPH, bias="head_pred(two,2). body_pred(edge,2).")
    assert best(learn_theory(task)) == ["two(X,Y) :- edge(X,Z), edge(Z,Y)."]


def test_birds_fly_unless_they_are_penguins(examples):
    result = learn_theory(examples / "labelled/birds.pl", query=["flies(owl)", "flies(adelie)"])
    assert best(result) == [r"flies(X) :- bird(X), \+ penguin(X)."]
    assert result.queries == {"flies(owl)": 1, "flies(adelie)": 0}


def test_a_rule_may_name_a_constant():
    colours = ["red", "green", "blue"] * 8
    facts = " ".join(f"colour(f{n},{colour})." for n, colour in enumerate(colours))
    ripe = [[f"ripe(f{n})" for n, c in enumerate(colours) if (c == "red") == t] for t in (1, 0)]
    assert best(learned(facts + "\n" + labelled(*ripe))) == ["ripe(X) :- colour(X,red)."]


@pytest.mark.parametrize("kept", [1, 3])
def test_reachability_on_a_graph_with_cycles(kept):
    closure = nx.transitive_closure(nx.DiGraph(EDGES))
    lines = closed_world("path", closure, closure.has_edge).splitlines()
    result = learned(GRAPH + "\n" + "\n".join(lines[::kept]), prior="size")
    assert result.best.score == (5, 0)
    assert "path(X,Y) :- edge(X,Y)." in best(result)


def test_less_than_from_successor():
    steps = " ".join(f"next({n},{n + 1})." for n in range(9))
    result = learned(steps + "\n" + closed_world("less", range(10), int.__lt__))
    assert best(result)[0] == "less(X,Y) :- next(X,Y)."
    assert [len(clause.body) for clause in result.best.clauses] == [1, 2]
    assert not result.predicted


@pytest.mark.parametrize("rule", [r"differ(X,Y) :- X \= Y.", r"differ(X,Y) :- \+ X == Y."])
def test_inequality_in_the_background(tmp_path, rule):
    parents = {"a": "p", "b": "p", "c": "p", "d": "q", "e": "q", "f": "r"}
    bk = " ".join(f"parent({parent},{child})." for child, parent in parents.items())
    exs = closed_world("sibling", parents, lambda a, b: a != b and parents[a] == parents[b])
    bias = "head_pred(sibling,2). body_pred(parent,2). body_pred(differ,2)."
    task = folder(tmp_path, exs=exs, bk=f"{bk}\n{rule}\n", bias=bias)
    for result in (learn_theory(task), learned(f"{bk}\n{rule}\n{exs}")):
        [clause] = result.best.clauses
        assert (len(clause.body), result.best.score.data_bits) == (3, 0)


def test_an_attribute_table(examples):
    data, test = (examples / f"labelled/{name}.csv" for name in ("mushrooms", "more_mushrooms"))
    result = learn_theory(data, target="class=poisonous", test=test, effort=0.2)
    assert "class(X,poisonous) :- odor(X,foul)." in best(result)
    assert any("Y >= 9" in clause for clause in best(result))
    assert result.accuracy["test"].accuracy == 1


@pytest.mark.parametrize("with_bias", [False, True])
def test_an_invented_predicate_factors_a_product(tmp_path, with_bias):
    colours, shapes = [f"colour{n}" for n in range(10)], [f"shape{n}" for n in range(9)]
    things = {f"{c}_{s}_{n}": (c, s) for c, s, n in product(colours, shapes, range(4))}
    good = {name for name, (c, s) in things.items() if c in colours[:3] and s in shapes[:2]}
    bk = " ".join(f"{kind}({name})." for name, kinds in things.items() for kind in kinds)
    exs = labelled(*([f"good({x})" for x in things if (x in good) == t] for t in (1, 0)))
    task = folder(tmp_path, bk=bk, exs=exs)
    if with_bias:
        modes = "".join(f"body_pred({kind},1)." for kind in colours + shapes)
        folder(task, bias=f"enable_pi. max_clauses(5). head_pred(good,1). {modes}")
    result = learn_theory(task, prior="size")
    assert result.best.score == (12, 0)  # Six clauses of three literals would cost 18.
    assert best(result)[2:] == [f"inv1(X) :- {colour}(X)." for colour in colours[:3]]


def test_even_and_odd_define_each_other(examples):
    result = learn_theory(examples / "labelled/parity.pl")
    calls = {(c.head.name, c.body[-1].atom.name) for c in result.best.clauses if c.body}
    assert calls == {("even", "odd"), ("odd", "even")}
    assert len(result.best.clauses) == 3


def test_recursion_with_a_guard_is_saved_and_asked(examples, tmp_path):
    result = learn_theory(examples / "labelled/sorted", output=tmp_path / "sorted.pl")
    assert [len(clause.body) for clause in result.best.clauses] == [2, 5]
    for query, truth in (("sorted([10,20,30,30])", 1), ("sorted([10,30,20,40])", 0)):
        assert predict(tmp_path / "sorted.pl", query).answers[0].probability == truth


def test_learning_twice_in_one_process_shares_nothing(tmp_path):
    exs = labelled(["p(2)", "p(4)", "p(6)"], ["p(1)", "p(3)"])
    bias = "head_pred(p,1). body_pred(q,1). body_pred(r,1)."
    even, odd = "(X) :- 0 is X mod 2.\n", "(X) :- 1 is X mod 2.\n"
    first = folder(tmp_path / "first", exs=exs, bias=bias, bk=f"q{even}r{odd}")
    second = folder(tmp_path / "second", exs=exs, bias=bias, bk=f"q{odd}r{even}")
    results = [learn_theory(task) for task in (first, second, first)]
    assert list(map(best, results)) == [[f"p(X) :- {name}(X)."] for name in "qrq"]
    assert results[0].to_json() == results[2].to_json()
