import subprocess
import sys

import pytest

GRAPH = r"""
edge(a,b). edge(b,c). edge(c,a). edge(c,'New York').
path(X,Y) :- edge(X,Y).
path(X,Z) :- path(X,Y), edge(Y,Z).
dead_end(X) :- edge(_,X), \+ edge(X,_).
"""


def run(queries, *files):
    command = [sys.executable, "-m", "intension", "repl", *files]
    return subprocess.run(command, input="\n".join(queries), capture_output=True, text=True)


def answers(queries, *files):
    """Return what each query printed, from one session."""
    marked = [f"{query}\nwriteln('<end>'), fail." for query in queries]
    finished = run(["writeln('<end>'), fail.", *marked], *files)
    assert finished.returncode == 0, finished.stderr
    return [text.strip() for text in finished.stdout.split("<end>\nfalse.")[1:-1]]


@pytest.fixture
def graph(write):
    return write("graph.pl", GRAPH)


def test_left_recursion_on_a_cycle_ends_with_every_answer_once(graph):
    found, stuck = answers(["findall(Y, path(a,Y), _L), msort(_L, L).", "dead_end(X)."], graph)
    assert found == "L = ['New York', a, b, c]."
    assert stuck == "X = 'New York'."


def test_why_shows_a_proof_or_the_goal_that_fails(graph):
    proof, failure = answers(["why(path(a,c)).", "why(dead_end(c))."], graph)
    steps = [line.split("%")[0].rstrip() for line in proof.splitlines()[:-1]]
    assert steps == ["path(a,c)", "  path(a,b)", "    edge(a,b)", "  edge(b,c)"]
    assert r"fails at \+ edge(c,_), after edge(b,c)" in failure


def test_adding_and_retracting_a_law_changes_the_answer(graph):
    asking = "probability(possible(path(X,X)), P)."
    edits = ["add_law((impossible :- path(X,X))).", "retract_law((impossible :- path(Y,Y)))."]
    found = answers([asking, edits[0], asking, edits[1], asking, edits[1]], graph)
    assert found == ["P = 1.0.", "true.", "P = 0.0.", "true.", "P = 1.0.", "false."]


def test_an_edited_theory_is_saved_and_loaded(graph, tmp_path):
    saved = tmp_path / "edited.pl"
    answers(["add_law(edge('New York', a)).", "add_law(-edge(a,b)).", f"save('{saved}')."], graph)
    assert answers(["path('New York', X).", "edge(a,b)."], saved) == ["X = a.", "false."]


def test_worlds_and_witnesses_are_terms(write):
    laws = write("laws.pl", "varies(p/1). q(X) :- p(X).")
    count, witness, none = answers(
        [
            "aggregate_all(count, world(1, _), N).",
            "possible(q(X), W).",
            "necessary(forall(p(X), q(X)), W).",
        ],
        laws,
    )
    assert (count, witness, none) == ("N = 2.", "X = a,\nW = [p(a), q(a)].", "W = none.")


def test_learned_concepts_run_in_a_witness(examples):
    _, ranked, labelled = answers(
        [
            "learn_concept.",
            "hypotheses.",
            "possible((biggest(X), matching(X)), _W), use_world(_W), biggest(X), matching(X), !.",
        ],
        examples / "concepts" / "toys.csv",
    )
    assert "matching(X) :- other(X,Y), value(X,color,V), value(Y,color,V)." in ranked
    assert labelled.startswith("X = o")


def test_a_predicate_with_a_taken_name_runs_through_holds(write):
    facts = write("facts.pl", "length(rope, 3). member(ann, club).")
    found = answers(["holds(length(rope,N)).", "length([a],N).", "member(ann,X)."], facts)
    assert found == ["N = 3.", "N = 1.", "X = club."]


def test_errors_keep_the_session_and_set_the_exit_status(graph):
    queries = ["oops(.", r"add_law((p(X) :- edge(X,_), \+ p(X))).", "edge(a,X)."]
    finished = run(queries, graph)
    assert finished.returncode == 2
    assert "Syntax error" in finished.stderr and "through negation" in finished.stderr
    assert "X = b." in finished.stdout


def test_a_loaded_file_is_never_run(write, tmp_path):
    mark = tmp_path / "ran"
    laws = write("laws.pl", f":- shell('touch {mark}').\np :- shell('touch {mark}').")
    run(["p."], laws)
    assert not mark.exists()


def test_laws_about_other_worlds_replace_the_model_and_added_rules_are_saved(graph, write):
    data = write("data.csv", "concept,size,label\nlow,s,1\nlow,l,0\n")
    rules = write("rules.pl", "high(X) :- value(X,size,l).")
    saved = data.with_name("saved.pl")
    queries = [
        f"learn_concept('{data}', [dimension('size=s<l'), conjuncts(1)]).",
        f"load('{rules}'), save('{saved}'), load('{graph}').",
        "dead_end(X).",
        f"load('{saved}').",
        "probability(possible((high(X), other(X,Y), low(Y))), P).",
    ]
    found = answers(queries)
    assert (found[2], found[4]) == ("X = 'New York'.", "P = 1.0.")


def test_laws_that_count_branch_or_quantify_run_on_the_loaded_facts(write):
    laws = r"""edge(a,b). edge(a,c). edge(b,c).
    degree(X,N) :- aggregate_all(count, edge(X,_), N).
    hub(X) :- degree(X,N), N > 1.
    sink(X) :- \+ edge(X,_).
    last(X) :- object(X), forall(other(X,Y), chain(edge,Y,X)).
    near(X,Y) :- edge(X,Y) ; edge(Y,X)."""
    queries = ["degree(b,N).", "hub(X).", "sink(X).", "last(X).", "probability(near(c,a), P)."]
    found = answers([*queries, "why(last(a))."], write("laws.pl", laws))
    assert found[:-1] == ["N = 1.", "X = a.", "X = c.", "X = c.", "P = 1.0."]
    assert found[-1].startswith("last(a) is false under:")


def test_a_constraint_in_another_notation_is_refused(graph):
    finished = run(["add_law((false :- edge(X,X))).", "add_law((:- edge(X,X)))."], graph)
    assert finished.stderr.count("`impossible :- Body") == 2
