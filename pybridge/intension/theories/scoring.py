"""The one scorer: a theory's prior and the data's likelihood, both in bits."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intension.errors import InputError
from intension.facts.joins import Database
from intension.facts.programs import evaluate, is_listed_fact
from intension.facts.tables import Constants, Mask, Relation, Rows, no_rows, tabulate_facts
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate, Struct, Var, variables
from intension.theories.problem import Problem

__all__ = ["Score", "Scorer", "log2_factorial"]


class Score(NamedTuple):
    """−log₂ of the prior and of the likelihood. Impossible data cost infinitely many bits."""

    prior_bits: float
    data_bits: float

    @property
    def bits(self) -> float:
        return self.prior_bits + self.data_bits


def log2_factorial(number: float) -> float:
    return math.lgamma(number + 1) / math.log(2)


class Scorer:
    """Scores theories for one problem.

    `score` runs a program. A search that has already counted what a theory makes true gets the
    same number from `prior_bits` with `extension_bits` or `label_bits`.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def score(self, clauses: Sequence[Clause]) -> Score:
        problem = self.problem
        prior_bits = self.prior_bits(clauses)
        if problem.prover is None:
            return Score(prior_bits, self.data_bits(self.model(clauses)))
        follows = problem.prover(clauses, problem.positives + problem.negatives)
        count = len(problem.positives)
        errors = count - sum(follows[:count]) + sum(follows[count:])
        return Score(prior_bits, self.label_bits(errors))

    # The prior

    def prior_bits(
        self, clauses: Sequence[Clause], listed: Mapping[Predicate, int] | None = None
    ) -> float:
        """Return the cost of a set of clauses, and of as many more ground facts as are `listed`."""
        counts = {predicate: count for predicate, count in (listed or {}).items() if count}
        predicates = self.count_predicates(clauses, counts)
        bits = math.fsum(self.clause_bits(clause, predicates) for clause in clauses)
        bits += math.fsum(count * self.fact_bits(p, predicates) for p, count in counts.items())
        return bits + self.set_bits(len(clauses) + sum(counts.values()))

    def count_predicates(self, clauses: Iterable[Clause], more: Iterable[Predicate] = ()) -> int:
        """Return how many predicates the grammar chooses among. The other priors choose none."""
        if self.problem.prior != "grammar":
            return 1
        used = {atom.predicate for clause in clauses for atom in _atoms(clause)}
        return len(self.problem.predicates.union(used, more))

    def clause_bits(self, clause: Clause, predicates: int | None = None) -> float:
        """Return the cost of one clause, in a language with this many predicates."""
        atoms = _atoms(clause)
        if self.problem.prior == "size":
            return len(atoms)
        args = [arg for atom in atoms for arg in atom.args]
        if self.problem.prior == "length":
            return len(atoms) + len(args) + 1
        self._check_grammatical(clause)
        if predicates is None:
            predicates = self.count_predicates([clause])
        named = sum(isinstance(arg, Var) for arg in args)
        variable_bits = named * (1 + math.log2(self.problem.max_vars))
        constant_bits = (len(args) - named) * (1 + math.log2(len(self.problem.constants) or 1))
        return len(atoms) * (2 + math.log2(predicates)) + variable_bits + constant_bits

    def fact_bits(self, predicate: Predicate, predicates: int | None = None) -> float:
        """Return the cost of any one ground fact of a predicate."""
        return self.clause_bits(Clause(Struct(predicate.name, (0,) * predicate.arity)), predicates)

    def set_bits(self, clauses: int) -> float:
        """Return what the prior adds to the clauses' own costs: the end, less their orders."""
        return 1 - log2_factorial(clauses) if self.problem.prior == "grammar" else 0.0

    def _check_grammatical(self, clause: Clause) -> None:
        if clause.exception:
            mend = "score exceptions with `--prior length`"
            raise InputError("the `grammar` prior has no exceptions", mend=mend)
        limit = self.problem.max_vars
        if clause.body and (count := len(variables(*_atoms(clause)))) > limit:
            cause = f"a clause has {count} variables, and the `grammar` prior allows {limit}"
            raise InputError(cause, mend=f"give `--max-vars {count}`")

    # The likelihood

    def data_bits(self, model: Database) -> float:
        """Return the cost of the data, given all that a theory makes true."""
        missed = sum(len(facts) - _overlap(model, p, facts) for p, facts in self.positives.items())
        wrong = sum(_overlap(model, p, facts) for p, facts in self.negatives.items())
        if self.problem.likelihood == "labelled":
            return self.label_bits(missed + wrong)
        if missed or wrong:
            return math.inf
        surplus = (self.surplus(p, model.table(p).rows).sum() for p in self.problem.observed)
        return self.extension_bits(int(sum(surplus)))

    def surplus(self, predicate: Predicate, rows: Rows) -> Mask:
        """Return which facts of an observed predicate the likelihood charges for being true."""
        unobserved = ~self.positives[predicate].contains(rows)
        if self.problem.likelihood == "complete" and self.problem.new:
            new = [self.background.constants.code(term) for term in self.problem.new]
            unobserved &= ~np.isin(rows, new).any(axis=1)
        return unobserved

    def extension_bits(self, surplus: float) -> float:
        """Return the cost of the data, if they all follow and so do `surplus` other facts."""
        if not surplus:
            return 0.0
        if self.problem.likelihood == "complete":
            return math.inf
        seen = len(self.problem.positives)
        return log2_factorial(seen + surplus) - log2_factorial(seen) - log2_factorial(surplus)

    def label_bits(self, errors: int) -> float:
        """Return the cost of the labels, if a theory gets this many of them wrong."""
        noise = self.problem.noise
        if noise is None:
            return math.inf if errors else 0.0
        if noise == "unknown":
            return float(self._bits_at_unknown_rate[errors])
        right = len(self.problem.positives) + len(self.problem.negatives) - errors
        return -errors * math.log2(noise) - right * math.log2(1 - noise)

    @cached_property
    def _bits_at_unknown_rate(self) -> NDArray[np.float64]:
        """The cost of each number of errors, under a rate uniform from 0 to ½.

        The integral for e errors in n labels is 2 e! (n − e)! / (n + 1)! times the chance of more
        than e heads in n + 1 tosses.
        """
        n = len(self.problem.positives) + len(self.problem.negatives)
        factorials = np.concatenate([[0.0], np.log2(np.arange(1, n + 2)).cumsum()])
        heads = factorials[-1] - factorials - factorials[::-1] - (n + 1)
        more_heads = np.logaddexp2.accumulate(heads[::-1])[::-1][1:]
        bits: NDArray[np.float64] = factorials[-1] - factorials[:-1] - factorials[-2::-1]
        return bits - more_heads - 1

    # The data as tables

    def model(self, clauses: Iterable[Clause]) -> Database:
        """Return all that a theory makes true, with the background."""
        return evaluate([*self.background_laws, *clauses], self.background)

    @cached_property
    def background(self) -> Database:
        """The domain, and the background's ground facts."""
        constants = Constants(self.problem.constants)
        facts = (clause.head for clause in self.problem.background if is_listed_fact(clause))
        return Database(constants, len(constants), tabulate_facts(facts, constants))

    @cached_property
    def background_laws(self) -> tuple[Clause, ...]:
        return tuple(clause for clause in self.problem.background if not is_listed_fact(clause))

    @cached_property
    def positives(self) -> dict[Predicate, Relation]:
        """The observed facts, with a table for every observed predicate."""
        tables = tabulate_facts(self.problem.positives, self.background.constants)
        return {p: tables.get(p) or Relation(no_rows(p.arity)) for p in self.problem.observed}

    @cached_property
    def negatives(self) -> dict[Predicate, Relation]:
        return tabulate_facts(self.problem.negatives, self.background.constants)


def _atoms(clause: Clause) -> list[Struct]:
    return [clause.head, *(literal.atom for literal in clause.body)]


def _overlap(model: Database, predicate: Predicate, facts: Relation) -> int:
    return int(model.table(predicate).contains(facts.rows).sum())
