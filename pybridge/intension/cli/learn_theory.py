"""`intension learn theory`."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from intension.cli.options import add_output, add_run_options
from intension.cli.theory_options import add_problem_options

if TYPE_CHECKING:
    from intension.api.result import Result


def configure(parser: ArgumentParser) -> None:
    add_problem_options(parser)
    parser.add_argument(
        "--query", action="append", metavar="FACT", help="give this fact's probability (repeatable)"
    )
    add_output(parser)
    add_run_options(parser)


def run(**options: Any) -> "Result":
    from intension.api.learn_theory import learn_theory

    return learn_theory(**options)
