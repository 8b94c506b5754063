"""The end of a search: a proof if the data are small, and the runners-up for the posterior."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from intension.facts.joins import BUILT_IN
from intension.facts.programs import is_listed_fact
from intension.facts.tables import tabulate_facts
from intension.logic.clauses import Clause, variable_named
from intension.logic.terms import Predicate, Struct
from intension.theories.forms import canonical, fresh_predicates, readable, with_names
from intension.theories.posterior import MARGIN_BITS
from intension.theories.proof import prove
from intension.theories.scoring import Score, Scorer
from intension.theories.search import Candidate, Effort, Findings
from intension.theories.unlabelled.abduction import retractions
from intension.theories.unlabelled.climbing import Climber
from intension.theories.unlabelled.fitting import Fit, Sketch, called_by
from intension.theories.unlabelled.moves import Move, exchange, exchanges, shortenings

__all__ = ["conclude"]

_THEORIES_EXPLORED = 6
_LAWS_OFFERED = 12
_MOST_RIVALS = 200
_FEW_FACTS, _FEW_TUPLES = 30, 400
_WORK = 800


def conclude(climber: Climber, effort: Effort) -> Findings:
    """Yield what an exhaustive search adds to the climber's best, then the theories near that."""
    fitter = climber.fitter
    for finding in prove(fitter.scorer, effort, climber.best.candidate()):
        if isinstance(finding, Candidate):
            climber.fit(_sketch_of(finding, climber))
        yield finding
    effort.report("weighing rivals")
    climber.limit = fitter.work + _WORK * effort.patience
    _explore(climber)
    climber.limit = fitter.work + 2 * _WORK * effort.patience
    yield from _rivals(climber)
    if not climber.best.sketch.laws:
        yield from _nearest_miss(climber)


def _sketch_of(candidate: Candidate, climber: Climber) -> Sketch:
    """Return the sketch of a theory that another search found."""
    scorer, clauses = climber.fitter.scorer, candidate.clauses
    observed = set(scorer.problem.positives)
    laws = (canonical(c) for c in clauses if not (c.exception or is_listed_fact(c)))
    assumed = (c.head for c in clauses if is_listed_fact(c) and c.head not in observed)
    tables = tabulate_facts(assumed, scorer.background.constants)
    return Sketch(tuple(laws), tables, any(clause.exception for clause in clauses))


def _explore(climber: Climber) -> None:
    """Score the neighbours of the best few theories, worse ones too."""
    explored: set[Hashable] = set()
    while len(explored) < _THEORIES_EXPLORED and not climber.spent:
        waiting = [fit for key, fit in climber.close.items() if key not in explored]
        if not waiting:
            return
        fit = min(waiting, key=lambda each: each.score.bits)
        explored.add(fit.sketch.key)
        prices = climber.fitter.prices(fit)
        # Where no law pays, the least bad is tried whatever it loses: it is the nearest miss.
        slack = MARGIN_BITS if climber.best.sketch.laws else math.inf
        offers = exchanges(fit, climber.shelves, prices, slack, _LAWS_OFFERED)
        small = *_patterns(fit, climber), *_facts_about_new_objects(fit, climber.fitter.scorer)
        for move in (*small, *offers, *shortenings(fit), *retractions(fit)):
            if not climber.spent:
                climber.fit(move(fit.sketch))


def _patterns(fit: Fit, climber: Climber) -> Iterator[Move]:
    """Yield moves to clauses with no body: estimates miss the very broad and the very narrow."""
    for predicate, shelf in climber.shelves.items():
        own = [law for law in fit.sketch.laws if law.head.predicate == predicate]
        if len(shelf.evidence.rows) <= _FEW_FACTS:
            yield from (exchange(own, [law]) for law in shelf.laws if not law.body)
            for name, args in fit.world.constants.facts(predicate.name, fit.core[predicate]):
                for freed in args:
                    pattern = tuple(variable_named(0) if arg == freed else arg for arg in args)
                    yield exchange([], [Clause(Struct(name, pattern))])


def _facts_about_new_objects(fit: Fit, scorer: Scorer) -> Iterator[Move]:
    """Yield moves that each assume such a fact, from which those observed might follow."""
    new = [fit.world.code(term) for term in scorer.problem.new]
    for predicate in fit.core if new and fit.sketch.laws else ():
        if fit.world.size**predicate.arity <= _FEW_TUPLES:
            rows = np.array([*product(range(fit.world.size), repeat=predicate.arity)], np.int32)
            unknown = np.isin(rows, new).any(axis=1) & ~fit.world.table(predicate).contains(rows)
            for row in rows[unknown]:
                yield partial(Sketch.assuming, facts={predicate: row[None]})


def _rivals(climber: Climber) -> Iterator[Candidate]:
    """Yield the theories close to the best that have no idle clause."""
    fitter = climber.fitter
    others = (fit for fit in climber.close.values() if fit.sketch.key != climber.best.sketch.key)
    ranked = [climber.best, *sorted(others, key=lambda fit: fit.score.bits)]
    for fit in ranked[:_MOST_RIVALS]:
        if fit is climber.best or _needs_every_clause(fit, climber):
            sketch = _renumbered(fit.sketch, fitter.scorer.problem.predicates)
            yield (fitter.fit(sketch, minimal=True) or fit).candidate()


def _nearest_miss(climber: Climber) -> Iterator[Candidate]:
    """Yield the best theory with a law, or if the data rule out all, the law that errs least."""
    if climber.best_with_laws is not None:
        yield replace(climber.best_with_laws.candidate(), provisional=True)
        return
    margins = {
        law: float(covers.sum() * shelf.evidence.scale - errors)
        for shelf in climber.shelves.values()
        for law, covers, errors in zip(shelf.laws, shelf.covers, shelf.errors, strict=True)
    }
    if margins:
        laws = (readable(max(margins, key=margins.__getitem__)),)
        yield Candidate(laws, Score(climber.fitter.scorer.prior_bits(laws), math.inf))


def _renumbered(sketch: Sketch, given: frozenset[Predicate]) -> Sketch:
    """Return a sketch whose classes are numbered from 1, though some were tried and dropped."""
    classes = [predicate for predicate in sketch.assumed if predicate not in given]
    names = dict(zip(classes, fresh_predicates("class", 1, given), strict=False))
    laws = tuple(with_names(law, names) for law in sketch.laws)
    assumed = {names.get(p, p): facts for p, facts in sketch.assumed.items()}
    return Sketch(laws, assumed, sketch.excepting)


def _needs_every_clause(fit: Fit, climber: Climber) -> bool:
    """Return whether it could be shown that no law or assumed fact can go at no other cost."""
    sketch = fit.sketch
    invented = called_by(sketch.laws) - climber.fitter.scorer.problem.predicates - BUILT_IN
    if not all(fit.world.table(predicate) for predicate in invented):
        return False
    for move in (*(exchange([law], []) for law in sketch.laws), *retractions(fit)):
        if climber.spent:
            return False
        shorter = climber.fitter.fit(move(sketch))
        if (
            shorter is not None
            and _assertions(shorter) < _assertions(fit)
            and shorter.score.data_bits <= fit.score.data_bits
        ):
            return False
    return True


def _assertions(fit: Fit) -> int:
    return len(fit.sketch.laws) + sum(map(len, fit.core.values()))
