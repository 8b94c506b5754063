"""Seeded planted theories: known laws over random core facts, in several kinds of domain."""

import random
from typing import NamedTuple

from intension.facts.joins import Database
from intension.facts.programs import evaluate
from intension.facts.tables import Constants
from intension.logic.clauses import Clause
from intension.logic.printer import format_clauses
from intension.logic.reader import parse_term
from intension.logic.terms import struct


class Planted(NamedTuple):
    """The generating theory, and the facts that follow from it, of which some are hidden."""

    theory: list[Clause]
    observed: list[Clause]
    hidden: list[Clause]


def plant(domain, size=100, seed=0, hidden=0.0):
    """Return a theory about roughly `size` objects, with a share of its facts hidden."""
    rng = random.Random(f"{domain} {size} {seed}")
    core, laws = DOMAINS[domain]
    theory = clauses(laws) + [Clause(struct(*fact)) for fact in dict.fromkeys(core(size, rng))]
    model = evaluate(theory, Database(Constants(), 0, {}))
    facts = [Clause(fact) for predicate in sorted(model.tables) for fact in model.facts(predicate)]
    rng.shuffle(facts)
    count = round(hidden * len(facts))
    return Planted(theory, facts[count:], facts[:count])


def clauses(text):
    """Return the clauses of a text that has one to a line."""
    lines = filter(None, map(str.strip, text.splitlines()))
    return [Clause.from_term(parse_term(line.removesuffix("."))) for line in lines]


def as_text(program):
    return "\n".join(format_clauses(program)) + "\n"


def _family(size, rng):
    """Yield clans of up to four generations, into which spouses marry from outside."""
    people = []

    def born(female):
        people.append(f"p{len(people) + 1}")
        return people[-1], female

    def descendants(person, female, generations):
        spouse, _ = born(not female)
        yield "female", person if female else spouse
        for _ in range(rng.randint(1, 3)):
            child, girl = born(rng.random() < 0.5)
            yield from (("parent", parent, child) for parent in (person, spouse))
            if girl:
                yield "female", child
            if generations > 1 and len(people) < size and rng.random() < 0.7:
                yield from descendants(child, girl, generations - 1)

    while len(people) < size:
        yield from descendants(*born(True), 3)


def _company(size, rng):
    for number in range(size):
        person = f"e{number}"
        if number >= size // 20:
            yield "reports_to", person, f"e{rng.randrange(number // 2 + 1)}"
        yield "works_in", person, f"team{rng.randrange(size // 4)}"
        if rng.random() < 0.4:
            yield "senior", person
    for team in range(size // 4):
        yield "sited", f"team{team}", f"city{rng.randrange(size // 12)}"


def _university(size, rng):
    courses = size // 4
    for course in range(courses):
        yield "teaches", f"prof{rng.randrange(size // 8)}", f"c{course}"
        yield "held", f"c{course}", f"room{rng.randrange(6)}", f"hour{rng.randrange(8)}"
        if course % 5:
            yield "requires", f"c{course}", f"c{course - rng.randint(1, course % 5)}"
    for student in range(size // 2):
        yield from (("takes", f"s{student}", f"c{c}") for c in rng.sample(range(courses), 2))


def _network(size, rng):
    for node in range(size):
        if place := node % 7:
            yield "link", f"n{node}", f"n{node - rng.randint(1, place)}"
        if rng.random() < 0.35:
            yield "secure", f"n{node}"


def _food_web(size, rng):
    for number in range(size):
        animal = f"a{number}"
        yield "lives_in", animal, rng.choice(["sea", "forest", "desert", "river"])
        if rng.random() < 0.4:
            yield "large", animal
        if number > size // 4:
            yield from (
                ("eats", animal, f"a{n}") for n in rng.sample(range(number), 1 + number % 2)
            )


DOMAINS = {
    "family": (
        _family,
        r"""
        mother(X,Y) :- parent(X,Y), female(X).
        father(X,Y) :- parent(X,Y), \+ female(X).
        sibling(X,Y) :- parent(Z,X), parent(Z,Y), X \= Y.
        brother(X,Y) :- sibling(X,Y), \+ female(X).
        uncle(X,Z) :- brother(X,Y), parent(Y,Z).
        grandparent(X,Z) :- parent(X,Y), parent(Y,Z).
        ancestor(X,Y) :- parent(X,Y).
        ancestor(X,Z) :- parent(X,Y), ancestor(Y,Z).
        """,
    ),
    "company": (
        _company,
        r"""
        manages(X,Y) :- reports_to(Y,X).
        above(X,Y) :- manages(X,Y).
        above(X,Z) :- manages(X,Y), above(Y,Z).
        colleague(X,Y) :- works_in(X,T), works_in(Y,T), X \= Y.
        based_in(X,C) :- works_in(X,T), sited(T,C).
        mentors(X,Y) :- colleague(X,Y), senior(X), \+ senior(Y).
        """,
    ),
    "university": (
        _university,
        r"""
        taught_by(S,P) :- takes(S,C), teaches(P,C).
        classmate(X,Y) :- takes(X,C), takes(Y,C), X \= Y.
        attends(S,R,H) :- takes(S,C), held(C,R,H).
        builds_on(X,Y) :- requires(X,Y).
        builds_on(X,Z) :- requires(X,Y), builds_on(Y,Z).
        has_passed(S,D) :- takes(S,C), builds_on(C,D).
        """,
    ),
    "network": (
        _network,
        r"""
        link(X,Y) :- link(Y,X).
        reaches(X,Y) :- link(X,Y).
        reaches(X,Z) :- link(X,Y), reaches(Y,Z).
        trusts(X,Y) :- link(X,Y), secure(Y).
        exposes(X,Y) :- reaches(X,Y), secure(Y), \+ secure(X).
        """,
    ),
    "food web": (
        _food_web,
        r"""
        eaten_by(X,Y) :- eats(Y,X).
        competes(X,Y) :- eats(X,Z), eats(Y,Z), X \= Y.
        swims(X) :- lives_in(X,sea).
        swims(X) :- lives_in(X,river).
        fears(X,Y) :- eats(Y,X), large(Y).
        hunts_in(X,H) :- eats(X,Y), lives_in(Y,H).
        """,
    ),
}
