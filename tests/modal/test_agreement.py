"""Prolog, clingo and the bit kernels must agree, on random programs and every small world."""

import random
from itertools import compress, product

import numpy as np
import pytest

from intension.concepts.domain import Dimension, Domain, Universe
from intension.concepts.formula import Truth
from intension.concepts.space import Space
from intension.concepts.worlds import every_world
from intension.logic.reader import parse_clauses, parse_term
from intension.logic.terms import Struct, struct
from intension.modal.beliefs import ConceptBeliefs
from intension.modal.language.program import Program, Theory
from intension.modal.learned.screen import Screen
from intension.modal.solving.compiler import Compiler
from intension.modal.solving.enumeration import WorldSet
from intension.modal.solving.witness import inspect
from intension.modal.solving.world import World
from intension.runtime.deadline import Deadline
from modal.generators import concept_leaf, random_goal, random_relational_goal, random_theory

DOMAIN = Domain((Dimension("size", (1, 2, 3), True), Dimension("tone", ("dark", "light"), True)))


def all_true(world):
    return frozenset(world.facts + world.derived)


@pytest.mark.parametrize("seed", range(40))
def test_clingo_lists_the_relational_worlds_that_prolog_accepts(seed):
    rng = random.Random(seed)
    theory, goal = random_theory(rng), parse_term(random_relational_goal(rng))
    program = Program(theory, [goal], also=sorted(theory.own))
    objects = tuple(Compiler(program, 2).objects)
    atoms = [
        Struct(p.name, args) for p in program.varying for args in product(objects, repeat=p.arity)
    ]
    listed = [*map(all_true, WorldSet(theory, 2, where=goal).each(Deadline()))]
    assert len(listed) == len(set(listed))

    choices = list(product([False, True], repeat=len(atoms)))
    accepted = set()
    for choice in rng.sample(choices, 64):
        facts = tuple(compress(atoms, choice))
        if found := inspect(program, World(objects, facts)):
            accepted.add(frozenset(facts + found[1]))
    assert accepted == set(listed) if len(choices) == 64 else accepted <= set(listed)


@pytest.mark.parametrize("seed", range(30))
def test_three_engines_pick_the_same_concept_worlds(seed):
    rng = random.Random(seed)
    rule = parse_clauses(f"a(X) :- {random_goal(rng, concept_leaf(), 2)}, object(X).")
    goal = parse_term(random_goal(rng, concept_leaf("a({})", "a({})"), 2))
    universe, size = Universe(DOMAIN, distinct=seed % 4 == 0), 2 + seed % 2
    theory = Theory(tuple(rule), universe=universe)
    program = Program(theory, [goal])
    compiled = Compiler(program, size)

    by_prolog, by_kernel = [], []
    for codes in np.concatenate(list(every_world(universe, size))):
        rows = zip(compiled.objects, DOMAIN.decode(codes), strict=True)
        facts = tuple(struct("value", name, *pair) for name, row in rows for pair in row.items())
        if inspect(program, World(tuple(compiled.objects), facts)):
            by_prolog.append(facts)
        screen = Screen(compiled, Space.of([Truth(True)], [1], [0]), DOMAIN, codes[np.newaxis])
        if screen.witnessed(program.goals[0], [], np.empty((1, 0), np.intp))[0]:
            by_kernel.append(facts)
    by_clingo = [world.facts for world in WorldSet(theory, size, where=goal).each(Deadline())]
    assert sorted(by_clingo) == sorted(by_prolog) == sorted(by_kernel)


@pytest.mark.parametrize("seed", range(60))
def test_the_kernels_count_the_worlds_that_clingo_streams(seed):
    rng = random.Random(seed)
    rule = parse_clauses(f"a(X) :- object(X), {random_goal(rng, concept_leaf(), 2)}.")
    universe = Universe(DOMAIN, ordered=seed % 2 == 0, distinct=seed % 3 == 0)
    sets = [
        WorldSet(ConceptBeliefs(universe, rules=tuple(rule)).theory, 3, "a", k) for k in range(4)
    ]
    streamed = [len(list(each.each(Deadline()))) for each in sets]
    assert [each.count(Deadline()) for each in sets] == streamed
    assert sum(streamed) == universe.count(3)
