"""Searching ever wider bounds, until one is too wide for the work allowed."""

import math
from bisect import bisect_left
from collections.abc import Generator, Iterator
from itertools import takewhile

from intension.facts.programs import is_listed_fact
from intension.logic.terms import struct
from intension.theories.forms import readable
from intension.theories.proof.encoding import Encoding
from intension.theories.proof.space import Space
from intension.theories.scoring import Scorer
from intension.theories.search import Candidate, Effort, Findings, Proof

__all__ = ["prove"]

_MOST_FACTS, _MOST_TUPLES, _WIDEST = 60, 1000, 4
_MOST_RULES, _MOST_INSTANCES = 2500, 120_000
# A sample is solved several times, and each conflict takes longer.
_CONFLICTS, _SAMPLE_CONFLICTS = 60_000, 4_000
_MOST_CONFLICTS = 2**31 - 1
_EPSILON = 1e-6


def prove(scorer: Scorer, effort: Effort, best: Candidate) -> Findings:
    """Yield any theories that clingo finds to beat `best`, then the widest bounds that it searched.

    Large problems yield nothing. Bounds that leave out the best theory are not worth stating.
    """
    prover, searched = _Prover(scorer, effort, best), []
    for space in _spaces(scorer, effort.patience):
        effort.report("proving")
        if effort.deadline.expired or not (yield from prover.exhaust(space)):
            break
        searched.append(space)
    if fitting := [space for space in searched if space.holds(prover.best.clauses)]:
        yield Proof(fitting[-1].describe())


def _spaces(scorer: Scorer, patience: float) -> Iterator[Space]:
    problem, size = scorer.problem, scorer.background.size
    tuples = sum(size**predicate.arity for predicate in problem.observed)
    if len(problem.positives) > _MOST_FACTS * patience or tuples > _MOST_TUPLES * patience:
        return
    if scorer.background_laws or not size or max(p.arity for p in problem.predicates) > _WIDEST:
        return
    yield Space(problem, 0)

    def affordable(space: Space) -> bool:
        # Complete data leave the grounder few true facts to join.
        joins = size**space.variables / (8 if problem.likelihood == "complete" else 1)
        return bool(space.size <= patience * min(_MOST_RULES, _MOST_INSTANCES / joins))

    body = 2 if problem.max_body != 1 and affordable(Space(problem, 2, unequal=True)) else 1
    # Under the grammar prior each predicate in use makes every atom dearer. So a space prices
    # rightly only the theories that use all of it, and those within it are searched first.
    inequalities = (False, True) if problem.prior == "grammar" else (True,)
    spaces = (Space(problem, body, u, latent) for latent in (False, True) for u in inequalities)
    yield from takewhile(affordable, spaces)


class _Prover:
    def __init__(self, scorer: Scorer, effort: Effort, best: Candidate) -> None:
        self.best = best
        self._bits = (best.score or scorer.score(best.clauses)).bits
        self._scorer, self._effort = scorer, effort

    def exhaust(self, space: Space) -> Generator[Candidate, None, bool]:
        """Yield a space's better theories, and return whether it can hold no more.

        Clingo minimises the prior alone. A theory that beats the one it finds must then make
        fewer unobserved facts true, so it is asked again with room for fewer.
        """
        from intension.logic.asp import Solver

        scorer, encoding = self._scorer, Encoding(self._scorer, space)
        if (weight := encoding.weight_below(self._bits)) < 0:
            return True
        room = encoding.room
        # Unsatisfiable cores bound a sum of a few whole numbers quickly, and others slowly.
        strategy = "bb" if room or scorer.problem.prior == "grammar" else "usc,oll,stratify"
        options = [f"--opt-mode=opt,{weight}", f"--opt-strategy={strategy}"]
        solver = Solver(["theory"], encoding.text, options)
        allowed = self._effort.patience * (_SAMPLE_CONFLICTS if room else _CONFLICTS)
        conflicts = math.ceil(min(allowed, _MOST_CONFLICTS))
        while room >= 0:
            padding = encoding.room - room
            sizes = (1 << place for place in range(encoding.room.bit_length()))
            assumed = [(struct("padding", size), bool(padding & size)) for size in sizes]
            models = list(solver.models(assumed, self._effort.deadline, conflicts))
            if not models:
                return solver.finished
            chosen = {atom.args[0] for atom in models[-1].atoms}
            clauses = [readable(c) for n, c in enumerate(encoding.clauses) if n in chosen]
            clauses.sort(key=lambda clause: (is_listed_fact(clause), clause.exception))
            score = scorer.score(clauses)
            if score.bits < self._bits - _EPSILON:
                self.best = Candidate(tuple(clauses), score, provisional=not solver.finished)
                self._bits = score.bits
                yield self.best
            if not solver.finished:
                return False
            spare = min(self._bits - score.prior_bits, score.data_bits) - _EPSILON
            room = bisect_left(range(room + 1), spare, key=scorer.extension_bits) - 1
        return True
