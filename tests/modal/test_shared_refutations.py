import random

import pytest

from intension import ask
from intension.logic.clauses import Hypothesis
from intension.logic.reader import parse_clauses

SHARED = "varies(e/2). varies(f/1). impossible :- p(X,X)."
CHOICES = [
    ["p(X,Y) :- q(X,Y).", "p(X,Y) :- q(Y,X).", "p(X,Y) :- q(X,Y), f(X)."],
    ["p(X,Z) :- p(X,Y), p(Y,Z).", "p(X,Z) :- q(X,Y), p(Y,Z).", ""],
    ["q(X,Y) :- e(X,Y).", r"q(X,Y) :- e(X,Y), f(X), \+ f(Y).", "q(X,Y) :- e(X,Y). -q(X,X)."],
]


@pytest.mark.parametrize("goal", ["p(X,Y), p(Y,X)", "q(X,X)", r"p(X,Y), \+ f(X)"])
@pytest.mark.parametrize("seed", range(4))
def test_a_posterior_answers_as_its_theories_do_one_by_one(goal, seed):
    rng = random.Random(seed)
    texts = dict.fromkeys(" ".join([SHARED, *map(rng.choice, CHOICES)]) for _ in range(12))
    programs = [tuple(parse_clauses(text)) for text in texts]

    def probability(programs):
        hypotheses = [Hypothesis(program, 1 / len(programs)) for program in programs]
        return ask(hypotheses, f"possible(({goal}))", max_size=3).answers[0].probability

    alone = [probability([program]) for program in programs]
    assert probability(programs) == pytest.approx(sum(alone) / len(alone))
