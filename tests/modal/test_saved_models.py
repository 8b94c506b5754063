"""Constraints proposed from data, and questions about what each learner saves."""

import random

import pytest

import intension
from intension.facts.joins import Database
from intension.facts.programs import evaluate
from intension.facts.tables import Constants
from intension.logic.printer import format_clauses
from intension.logic.reader import parse_clauses
from intension.modal.propose import propose_constraints


def proposed(text):
    clauses = parse_clauses(text)
    constants = Constants(arg for each in clauses if not each.body for arg in each.head.args)
    model = evaluate(clauses, Database(constants, len(constants), {}))
    return format_clauses(propose_constraints(model, clauses))


def facts(name, rows):
    return " ".join(f"{name}({','.join(map(str, row))})." for row in rows)


def test_a_tree_is_acyclic_with_one_parent_each():
    tree = facts("parent", [(child // 4, child) for child in range(1, 60) if child % 7])
    assert proposed(tree) == [
        "impossible :- chain(parent,X,X).",
        "impossible :- parent(_,X), aggregate_all(count, parent(_,X), N), N > 1.",
    ]


def test_what_the_laws_and_other_constraints_imply_is_left_out():
    links = facts("r", [(a, b) for a in range(8) for b in range(a + 1, 8) if (a + b) % 3])
    laws = "t(X,Y) :- r(X,Y). t(X,Z) :- r(X,Y), t(Y,Z)."
    assert proposed(f"{links} {laws}") == ["impossible :- t(X,X)."]


def test_acyclicity_is_kept_where_only_short_cycles_are_otherwise_ruled_out():
    links = facts("r", [(a, b) for a in range(8) for b in range(a + 1, 8) if (a + b) % 3])
    laws = "t(X,Y) :- r(X,Y). t(X,Z) :- r(X,Y), r(Y,Z). t(X,W) :- r(X,Y), r(Y,Z), r(Z,W)."
    assert proposed(f"{links} {laws}") == ["impossible :- chain(t,X,X)."]


def test_a_ring_is_asymmetric_but_not_acyclic():
    ring = facts("next", [(n, (n + step) % 12) for n in range(12) for step in range(1, 5)])
    assert proposed(ring) == ["impossible :- next(X,Y), next(Y,X)."]


def test_disjoint_classes():
    classes = facts("even", [(n,) for n in range(0, 30, 2)]) + " "
    classes += facts("odd", [(n,) for n in range(1, 30, 2)])
    assert proposed(classes) == ["impossible :- even(X), odd(X)."]


def test_few_or_random_facts_support_nothing():
    rng = random.Random(0)
    assert proposed("parent(a,b). parent(b,c). male(a). female(b).") == []
    assert proposed(facts("r", {(rng.randrange(12), rng.randrange(12)) for _ in range(60)})) == []


def test_learned_kinship_has_sensible_worlds(cli, examples, tmp_path):
    model = tmp_path / "family.pl"
    assert cli("learn", "theory", examples / "relational/family.pl", "-o", model).status == 0
    statements = [
        "possible((mother(X,_), grandparent(X,_)))",
        r"possible((female(X), \+ mother(X,_)))",
    ]
    result = cli("ask", model, *statements, "--json").json
    grandmother, childless = result["answers"]
    assert grandmother["witness"]["size"] == 3
    assert childless["probability"] > 0.99
    assert result["constraints"]
    assert all(text in model.read_text() for text in result["constraints"])

    lines = model.read_text().splitlines()
    model.write_text("\n".join(line for line in lines if not line.startswith("impossible")))
    assert intension.ask(model, statements[0]).answers[0].witness.size == 1


def test_a_cluster_model_is_read_as_laws(examples, tmp_path):
    intension.learn_clusters(examples / "clusters/social.pl", output=tmp_path / "kinds.pl", jobs=1)
    result = intension.ask(
        tmp_path / "kinds.pl",
        "possible((advises(X,Y), advises(Y,X)))",
        "possible(advises(ada, _))",
        "possible(advises(_, ada))",
    )
    assert [answer.probability for answer in result.answers] == [0, 1, 0]
    assert "read as laws" in str(result)


def test_the_surest_weighted_rules_are_read_as_laws(tmp_path):
    rng = random.Random(0)
    pairs = {(f"p{rng.randrange(60)}", f"p{rng.randrange(60, 120)}") for _ in range(150)}
    triples = [row for a, b in sorted(pairs) for row in ((a, "parent", b), (b, "child", a))]
    intension.learn_rules(triples, output=tmp_path / "rules.pl")
    result = intension.ask(tmp_path / "rules.pl", "necessary(forall(parent(X,Y), child(Y,X)))")
    assert result.answers[0].probability == pytest.approx(1)
    assert "not the model's probabilities" in " ".join(str(result).split())


@pytest.fixture
def saved_concept(tmp_path):
    rows = [["concept", "size", "label"], ["small", 1, 1], ["small", 2, 0]]
    intension.learn_concept(rows, conjuncts=1, output=(path := tmp_path / "model.pl"))
    return path


def test_rules_and_constraints_added_to_a_saved_concept_are_in_force(saved_concept):
    added = "large(X) :- value(X,size,2). impossible :- large(X), other(X,_)."
    saved_concept.write_text(saved_concept.read_text() + added)
    asked = intension.ask(saved_concept, "possible(large(_))", "possible((large(X), other(X,_)))")
    assert [each.probability for each in asked.answers] == [1, 0]


def test_an_edit_to_a_saved_concepts_best_rule_is_refused(saved_concept):
    text = saved_concept.read_text()
    saved_concept.write_text(text.replace("small(X) :- ", "small(X) :- other(X,_), "))
    with pytest.raises(intension.InputError, match=r"model\.pl:\d+: .* not from this edit"):
        intension.ask(saved_concept, "possible(small(_))")
