"""Symmetry breaking, induction and the small-model argument must change no verdict."""

import random
from itertools import permutations

import pytest

from intension.logic.reader import parse_term
from intension.logic.terms import Predicate, struct
from intension.modal.language.program import Program
from intension.modal.solving import search
from intension.modal.solving.encoding import PINNED, SORTED, Encoding
from intension.modal.solving.settle import Sizes, settle
from intension.modal.solving.witness import inspect
from intension.runtime.deadline import Deadline
from modal.generators import random_relational_goal, random_theory, theory_of


def plain_solver(program, sizes, optional=()):
    encoding = Encoding(program, sizes, optional)
    encoding.add_listing(program.goals[0], [])
    return encoding, encoding.solver(options=["--opt-strategy=usc"])


def fewest_facts(program, size):
    """By the plain encoding, or `None` if there is no witness of this size."""
    encoding, solver = plain_solver(program, range(size, size + 1))
    return min((len(encoding.world(m.atoms).facts) for m in solver.models()), default=None)


def shapes(encoding, answer_sets):
    """The worlds up to renaming."""
    found = set()
    for world in map(encoding.world, answer_sets):
        renamings = (dict(zip(world.objects, p, strict=True)) for p in permutations(world.objects))
        found.add(
            min(
                tuple(sorted((fact.name, *map(new.get, fact.args)) for fact in world.facts))
                for new in renamings
            )
        )
    return found


@pytest.mark.parametrize(
    ("laws", "goal", "size", "ascends"),
    [
        ("varies(r/2).", "true", 3, False),
        ("varies(r/2). varies(s/1). impossible :- r(X,X).", r"r(X,Y), \+ s(Y)", 3, False),
        ("varies(r/2). impossible :- chain(r,X,X).", "true", 4, True),
        ("varies(r/2). impossible :- chain(r,X,X).", r"\+ r(X,_), r(_,X)", 4, True),
        ("varies(r/2). impossible :- chain(r,X,X).", r"chain(r,X,Y), \+ r(X,Y)", 4, True),
    ],
)
@pytest.mark.parametrize("pinned", [True, False])
def test_every_world_keeps_a_numbering(laws, goal, size, ascends, pinned):
    program = Program(theory_of(laws), [parse_term(goal)], also=[Predicate("r", 2)])
    plain, _ = plain_solver(program, range(size, size + 1))
    everything = list(plain.solver(options=["--opt-mode=ignore"]).stream())
    broken = Encoding(program, range(size, size + 1))
    broken.add_goals()
    broken.add_marks(program.varying)
    switches = [
        *broken.asking(0),
        (SORTED, True),
        (PINNED, pinned),
        (struct("ascends", 1), ascends),
    ]
    few = list(broken.solver("symmetry", options=["--opt-mode=ignore"]).stream(switches))
    assert shapes(broken, few) == shapes(plain, everything)
    assert len({*map(broken.world, few)}) < len(everything)


@pytest.mark.parametrize("seed", range(80))
def test_smallest_witnesses_are_those_of_the_plain_encoding(seed, monkeypatch):
    monkeypatch.setattr(search, "_QUICK_CONFLICTS", 1)
    rng = random.Random(seed)
    program = Program(random_theory(rng), [parse_term(random_relational_goal(rng))])
    least = {size: fewest_facts(program, size) for size in range(1, 5)}
    sizes = [size for size, facts in least.items() if facts is not None]

    finding = settle(program, Sizes(max_size=4), Deadline(), thorough=True)
    assert (finding.world is None) == (not sizes)
    if finding.world:
        assert (finding.world.size, len(finding.world.facts)) == (sizes[0], least[sizes[0]])
        assert inspect(program, finding.world)
    elif finding.every_size:
        assert fewest_facts(program, 5) is None
    exact = settle(program, Sizes(size=4), Deadline(), thorough=True).world
    assert (exact and len(exact.facts)) == least[4]


@pytest.mark.parametrize("seed", range(100, 160))
def test_the_responsible_laws_suffice_and_each_is_needed(seed):
    rng = random.Random(seed)
    theory = random_theory(rng)
    first, second = rng.sample(["t(X,Y)", "t(Y,X)", "r(X,Y)", "t(X,X)", "u(X)", r"\+ r(_,Y)"], 2)
    program = Program(theory, [parse_term(rf"{first}, {second}, \+ t(Y,Z), r(Y,Z)")])
    finding = settle(program, Sizes(max_size=5), Deadline(), thorough=True)
    _, solver = plain_solver(program, range(1, 6), program.stated)

    def possible(clauses):
        kept = [(struct("kept", n), law.clause in clauses) for n, law in enumerate(program.stated)]
        return solver.decide(kept, Deadline()).satisfiable

    if finding.world:
        assert possible(theory.clauses)
    else:
        assert not possible(finding.responsible)
        assert all(possible({*finding.responsible} - {each}) for each in finding.responsible)


def test_a_law_that_matters_only_in_larger_worlds_is_blamed_too():
    laws = """varies(r/2). impossible :- r(X,X). impossible :- r(X,Y), r(Y,X).
    impossible :- aggregate_all(count, object(_), N), N > 5.
    impossible :- aggregate_all(count, r(_,_), N), N > 40."""
    program = Program(theory_of(laws), [parse_term("aggregate_all(count, r(_,_), 11)")])
    finding = settle(program, Sizes(max_size=6), Deadline(), thorough=True)
    assert finding.responsible == program.theory.clauses[1:3]
