"""A problem and the clauses on offer as input to `asp/theory.lp`.

Predicates and constants go by number, so no user's text reaches clingo.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from intension.facts.joins import EQUALS, variables_of
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate, Struct, Var
from intension.theories.proof.space import Space
from intension.theories.scoring import Scorer

__all__ = ["Encoding"]

_WEIGHT_PER_BIT = 100_000


class Encoding:
    """`text` offers `clauses`, by number. There are `room` facts that could be surplus."""

    def __init__(self, scorer: Scorer, space: Space) -> None:
        self.clauses = space.clauses()
        self.room = 0
        self._scorer, self._space = scorer, space
        predicates = [*sorted(scorer.problem.predicates), *space.classes]
        self._numbers = {predicate: number for number, predicate in enumerate(predicates)}
        # Clauses are priced as if there were as many as can be, and a count pays the difference.
        self._discount = math.log2(space.most_clauses or 1)
        self.text = "\n".join([*self._facts(), *self._offers(len(predicates) + space.unequal)])

    def weight_below(self, prior_bits: float) -> int:
        """Return the most that a theory weighs if its prior is clearly below so many bits."""
        rounding = 2 * (self._space.most_clauses or 0) + 1
        return round((prior_bits - self._scorer.set_bits(0)) * _WEIGHT_PER_BIT) - rounding

    def _facts(self) -> Iterator[str]:
        scorer = self._scorer
        background, complete = scorer.background, scorer.problem.likelihood == "complete"
        yield f"object(0..{background.size - 1})."
        for predicate, table in background.tables.items():
            for name in ("derived", "allowed"):
                yield from self._listed(name, predicate, table.rows.tolist())
        for predicate in self._space.classes:
            yield from self._listed("allowed", predicate, [[n] for n in range(background.size)])
        for predicate, seen in scorer.positives.items():
            tuples = product(range(background.size), repeat=predicate.arity)
            rows = np.array(list(tuples), dtype=np.int32)
            if predicate in scorer.negatives:
                rows = rows[~scorer.negatives[predicate].contains(rows)]
            surplus = scorer.surplus(predicate, rows)
            if complete:
                rows = rows[~surplus]
            else:
                self.room += int(surplus.sum())
                yield from self._listed("surplus", predicate, rows[surplus].tolist())
            yield from self._listed("allowed", predicate, rows.tolist())
            yield from self._listed("observed", predicate, seen.rows.tolist())

    def _offers(self, predicates: int) -> Iterator[str]:
        for count in range(1, (self._space.most_clauses or 0) + 1):
            yield f"order_cost({count},{_weight(self._discount - math.log2(count))})."
        for number, clause in enumerate(self.clauses):
            bits = self._scorer.clause_bits(clause, predicates) - self._discount
            yield f"cost({number},{_weight(bits)})."
            yield self._rule(number, clause)
            head = self._numbers[clause.head.predicate]
            for atom, negated in clause.body:
                if atom.predicate in self._scorer.positives:
                    sign = "negated" if negated else "plain"
                    yield f"calls({number},{head},{self._numbers[atom.predicate]},{sign})."

    def _rule(self, number: int, clause: Clause) -> str:
        atoms = [clause.head, *(atom for atom, _ in clause.body)]
        uses = Counter(name for atom in atoms for name in variables_of(atom))
        negated = variables_of(*(literal.atom for literal in clause.body if literal.negated))
        local = [name for name in negated if uses[name] == 1]
        body = [f"chosen({number})"]
        body += [f"object({name.name})" for name in uses if name not in local]
        for literal in clause.body:
            atom = literal.atom
            if atom.predicate == EQUALS:
                body.append("!=".join(name.name for name in variables_of(atom)))
            else:
                # A conditional literal holds for all values of the variables that are its own.
                own = ",".join(f"object({v.name})" for v in variables_of(atom) if v in local)
                goal = f"{'not ' * literal.negated}holds({self._atom(atom)})"
                body.append(f"{goal}:{own}" if own else goal)
        effect = "struck" if clause.exception else "derived"
        return f"{effect}({self._atom(clause.head)}) :- {';'.join(body)}."

    def _atom(self, atom: Struct) -> str:
        code = self._scorer.background.code
        args = [arg.name if isinstance(arg, Var) else code(arg) for arg in atom.args]
        return self._fact(atom.predicate, args)

    def _listed(self, name: str, predicate: Predicate, rows: list[list[int]]) -> Iterator[str]:
        return (f"{name}({self._fact(predicate, row)})." for row in rows)

    def _fact(self, predicate: Predicate, args: Sequence[int | str]) -> str:
        return f"fact({','.join(map(str, (self._numbers[predicate], *args)))})"


def _weight(bits: float) -> int:
    return round(bits * _WEIGHT_PER_BIT)
