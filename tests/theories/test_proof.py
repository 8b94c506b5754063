"""Clingo's exhaustive search against the scorer's, on problems small enough to list."""

import math
import random
from itertools import combinations, product

import pytest

from intension.facts.strata import UnstratifiedError
from intension.logic.clauses import Clause
from intension.logic.terms import struct
from intension.theories.problem import Problem
from intension.theories.proof import prove
from intension.theories.proof.space import Space
from intension.theories.scoring import Scorer
from intension.theories.search import Candidate, Effort, Proof
from theories.planted import clauses


def proved(problem):
    """Return the best bits that `prove` reaches from a list of the facts, and its bounds."""
    scorer, listing = Scorer(problem), tuple(map(Clause, problem.positives))
    findings = list(prove(scorer, Effort(), Candidate(listing)))
    theories = [listing, *(each.clauses for each in findings if isinstance(each, Candidate))]
    bounds = [each.bounds for each in findings if isinstance(each, Proof)]
    return scorer.score(theories[-1]).bits, bounds


@pytest.mark.parametrize("prior", ["grammar", "length"])
@pytest.mark.parametrize("likelihood", ["sampled", "complete"])
@pytest.mark.parametrize("seed", range(2))
def test_no_small_theory_beats_a_proved_one(prior, likelihood, seed):
    rng = random.Random(f"{prior} {likelihood} {seed}")
    pairs = rng.sample(list(product((1, 2, 3), repeat=2)), 5 + seed)
    facts = tuple(struct("r", *pair) for pair in pairs)
    problem = Problem(facts, prior=prior, likelihood=likelihood)
    scorer = Scorer(problem)
    bits, bounds = proved(problem)

    def bits_of(theory):
        try:
            return scorer.score(theory).bits
        except UnstratifiedError:
            return math.inf

    bare, rules = Space(problem, 0).clauses(), Space(problem, 2, unequal=True).clauses()
    theories = [*combinations(bare, 1), *combinations(bare, 2)]
    theories += [(rng.choice(rules), *rng.sample(bare, rng.randint(0, 3))) for _ in range(300)]
    assert "2 body literals" in bounds[0]
    assert bits <= min(map(bits_of, theories)) + 1e-6


@pytest.mark.parametrize(
    ("name", "length"), [("bipartite", 17), ("exception", 25), ("transitive", 30)]
)
def test_clingo_alone_finds_the_authors_theories(examples, name, length):
    lines = (examples / "relational" / f"{name}.pl").read_text().splitlines()
    facts = clauses("\n".join(line for line in lines if not line.startswith("%")))
    problem = Problem(tuple(c.head for c in facts), prior="length", likelihood="complete")
    assert proved(problem)[0] == length


def test_a_variable_inside_one_negation_is_local_to_it():
    links = [struct("link", n, n + 1) for n in (1, 3, 5, 7)]
    ends = tuple(struct("end", n) for n in (2, 4, 6, 8, 9))
    background = tuple(map(Clause, links))
    problem = Problem(ends, background=background, prior="length", likelihood="complete")
    assert proved(problem)[0] == 6  # end(X) :- \+ link(X,_).


def test_a_theory_outside_the_bounds_is_not_called_proved():
    space = Space(Problem((struct("r", 1, 2),), prior="length"), 2)
    assert space.holds(clauses("r(X,Y) :- r(X,Z), r(Z,Y).\nr(1,X)."))
    for outside in (
        "r(X,Y) :- r(X,Z), r(W,Y).",
        "r(X,1) :- r(1,X).",
        "t(1).",
        "r(X,Y) :- X \\= Y.",
    ):
        assert not space.holds(clauses(outside))
