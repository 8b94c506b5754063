"""How well theories label examples, as a table and as JSON."""

from collections.abc import Mapping

from intension.display.blocks import Block, Grid, Heading
from intension.theories.evaluation import Confusion

__all__ = ["accuracy_blocks", "accuracy_json"]

_COLUMNS = ("examples", "accuracy", "true pos.", "false neg.", "false pos.", "true neg.")


def accuracy_blocks(results: Mapping[str, Confusion]) -> list[Block]:
    rows = [
        (name.replace("_", "-"), f"{result.accuracy:.3f}", *(f"{count:,}" for count in result))
        for name, result in results.items()
    ]
    return [Heading("Accuracy"), Grid(_COLUMNS, rows)] if rows else []


def accuracy_json(results: Mapping[str, Confusion]) -> dict[str, dict[str, float]]:
    return {name: {"accuracy": each.accuracy, **each._asdict()} for name, each in results.items()}
