from functools import cache
from itertools import product

import numpy as np
import pytest

from intension import InputError
from intension.concepts.counting.intensions import finite_space
from intension.concepts.domain import Universe
from intension.concepts.evaluate import Evaluator
from intension.concepts.language.rules import prolog_labels
from intension.concepts.search.batches import Batches, instances
from intension.concepts.search.enumeration import enumerate_rules
from intension.concepts.search.library import Derivation
from intension.concepts.search.neighbours import Neighbourhoods
from intension.concepts.worlds import every_world, stack
from intension.facts.bitsets import unpack
from intension.files.grammar_file import read_grammar
from languages.worlds import SWITCHES, TOYS

UNIVERSE = Universe(TOYS, 3)
WORLDS = stack([w for size in (1, 2, 3) for batch in every_world(UNIVERSE, size) for w in batch])


@pytest.fixture(scope="module")
def library():
    return enumerate_rules(read_grammar("first-order", TOYS), UNIVERSE, rules=1500)


def test_each_meaning_is_listed_once_at_the_length_of_its_shortest_formula(library):
    grammar, evaluator, longest = library.grammar, Evaluator(TOYS, WORLDS), 14

    @cache
    def unmerged(nonterminal, length):
        return [
            Derivation(number, children)
            for number, production in enumerate(grammar.productions)
            if production.nonterminal == nonterminal
            for split in product(range(1, length), repeat=len(production.children))
            if sum(split) + library.steps[number] == length
            for children in product(*map(unmerged, production.children, split))
        ]

    def meaning(rule):
        return evaluator.bits(rule.formula(grammar)).tobytes()

    shortest = {}
    for length in range(1, longest + 1):
        for rule in unmerged(grammar.start, length):
            shortest.setdefault(meaning(rule), length)
    lengths = library.rules.lengths.tolist()
    listed = [
        (meaning(library.derivation(n)), each) for n, each in enumerate(lengths) if each <= longest
    ]
    assert library.reach >= longest
    assert sorted(listed) == sorted(shortest.items())


def test_batches_and_prolog_give_the_same_labels(library):
    truths = library.truths(Batches(library.grammar, TOYS, WORLDS))[library.grammar.start]
    labels, rng = unpack(instances(truths).T, len(WORLDS)), np.random.default_rng(0)
    for place, number in rng.integers([library.rules.size, len(WORLDS)], size=(150, 2)):
        world = WORLDS[number][WORLDS[number, :, 0] >= 0]
        rule = library.derivation(place).formula(library.grammar)
        assert prolog_labels(rule, TOYS, world) == labels[place, : len(world), number].tolist()


def test_neighbours_have_the_truth_and_weight_of_their_derivations(library):
    grammar, evaluator = library.grammar, Evaluator(TOYS, WORLDS)
    log_weights = grammar.log_weights()
    edits = Neighbourhoods(library, Batches(grammar, TOYS, WORLDS), log_weights)
    neighbours = edits.around(library.derivation(library.rules.size - 1))
    for place in np.random.default_rng(0).integers(len(neighbours.log_weights), size=200).tolist():
        rule = neighbours.derive(place)
        assert (instances(neighbours.truth).T[place] == evaluator.bits(rule.formula(grammar))).all()
        assert neighbours.log_weights[place] == pytest.approx(log_weights[rule.uses()].sum())


def test_three_switches_have_exactly_256_boolean_concepts():
    library = enumerate_rules(read_grammar("boolean", SWITCHES), Universe(SWITCHES))
    assert (library.rules.size, library.exact) == (256, True)


def test_a_library_that_stops_short_is_not_exact():
    library = enumerate_rules(read_grammar("boolean", SWITCHES), Universe(SWITCHES), rules=20)
    assert 20 <= library.rules.size < 256
    assert not library.exact


def test_the_templates_have_the_intensions_that_exact_listing_finds():
    grammar = read_grammar("templates", TOYS)
    library = enumerate_rules(grammar, UNIVERSE)
    symbols = np.array([production.symbols for production in library.grammar.productions])
    lengths = library.totals(symbols)[library.grammar.start]
    assert sorted(lengths) == sorted(finite_space(grammar, UNIVERSE).lengths)


def test_a_nonterminal_cannot_take_a_quantified_dimension(write):
    grammar = """
        start(rule(X), X).
        production(some, rule(X), exists(dimension(Q), test(X, Q)), []).
        production(one, test(X, Q), value(X, Q) = 1, []).
    """
    with pytest.raises(InputError, match="takes a dimension"):
        enumerate_rules(read_grammar(write("mine.pl", grammar), TOYS), UNIVERSE)
