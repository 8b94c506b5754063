"""The scorer against worked examples, and the evaluator against brute force."""

import math
import random

import pytest

from intension import score
from intension.errors import InputError
from intension.facts.joins import Database
from intension.facts.programs import evaluate
from intension.facts.tables import Constants
from intension.logic.clauses import Clause, Literal
from intension.logic.terms import Struct, Var
from theories import reference
from theories.planted import clauses

TRIPLES = "r(2,2,1).\nr(3,3,1).\nr(4,4,1).\nr(5,5,1)."
TERMS = (*map(Var, "XXYYZW"), 1)
EXCEPTION = "t(6).\nt(7).\nt(8).\nr(X,Y) :- \\+ t(X), t(Y).\nr(1,1).\n-r(1,6)."


@pytest.mark.parametrize(
    ("theory", "grammar", "length", "sampled"),
    [
        ("r(X,X,1).", 13.492, 5, 2.322),
        ("r(X,X,Y).", 13.755, 5, 13.627),
        ("r(X,Y,Z).", 13.755, 5, 23.208),
        (TRIPLES, 44.278, 20, 0),
    ],
)
def test_worked_examples(theory, grammar, length, sampled):
    theory, data = clauses(theory), clauses(TRIPLES)
    result = score(theory, data)
    assert (result.prior_bits, result.data_bits) == pytest.approx((grammar, sampled), abs=1e-3)
    assert score(theory, data, prior="length").prior_bits == length
    assert score(theory, data, prior="size").prior_bits == len(theory)


def test_the_exception_theory_has_length_25_and_no_grammar(examples):
    theory, data = clauses(EXCEPTION), examples / "relational" / "exception.pl"
    result = score(theory, data, prior="length", likelihood="complete")
    assert (result.prior_bits, result.data_bits) == (25, 0)
    with pytest.raises(InputError, match="--prior length"):
        score(theory, data)


def test_complete_data_allow_unlisted_facts_only_about_new_objects():
    theory, data = clauses("r(X,X)."), clauses("r(1,1).\nr(2,2).")
    assert score(theory, data, likelihood="complete", new="3").data_bits == 0
    assert score(theory, data, new="3").data_bits == pytest.approx(math.log2(3))
    assert math.isinf(score(clauses("r(X,Y)."), data, likelihood="complete").data_bits)


def test_a_wrong_label_is_impossible_without_noise():
    theory, data = clauses("r(X)."), clauses("pos(r(1)).\npos(r(2)).\nneg(r(3)).")
    assert math.isinf(score(theory, data).data_bits)
    assert score(theory, data, noise=0.25).data_bits == pytest.approx(-math.log2(0.25 * 0.75**2))


def test_the_breakdown_adds_up(cli, write):
    theory, data = write("theory.pl", "r(X,X,1).\nr(2,3,4)."), write("data.pl", TRIPLES)
    result = cli("score", theory, data, "--json").json
    parts = sum(clause["bits"] for clause in result["clauses"]) + result["set_bits"]
    assert parts == pytest.approx(result["prior_bits"])
    assert result["clauses"][0]["explains"] == 4


@pytest.mark.parametrize("seed", range(60))
def test_evaluation_agrees_with_brute_force(seed):
    rng, domain = random.Random(seed), [1, 2, 3]
    arities = {"p": 1, "q": 2, "r": 2, "s": 3, "=": 2}

    def atom(name, terms=TERMS):
        return Struct(name, tuple(rng.choices(terms, k=arities[name])))

    def stratum(own, lower):
        def literal():
            name = rng.choice([*own, *lower])
            return Literal(atom(name), name in lower and rng.random() < 0.4)

        laws = [
            Clause(atom(rng.choice(own)), tuple(literal() for _ in range(rng.randint(0, 3))))
            for _ in range(3)
        ]
        facts = [Clause(atom(rng.choice(own), domain)) for _ in range(3)]
        return [*laws, *facts, Clause(atom(own[-1], (Var("X"), 1, 2)), exception=True)]

    strata = [stratum("pq", "="), stratum("rs", "pq=")]
    found = evaluate([c for each in strata for c in each], Database(Constants(domain), 3, {}))
    facts = {fact for predicate in found.tables for fact in found.facts(predicate)}
    assert facts == reference.model(strata, domain)
