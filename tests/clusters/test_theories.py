"""Saved clusters as candidate invented predicates for `learn theory`."""

import pytest

from intension import learn_clusters

KINDS = ("aegkmp", "bdhlnq", "cfijor")
CHAIN = [(a, b) for first in (0, 1) for a in KINDS[first] for b in KINDS[first + 1]]


@pytest.fixture
def chain(write, tmp_path):
    """Facts in which one kind activates a second and the second a third, and their clusters."""
    facts = write("chain.pl", " ".join(f"activates({a},{b})." for a, b in CHAIN))
    learn_clusters(facts, output=tmp_path / "kinds.pl", samples=1)
    return facts, tmp_path / "kinds.pl"


def test_a_theory_takes_in_renamed_clusters_and_pays_for_their_members(cli, write, chain):
    facts, kinds = chain
    kinds.write_text(kinds.read_text().replace("entity_2", "relay"))
    best = cli("learn", "theory", facts, "--clusters", kinds, "--json").json["theories"][0]
    assert {f"relay({block})." for block in KINDS[1]} <= set(best["clauses"])
    score = cli("score", write("theory.pl", "\n".join(best["clauses"])), facts, "--json").json
    assert (score["prior_bits"], score["data_bits"]) == pytest.approx((best["prior_bits"], 0))


def test_clusters_of_other_things_are_refused(cli, write, chain):
    status, _, error = cli("learn", "theory", write("f.pl", "r(1,2)."), "--clusters", chain[1])
    assert status == 2
    assert "kinds.pl: these clusters hold no constant" in error
