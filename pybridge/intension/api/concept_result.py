"""The result of `learn concept`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from intension.api.predict_concept import predict_concept
from intension.api.predictions import Predictions
from intension.api.result import Json, Result
from intension.concepts.data import BLANK, ConceptData, Observations
from intension.concepts.language.clause_form import as_clause
from intension.concepts.language.wording import rule_text, rule_words
from intension.concepts.model import ConceptModel
from intension.concepts.suggest import Suggestion
from intension.display.blocks import (
    Bar,
    Block,
    Code,
    Figure,
    Grid,
    Heading,
    Text,
    format_probability,
)
from intension.display.concept_world import world_svg
from intension.files.concept_model import save_concept_model
from intension.files.table import TableSource
from intension.logic.printer import format_clauses
from intension.runtime.paths import FilePath

__all__ = ["ConceptResult", "LearnedConcept", "Rule", "conflict_text"]

_RULES_SHOWN = 5
# Unless `top` says otherwise, the concepts share so many rules, within limits for each.
_RULES_LISTED, _FEWEST_LISTED, _MOST_LISTED = 12_000, 100, 2000
_ROWS_SHOWN = 40
_WORLDS_DRAWN = 8


@dataclass(frozen=True)
class Rule:
    """A rule in logic, in English and as a clause, with its length in symbols."""

    text: str
    words: str
    clause: str
    length: int
    probability: float
    log_probability: float


@dataclass(frozen=True, eq=False)
class LearnedConcept:
    """One concept's posterior, and what it predicts."""

    name: str
    model: ConceptModel = field(repr=False)
    seen: Observations = field(repr=False)
    listed: int = field(repr=False)

    @property
    def rules_alive(self) -> int:
        """How many rules the data leave possible."""
        return len(self.model.posteriors[self.name].rules)

    @property
    def error(self) -> float:
        """The margin of error (about 95%) of any probability here; 0 if counts are exact."""
        return self.model.posteriors[self.name].error

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """The most probable rules, best first: `top` of them, or else up to 2,000."""
        return self.best(self.listed)

    @cached_property
    def predictions(self) -> tuple[float, ...]:
        """For each of the concept's rows, in file order, the probability of being an instance."""
        return tuple(self.seen.in_file_order(self.probabilities).tolist())

    @cached_property
    def probabilities(self) -> NDArray[np.float64]:
        """The predictions by world and slot."""
        return self.model.predict(self.name, self.seen.worlds)

    def best(self, count: int) -> tuple[Rule, ...]:
        """The `count` most probable rules, best first."""
        posterior, space = self.model.posteriors[self.name], self.model.space
        indices, logs = posterior.rules[:count], posterior.log_probability[:count]
        formulas = [space.formula(index) for index in indices]
        clauses = format_clauses(
            as_clause(self.name, f, self.model.universe.domain) for f in formulas
        )
        return tuple(
            Rule(
                rule_text(rule),
                rule_words(rule),
                clause,
                int(length),
                float(np.exp(log)),
                float(log),
            )
            for rule, clause, length, log in zip(
                formulas, clauses, space.lengths[indices], logs, strict=True
            )
        )


@dataclass(frozen=True, eq=False)
class ConceptResult(Result):
    """What was learned about each concept of a table. `ask` and `worlds` take it as it is."""

    title = "Concepts"

    model: ConceptModel = field(repr=False)
    data: ConceptData = field(repr=False)
    language: str
    #: For each concept that no rule fits: the (world, slot) of a few objects whose labels conflict.
    conflicts: Mapping[str, Sequence[tuple[int, int]]]
    suggestions: Mapping[str, Suggestion]
    top: int | None = None

    @property
    def hypotheses(self) -> int:
        """How many intensions were considered."""
        return len(self.model.space)

    @property
    def exact(self) -> bool:
        return self.model.exact

    @cached_property
    def concepts(self) -> Mapping[str, LearnedConcept]:
        """The concepts that some rule fits."""
        share = _RULES_LISTED // len(self.model.posteriors)
        listed = self.top or min(_MOST_LISTED, max(_FEWEST_LISTED, share))
        return {
            name: LearnedConcept(name, self.model, self.data.concepts[name], listed)
            for name in self.model.posteriors
        }

    def predict(self, worlds: TableSource) -> Predictions:
        """Return the probability that each row of a table of new worlds is an instance."""
        return predict_concept(self.model, worlds)

    def save(self, path: FilePath) -> None:
        """Write the domain and every posterior as a Prolog file."""
        save_concept_model(self.model, path)

    def to_json(self) -> Mapping[str, Json]:
        universe = self.model.universe
        return {
            "hypotheses": self.hypotheses,
            "language": self.language,
            "exact": self.exact,
            "agreement": self.model.space.agreement,
            "domain": {
                each.name: {"values": each.values, "ordered": each.ordered}
                for each in universe.domain.dimensions
            },
            "max_size": universe.max_size,
            "concepts": {name: self._concept_json(name) for name in self.data.concepts},
        }

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [Text(self._summary())]
        for name in self.data.concepts:
            blocks.append(Heading(name))
            blocks += self._conflict(name) if name in self.conflicts else self._learned(name)
        return blocks

    def _concept_json(self, name: str) -> Json:
        seen = self.data.concepts[name]
        if name in self.conflicts:
            return {
                "rules": [],
                "rules_alive": 0,
                "predictions": [None] * int(seen.sizes.sum()),
                "conflict": sorted(int(seen.lines[place]) for place in self.conflicts[name]),
            }
        concept = self.concepts[name]
        answer: dict[str, Json] = {
            "rules": [vars(rule) for rule in concept.rules],
            "rules_alive": concept.rules_alive,
            "predictions": concept.predictions,
            "error": concept.error,
        }
        if suggestion := self.suggestions.get(name):
            answer["suggestion"] = {
                "objects": self.data.domain.decode(suggestion.world),
                "bits": suggestion.bits,
                "proved_best": suggestion.proved_best,
                "predictions": self._expected(name, suggestion),
            }
        return answer

    def _summary(self) -> str:
        universe, space = self.model.universe, self.model.space
        kind = "ordered worlds" if universe.ordered else "worlds"
        objects = "distinct objects" if universe.distinct else "objects"
        sentences = [
            f"Domain: {'; '.join(map(str, universe.domain.dimensions))}.",
            f"{len(space):,} hypotheses ({self.language}), over {kind} of up to "
            f"{universe.max_size} {objects}.",
        ]
        if space.agreement is not None:
            sentences.append(
                "They are the best that a search found, so the posterior is an estimate; "
                f"independent runs agree to {space.agreement:.3f} (of 1)."
            )
        elif not space.exact:
            sentences.append(
                "Rules were compared on a sample of worlds, so a few that differ may count as one."
            )
        if any(each.log_error is not None for each in self.model.posteriors.values()):
            sentences.append("Counts of worlds are estimates.")
        return " ".join([*sentences, *["The posterior is exact."] * self.exact])

    def _learned(self, name: str) -> Iterator[Block]:
        concept = self.concepts[name]
        rules = concept.best(self.top or _RULES_SHOWN)
        yield Text(f"Most probably, an object is an instance when {rules[0].words}:")
        yield Code([rules[0].clause])
        rows = [(Bar(r.probability, r.log_probability), r.length, r.text) for r in rules]
        yield Grid(("probability", "symbols", "rule"), rows)
        remarks = []
        if len(rest := self.model.posteriors[name].log_probability[len(rules) :]):
            log_mass = float(np.logaddexp.reduce(rest))
            mass = format_probability(np.exp(log_mass), log_mass)
            remarks.append(f"The other rules ({len(rest):,}) have probability {mass} in all.")
        if concept.error:
            remarks.append(f"Probabilities are within {concept.error:.2g} (two standard errors).")
        if remarks:
            yield Text(" ".join(remarks))
        yield from self._predictions(concept)
        yield from self._drawings(concept)
        if suggestion := self.suggestions.get(name):
            yield from self._suggestion(name, suggestion)

    def _predictions(self, concept: LearnedConcept) -> Iterator[Block]:
        seen = concept.seen
        places = [tuple(place) for place in np.argwhere(seen.present & (seen.labels == BLANK))]
        if places:
            bars = [Bar(concept.probabilities[place]) for place in places[:_ROWS_SHOWN]]
            yield self._objects(seen, places[:_ROWS_SHOWN], "P(instance)", bars)
        if len(places) > _ROWS_SHOWN:
            yield Text(f"--json has the other {len(places) - _ROWS_SHOWN:,} blank labels.")

    def _drawings(self, concept: LearnedConcept) -> Iterator[Block]:
        seen = concept.seen
        for world, name in enumerate(seen.names[:_WORLDS_DRAWN]):
            captions = [
                f"p = {format_probability(probability)}" if label == BLANK else _label(label)
                for label, probability in zip(
                    seen.labels[world], concept.probabilities[world], strict=True
                )
            ]
            draw = partial(world_svg, self.data.domain, seen.worlds[world], captions=captions)
            yield Figure(draw, f"World {name}")

    def _suggestion(self, name: str, suggestion: Suggestion) -> Iterator[Block]:
        if suggestion.bits < 1e-12:
            yield Text("No world was found that would tell more.")
            return
        domain, bars = self.data.domain, [*map(Bar, self._expected(name, suggestion))]
        claim = "the most of any world" if suggestion.proved_best else "the most that was found"
        yield Text(
            f"Show this world next. Its labels should tell {suggestion.bits:.3g} bits, {claim}."
        )
        objects = domain.decode(suggestion.world)
        rows = [(*values.values(), bar) for values, bar in zip(objects, bars, strict=True)]
        yield Grid((*domain.names, "P(instance)"), rows)
        captions = [f"p = {bar}" for bar in bars]
        yield Figure(partial(world_svg, domain, suggestion.world, captions=captions), "Show next")

    def _expected(self, name: str, suggestion: Suggestion) -> list[float]:
        return list(map(float, self.model.predict(name, suggestion.world[np.newaxis])[0]))

    def _conflict(self, name: str) -> Iterator[Block]:
        seen, places = self.data.concepts[name], self.conflicts[name]
        cause = conflict_text(name, seen, places, self.model.space.exact)
        yield Text(f"{cause[0].upper()}{cause[1:]}.")
        yield self._objects(seen, places, "label", [_label(seen.labels[each]) for each in places])

    def _objects(
        self,
        seen: Observations,
        places: Sequence[tuple[int, int]],
        heading: str,
        cells: Sequence[object],
    ) -> Grid:
        """Some of a concept's rows, with one more column."""
        domain = self.data.domain
        rows = [
            (
                seen.lines[world, slot],
                seen.names[world],
                *domain.decode(seen.worlds[world])[slot].values(),
                cell,
            )
            for (world, slot), cell in zip(places, cells, strict=True)
        ]
        return Grid(("line", "world", *domain.names, heading), rows)


def conflict_text(
    name: str, seen: Observations, places: Sequence[tuple[int, int]], every_rule: bool
) -> str:
    """Says that no rule fits a concept, and which lines are enough to show it."""
    *earlier, last = sorted(int(seen.lines[place]) for place in places)
    rules = "no rule of the language fits" if every_rule else "no rule was found that fits"
    if not earlier:
        return f"{rules} `{name}`: none gives the label on line {last}"
    return (
        f"{rules} `{name}`: the labels on lines {', '.join(map(str, earlier))} and {last} conflict"
    )


def _label(label: int) -> str:
    return "yes" if label else "no"
