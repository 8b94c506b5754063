"""`intension score`."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from intension.cli.theory_options import add_problem_options

if TYPE_CHECKING:
    from intension.api.result import Result


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("theory", metavar="THEORY.pl", help="laws, core facts and exceptions")
    add_problem_options(parser)


def run(**options: Any) -> "Result":
    from intension.api.score import score

    return score(**options)
