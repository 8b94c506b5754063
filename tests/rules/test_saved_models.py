"""A saved model against the run that made it, and against plain Prolog running the same file."""

import subprocess

import pytest

from intension import learn_rules
from intension.api.predict_rules import rule_predictions
from intension.files.rule_model import load_rules
from intension.files.saved import read_prolog
from intension.logic.printer import format_term
from intension.logic.terms import Var, struct
from rules.graphs import logit, random_facts

NAMES = ["nan", "007", "7", "a", "X", "it's", "New York", "[]", "1.0", "Ωmega", "NA", "a,b"]
RELATIONS = ["is", "weight", "member", ":-", ",", "Has Part", "_hypernym", "probability"]


def probabilities(model, relation):
    found = rule_predictions(model, struct(relation, Var("X"), Var("Y")), top=25).answers
    return {answer.fact: answer.probability for answer in found}


def by_prolog(path, goals):
    queries = ", ".join(map(format_term, goals))
    script = f"forall(arg(_, goals({queries}), G), (probability(G, P), print(P), nl))"
    command = [
        "swipl",
        "--on-warning=status",
        "--on-error=status",
        "-g",
        script,
        "-t",
        "halt",
        path,
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return [float(line) for line in done.stdout.split()]


def test_plain_prolog_gives_the_same_probabilities(family, saved_family):
    answers = [
        answer
        for query in ("uncle(X, colin)", "sister(X, Y)", "son(X, X)", "wife(nobody, X)")
        for answer in family.predict(query).answers
        if answer.probability < 1
    ]
    expected = [answer.probability for answer in answers]
    assert len(answers) == 40
    assert by_prolog(saved_family, [a.fact for a in answers]) == pytest.approx(expected)


def test_awkward_names_survive_saving(tmp_path):
    rows = random_facts(0, entities=len(NAMES), relations=len(RELATIONS), facts=130)
    facts = [(NAMES[int(h[1:])], RELATIONS[int(r[1:])], NAMES[int(t[1:])]) for h, r, t in rows]
    path = tmp_path / "model.pl"
    result = learn_rules(facts, output=path, size=300)
    loaded = load_rules(read_prolog(path))
    assert loaded.graph.size == len(NAMES)
    assert loaded.size == result.model.size
    for relation in RELATIONS:
        assert probabilities(loaded, relation) == probabilities(result.model, relation)
    new = {fact: p for fact, p in probabilities(loaded, "is").items() if p < 1}
    assert new
    goals = [struct("triple", head, "is", tail) for _, (head, tail) in new]
    assert by_prolog(path, goals) == pytest.approx(list(new.values()))


def test_queries_name_entities_as_the_table_does():
    result = learn_rules([("007", "_likes", "nan"), ("7", "_likes", "a"), ("Ann", "_likes", "a")])
    for query, fact in [
        ("_likes(007, X)", ("007", "nan")),
        ("'_likes'('007', X)", ("007", "nan")),
        ("_likes(7, X)", (7, "a")),
        ("_likes('7', X)", (7, "a")),
        ("_likes(X, nan)", ("007", "nan")),
    ]:
        assert result.predict(query).answers[0].fact.args == fact
    assert "write 'Ann'" in result.predict("_likes(Ann, X)").notes[0]


def test_rules_stand_strongest_first(saved_family):
    lines = [line for line in saved_family.read_text().splitlines() if line.startswith("weight(")]
    weights = [float(line.split(",")[1]) for line in lines if not line.startswith("weight(0,")]
    assert weights == sorted(weights, key=lambda weight: (weight < 0, -abs(weight)))


def test_explanations_cite_true_facts_and_add_up(cli, saved_family):
    answers = cli("predict", saved_family, "uncle(X, colin)", "--json").json["answers"]
    known, new, *_ = answers
    assert (known["fact"], known["probability"]) == ("uncle(james,colin)", 1)
    assert not any(known["fact"] in line for line in known["because"])
    assert new["fact"] == "uncle(glen,colin)"
    lines = [line.strip() for line in new["because"]]
    votes = [float(line.split()[0]) for line in lines if line[0] in "+-"]
    assert sum(votes) == pytest.approx(logit(new["probability"]), abs=0.04)
    proofs = [line[3:].split(" (")[0].split(", ") for line in lines if line.startswith("as ")]
    assert proofs
    assert all(f"\n{fact}.\n" in saved_family.read_text() for proof in proofs for fact in proof)


def test_a_new_entity_is_noted_and_can_be_described(cli, saved_family, write):
    alone = cli("predict", saved_family, "uncle(X, newborn)", "--json").json
    assert "no facts about newborn" in alone["notes"][0]
    assert alone["answers"][0]["probability"] < 0.05
    given = write("new.tsv", "maya\tmother\tnewborn\nnewborn\tson\tmaya\n")
    described = cli("predict", saved_family, "uncle(X, newborn)", "--given", given, "--json").json
    best = {answer["fact"] for answer in described["answers"][:2]}
    assert best == {"uncle(james,newborn)", "uncle(glen,newborn)"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("weight(1,heavy,son(X,Y)).", "expected a rule of the form"),
        ("weight(1,2.0,son(X,Y)) :- son(X,Y).", "evidence for itself"),
        ("weight(1,2.0,son(X,Y)) :- cousin(X,Y).", "no facts of cousin/2"),
        ("weight(1,2.0,son(X,Y)) :- wife(X,Y), mother(X,Y).", "must be a path"),
        ("weight(1,2.0,son(X,Y)) :- \\+ wife(X,Y).", "must be a path"),
        ("son(X,Y) :- father(Y,X).", "expected a rule of the form"),
        ("son(X,abel).", "a fact about two entities"),
    ],
)
def test_a_bad_edit_is_reported_with_its_line(cli, write, line, message):
    facts = "son(a,b).\nwife(b,c).\nmother(b,a).\n"
    path = write("edited.pl", f"intension_model(rules,1).\n{line}\n{facts}")
    outcome = cli("predict", path, "son(X, Y)")
    assert outcome.status == 2
    assert "edited.pl:2: " in outcome.err
    assert message in outcome.err


@pytest.mark.parametrize("query", ["cousin(X, colin)", "uncle(X)", "uncle(f(X), colin)"])
def test_bad_queries(cli, saved_family, query):
    assert cli("predict", saved_family, query).status == 2
