"""The result of `predict`, the same for every kind of model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from intension.api.result import Json, Result
from intension.display.blocks import Bar, Block, Code, Grid, Text
from intension.logic.printer import format_terms
from intension.logic.terms import Struct

__all__ = ["Prediction", "Predictions"]

_EXPLAINED_IN_TEXT = 3


@dataclass(frozen=True)
class Prediction:
    """A fact, its probability, and lines that say what in the model is behind it."""

    fact: Struct
    probability: float
    because: tuple[str, ...] = ()


@dataclass(frozen=True)
class Predictions(Result):
    """Answers to an open query, most probable first; or labels for rows, in the rows' order."""

    title = "Predictions"

    answers: Sequence[Prediction]
    notes: Sequence[str] = ()

    def to_json(self) -> Mapping[str, Json]:
        answers: list[Json] = [
            {"fact": text, "probability": answer.probability, "because": answer.because}
            for text, answer in self._named()
        ]
        return {"answers": answers, "notes": self.notes}

    def blocks(self) -> list[Block]:
        named = self._named()
        rows = [(text, Bar(answer.probability)) for text, answer in named]
        grid = Grid(("fact", "probability"), rows, code=("fact",))
        blocks: list[Block] = [grid if rows else Text("The model gives this query no answer.")]
        for text, answer in named[:_EXPLAINED_IN_TEXT]:
            if answer.because:
                blocks += [Text(f"Why {text}:"), Code(answer.because)]
        return [*blocks, *map(Text, self.notes)]

    def _named(self) -> list[tuple[str, Prediction]]:
        texts = format_terms(answer.fact for answer in self.answers)
        return list(zip(texts, self.answers, strict=True))
