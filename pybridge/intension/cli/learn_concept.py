"""`intension learn concept`."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from intension.cli.concept_options import add_model_options
from intension.cli.options import add_output, add_run_options

if TYPE_CHECKING:
    from intension.api.result import Result

__all__ = ["configure", "run"]


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data",
        metavar="DATA.csv",
        help="one row for each object: concept and world (both optional), the dimensions, label",
    )
    add_output(parser)
    parser.add_argument("--top", type=int, metavar="N", help="rules to show (5; more in JSON)")
    parser.add_argument(
        "--suggest", action="store_true", help="find the world whose labels would tell most"
    )
    parser.add_argument(
        "--max-size", type=int, metavar="N", help="objects in the largest world (4, or the data's)"
    )
    add_model_options(parser)
    add_run_options(parser)


def run(**options: Any) -> "Result":
    from intension.api.learn_concept import learn_concept

    return learn_concept(**options)
