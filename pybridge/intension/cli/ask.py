"""The options of `intension ask`."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from intension.cli.concept_options import add_model_options
from intension.cli.options import add_run_options

if TYPE_CHECKING:
    from intension.api.ask import AskResult

__all__ = ["configure", "run"]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="FILE", help="concept data, rules or laws, or what a `learn` saved")
    add(
        "statements", nargs="+", metavar="STATEMENT", help="possible(G), necessary(G) or same(a, b)"
    )
    add("--size", type=int, metavar="N", help="ask about worlds of exactly N objects")
    add("--max-size", type=int, metavar="N", help="or of at most N (concepts: 4; relations: 8)")
    add("--tolerance", type=float, metavar="E", help="the error allowed in a probability (1e-4)")
    add(
        "--svg", metavar="FILE.svg", help="draw the witness; FILE-1.svg, ... for several statements"
    )
    add_model_options(parser)
    add_run_options(parser)


def run(statements: list[str], source: str, **options: Any) -> "AskResult":
    from intension.api.ask import ask

    return ask(source, *statements, **options)
