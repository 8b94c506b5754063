"""The search against brute force, which shares none of its code."""

import random
from itertools import combinations, permutations, product

import numpy as np
import pytest

from intension import learn_theory, score
from intension.clauses.covering.choice import Market, optimise
from intension.facts.bitsets import pack
from labelled.tasks import folder, labelled

ARITIES = {"a": 1, "b": 1, "r": 2, "s": 2}
OBJECTS = range(9)


def random_task(seed):
    rng = random.Random(seed)
    facts = {
        (name, args)
        for name, arity in ARITIES.items()
        for args in product(OBJECTS, repeat=arity)
        if rng.random() < (0.5 if arity == 1 else 0.2)
    }
    return facts, set(rng.sample(OBJECTS, 5))


def write_task(path, facts, true):
    bk = "".join(f"{name}({','.join(map(str, args))}).\n" for name, args in sorted(facts))
    exs = labelled([f"t({n})" for n in true], [f"t({n})" for n in OBJECTS if n not in true])
    bias = "head_pred(t,1)." + "".join(f"body_pred({n},{arity})." for n, arity in ARITIES.items())
    return folder(path, bk=bk, exs=exs, bias=bias)


def cheapest_by_coverage(facts, variables, length):
    """Return the least size of a theory for each set of objects that some theory covers."""
    worlds = list(product(OBJECTS, repeat=variables))
    literals = {
        (name, args): {w for w in worlds if (name, tuple(w[n] for n in args)) in facts}
        for name, arity in ARITIES.items()
        for args in permutations(range(variables), arity)
    }
    clauses = {}
    for size in range(length, 0, -1):
        for body in combinations(literals, size):
            if any(0 in args for _, args in body):
                bindings = set.intersection(*(literals[each] for each in body))
                clauses[frozenset(world[0] for world in bindings)] = size + 1
    theories = {frozenset(): 0}
    for covered, size in clauses.items():
        for union, before in list(theories.items()):
            theories[union | covered] = min(theories.get(union | covered, 99), before + size)
    return theories


@pytest.mark.parametrize("seed", range(12))
def test_a_proof_means_that_no_program_is_smaller(tmp_path, seed):
    facts, true = random_task(seed)
    task = write_task(tmp_path, facts, true)
    theories = cheapest_by_coverage(facts, variables=3, length=3)
    options = {"prior": "size", "max_vars": 3, "max_body": 3}

    exact = learn_theory(task, **options)
    assert exact.proved_best == (frozenset(true) in theories)
    if exact.proved_best:
        assert exact.best.score == (theories[frozenset(true)], 0)

    noisy = learn_theory(task, noise=1 / 9, **options)
    least = min(size + 3 * len(covered ^ true) for covered, size in theories.items())
    assert noisy.proved_best
    assert noisy.best.score.bits == pytest.approx(least + len(OBJECTS) * np.log2(9 / 8))
    for theory in noisy.theories[:3]:
        again = score(theory.clauses, task, prior="size", noise=1 / 9)
        assert (again.prior_bits, again.data_bits) == pytest.approx(theory.score)


@pytest.mark.parametrize("seed", range(4))
def test_a_looser_bound_is_never_worse(tmp_path, seed):
    task = write_task(tmp_path, *random_task(seed))
    results = [
        learn_theory(task, prior="size", noise=0.1, max_vars=variables, max_body=length, effort=9)
        for variables, length in ((1, 1), (2, 2), (2, 3), (3, 3), (3, 5), (4, 5))
    ]
    assert all(result.proved_best for result in results)
    bits = [round(result.best.score.bits, 6) for result in results]
    assert bits == sorted(bits, reverse=True)


@pytest.mark.parametrize("seed", range(20))
def test_the_exact_choice_matches_every_subset(seed):
    rng = np.random.default_rng(seed)
    covers = (pack(rng.random((9, 14)) < share) for share in (0.3, 0.1))
    market = Market(rng.uniform(1, 4, 9), *covers, wanted=14, miss=rng.choice([1.5, 99]), error=1)
    chosen, steps_left = optimise(market, [], steps=100_000)
    subsets = (subset for size in range(10) for subset in combinations(range(9), size))
    assert steps_left
    assert market.price(chosen) == pytest.approx(min(map(market.price, subsets)))


def test_rare_counterexamples_outside_the_first_sample_are_heeded(tmp_path):
    true, trap = range(1000), range(1000, 1002)
    bk = [f"a({n})." for n in (*true[:-1], *trap)] + [
        f"b({n})." for n in (*true, *range(2000, 2900))
    ]
    exs = labelled([f"t({n})" for n in true], [f"t({n})" for n in range(1000, 4000)])
    bias = "head_pred(t,1). body_pred(a,1). body_pred(b,1). body_pred(c,1)."
    result = learn_theory(
        folder(tmp_path, exs=exs, bk="\n".join([*bk, "c(999)."]), bias=bias), prior="size"
    )
    assert result.best.score == (5, 0)
    assert result.proved_best
