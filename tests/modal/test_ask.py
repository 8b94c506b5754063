"""`ask` on rules and laws written by hand."""

from xml.etree import ElementTree

import pytest

import intension
from intension.logic.clauses import Hypothesis
from intension.logic.printer import format_clauses, format_terms
from intension.logic.reader import parse_clauses

EVERYONE_HAS_A_PARENT = "possible(forall(object(X), parent(_, X)))"
NO_MUTUAL_PARENTS = "varies(parent/2). impossible :- parent(X,Y), parent(Y,X)."


def answer(laws, statement, **options):
    source = parse_clauses(laws) if isinstance(laws, str) else laws
    return intension.ask(source, statement, **options).answers[0]


@pytest.fixture
def kinship(examples):
    return examples / "modal/kinship.pl"


@pytest.mark.parametrize(
    ("statement", "probability"),
    [
        ("possible((a(X), b(X)))", 0),
        (r"possible(\+ (object(X), (a(X) ; b(X))))", 0),
        (r"possible((\+ a(X), \+ b(X)))", 0),
        (r"possible((\+ a(X), \+ b(Y)))", 0),
        (r"possible((\+ a(X), \+ b(Y), X \= Y))", 1),
        (r"possible((V > 3, value(X, size, V), b(X)))", 1),
        (r"possible((\+ value(_, size, V), V < 2, a(_)))", 0),
        ("necessary((a(X) ; b(X)))", 1),
        ("necessary(forall(object(X), a(X)))", 0),
        ("possible(aggregate_all(count, (a(X) ; object(X)), 5))", 0),
        ("possible(aggregate_all(count, (a(_) ; b(_)), 4))", 1),
        ("possible((value(X,size,V), value(Y,size,W), Gap is V - W, Gap < -2))", 1),
        ("possible((value(X,size,V), member(V, [2,3]), a(X)))", 0),
        ("same(a, b)", 0),
        ("same(a, c)", 1),
    ],
)
def test_goals_are_read_as_logic(statement, probability):
    rules = r"a(X) :- value(X,size,1). b(X) :- \+ a(X). c(X) :- value(X,size,V), \+ V > 1."
    assert answer(rules, statement).probability == probability


def test_a_name_in_two_scopes_is_two_variables_in_a_rule_and_one_in_a_statement():
    body = r"forall(other(X,Y), value(Y,size,1)), \+ (other(X,Y), value(Y,color,1))"
    rule = f"c(X) :- object(X), {body}."
    assert answer(rule, "necessary(forall(object(X), c(X)))").probability == 0
    found = answer(rule, f"possible((other(X,Z), value(Z,size,2), {body}))")
    assert found.probability == 1
    assert "Y is one variable" in found.notes[0]


@pytest.mark.parametrize("file", ["orders.pl", "comparisons.pl"])
def test_taller_goes_one_way_but_heavier_may_go_the_other(examples, file):
    both_ways, crossed = intension.ask(
        examples / "modal" / file,
        "possible((taller(X,Y), taller(Y,X)))",
        "possible((taller(X,Y), heavier(Y,X)))",
        max_size=12,
    ).answers
    assert (both_ways.probability, both_ways.witness, both_ways.max_size) == (0, None, 12)
    assert (crossed.probability, crossed.witness.size) == (1, 2)


def test_a_witness_is_smallest_in_objects_and_then_in_facts(kinship):
    witness = answer(kinship, "possible((mother(X,_), grandmother(X,_)))").witness
    assert (witness.size, len(witness.facts)) == (3, 3)
    assert f"female({witness.bindings['X']})" in format_terms(witness.facts)
    exact = answer(kinship, "possible(sibling(_,_))", size=6).witness
    assert (exact.size, len(exact.facts)) == (6, 2)


def test_an_impossibility_names_its_bound_and_the_laws_responsible(kinship):
    found = answer(kinship, "possible((ancestor(X,Y), ancestor(Y,X)))", max_size=12)
    assert (found.probability, found.max_size, found.every_size) == (0, 12, False)
    assert format_clauses(found.responsible) == [
        "ancestor(X,Y) :- parent(X,Y).",
        "ancestor(X,Z) :- parent(X,Y), ancestor(Y,Z).",
        "impossible :- ancestor(X,X).",
    ]


def test_the_small_model_argument_needs_the_bound_to_cover_the_variables(kinship):
    statement = "necessary(forall(grandmother(X,_), mother(X,_)))"
    assert answer(kinship, statement, max_size=3).every_size
    assert not answer(kinship, statement, max_size=2).every_size


@pytest.mark.parametrize(
    ("laws", "statement"),
    [
        (NO_MUTUAL_PARENTS, EVERYONE_HAS_A_PARENT),
        (NO_MUTUAL_PARENTS + r" orphan(X) :- \+ parent(_,X).", r"possible(\+ orphan(_))"),
        (NO_MUTUAL_PARENTS, "possible(chain(parent, X, X))"),
    ],
)
def test_no_claim_about_every_size_where_a_larger_world_exists(laws, statement):
    small = answer(laws, statement, max_size=2)
    assert (small.probability, small.max_size, small.every_size) == (0, 2, False)
    assert answer(laws, statement).witness.size == 3


def test_constraints_that_allow_no_world_are_an_error():
    laws = NO_MUTUAL_PARENTS + r" impossible :- object(X), \+ parent(_,X)."
    with pytest.raises(intension.InputError, match="allow no world of at most 2 objects"):
        answer(laws, "necessary(parent(X,X))", max_size=2)
    assert answer(laws, "necessary(parent(X,X))").probability == 0


def test_facts_of_what_varies_describe_only_the_actual_world():
    laws = "female(ann). parent(ann,bob). mother(X,Y) :- parent(X,Y), female(X)."
    assert answer(laws, "necessary(female(ann))").probability == 0
    assert answer(laws + " varies(parent/2).", "necessary(female(ann))").probability == 1
    assert answer(laws + " varies(parent/2).", "possible(mother(bob,_))").probability == 0


def test_an_exception_is_false_and_supports_nothing():
    laws = "r(X,Y) :- s(X), s(Y). -r(X,X). loop(X) :- r(X,X)."
    assert answer(laws, "possible(loop(_))").probability == 0
    assert answer(laws, "possible(r(_,_))").witness.size == 2


def test_a_posterior_gives_the_mass_of_the_theories_that_allow_it():
    laws = {"p(X) :- q(X), r(X).": 0.5, "p(X) :- q(X).": 0.3, "p(X) :- r(X).": 0.2}
    posterior = [Hypothesis(tuple(parse_clauses(text)), mass) for text, mass in laws.items()]
    found = answer(posterior, r"possible((p(X), \+ r(X)))")
    assert (found.probability, found.error_bound) == (pytest.approx(0.3), 0)
    assert format_clauses(found.witness.hypothesis) == ["p(X) :- q(X)."]
    assert found.witness.probability == pytest.approx(0.3)


def test_a_theory_with_no_world_leaves_the_posterior():
    laws = {"p(_). impossible :- p(_).": 0.6, "p(X) :- q(X).": 0.3, "p(X) :- q(X), r(X).": 0.1}
    posterior = [Hypothesis(tuple(parse_clauses(text)), mass) for text, mass in laws.items()]
    assert answer(posterior, "necessary(forall(p(X), r(X)))").probability == pytest.approx(0.25)


def test_a_tiny_probability_is_not_zero():
    laws = {"p(X) :- q(X).": 1.0, "p(_).": 1e-40}
    posterior = [Hypothesis(tuple(parse_clauses(text)), mass) for text, mass in laws.items()]
    result = intension.ask(posterior, r"possible((p(X), \+ q(X)))")
    assert result.answers[0].probability == pytest.approx(1e-40, rel=1e-6, abs=0)
    assert "1.0e-40" in str(result)


def test_awkward_names_survive_prolog_and_asp(cli, write, tmp_path):
    laws = write("laws.pl", "'Is \"near\"'(X, '007') :- 'живёт в'(X, 'New York'), not_(X, 7).")
    statement = "possible(('Is \"near\"'('O''Neil #show.', Y)))"
    (found,) = cli("ask", laws, statement, "--json", "--svg", tmp_path / "w.svg").json["answers"]
    assert sorted(found["witness"]["facts"]) == [
        r"'живёт в'('O\'Neil #show.','New York')",
        r"not_('O\'Neil #show.',7)",
    ]
    assert found["witness"]["bindings"] == {"Y": "'007'"}
    assert "New York" in "".join(ElementTree.parse(tmp_path / "w.svg").getroot().itertext())


def test_concept_witnesses_are_tabled_and_drawn(cli, examples, tmp_path):
    statements = ["possible(duplicate(X))", "necessary(duplicate(X))"]
    outcome = cli("ask", examples / "modal/duplicate.pl", *statements, "--svg", tmp_path / "w.svg")
    assert "duplicate" in outcome.out.split("object  ")[1].splitlines()[0]
    assert sorted(file.name for file in tmp_path.iterdir()) == ["w-1.svg", "w-2.svg"]


def test_no_time_gives_no_verdict(kinship):
    found = answer(kinship, "possible((ancestor(X,Y), ancestor(Y,X)))", timeout=0)
    assert (found.error_bound, found.witness, found.every_size) == (1, None, False)


def test_nothing_in_a_file_or_statement_is_run(cli, write, tmp_path):
    target = tmp_path / "ran"
    laws = write("laws.pl", f":- open('{target}', write, _).\np(X) :- open('{target}', write, X).")
    assert cli("ask", laws, "possible(p(X))").status == 0
    assert cli("ask", laws, f"possible(shell('touch {target}'))").status == 2
    assert not target.exists()


@pytest.mark.parametrize(
    ("laws", "arguments", "message"),
    [
        ("p(X) :- q(X).", ["possible(r(X))"], "there is no predicate r/1"),
        ("p(X) :- q(X).", ["p(X)"], "is not a statement"),
        ("p(X) :- q(X).", ["possible(p(X), q(X))"], "brackets of its own"),
        ("p(X) :- q(X).", ["possible(X)"], "the variable X"),
        ("p(X) :- q(X).", ["possible((p(a), p(b)))", "--max-size", 1], "name 2 objects"),
        ("p(X) :- q(X).", ["possible(p(X))", "--size", 0], "at least one object"),
        ("p(X) :- q(X).", ["possible(p(X))", "--size", 2, "--max-size", 2], "not both"),
        ("p(X) :- q(X).", ["possible(p(X))", "--noise", 0.1], "--noise does not apply"),
        ("p(X) :- q(X,_,_,_,_).", ["possible(p(X))", "--size", 99], "smaller worlds"),
        ("q(a).\np(X) :- q(X), \\+ p(X).", ["possible(p(X))"], "pl:2: p/1 depends on itself"),
        ("q(a).\np(X) :- q(X), !.", ["possible(p(X))"], "pl:2: this use of !/0"),
        ("q(a).\np(f(X)) :- q(X).", ["possible(p(X))"], "pl:2: an argument of p/1 is a compound"),
        ("\nold(X) :- age(X,A), A > 60.", ["possible(old(X))"], "pl:2: A is used both as"),
        ("varies(q).\np(X) :- q(X).", ["possible(p(X))"], "pl:1: expected a fact such as varies"),
        ("n(X,0). n(X,N) :- r(X,Y), n(Y,M), N is M+1. varies(r/2).", ["possible(n(_,3))"], "`is`"),
        ("p(X) :- q(X).\np(X) :- q(X", ["possible(p(X))"], "pl:2: syntax error"),
        ("a(X) :- value(X,hue,1).", ["possible(a(X))"], "pl:1: there is no dimension hue"),
        ("a(X) :- value(X,size,1).", ["possible(a(x))"], "starts with a capital"),
        ("", ["possible(p(X))"], "no rule or law"),
    ],
)
def test_bad_input_gets_one_message(cli, write, laws, arguments, message):
    outcome = cli("ask", write("laws.pl", laws), *arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err


NAMED = """dimension('Height', ordered, [short, tall]). dimension(hue, unordered, [red, blue]).
tall(X) :- value(X, height, tall)."""


def test_a_dimension_may_be_named_in_any_letter_case():
    found = answer(NAMED, "possible((tall(X), value(X, 'HEIGHT', H), H > short))")
    assert "value(o1,'Height',tall)" in format_terms(found.witness.facts)
    where = "value(_, height, short)"
    assert intension.worlds(parse_clauses(NAMED), size=1, where=where, count=True).count == 2


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("value(X, hue, V), V > red", "share no order"),
        ("value(X, height, V), V < medium", "share no order"),
        ("value(X, height, V), V > 1", "share no order"),
        ("value(X, height, V), value(Y, height, W), V > W + 1", "arithmetic on names"),
    ],
)
def test_a_comparison_that_could_never_hold_is_an_error_and_not_impossible(goal, message):
    with pytest.raises(intension.InputError, match=message):
        answer(NAMED, f"possible(({goal}))")


@pytest.mark.parametrize("line", [":- r(X,X).", "false :- r(X,X).", ":- varies(s/1)."])
def test_a_constraint_or_declaration_in_another_notation_is_not_dropped(write, line):
    laws = write("laws.pl", f"varies(r/2).\n:- dynamic r/2.\n{line}\n")
    with pytest.raises(intension.InputError, match=r"laws\.pl:3: "):
        intension.ask(laws, "possible(r(X,X))")
