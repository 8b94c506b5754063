"""Inventing predicates for what several laws have in common."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from intension.facts.joins import BUILT_IN, variables_of
from intension.logic.clauses import Clause, Literal, variable_named
from intension.logic.terms import Predicate, Struct
from intension.theories.forms import canonical, fresh_predicates
from intension.theories.unlabelled.climbing import Climber
from intension.theories.unlabelled.moves import Move, exchange

__all__ = ["construct"]

_MOST_ARGUMENTS = 3


def construct(climber: Climber) -> Iterator[str]:
    """Invent for the best theory the predicate that saves most, until none saves any bits."""
    while True:
        fit = climber.best
        taken = climber.fitter.scorer.problem.predicates.union(fit.world.tables)
        laws, name = fit.sketch.laws, next(fresh_predicates("invented", 0, taken)).name
        for move in (*_inter_constructions(laws, name), *_intra_constructions(laws, name)):
            if not climber.spent:
                climber.fit(move(fit.sketch))
        yield "inventing predicates"
        if climber.best is fit:
            return


def _inter_constructions(laws: Sequence[Clause], name: str) -> Iterator[Move]:
    """Name a conjunction that several bodies share, and call it from each."""
    folded: defaultdict[Clause, dict[Clause, Clause]] = defaultdict(dict)
    for law in laws:
        for length in range(2, len(law.body) + 1):
            for part in combinations(law.body, length):
                rest = tuple(literal for literal in law.body if literal not in part)
                outside = variables_of(law.head, *(atom for atom, _ in rest))
                shared = [v for v in variables_of(*(atom for atom, _ in part)) if v in outside]
                if 0 < len(shared) <= _MOST_ARGUMENTS:
                    calls = (Struct(name, order) for order in permutations(shared))
                    spellings = {canonical(Clause(call, part)): call for call in calls}
                    definition = min(spellings, key=repr)
                    call = Literal(spellings[definition])
                    folded[definition][law] = Clause(law.head, (call, *rest))
    for definition, users in folded.items():
        if len(users) > 1:
            yield exchange(list(users), [definition, *users.values()])


def _intra_constructions(laws: Sequence[Clause], name: str) -> Iterator[Move]:
    """Name the union of two predicates, where pairs of laws differ only in which they call."""
    frames: defaultdict[Clause, dict[Predicate, Clause]] = defaultdict(dict)
    for law in laws:
        for place, (atom, negated) in enumerate(law.body):
            if not negated and atom.predicate not in BUILT_IN:
                body = (*law.body[:place], Literal(Struct(name, atom.args)), *law.body[place + 1 :])
                frames[canonical(Clause(law.head, body))][atom.predicate] = law
    sharers: defaultdict[tuple[Predicate, Predicate], list[Clause]] = defaultdict(list)
    for frame, fillers in frames.items():
        for pair in combinations(sorted(fillers), 2):
            sharers[pair].append(frame)
    for pair, merged in sharers.items():
        args = tuple(map(variable_named, range(pair[0].arity)))
        cases = [Clause(Struct(name, args), (Literal(Struct(p.name, args)),)) for p in pair]
        yield exchange([frames[frame][p] for frame in merged for p in pair], [*cases, *merged])
