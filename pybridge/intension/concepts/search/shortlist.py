"""The hypothesis space of a language too large to list: the rules worth weighing for some data."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intension.concepts.data import ConceptData, Observations
from intension.concepts.domain import Universe
from intension.concepts.evaluate import Evaluator
from intension.concepts.language.grammar import DEFAULT_DECAY, Grammar
from intension.concepts.likelihood import Likelihood
from intension.concepts.search.enumeration import enumerate_rules
from intension.concepts.search.guided import UNSEARCHED, Budget, Search, rewards_length
from intension.concepts.search.library import Derivation, Library
from intension.concepts.search.misfit import Misfit, remembered_costs
from intension.concepts.space import Space, normalised
from intension.runtime.deadline import Deadline
from intension.runtime.progress import Progress, note
from intension.runtime.workers import Workers

__all__ = ["Shortlist", "search_space", "shortlist"]

#: The rules kept for a table, at most for one concept, and at least for one however many there are.
_ALL_RULES, _MOST_RULES, _FEWEST_RULES = 8000, 2000, 60
#: Rules this much less probable than the best are dropped. The size principle is yet to be applied,
#: and can make up for a great deal.
_NEGLIGIBLE = 1e-9
#: The shortest rules are kept whatever the data, so that a conflict between labels is not only a
#: conflict with the few rules that came closest.
_SHORTEST = 500
#: Given more worlds than this, a search is guided by a sample, which grows in rounds.
_GUIDING_WORLDS, _ROUNDS = 256, 3


class Shortlist(NamedTuple):
    """One concept's best rules by their meaning, the best first, and how they were found."""

    rules: dict[int, Derivation]
    agreement: float
    scored: int


def search_space(
    grammar: Grammar,
    universe: Universe,
    data: ConceptData,
    likelihood: Likelihood,
    *,
    decay: float = DEFAULT_DECAY,
    seed: int = 0,
    workers: Workers | None = None,
    deadline: Deadline | None = None,
) -> Space:
    """Every rule of the language if it has few meanings, or else the best for each concept."""
    library = enumerate_rules(grammar, universe, decay)
    log_weights = library.grammar.log_weights(decay)
    marks = library.rules.signatures[: None if library.exact else _SHORTEST].tolist()
    rules = {mark: library.derivation(place) for place, mark in enumerate(marks)}
    agreement = None
    if not library.exact:
        if rewards_length(log_weights):
            note(UNSEARCHED)
        most = min(_MOST_RULES, max(_FEWEST_RULES, _ALL_RULES // len(data.concepts)))
        task = partial(
            shortlist,
            library,
            likelihood=likelihood,
            most=most,
            decay=decay,
            seed=seed,
            deadline=deadline,
        )
        agreement = 1.0
        with Progress("searching", len(data.concepts)) as progress:
            for found in (workers or Workers()).map(task, data.concepts.values()):
                for meaning, rule in found.rules.items():
                    rivals = rules.get(meaning, rule), rule
                    rules[meaning] = max(rivals, key=lambda each: log_weights[each.uses()].sum())
                agreement = min(agreement, found.agreement)
                progress.advance()
    # The prior is normalised over the library, so that it does not depend on the data.
    enumerated = library.totals(log_weights)[library.grammar.start]
    log_total = enumerated[0] - normalised(enumerated)[0]
    symbols = np.array([production.symbols for production in library.grammar.productions])
    kept = list(dict.fromkeys(rules.values()))
    uses = [rule.uses() for rule in kept]
    return Space.of(
        [rule.formula(library.grammar) for rule in kept],
        [symbols[used].sum() for used in uses],
        [log_weights[used].sum() - log_total for used in uses],
        library.exact,
        agreement,
    )


def shortlist(
    library: Library,
    seen: Observations,
    likelihood: Likelihood,
    *,
    most: int = _MOST_RULES,
    decay: float = DEFAULT_DECAY,
    seed: int = 0,
    deadline: Deadline | None = None,
) -> Shortlist:
    """The rules, enumerated or found, that are the most probable given a concept's labels.

    Of many worlds a sample is used. Worlds that its best rule gets wrong then join it, so that
    rare exceptions are seen, and the search is repeated.
    """
    grammar, deadline = library.grammar, deadline or Deadline()
    costs = remembered_costs(likelihood, seen.labels, len(seen.labels))
    chosen = _spread(costs.any(axis=1)) if costs.any() else np.array([0])
    rules: dict[int, Derivation] = {}
    scored = 0
    for _ in range(_ROUNDS):
        misfit = Misfit(seen.labels[chosen], costs[chosen])
        search = Search(library, grammar.log_weights(decay), seen.worlds[chosen])
        agreement = search.explore(misfit, Budget(), [seed], deadline)
        scored += search.scored
        best = {
            mark: rule for mark, rule, odds in search.ranked(misfit, most) if odds > _NEGLIGIBLE
        }
        rules = best | rules
        leader = next(iter(best.values())).formula(grammar)
        given = Evaluator(library.universe.domain, seen.worlds).labels(leader)
        wrong = ((given != seen.labels) & (costs > 0)).any(axis=1)
        wrong[chosen] = False
        if not wrong.any() or deadline.expired:
            break
        chosen = np.append(chosen, _spread(wrong))
    return Shortlist(rules, agreement, scored)


def _spread(eligible: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Evenly spaced places of eligible worlds: all of them, unless there are many."""
    places = np.flatnonzero(eligible)
    return places[:: math.ceil(len(places) / _GUIDING_WORLDS)]
