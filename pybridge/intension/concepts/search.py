"""The hypothesis space of a language too large to list: the rules worth weighing for some data."""

from functools import partial
from typing import NamedTuple

import numpy as np

from intension.concepts.data import ConceptData, Observations
from intension.concepts.domain import Universe
from intension.concepts.enumeration import enumerate_rules
from intension.concepts.grammar import DEFAULT_DECAY, Grammar
from intension.concepts.guided import Budget, Search
from intension.concepts.library import Derivation, Library
from intension.concepts.likelihood import Likelihood
from intension.concepts.misfit import Misfit, error_costs, memory_weights
from intension.concepts.space import Space, normalised
from intension.runtime.deadline import Deadline
from intension.runtime.progress import Progress
from intension.runtime.workers import Workers

__all__ = ["Shortlist", "search_space", "shortlist"]

#: The most rules kept for one concept, and the share of its posterior that may be dropped sooner.
_MOST_RULES = 2000
_NEGLIGIBLE = 1e-4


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
    rules: dict[int, Derivation] = {}
    agreement = None
    if library.exact:
        rules = {place: library.derivation(place) for place in range(library.rules.size)}
    else:
        task = partial(
            shortlist, library, likelihood=likelihood, decay=decay, seed=seed, deadline=deadline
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
    decay: float = DEFAULT_DECAY,
    seed: int = 0,
    deadline: Deadline | None = None,
) -> Shortlist:
    """The rules, enumerated or found, that hold nearly all the posterior given the labels."""
    memory = memory_weights(likelihood, seen.labels)[-1]
    misfit = Misfit(seen.labels, error_costs(likelihood, seen.labels) * memory[:, np.newaxis])
    search = Search(library, library.grammar.log_weights(decay), seen.worlds)
    agreement = search.explore(misfit, Budget(), [seed], deadline or Deadline())
    rules, covered = {}, 0.0
    for meaning, rule, probability in search.ranked(misfit, _MOST_RULES):
        rules[meaning] = rule
        if (covered := covered + probability) > 1 - _NEGLIGIBLE:
            break
    return Shortlist(rules, agreement, search.scored)
