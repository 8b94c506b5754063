"""The reader's quick path gives what Prolog itself reads: terms, order, lines and errors."""

import random

import pytest

from intension.errors import InputError
from intension.logic import prolog
from intension.logic.flat_facts import Run
from intension.logic.reader import LIMITS, parse_pieces, parse_sentences

CONSTANTS = ["a", "b_1", "xY", "is", "dynamic", "true", "none", "0", "007", "-3", "2.50", "-0.0"]
GAPS = ["\n"] * 12 + [" ", "\n\n", "\r\n", " \n\t"]
# A run stands wherever there is a `{}`.
SURROUNDINGS = [
    "{}",
    "first(X). {}",
    "{}last(X).\n",
    "/*\n{}*/",
    "% it's p(z).\n{}",
    "r(X) :-\n{}",
    "s('. \\\n', 0'., \"%\", [1|T]).\n{}",
    's("a.\n{}").\n',
    "s('\\x41\\', 16'FF, 0''', 0'\\', `'`, 'a.\n{}').\n",
    "u :- a =.. \n{}",
    "v(1.5e3, 'A b'). pos(a).\n{}",
    "broken(.\n{}",
    "/* a /* nested */\n{}*/",
    "/* unclosed\n{}",
]


def random_run(rng):
    wrappers = rng.choice([["{}"], ["pos({})", "neg({})"]])
    facts = (
        f"{rng.choice('pq')}({rng.choice([',', ', ']).join(rng.sample(CONSTANTS, arity))})"
        for arity in rng.choices([1, 2, 3], k=rng.randint(6, 14))
    )
    return "".join(f"{rng.choice(wrappers).format(fact)}.{rng.choice(GAPS)}" for fact in facts)


def by_prolog(text):
    found = prolog.call("reader", "sentences", text, [], LIMITS)
    return [(prolog.decode(data), line) for data, line in found]


def outcome(read, text):
    try:
        return repr([sentence[:2] for sentence in read(text)])
    except InputError as error:
        return error.cause, error.line


@pytest.mark.parametrize("seed", range(4))
def test_random_text_is_read_as_prolog_reads_it(seed):
    rng = random.Random(seed)
    for _ in range(100):
        text = "".join(form.format(random_run(rng)) for form in rng.sample(SURROUNDINGS, 3))
        assert outcome(parse_sentences, text) == outcome(by_prolog, text), text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a," * 1000 + "a", "1,001 arguments"),
        (f"[{'_,' * 1000}_]", "1,001 variables"),
        ("9" * 4001, "4,000 digits"),
    ],
    ids=["arguments", "variables", "digits"],
)
def test_limits_hold_in_a_run_too(arguments, cause):
    with pytest.raises(InputError, match=f"line 9: .*{cause}"):
        parse_sentences("p(a).\n" * 8 + f"p({arguments}).\n")


def test_runs_are_kept_whole():
    text = "% Data.\n" + "p(a, 1).\n" * 8 + "q(X).\n" + "pos(p(b)).\n" * 9
    pieces = parse_pieces(text)
    assert [(isinstance(piece, Run), piece.line) for piece in pieces] == [
        (True, 2),
        (False, 10),
        (True, 11),
    ]
