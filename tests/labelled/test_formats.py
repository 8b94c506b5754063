"""Popper folders, Aleph files, attribute tables, and the evaluation of what is learned."""

import pytest

from intension import InputError, learn_theory
from labelled.tasks import best, folder, labelled

BK = "a(1). a(2). b(1). b(2). b(3). c(1). c(2). c(4). link(1,3). link(2,3). link(3,4). z(3)."
EXS = labelled(["t(1)", "t(2)"], ["t(3)", "t(4)"])
BIAS = "head_pred(t,1). body_pred(P,1) :- unary(P). unary(a;b;c).\n"


@pytest.mark.parametrize(
    "constraint",
    [
        ":- body_literal(_,a,_,_).",
        "bad_body(a,Vars) :- vars(_,Vars).",
        ":- clause(C), #count{P : body_literal(C,P,_,_), P != a} < 2.",
    ],
)
def test_hand_written_constraints_filter_candidates(tmp_path, constraint):
    task = folder(tmp_path, bk=BK, exs=EXS, bias=BIAS)
    assert best(learn_theory(task, prior="size")) == ["t(X) :- a(X)."]
    result = learn_theory(folder(task, bias=BIAS + constraint), prior="size")
    assert {literal.atom.name for literal in result.best.clauses[0].body} == {"b", "c"}


def test_a_constraint_that_cannot_be_applied_is_named(tmp_path, capsys):
    task = folder(tmp_path, bk=BK, exs=EXS, bias=BIAS + "\n:- clause(C),\n not seen_before(C).")
    assert best(learn_theory(task)) == ["t(X) :- a(X)."]
    assert "bias.pl:3: this constraint is not applied" in capsys.readouterr().err


def test_a_bias_has_no_facts_or_negation_unless_widened(tmp_path):
    bias = "head_pred(t,1). body_pred(b,1). body_pred(z,1)."
    task = folder(tmp_path, bk=BK, exs=EXS, bias=bias)
    assert learn_theory(task).to_json()["theories"][0]["data_bits"] is None
    assert best(learn_theory(task, widen="negation")) == [r"t(X) :- b(X), \+ z(X)."]
    assert best(learn_theory(task, widen="facts")) == ["t(1).", "t(2)."]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"bias": BIAS + "type(t,(x,)"}, r"bias.pl:\d: clingo cannot read"),
        ({"bias": BIAS + "#script (python)\n#end."}, "bias.pl:2: .* #script"),
        ({"bias": "body_pred(a,1)."}, "no head_pred"),
        ({"bias": BIAS + "type(t,(x,))."}, "a/1 has no type"),
        ({"bias": "head_pred(u,1)."}, "examples of t/1"),
        ({"exs": "pos(t(1)).\n#T1\npos(t(2))."}, "exs.pl:[23]: syntax error"),
        ({"exs": "pos(t(1)).\npos(t(X))."}, "exs.pl:2: .* variable"),
        ({"exs": "pos(t(1)). neg(t(1))."}, "both true and false"),
        ({"exs": "neg(t(1))."}, "no positive"),
        ({"bk": ":- [absent]."}, "bk.pl:1: there is no file absent"),
    ],
)
def test_a_faulty_task_is_refused_with_its_cause(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        learn_theory(folder(tmp_path, **{"bk": BK, "exs": EXS, "bias": BIAS} | files))


def test_aleph_modes_give_constants_and_thresholds(examples):
    result = learn_theory(examples / "labelled/loans.b")
    assert best(result) == [
        "repaid(X) :- income(X,Y), at_least(Y,57).",
        "repaid(X) :- purpose(X,house).",
    ]


def test_aleph_settings_are_honoured_or_named(write, capsys):
    modes = ":- modeh(1,t(+n)). :- modeb(*,link(+n,-n)). :- modeb(1,z(+n)). :- modeb(1,a(+n)).\n"
    modes += ":- determination(t/1,link/2). :- determination(t/1,z/1). :- set(nodes,9).\n"
    more = "".join(f"link({n},3). " for n in range(5, 12))
    write("task.f", "".join(f"t({n}). " for n in (1, 2, *range(5, 12))))
    write("task.n", "t(3). t(4).")
    text = f"{modes}{BK} {more}\n"
    assert best(learn_theory(write("task.b", text))) == ["t(X) :- link(X,Y), z(Y)."]
    assert "set(nodes, _)" in capsys.readouterr().err
    for setting in ("set(clauselength,2)", "set(i,1)"):
        assert not learn_theory(write("task.b", f"{text}:- {setting}.")).best.laws


def test_noisy_labels_are_outvoted(write):
    rows = [
        f"{'ab'[n % 2]},{n % 7},{'yes' if (n % 2 == 0) != (n % 11 == 0) else 'no'}"
        for n in range(88)
    ]
    result = learn_theory(
        write("t.csv", "Kind,Day,Label\n" + "\n".join(rows)), noisy=True, effort=0.2
    )
    assert best(result) == ["label(X) :- kind(X,a)."]


def test_cross_validation_counts_each_example_once_whatever_the_jobs(examples, write):
    task = examples / "labelled/loans.b"
    one, two = (learn_theory(task, folds=3, jobs=n).accuracy["cross_validation"] for n in (1, 2))
    assert one == two
    assert sum(one) == 36
    assert 0.75 < one.accuracy < 1
    table = "example,fold\n" + "".join(f"repaid(loan{n}),{n % 2}\n" for n in range(1, 37))
    assert sum(learn_theory(task, folds=write("f.csv", table)).accuracy["cross_validation"]) == 36


def test_a_test_file_may_bring_facts_about_its_objects(examples, write):
    test = write("test.pl", "pos(flies(kite)). pos(flies(bat)). neg(flies(adelie)). bird(kite).")
    assert learn_theory(examples / "labelled/birds.pl", test=test).accuracy["test"] == (1, 1, 0, 1)


@pytest.mark.parametrize(
    ("name", "size"),
    [("zendo1", 6), ("kinship-pi", 7), ("synthesis-dropk", 7), ("synthesis-reverse", 8)],
)
def test_poppers_own_tasks(shared_data, name, size):
    result = learn_theory(shared_data / "ilp" / name, prior="size", likelihood="labelled")
    assert result.best.score == (size, 0)


def test_alephs_own_member(shared_data):
    result = learn_theory(shared_data / "aleph/member/mem.b")
    assert best(result) == ["mem(X,Y) :- Y = [X|Z].", "mem(X,Y) :- Y = [Z|W], mem(X,W)."]
