"""Background that is a Prolog program: limits, the sandbox, and what reaches the terminal."""

import json

import pytest

from intension import InputError, learn_theory
from labelled.tasks import best, folder, labelled

EXAMPLES = labelled([f"p({n})" for n in (2, 4, 6, 8)], [f"p({n})" for n in (1, 3, 5)])
BIAS = "head_pred(p,1). body_pred(even,1). body_pred(odd_one,1)."
EVEN = "even(X) :- 0 is X mod 2.\n"


@pytest.mark.parametrize(
    ("clauses", "cause"),
    [
        ("odd_one(X) :- odd_one(X), X > 0 + 1.", "limit of inferences"),
        ("odd_one(X) :- repeat, catch((repeat, X < 0), _, true), fail.", "limit of inferences"),
        ("odd_one(X) :- throw(oops(X)).", "raised an error"),
        ("odd_one(X) :- throw(unwind(X)).", "raised an error"),
        ("odd_one(X) :- 0 is 9 ** (9 ** (X + 7)).", "raised an error"),
        ("odd_one(X) :- _ is X / 0.", "raised an error"),
        ("odd_one(X) :- X is 1, nowhere(X).", "has no clauses"),
    ],
)
def test_a_faulty_predicate_is_false_and_is_named(tmp_path, capsys, clauses, cause):
    task = folder(tmp_path, exs=EXAMPLES, bias=BIAS, bk=EVEN + clauses)
    assert best(learn_theory(task)) == ["p(X) :- even(X)."]
    assert cause in capsys.readouterr().err


def test_the_sandbox_refuses_a_write_unless_trusted(tmp_path):
    mark = tmp_path / "mark"
    bk = f"{EVEN}odd_one(1) :- open('{mark}', write, Out), close(Out)."
    task = folder(tmp_path / "task", exs=EXAMPLES, bias=BIAS, bk=bk)
    with pytest.raises(InputError, match=r"odd_one/1 calls open/.*--trust"):
        learn_theory(task)
    assert not mark.exists()
    assert best(learn_theory(task, trust=True)) == ["p(X) :- even(X)."]
    assert mark.exists()


def test_directives_run_only_if_trusted(tmp_path, capsys):
    mark = tmp_path / "mark"
    bk = f"{EVEN}:- open('{mark}', write, Out), close(Out).\n"
    task = folder(tmp_path / "task", exs=EXAMPLES, bias=BIAS, bk=bk)
    learn_theory(task)
    assert "bk.pl:2" in capsys.readouterr().err
    assert not mark.exists()
    learn_theory(task, trust=True)
    assert mark.exists()


def test_what_the_background_prints_stays_out_of_the_result(tmp_path, cli):
    task = folder(tmp_path, exs=EXAMPLES, bias=BIAS, bk=f"{EVEN}odd_one(X) :- writeln(X), X is 1.")
    output = cli("learn", "theory", task, "--json").out
    assert json.loads(output)["theories"][0]["clauses"] == ["p(X) :- even(X)."]


def test_libraries_and_built_in_predicates_may_be_called(tmp_path):
    exs = labelled(["f(1,3)", "f(4,6)", "f(7,9)"], ["f(1,2)", "f(4,7)", "f(3,1)"])
    bias = "head_pred(f,2). body_pred(succ,2). body_pred(up,2). max_body(1)."
    bk = ":- use_module(library(clpfd)).\nup(A,B) :- B #= A + 2.\n"
    assert best(learn_theory(folder(tmp_path, exs=exs, bias=bias, bk=bk))) == ["f(X,Y) :- up(X,Y)."]
    [clause] = learn_theory(folder(tmp_path, bk=""), max_body=2).best.clauses
    assert [literal.atom.name for literal in clause.body] == ["succ", "succ"]


def test_an_output_is_found_by_running_arithmetic_backwards(tmp_path):
    lists = [str(list(range(5, 5 + n))) for n in range(6)]
    exs = labelled(*([f"len({x},{n + shift})" for n, x in enumerate(lists)] for shift in (0, 1)))
    bk = "tail([_|T],T). empty([]). zero(0). more(A,B) :- B is A + 1."
    bias = """enable_recursion. head_pred(len,2).
        body_pred(tail,2). body_pred(empty,1). body_pred(zero,1). body_pred(more,2).
        direction(len,(in,out)). direction(tail,(in,out)). direction(more,(in,out)).
        direction(empty,(in,)). direction(zero,(out,))."""
    result = learn_theory(folder(tmp_path, exs=exs, bk=bk, bias=bias), prior="size")
    assert "len(X,Y) :- tail(X,Z), len(Z,W), more(W,Y)." in best(result)
