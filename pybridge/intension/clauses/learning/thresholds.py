"""Moving a theory's thresholds to the numbers between those that the language offers."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from intension.clauses.inference import MAX_THRESHOLDS
from intension.clauses.learning.record import Record, Solution
from intension.logic.clauses import Clause
from intension.logic.terms import Struct, Var, struct

__all__ = ["Sharpening"]

_TRIES_EACH_WAY = 16


class Sharpening:
    """Offers a record its best theory with one threshold moved at a time, while that pays."""

    def __init__(self, record: Record) -> None:
        self._record = record

    def run(self) -> Iterator[None]:
        """Yield often, and end when no move improves the best theory."""
        record, before = self._record, None
        while record.best is not before and record.best.explains is not None:
            before = record.best
            for original in before.laws:
                law = original
                for place in range(len(law.body)):
                    law = self._sharpen(law, place)
                    yield

    def _sharpen(self, law: Clause, place: int) -> Clause:
        """Return a law with one literal at its best bound, found in ever finer steps."""
        record = self._record
        test = law.body[place].atom
        compares = test.name in ("=<", ">=") or record.knowledge.runner(test)
        for scale in record.language.scales if compares else ():
            reach = len(scale) // MAX_THRESHOLDS + 1
            while reach and record.best.explains is not None and law in record.best.laws:
                step = -(-reach // _TRIES_EACH_WAY)
                if moved := list(_moved(law, place, scale, range(-reach, reach + 1, step))):
                    law = self._replace(law, moved)
                reach = step if step > 1 else 0
        return law

    def _replace(self, law: Clause, others: Sequence[Clause]) -> Clause:
        """Return the best of some laws if it improves on one in the best theory, or that one."""
        record = self._record
        rest = [each for each in record.best.laws if each != law]
        judged = {other: self._lean([*rest, other]) for other in others}
        other = min(judged, key=lambda each: judged[each].bits)
        return (
            other if judged[other].bits < record.best.bits and record.offer(judged[other]) else law
        )

    def _lean(self, laws: list[Clause]) -> Solution:
        """Return a theory without the laws that its last one makes needless."""
        record, split = self._record, self._record.examples.positives
        beyond = ~record.covers(laws[-1])[:split]
        kept = [law for law in laws[:-1] if (record.covers(law)[:split] & beyond).any()]
        return record.judge([*kept, laws[-1]])


def _moved(law: Clause, place: int, scale: Sequence[float], steps: range) -> Iterator[Clause]:
    """Yield a law with a literal's bound some steps along a scale, if it is a threshold on that."""
    match law.body[place].atom:
        case Struct(relation, (Var() as number, int() | float() as bound)):
            at = bisect_left(scale, bound)
            for step in steps if bound in scale[at : at + 1] else ():
                if step and 0 <= at + step < len(scale):
                    test = law.body[place]._replace(atom=struct(relation, number, scale[at + step]))
                    yield law._replace(body=(*law.body[:place], test, *law.body[place + 1 :]))
