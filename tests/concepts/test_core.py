"""The engines agree on what a formula means, and clauses say the same as the formulas."""

import random
from collections import Counter

import janus_swi
import numpy as np
import pytest

from concepts.reference import all_worlds
from concepts.samples import MIXED, PAPER, random_domain, random_formula, some_worlds
from intension import InputError
from intension.concepts.counting.counts import count_worlds, exact_counts, sample_worlds
from intension.concepts.domain import Dimension, Domain, Universe
from intension.concepts.evaluate import Evaluator
from intension.concepts.language.clause_form import as_clause
from intension.concepts.language.rules import prolog_labels, rule_formula
from intension.concepts.language.wording import rule_text, rule_words
from intension.concepts.space import Space
from intension.concepts.worlds import every_world, random_worlds
from intension.logic.printer import format_clause
from intension.logic.reader import parse_clauses

SQUARE = Domain((Dimension("a", (1, 2), True), Dimension("b", (1, 2), True)))
KINDS = [(False, False), (False, True), (True, False), (True, True)]


def rule(text, domain=PAPER):
    return rule_formula("c", parse_clauses(text), domain)


def rule_clause(name, formula, domain):
    return format_clause(as_clause(name, formula, domain))


def labels(formula, domain, worlds):
    given = Evaluator(domain, worlds).labels(formula)
    return [row[: len(domain.decode(w))].tolist() for row, w in zip(given, worlds, strict=True)]


@pytest.mark.parametrize("seed", range(20))
def test_prolog_the_bit_evaluator_and_printed_clauses_agree(seed):
    rng = random.Random(seed)
    domain = random_domain(rng) if seed % 4 else MIXED
    worlds = some_worlds(domain, seed=seed)
    for _ in range(12):
        formula = random_formula(rng, domain)
        expected = [prolog_labels(formula, domain, world) for world in worlds]
        assert labels(formula, domain, worlds) == expected, rule_text(formula)
        clause = rule_clause("c", formula, domain)
        assert labels(rule(clause, domain), domain, worlds) == expected, clause
        assert rule_words(formula)


def test_printed_clauses_run_in_plain_prolog():
    rng, worlds = random.Random(0), some_worlds(PAPER)
    formulas = [random_formula(rng, PAPER) for _ in range(60)]
    program = """
        :- style_check(-singleton). :- style_check(-no_effect).
        object(X) :- b_getval(world, World), nth0(X, World, _).
        other(X, Y) :- object(X), object(Y), X \\== Y.
        dimension(D) :- member(D, [size, color, ball]).
        value(X, D, V) :- b_getval(world, World), nth0(X, World, Object), member(D-V, Object).
        instances(Name, World, Xs) :- b_setval(world, World), findall(X, call(Name, X), Xs).
    """
    clauses = [rule_clause(f"c{n}", formula, PAPER) for n, formula in enumerate(formulas)]
    janus_swi.consult("plain_concepts", "\n".join([program, *clauses]), "plain_concepts")
    for n, formula in enumerate(formulas):
        for world, expected in zip(worlds, labels(formula, PAPER, worlds), strict=True):
            objects = [list(values.items()) for values in PAPER.decode(world)]
            found = janus_swi.apply_once("plain_concepts", "instances", f"c{n}", objects)
            assert set(found) == set(np.flatnonzero(expected)), clauses[n]


@pytest.mark.parametrize("seed", range(6))
def test_the_counting_kernel_agrees_with_prolog(seed):
    rng = random.Random(seed)
    universe, size = Universe(SQUARE, 5, *KINDS[seed % 4]), [5, 3, 3, 2, 1, 4][seed]
    factors = tuple(random_formula(rng, SQUARE, 3) for _ in range(6))
    conjuncts = np.array([rng.choices(range(6), k=2) for _ in range(8)], np.int32)
    space = Space(factors, conjuncts, np.zeros(8, np.int64), np.zeros(8))
    worlds = np.concatenate(list(every_world(universe, size)))
    for index, counts in enumerate(exact_counts(space, np.arange(8), universe, size)):
        found = Counter(sum(prolog_labels(space.formula(index), SQUARE, w)) for w in worlds)
        assert counts.tolist() == [found[k] for k in range(size + 1)]
        assert counts.tolist() == count_worlds(space.formula(index), universe, size)


@pytest.mark.parametrize(("ordered", "distinct"), KINDS)
def test_worlds_are_listed_once_and_drawn_uniformly(ordered, distinct):
    universe = Universe(SQUARE, 3, ordered, distinct)

    def tally(worlds):
        tuples = (tuple(map(tuple, world)) for world in worlds.tolist())
        return Counter(world if ordered else tuple(sorted(world)) for world in tuples)

    expected = Counter(all_worlds(SQUARE.shape, 3, ordered, distinct))
    assert tally(np.concatenate(list(every_world(universe, 3, chunk=7)))) == expected
    assert universe.count(3) == len(expected)
    drawn = tally(random_worlds(universe, 3, 500 * len(expected), np.random.default_rng(0)))
    assert drawn.keys() == expected.keys()
    assert all(410 < times < 590 for times in drawn.values())


def test_sampled_worlds_are_uniform_among_those_that_fit():
    universe, formula = Universe(SQUARE), rule("c(X) :- value(X, a, 1).", SQUARE)
    worlds = sample_worlds(formula, universe, 3, 2, 3000)
    assert (Evaluator(SQUARE, worlds).labels(formula).sum(axis=1) == 2).all()
    _, times = np.unique(worlds, axis=0, return_counts=True)
    assert len(times) == count_worlds(formula, universe, 3)[2] == 6
    assert times.min() > 420


@pytest.mark.parametrize(
    ("text", "logic", "words"),
    [
        (
            "c(X) :- value(X, size, S), S > 2, other(X, Y), value(X, ball, B), value(Y, ball, B).",
            "size(x) > 2 ∧ (∃y≠x: ball(y) = ball(x))",
            "its size is above 2 and some other object has the same ball",
        ),
        (
            "c(X) :- other(X, Y), forall(dimension(D), (value(X, D, V), value(Y, D, V))).",
            "∃y≠x ∀Q: Q(y) = Q(x)",
            "some other object has the same value on every dimension",
        ),
        (
            "c(X) :- aggregate_all(count, (other(X, Y), value(Y, color, 2)), 1).",
            "#{y≠x: color(y) = 2} = 1",
            "exactly 1 other object has color 2",
        ),
        (
            "c(X) :- \\+ (other(X, Y), taller(Y, X)).\n"
            "taller(A, B) :- value(A, size, U), value(B, size, V), U > V.",
            "¬∃y≠x: size(y) > size(x)",
            "no other object has a higher size",
        ),
    ],
)
def test_rules_are_shown_in_logic_and_in_words(text, logic, words):
    assert (rule_text(rule(text)), rule_words(rule(text))) == (logic, words)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        (
            "c(X) :- value(X, size, S), price(S, P), P > 10. price(1, 20). price(2, 5).",
            "c(X) :- value(X, size, 1).",
        ),
        (
            "c(X) :- (value(X, size, V) ; value(X, ball, V)), V > 3.",
            "c(X) :- value(X, size, 4). c(X) :- value(X, ball, 4).",
        ),
        (
            "c(X) :- forall(other(X, Y), value(Y, size, 1)), \\+ (other(X, Y), value(Y, ball, 1)).",
            "c(X) :- forall(other(X, Y), (value(Y, size, 1), \\+ value(Y, ball, 1))).",
        ),
        (
            "c(_) :- aggregate_all(count, twin(_), 3).\n"
            "twin(X) :- other(X, Y), value(X, size, V), value(Y, size, V).",
            "c(_) :- value(Y, size, V), aggregate_all(count, value(_, size, V), 3).",
        ),
        (
            "c(X) :- V < 3, value(X, size, V).",
            "c(X) :- member(V, [1, 2]), value(X, size, V).",
        ),
        (
            "c(X) :- aggregate_all(count, value(X, _, 1), N), N =:= 3.",
            "c(X) :- forall(dimension(D), value(X, D, 1)).",
        ),
        (
            "c(X) :- aggregate_all(count, (other(X, Y), other(Y, Z), Z \\= X), 2).",
            "c(_) :- aggregate_all(count, object(_), 3).",
        ),
        (
            "c(X) :- other(X, Y), value(X, size, A), value(Y, size, B), same(A, B). same(V, V).",
            "c(X) :- value(X, size, V), value(Y, size, V), dif(X, Y).",
        ),
    ],
)
def test_rules_written_in_different_ways_mean_the_same(text, same):
    worlds = some_worlds(PAPER, each=200)
    expected = labels(rule(same), PAPER, worlds)
    assert labels(rule(text), PAPER, worlds) == expected
    assert {label for world in expected for label in world} == {True, False}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("c(X) :- other(X, Y), c(Y).", "cannot be recursive"),
        ("c(X) :- tall(X).", "tall/1, which is not defined"),
        ("c(X) :- value(X, weight, 1).", "weight is not among the dimensions"),
        ("c(X) :- value(X, x, huge).", "huge is not a value"),
        ("c(X) :- value(X, 'Hair colour', V), V < red.", "have no order"),
        ("c(X) :- other(X, Y), X < Y.", "same as another object"),
        ("c(X) :- value(X, X, _).", "both an object and a dimension"),
        ("c(X) :- value(X, size, V), V > 1 + 1.", "compare variables, names and numbers"),
    ],
)
def test_a_rule_outside_the_language_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        rule(text, MIXED)
