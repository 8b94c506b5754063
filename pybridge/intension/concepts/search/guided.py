"""Searches past the end of a library for the long rules that labels call for.

A run keeps a frontier of promising rules. At each step it decides how harshly to treat errors,
takes the best rule by that standard, and scores all its neighbours. Lenient steps follow short
rules that are nearly right, and harsh ones repair them.

The answer comes from a run with a fixed schedule of harshness. A second, independent run draws its
schedule at random, and the overlap of their posteriors shows how much the answer owes to luck.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import Worlds
from intension.concepts.evaluate import Bits
from intension.concepts.search.batches import Batches, signatures
from intension.concepts.search.library import Derivation, Library
from intension.concepts.search.misfit import Misfit
from intension.concepts.search.neighbours import Formulas, Neighbourhoods
from intension.concepts.search.probes import probe_worlds
from intension.concepts.space import normalised
from intension.runtime.deadline import Deadline

__all__ = ["UNSEARCHED", "Budget", "Find", "Search", "rewards_length"]

UNSEARCHED = (
    "a production's weight times decay^symbols is above 1, which favours ever longer rules, "
    "so only the enumerated rules are weighed"
)

#: Nats that one error costs in the most lenient and the harshest steps.
_LENIENT, _HARSH = 0.3, 6.0
#: Rules are pursued only if they could come within this many nats of the best.
_MARGIN = 6.0
#: How many neighbours are examined at a step, and how many of them join the frontier.
_EXAMINED, _KEPT = 400, 30
#: Limits on a run, and on the productions in a rule that it edits. Labels that follow no rule would
#: otherwise draw it on without end.
_MOST_STEPS, _MOST_PRODUCTIONS = 100, 40
#: Multiples of this, modulo 1, cover the unit interval evenly however few are taken.
_GOLDEN = (5**0.5 - 1) / 2
_ROUNDING = 1e-6


class Budget(NamedTuple):
    """How long to search, in steps, so that results never depend on the clock."""

    #: A run ends after this many steps without a better rule.
    patience: int = 20
    #: A cap on the words of library formulas that an edit draws on.
    breadth: int | None = None
    #: The most rules that a run reports.
    finds: int = 150
    #: Below this agreement the random run's rules join the answer, which then depends on the seed.
    adopt_below: float = 0.5


class Find(NamedTuple):
    """A rule whose meaning the library lacks."""

    derivation: Derivation
    log_weight: float
    #: A batch of one, on the search's worlds.
    truth: Bits
    #: Its signature on the library's probes.
    meaning: int


@dataclass(frozen=True, slots=True)
class _Lead:
    derivation: Derivation
    log_weight: float
    misfit: float


class Search:
    """A library run on one concept's worlds, and the further rules found for it so far."""

    def __init__(self, library: Library, log_weights: NDArray[np.float64], worlds: Worlds) -> None:
        self.library = library
        batches = Batches(library.grammar, library.universe.domain, worlds)
        self._neighbourhoods = Neighbourhoods(library, batches, log_weights)
        self.rules = self._neighbourhoods.rules
        #: The rules found, by their meaning.
        self.finds: dict[int, Find] = {}
        #: How many rules have been scored.
        self.scored = len(self.rules.log_weights)
        longest = library.rules.lengths == library.rules.lengths[-1]
        #: A rule too long for the library is taken to have at most this log weight.
        self._edge = float(self.rules.log_weights[longest].max())
        if library.exact or rewards_length(log_weights):
            self._edge = -np.inf
        self._probed: dict[Derivation, Bits] = {}

    def explore(
        self, misfit: Misfit, budget: Budget, seed: Sequence[int], deadline: Deadline
    ) -> float:
        """Add to `finds`, and return the share of the posterior on which the two runs agree."""
        misfits = misfit(self.rules.truth)
        scores = self.rules.log_weights - misfits
        if scores.max() > self._edge + _MARGIN or not misfit.typical:
            return 1.0
        leads = self._first_leads(misfit, misfits)
        rng = np.random.default_rng(seed)
        outcomes = []
        for schedule in np.arange(1, _MOST_STEPS + 1) * _GOLDEN % 1, rng.random(_MOST_STEPS):
            run = _Run(self._neighbourhoods, misfit, leads, self._edge)
            run.pursue(schedule, budget, deadline)
            self.scored += run.scored
            found = self._distinct(run.promising(budget.finds), misfit)
            outcomes.append(_with_best(self.finds, found))
        answer, check = outcomes
        agreement = _agreement(scores, answer, check, misfit)
        adopted = check.values() if agreement < budget.adopt_below else ()
        self.finds = _with_best(answer, adopted)
        return agreement

    def ranked(self, misfit: Misfit, count: int) -> Iterator[tuple[int, Derivation, float]]:
        """The meaning, derivation and odds against the best of the best rules, listed or found."""
        finds = list(self.finds.values())
        scores = np.append(
            self.rules.log_weights - misfit(self.rules.truth),
            [find.log_weight - misfit(find.truth)[0] for find in finds],
        )
        odds = np.exp(scores - scores.max())
        for place in _best_places(scores, count).tolist():
            if (beyond := place - self.library.rules.size) >= 0:
                yield finds[beyond].meaning, finds[beyond].derivation, odds[place]
            else:
                meaning = int(self.library.rules.signatures[place])
                yield meaning, self.library.derivation(place), odds[place]

    def _first_leads(self, misfit: Misfit, misfits: NDArray[np.float64]) -> dict[int, _Lead]:
        leads: dict[int, _Lead] = {}
        for harshness in np.geomspace(*_harshness_range(misfit), 4):
            _follow(leads, self.rules, misfit, misfits, harshness)
        for find in self.finds.values():
            alone = self._neighbourhoods.alone(find.derivation)
            _follow(leads, alone, misfit, misfit(alone.truth), 1.0)
        return leads

    def _distinct(self, derivations: Sequence[Derivation], misfit: Misfit) -> list[Find]:
        """Those of the derivations whose meanings the library lacks."""
        finds = []
        for derivation in derivations:
            truth, (log_weight,), _ = self._neighbourhoods.alone(derivation)
            meaning = signatures(self._on_probes(derivation))
            twins = self.rules.truth[..., self.library.rules.signatures == meaning]
            # The data can tell apart two rules that the probes could not.
            if misfit.behaviours(truth)[0] not in misfit.behaviours(twins):
                mark = meaning + misfit.behaviours(truth) if twins.size else meaning
                finds.append(Find(derivation, float(log_weight), truth, int(mark[0])))
        return finds

    @cached_property
    def _probes(self) -> Batches:
        grammar, universe = self.library.grammar, self.library.universe
        return Batches(grammar, universe.domain, probe_worlds(grammar, universe).worlds)

    def _on_probes(self, derivation: Derivation) -> Bits:
        if derivation not in self._probed:
            production = self.library.grammar.productions[derivation.production]
            children = [self._on_probes(child) for child in derivation.children]
            self._probed[derivation] = self._probes.apply(production, children)
        return self._probed[derivation]


class _Run:
    """One independent search. Its leads are the cheapest rule known for each way of labelling."""

    def __init__(
        self, neighbourhoods: Neighbourhoods, misfit: Misfit, leads: dict[int, _Lead], edge: float
    ) -> None:
        self.neighbourhoods, self.misfit, self.edge = neighbourhoods, misfit, edge
        self.leads = dict(leads)
        self.best = max(lead.log_weight - lead.misfit for lead in leads.values())
        self.scores: dict[Derivation, float] = {}
        self.scored = 0

    def pursue(self, schedule: NDArray[np.floating], budget: Budget, deadline: Deadline) -> None:
        """Take steps whose harshness the schedule gives, from 0 for the least to 1 for the most."""
        lenient, harsh = _harshness_range(self.misfit)
        followed: set[_Lead] = set()
        idle = 0
        for harshness in (harsh * (lenient / harsh) ** (1 - schedule)).tolist():
            waiting = [lead for lead in self.leads.values() if lead not in followed]
            if not waiting or idle >= budget.patience or deadline.expired:
                return
            lead = max(waiting, key=lambda each: each.log_weight - harshness * each.misfit)
            followed.add(lead)
            neighbours = self.neighbourhoods.around(lead.derivation, budget.breadth)
            idle = 0 if self._score(neighbours, harshness) else idle + 1

    def promising(self, count: int) -> list[Derivation]:
        ranked = sorted(self.scores, key=self.scores.__getitem__, reverse=True)[:count]
        return [each for each in ranked if self.scores[each] > self.best - _MARGIN]

    def _score(self, neighbours: Formulas, harshness: float) -> bool:
        """Score a lead's neighbours, and return whether one of them is the best rule yet."""
        misfits = self.misfit(neighbours.truth)
        self.scored += len(misfits)
        _follow(self.leads, neighbours, self.misfit, misfits, harshness)
        scores = neighbours.log_weights - misfits
        better = scores > self.best + _ROUNDING
        unlisted = better | (neighbours.log_weights <= self.edge + _ROUNDING)
        self.best = max(self.best, float(scores.max()))
        wanted = np.flatnonzero(unlisted & (scores > self.best - _MARGIN))
        for place in wanted[_best_places(scores[wanted], _KEPT)].tolist():
            self.scores[neighbours.derive(place)] = scores[place]
        return bool(better.any())


def rewards_length(log_weights: NDArray[np.float64]) -> bool:
    """Whether some production raises a rule's prior. A search would then only pad its rules."""
    return bool(log_weights.max() > _ROUNDING)


def _best_places(scores: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    """Where the `count` highest scores are, the highest first and ties in order."""
    least = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    places = np.flatnonzero(scores >= least)
    return places[np.argsort(-scores[places], kind="stable")[:count]]


def _harshness_range(misfit: Misfit) -> tuple[float, float]:
    """The factors on the true misfit that give the most lenient and the harshest steps."""
    harshest = min(1.0, _HARSH / misfit.typical)
    return min(harshest / 2, _LENIENT / misfit.typical), harshest


def _follow(
    leads: dict[int, _Lead],
    rules: Formulas,
    misfit: Misfit,
    misfits: NDArray[np.float64],
    harshness: float,
) -> None:
    """Add to the leads the best few rules that label the data in different ways."""
    places = _best_places(rules.log_weights - harshness * misfits, _EXAMINED)
    behaviours = misfit.behaviours(rules.truth[..., places])
    firsts = np.sort(np.unique(behaviours, return_index=True)[1])[:_KEPT]
    for behaviour, place in zip(behaviours[firsts].tolist(), places[firsts].tolist(), strict=True):
        log_weight = float(rules.log_weights[place])
        if behaviour not in leads or log_weight > leads[behaviour].log_weight + _ROUNDING:
            derivation = rules.derive(place)
            if not leads or len(derivation.uses()) <= _MOST_PRODUCTIONS:
                leads[behaviour] = _Lead(derivation, log_weight, float(misfits[place]))


def _with_best(known: Mapping[int, Find], finds: Iterable[Find]) -> dict[int, Find]:
    """The known rules and the finds, with the most probable one for each meaning."""
    best = dict(known)
    for find in finds:
        if find.meaning not in best or find.log_weight > best[find.meaning].log_weight + _ROUNDING:
            best[find.meaning] = find
    return best


def _agreement(
    scores: NDArray[np.float64], one: Mapping[int, Find], other: Mapping[int, Find], misfit: Misfit
) -> float:
    """The overlap of two runs' posteriors: one minus their total variation distance."""
    enumerated = scores.max() - normalised(scores).max()
    meanings = sorted({*one, *other})
    posteriors = []
    for finds in one, other:
        found = {mark: find.log_weight - misfit(find.truth)[0] for mark, find in finds.items()}
        logs = np.array([enumerated, *(found.get(mark, -np.inf) for mark in meanings)])
        posteriors.append(np.exp(normalised(logs)))
    return min(1.0, float(np.min(posteriors, axis=0).sum()))
