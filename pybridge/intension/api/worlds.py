"""`worlds`: every world that a rule or theory allows, how many there are, or a uniform sample."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from intension.api.beliefs import Source, load_beliefs
from intension.api.result import Json, Result
from intension.concepts.language.clause_form import as_clause
from intension.display.answers import describe_domain, world_figure
from intension.display.blocks import Block, Code, Text
from intension.display.world_lines import WorldLines
from intension.errors import InputError, LimitError
from intension.logic.printer import format_clause, format_terms
from intension.logic.reader import located, parse_term
from intension.logic.terms import Predicate, Struct
from intension.modal.beliefs import Beliefs, ConceptBeliefs
from intension.modal.language.goals import called_by
from intension.modal.language.program import IMPOSSIBLE, Theory
from intension.modal.solving.enumeration import WorldSet
from intension.modal.solving.settle import Sizes
from intension.modal.solving.world import World
from intension.runtime.deadline import Deadline, anytime
from intension.runtime.paths import path_of
from intension.runtime.progress import note

__all__ = ["World", "WorldsResult", "worlds"]

_MAX_HELD = 1_000_000
_WORLDS_IN_A_REPORT = 24


@dataclass(frozen=True)
class WorldsResult(Result):
    """Iterate for the worlds, which are found as they are needed. `count` is set if asked for."""

    title = "Worlds"

    allowed: WorldSet = field(repr=False)
    count: int | None = None
    sample: tuple[World, ...] | None = None
    timeout: float | None = None

    def __iter__(self) -> Iterator[World]:
        if self.sample is not None:
            return iter(self.sample)
        return self.allowed.each(Deadline(self.timeout))

    def show(self) -> None:
        """Print the count, or else each world on a line of its own as soon as it is found."""
        if self.count is not None:
            print(self.count)
            return
        line = None
        for line in map(self._lines().of, self):
            print(line)
        if line is None:
            note(self._none())

    def to_json(self) -> Mapping[str, Json]:
        if self.count is not None:
            return {"count": self.count}
        listed = list(islice(self, _MAX_HELD + 1))
        if len(listed) > _MAX_HELD:
            cause = f"more than {_MAX_HELD:,} worlds are too many for one JSON object"
            raise LimitError(cause, mend="stream them without --json, or use --count or --sample")
        facts = list({fact for world in listed for fact in (*world.facts, *world.derived)})
        text = dict(zip(facts, format_terms(facts), strict=True)).__getitem__
        entries: list[Json] = [
            {
                "size": each.size,
                "facts": [*map(text, each.facts)],
                "derived": [*map(text, each.derived)],
            }
            for each in listed
        ]
        return {"count": len(listed), "sampled": self.sample is not None, "worlds": entries}

    def blocks(self) -> list[Block]:
        if self.count is not None:
            return [Text(f"Worlds of {self.allowed.size} objects: {self.count:,}.")]
        first = list(islice(self, _WORLDS_IN_A_REPORT + 1))
        shown, domain = first[:_WORLDS_IN_A_REPORT], self.allowed.theory.domain
        more = ["% and more"] * (len(first) > len(shown))
        figures = [world_figure(world, domain) for world in shown]
        return (
            [Code([*map(self._lines().of, shown), *more]), *figures]
            if shown
            else [Text(self._none())]
        )

    def _lines(self) -> WorldLines:
        return WorldLines(self.allowed.theory.domain, marked=self.allowed.concept is not None)

    def _none(self) -> str:
        return f"No world of {self.allowed.size} objects fits: clingo has shown that none exists."


def worlds(
    source: Source,
    *,
    size: int,
    positives: int | None = None,
    concept: str | None = None,
    where: str | Struct | None = None,
    count: bool = False,
    sample: int | None = None,
    seed: int = 0,
    timeout: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    **options: Any,
) -> WorldsResult:
    """Return the worlds of `size` objects in which `concept` has `positives` instances.

    `source` and `options` are as for `ask`; of a posterior, the most probable hypothesis is used.
    `where` is a further goal that must be true. With `count` the result holds their number, and
    with `sample` so many independent, uniform draws. Bad input raises `InputError`.

    >>> rule = parse_clauses("small(X) :- value(X, size, 1).")
    >>> worlds(rule, size=4, positives=4, count=True).count
    3876
    """
    Sizes(size).check()
    if positives is not None and positives < 0:
        raise InputError(f"the number of positives must be 0 or more, not {positives}")
    if sample is not None and (count or not 1 <= sample <= _MAX_HELD):
        raise InputError(f"sample from 1 to {_MAX_HELD:,} worlds, or else count them")
    goal = parse_term(where) if isinstance(where, str) else where or "true"
    with anytime(timeout) as deadline, located(path_of(source)):
        run = {"seed": seed, "timeout": timeout, "jobs": jobs, "scheduler": scheduler}
        theory = _most_probable(load_beliefs(source, run, **options))
        allowed = WorldSet(theory, size, concept or _concept(theory, positives), positives, goal)
        return WorldsResult(
            allowed,
            allowed.count(deadline) if count else None,
            None if sample is None else tuple(allowed.sample(sample, seed, deadline)),
            timeout,
        )


def _most_probable(beliefs: Beliefs) -> Theory:
    """Return the best hypothesis, and say what the user did not spell out."""
    theory = beliefs.theory
    if theory.domain:
        note(describe_domain(theory.domain))
    if beliefs.reading:
        note(beliefs.reading)
    if not isinstance(beliefs, ConceptBeliefs):
        if len(beliefs.theories) > 1:
            note(f"using the best theory, of probability {beliefs.theories[0][1]:.3g}")
        return theory
    if (model := beliefs.model) is None:
        return theory
    best = [
        as_clause(name, model.space.formula(posterior.rules[0]), model.universe.domain)
        for name, posterior in model.posteriors.items()
        if Predicate(name, 1) in theory.varying
    ]
    for clause in best:
        note(f"the most probable rule is {format_clause(clause)}")
    return Theory((*best, *theory.clauses), universe=theory.universe, lines=theory.lines)


def _concept(theory: Theory, positives: int | None) -> str | None:
    """Return the concept that is meant: the one predicate of one argument that no other calls."""
    if theory.universe is None and positives is None:
        return None
    helpers = {
        callee
        for head, body, _ in theory.clauses
        for goal in body
        for callee in called_by(goal.atom)
        if head.predicate not in (callee, IMPOSSIBLE)
    }
    unary = sorted(each for each in theory.own if each.arity == 1)
    if len(candidates := [each for each in unary if each not in helpers] or unary) == 1:
        return candidates[0].name
    if positives is None:
        return None
    if not candidates:
        raise InputError("there is no predicate of one argument whose positives could be counted")
    names = ", ".join(each.name for each in candidates)
    raise InputError(f"there are several concepts: {names}", mend="choose one with --concept")
