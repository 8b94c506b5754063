"""Weighs a statement over every choice of rules for the learned concepts that it names.

A world settles each choice under which it is a witness, so random worlds settle most of them.
clingo then looks for a witness under any choice that is left. Each that it finds settles more, and
one proof that there is none closes all the rest.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import ABSENT, Worlds
from intension.concepts.language.clause_form import as_clause
from intension.concepts.model import ConceptModel
from intension.concepts.worlds import stack
from intension.errors import IntensionError
from intension.logic.asp import Assumption
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate, Term, struct
from intension.modal.language.program import Law, Program, Theory
from intension.modal.learned.joint import Batch, Joint
from intension.modal.learned.screen import Screen
from intension.modal.solving.encoding import PINNED, SORTED, Encoding
from intension.modal.solving.world import value_codes
from intension.modal.tally import Tally
from intension.runtime.deadline import Deadline
from intension.runtime.progress import Progress

__all__ = ["Sweep"]

_RANDOM_WORLDS = (64, 448)
_WITNESSES_A_ROUND = 16
_FURTHER_CONFLICTS = 100
_WORLDS_A_ROUND = 128
_MUTATION_RATE = 0.15
#: Once the probability is close enough, how many more choices to try for the sake of a witness.
_SPARE_CHOICES = 2_000_000


class Sweep:
    """One grounding, and one growing stock of worlds, for goals about the same learned concepts."""

    def __init__(
        self,
        model: ConceptModel,
        theory: Theory,
        concepts: Sequence[str],
        goals: Sequence[Term],
        sizes: range,
        seed: int,
    ) -> None:
        self._theory, self._names, self._domain = theory, concepts, model.universe.domain
        self._concepts = [Predicate(name, 1) for name in concepts]
        self._joint = Joint(model, concepts)
        self._random = np.random.default_rng(seed)
        self._encoding = self._encode(goals, sizes)
        self._solver = self._encoding.solver("symmetry", "hypotheses")
        self._screens: dict[range, list[Screen]] = {}
        self._literals = np.zeros((len(concepts), len(self._joint.space)), np.int32)

    def clauses(self, rules: Sequence[int]) -> tuple[Clause, ...]:
        """Return a choice of rules as the concepts' clauses."""
        formulas = map(self._joint.space.formula, rules)
        return tuple(
            as_clause(n, f, self._domain) for n, f in zip(self._names, formulas, strict=True)
        )

    def weigh(
        self, goal: int, sizes: range, tolerance: float, deadline: Deadline
    ) -> Tally[list[int]]:
        """Return the mass of the choices under which a goal has a witness, and of the others."""
        law, tally, spare = self._encoding.program.goals[goal], Tally[list[int]](), _SPARE_CHOICES
        given = [
            *self._encoding.sized(sizes),
            (SORTED, True),
            (PINNED, True),
            *self._encoding.asking(goal),
        ]
        if sizes not in self._screens:
            self._screens[sizes] = [
                self._screen(self._random_worlds(n, sizes)) for n in _RANDOM_WORLDS
            ]
        with Progress("weighing rules") as progress:
            for number, batch in enumerate(self._joint.batches()):
                self._settle(law, given, batch, self._screens[sizes], tally, deadline)
                progress.advance(len(batch.rules), f"{tally.unsettled:.1e} unsettled")
                if deadline.expired:
                    return tally
                if tally.example is None and number == 0 and self._never(given, deadline):
                    tally.close()
                    return tally
                if tally.unsettled <= tolerance and batch.ceiling > -math.inf:
                    spare -= len(batch.rules)
                    if tally.log_example >= batch.ceiling or spare < 0:
                        return tally
        tally.close()
        return tally

    def _settle(
        self,
        goal: Law,
        given: list[Assumption],
        batch: Batch,
        screens: list[Screen],
        tally: Tally[list[int]],
        deadline: Deadline,
    ) -> None:
        witnessed = np.zeros(len(batch.rules), np.bool_)
        tried, refuted, restricted = 0, False, -1
        while not (refuted or witnessed.all() or deadline.expired):
            left = np.flatnonzero(~witnessed)
            if tried < len(screens):
                witnessed[left] = screens[tried].witnessed(goal, self._concepts, batch.rules[left])
                tried += 1
                continue
            if len(left) == restricted:
                raise IntensionError(
                    "clingo and the kernels disagree on a world: please report this"
                )
            restricted = len(left)
            self._solver.restrict(list(self._outside(batch.rules[left])))
            worlds, refuted = self._witnesses(given, deadline)
            if worlds:
                screens.append(self._screen(self._neighbours(stack(worlds))))
        if witnessed.any():
            best = int(witnessed.argmax())
            tally.offer(batch.rules[best].tolist(), batch.log_probability[best])
        tally.add(np.logaddexp.reduce(batch.log_probability[witnessed]), witnessed=True)
        if refuted:
            tally.add(np.logaddexp.reduce(batch.log_probability[~witnessed]), witnessed=False)

    def _never(self, given: list[Assumption], deadline: Deadline) -> bool:
        """Return whether no choice at all has a witness."""
        self._solver.restrict([])
        return self._solver.decide(given, deadline).satisfiable is False

    def _witnesses(
        self, given: list[Assumption], deadline: Deadline
    ) -> tuple[list[NDArray[np.int16]], bool]:
        """Return witnesses under several of the allowed choices, and whether there are none."""
        worlds: list[NDArray[np.int16]] = []
        others: list[Assumption] = []
        while len(worlds) < _WITNESSES_A_ROUND:
            conflicts = _FURTHER_CONFLICTS if worlds else None
            verdict = self._solver.decide([*given, *others], deadline, conflicts)
            if not verdict.satisfiable:
                return worlds, verdict.satisfiable is False and not worlds
            worlds.append(value_codes(self._encoding.world(verdict.atoms).facts, self._domain))
            chosen = [atom for atom in verdict.atoms if atom.name == "rule"]
            others.append((chosen[len(worlds) % len(chosen)], False))
        return worlds, False

    def _outside(self, choices: NDArray[np.intp]) -> Iterator[list[int]]:
        """Yield the conjunctions of literals that rule out every choice but these."""
        for concept, (known, rules) in enumerate(zip(self._literals, choices.T, strict=True)):
            for rule in np.unique(rules[known[rules] == 0]).tolist():
                known[rule] = self._solver.literal(struct("rule", concept, rule))
        literals = np.take_along_axis(self._literals.T, choices, axis=0)
        literals = literals[np.lexsort(literals.T[::-1])]
        for depth in range(len(self._concepts)):
            starts = np.flatnonzero(np.diff(literals[:, :depth], axis=0).any(axis=1)) + 1
            for group in np.split(literals, starts):
                yield [*group[0, :depth].tolist(), *(-np.unique(group[:, depth])).tolist()]

    def _encode(self, goals: Sequence[Term], sizes: range) -> Encoding:
        space = self._joint.space
        factors = [as_clause(f"$factor {n}", f, self._domain) for n, f in enumerate(space.factors)]
        theory = replace(self._theory, clauses=(*self._theory.clauses, *factors))
        program = Program(theory, goals, also=[factor.head.predicate for factor in factors])
        encoding = Encoding(program, sizes)
        encoding.add_goals()
        for number, factor in enumerate(factors):
            encoding.add_rule(f"factor({number},O)", [encoding.atom(factor.head.predicate, ["O"])])
        for rule, conjuncts in enumerate(space.conjuncts.tolist()):
            encoding.rules += [f"conjunct({rule},{factor})." for factor in set(conjuncts)]
        for number, concept in enumerate(self._concepts):
            encoding.add_rule(encoding.atom(concept, ["O"]), [f"instance({number},O)"])
            encoding.rules += [f"candidate({number},{r})." for r in self._joint.candidates(number)]
        return encoding

    def _screen(self, worlds: Worlds) -> Screen:
        return Screen(self._encoding, self._joint.space, self._domain, worlds)

    def _random_worlds(self, count: int, sizes: range) -> Worlds:
        """Worlds that range from all objects alike to all unrelated, dimension by dimension."""
        shape = self._domain.shape
        alike = self._random.integers(shape, size=(count, 1, len(shape))).repeat(sizes[-1], axis=1)
        alike[np.arange(sizes[-1]) >= self._random.choice(sizes, (count, 1))] = ABSENT
        return self._mutated(alike, 1.2 * self._random.random((count, 1, len(shape))))

    def _neighbours(self, worlds: Worlds) -> Worlds:
        copies = worlds[np.arange(_WORLDS_A_ROUND - len(worlds)) % len(worlds)]
        return np.concatenate([worlds, self._mutated(copies, _MUTATION_RATE)])

    def _mutated(self, worlds: NDArray[np.integer], rate: float | NDArray[np.float64]) -> Worlds:
        redrawn = (self._random.random(worlds.shape) < rate) & (worlds != ABSENT)
        drawn = self._random.integers(self._domain.shape, size=worlds.shape)
        return np.where(redrawn, drawn, worlds).astype(np.int16)
