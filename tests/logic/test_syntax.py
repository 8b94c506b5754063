import random

import pytest

from intension.errors import InputError
from intension.logic.asp import Solver, facts_text
from intension.logic.clauses import Clause, Literal
from intension.logic.printer import format_clause, format_term
from intension.logic.reader import parse_clauses, parse_sentences, parse_term, read_sentences
from intension.logic.terms import ListTerm, String, Var, struct

AWKWARD_NAMES = [
    "O'Neil",
    "a b",
    "Ann",
    "007",
    "nan",
    "Жора",
    "猫",
    '"',
    "\\",
    "a\nb",
    "[]",
    "-",
    "",
]


@pytest.mark.parametrize(
    "text",
    [
        r"son(X,Y) :- parent(Y,X), \+ female(X), X \= Y.",
        "-r(1,6).",
        "r(X,X,1).",
        r"a(X) :- other(X,_), forall(d(D), (p(D), q(D))), \+ (b ; c).",
        "impossible :- aggregate_all(count, parent(_,X), N), N > 2.",
    ],
)
def test_a_clause_prints_as_it_was_written(text):
    assert format_clause(*parse_clauses(text)) == text


def test_inequality_is_a_negated_equality():
    x, y = Var("X"), Var("Y")
    expected = Clause(struct("r", x, y), (Literal(struct("=", x, y), negated=True),))
    assert parse_clauses(r"r(X,Y) :- X \= Y.") == [expected]


def random_term(rng, depth):
    leaves = [*AWKWARD_NAMES, 0, -3, 2.5, 10**30, Var("X"), Var("Y"), String("s"), ListTerm()]
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(leaves)
    parts = [random_term(rng, depth - 1) for _ in range(rng.randint(1, 3))]
    name = rng.choice(["f", "A b", ",", ";", "-", "=", "\\+", ":-", "forall", None])
    return ListTerm(tuple(parts)) if name is None else struct(name, *parts)


def test_any_printed_term_reads_back_the_same():
    rng = random.Random(0)
    for _ in range(500):
        term = random_term(rng, 3)
        assert parse_sentences(format_clause(term))[0].term == term, format_term(term)


def test_names_stay_text_in_asp():
    facts = [struct("name", name) for name in [*AWKWARD_NAMES, '"). evil("']]
    [model] = Solver([], facts_text(facts)).models()
    assert sorted(model.atoms) == sorted(facts)


@pytest.mark.parametrize(
    ("text", "line"), [("a.\n\nb c.\nd.", 3), ("a.\nb('x).\nc.", 2), ("a.\nb", 2), ("a.\n/* b.", 2)]
)
def test_a_syntax_error_names_its_line(write, text, line):
    with pytest.raises(InputError, match=f"bad.pl:{line}: syntax error"):
        read_sentences(write("bad.pl", text))


def test_directives_are_read_and_not_run(write, tmp_path):
    mark = tmp_path / "ran"
    sentences = read_sentences(write("f.pl", f":- open('{mark}', write, _).\n:- halt.\na."))
    assert [sentence.directive is None for sentence in sentences] == [False, False, True]
    assert not mark.exists()


def test_no_clause_is_lost_after_end_of_file():
    assert [sentence.term for sentence in parse_sentences("a. end_of_file. b.")] == ["a", "b"]


def test_an_operator_lasts_for_one_text():
    assert parse_sentences(":- op(700, xfx, likes). a likes b.")[1].term == ("likes", ("a", "b"))
    with pytest.raises(InputError):
        parse_term("a likes b")


@pytest.mark.parametrize(
    "text", ["f(" * 300 + "a" + ")" * 300, "[" * 10**6, "a," * 10**5 + "a"], ids=len
)
def test_deep_nesting_is_refused(text):
    with pytest.raises(InputError, match="limit of 200 levels"):
        parse_term(text)


def test_brackets_in_quotes_are_not_nesting():
    assert len(parse_sentences("mood(':(').  % (\n" * 3000)) == 3000


def test_a_term_from_a_command_line_under_an_ascii_locale_is_read_as_utf8():
    assert parse_term("'mère'".encode().decode("ascii", "surrogateescape")) == "mère"
    with pytest.raises(InputError, match="not UTF-8"):
        parse_term("'m\udce8re'")
