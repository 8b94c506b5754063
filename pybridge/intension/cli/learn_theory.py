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
    parser.add_argument(
        "--clusters", metavar="FILE.pl", help="offer saved clusters as invented predicates"
    )
    parser.add_argument("--max-body", type=int, metavar="N", help="literals in a body (6)")
    parser.add_argument("--effort", type=float, metavar="X", help="search X times as long (1)")
    group = parser.add_argument_group("labelled examples")
    group.add_argument(
        "--widen",
        metavar="A,B",
        help="add to a bias: facts, constants, negation, thresholds, recursion, invention or all",
    )
    group.add_argument("--test", metavar="FILE", help="measure accuracy on these examples")
    group.add_argument("--folds", metavar="N|FILE", help="cross-validate")
    add_output(parser)
    add_run_options(parser)


def run(**options: Any) -> "Result":
    from intension.api.learn_theory import learn_theory

    return learn_theory(**options)
