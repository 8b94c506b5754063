"""Seeded random laws and goals, in any order of goals and with every construct of the language."""

from intension.logic.clauses import Hypothesis
from intension.logic.reader import parse_clauses
from intension.modal.beliefs import TheoryBeliefs

RECURSIONS = [
    "t(X,Y) :- r(X,Y). t(X,Z) :- r(X,Y), t(Y,Z).",
    "t(X,Y) :- r(X,Y). t(X,Z) :- t(X,Y), t(Y,Z).",
    r"t(X,Y) :- r(X,Y), \+ s(Y). t(X,Z) :- t(X,Y), r(Y,Z). -t(X,X) :- s(X).",
    "t(X,X) :- s(X). t(X,Z) :- r(X,Y), v(Y,Z). v(X,Z) :- r(X,Y), t(Y,Z).",
    "varies(t/2). t(X,Z) :- t(X,Y), t(Y,Z). t(X,Y) :- r(X,Y).",
    "t(X,Y) :- r(Y,X), X \\= Y. t(k,k).",
]
CONSTRAINTS = [
    "impossible :- t(X,X).",
    "impossible :- chain(r,X,X).",
    "impossible :- r(X,Y), r(Y,X).",
    "impossible :- object(X), aggregate_all(count, r(_,X), N), N > 1.",
    r"impossible :- s(X), \+ r(_,X).",
    "",
]


def random_goal(rng, leaf, depth):
    if depth == 0:
        return leaf(rng)
    first, second = (random_goal(rng, leaf, rng.randrange(depth)) for _ in range(2))
    number = f"N{rng.randrange(10**6)}"
    comparison = rng.choice([">", "=<", "=:=", "=\\=", "mod 2 =:="])
    return rng.choice(
        [
            f"({first}, {second})",
            f"({first}, {second})",
            f"({first} ; {second})",
            f"(\\+ {first}, {second})",
            f"\\+ ({first}, {second})",
            f"forall({first}, {second})",
            f"({number} {comparison} {rng.randrange(3)}, aggregate_all(count, {first}, {number}))",
        ]
    )


def relational_leaf(*predicates):
    def leaf(rng):
        first, second = rng.choices("XYZ_", [4, 3, 2, 1], k=2)
        return rng.choice(["r({},{})", "s({})", "{} \\= {}", *predicates]).format(first, second)

    return leaf


def random_theory(rng):
    helper = random_goal(rng, relational_leaf("t({},{})"), 2)
    laws = f"{rng.choice(RECURSIONS)} {rng.choice(CONSTRAINTS)} u(X) :- object(X), {helper}."
    return theory_of(f"varies(r/2). varies(s/1). {laws}")


def random_relational_goal(rng):
    leaf = relational_leaf("t({},{})", "t({},{})", "u({})")
    return f"{random_goal(rng, leaf, 2)}, {random_goal(rng, leaf, 1)}, {leaf(rng)}"


def concept_leaf(*predicates):
    """Leaves about the dimensions `size` (1 to 3) and `tone` (dark < light)."""

    def leaf(rng):
        first, second = rng.choices("XYZ", [4, 2, 1], k=2)
        v, w, d = (f"{letter}{rng.randrange(10**6)}" for letter in "VWD")
        operator = rng.choice(["<", ">", "=<", "=", "\\="])
        dimension = rng.choice(["size", "tone", d])
        both = f"value({first},{dimension},{v}), value({second},{dimension},{w})"
        options = [
            f"value({first},size,{rng.randint(1, 3)})",
            f"({v} {operator} dark, value({first},tone,{v}))",
            f"({v} {operator} {w}, {both})",
            f"other({first},{second})",
            *(each.format(first) for each in predicates),
        ]
        return rng.choice(options)

    return leaf


def theory_of(text):
    return TheoryBeliefs((Hypothesis(tuple(parse_clauses(text))),)).theory
