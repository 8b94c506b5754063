"""Learning planted theories, inventing predicates, and what the user gets back."""

import random
import subprocess
from itertools import product

import pytest

from intension import learn_theory, score
from intension.logic.printer import format_clauses, format_terms
from theories.planted import as_text, clauses, plant


def bits(theory, data, **options):
    result = score(theory, data, **options)
    return result.prior_bits + result.data_bits


@pytest.fixture(scope="module")
def family(examples):
    return learn_theory(examples / "relational" / "family.pl")


def test_the_family_is_explained_as_well_as_by_its_own_laws(family, examples):
    core = [f for f in family.scorer.problem.positives if f.name in ("parent", "female")]
    laws = (examples / "relational" / "family_laws.pl").read_text().splitlines()
    text = "\n".join([*(law for law in laws if not law.startswith("%")), *format_terms(core)])
    assert family.best.score.bits <= bits(clauses(text), examples / "relational" / "family.pl")
    assert not family.predicted


def test_the_learned_family_answers_what_is_possible(family, cli, tmp_path):
    family.save(path := tmp_path / "family.pl")

    def possible(goal):
        return cli("ask", path, f"possible(({goal}))", "--json").json["answers"][0]

    assert possible(r"female(X), \+ mother(X,_)")["probability"] > 0.99
    assert possible("mother(X,_), grandparent(X,_)")["witness"]["size"] == 3


@pytest.mark.parametrize("domain", ["university", "food web"])
def test_a_planted_theory_is_matched_in_bits(domain):
    # The benchmark measures their predictions: the score itself favours broad laws in a food web.
    theory, observed, _ = plant(domain, size=48, seed=1)
    assert learn_theory(observed, effort=0.3).best.score.bits <= bits(theory, observed) + 1e-6


@pytest.mark.parametrize("domain", ["family", "company", "network"])
def test_hidden_facts_of_a_planted_theory_are_recovered(domain):
    theory, observed, hidden = plant(domain, size=100, seed=1, hidden=0.2)
    result = learn_theory(observed)
    right = len({fact.head for fact in hidden}.intersection(result.predicted))
    assert result.best.score == pytest.approx(result.scorer.score(result.best.clauses))
    assert result.best.score.bits <= 1.05 * bits(theory, observed)
    assert right >= 0.9 * len(hidden)
    assert right >= 0.95 * len(result.predicted)


def test_classes_are_invented_for_objects_that_behave_alike():
    rng = random.Random(0)
    true = [f"r({a},{b})" for a, b in product(range(36), repeat=2) if (a + 1) % 3 == b % 3]
    seen = rng.sample(true, 300)
    result = learn_theory(clauses("\n".join(seen)))
    assert set(format_terms(result.predicted)) == set(true) - set(seen)
    assert {clause.head.name for clause in result.best.clauses} == {"r", "class1", "class2"}


def test_a_conjunction_that_laws_share_is_given_a_name():
    rng = random.Random(0)
    having = {name: {n for n in range(200) if rng.random() < 0.7} for name in "abcdef"}
    background = clauses("\n".join(f"{name}({n})." for name in having for n in having[name]))
    shared = having["a"] & having["b"] & having["c"]
    data = [f"p{name}({n})." for name in "def" for n in sorted(shared & having[name])]
    result = learn_theory(clauses("\n".join(data)), background=background, prior="length")
    assert "invented1(X) :- a(X), b(X), c(X)." in format_clauses(result.best.laws)


@pytest.mark.parametrize("options", [(), ("--prior", "length", "--likelihood", "complete")])
def test_facts_with_no_law_get_the_nearest_miss(cli, write, options):
    rng = random.Random(0)
    facts = "".join(f"r({rng.randrange(80)},{rng.randrange(80)}).\n" for _ in range(70))
    out = cli("learn", "theory", write("noise.pl", facts), *options).out
    assert "No law pays for itself." in out
    assert "The nearest miss" in out


def test_properties_pass_along_links_by_plain_and_mutual_recursion():
    links = clauses("\n".join(f"child({n // 2},{n})." for n in range(2, 128)))
    marked = [f"marked({n})." for n in range(1, 128) if f"{n:b}".startswith(("100", "1101"))]
    result = learn_theory(clauses("\n".join(marked)), background=links)
    assert format_clauses(result.best.laws) == ["marked(X) :- child(Y,X), marked(Y)."]
    levels = [f"{'odd' if n.bit_length() % 2 else 'even'}({n})." for n in range(1, 128)]
    result = learn_theory(clauses("\n".join(levels)), background=links)
    assert len(result.best.clauses) == 3 and not result.predicted


def test_wide_predicates_are_learned():
    rows = [f"{n},{n % 7},a,{n * n % 13},b,{n % 2},{n % 3}" for n in range(30)]
    data = [f"wide({row})." for row in rows] + [f"thin({n},{n % 7})." for n in range(30)]
    result = learn_theory(clauses("\n".join(data)), max_vars=8)
    assert "thin(X,Y) :- wide(X,Y,_,_,_,_,_)." in format_clauses(result.best.laws)


def test_a_search_is_repeatable():
    data = [c for c in plant("network", size=21).observed if c.head.name in ("link", "reaches")]
    assert learn_theory(data, seed=3).to_json() == learn_theory(data, seed=3).to_json()


def test_a_search_cut_short_returns_a_true_theory_marked_unproved(examples):
    result = learn_theory(examples / "relational" / "star.pl", timeout=0)
    assert result.learned.cut_short and not result.proved_best
    assert result.scorer.score(result.best.clauses).data_bits == 0


def test_a_table_of_triples_is_learned_like_its_facts(write):
    facts = [c for c in plant("family", size=20).observed if c.head.name in ("parent", "ancestor")]
    rows = "".join(f"{head.args[0]}\t{head.name}\t{head.args[1]}\n" for head, _, _ in facts)
    from_table = learn_theory(write("triples.tsv", rows))
    assert from_table.best == learn_theory(write("facts.pl", as_text(facts))).best


@pytest.mark.parametrize("name", ["star", "exception", "random", "family"])
def test_plain_prolog_gets_the_same_facts_from_a_saved_theory(name, family, examples, tmp_path):
    data = examples / "relational" / f"{name}.pl"
    options = {"prior": "length", "likelihood": "complete", "effort": 0.2}
    result = family if name == "family" else learn_theory(data, **options)
    result.save(path := tmp_path / "theory.pl")
    goal = "intension_observed(All), member(N/A, All), functor(F, N, A), F, writeq(F), nl"
    command = ["swipl", "-g", f"forall(({goal}), true)", "-t", "halt", path]
    run = subprocess.run(command, capture_output=True, text=True)
    assert not run.stderr
    assert set(run.stdout.split()) == set(format_terms(result.scorer.problem.positives))
