"""The options of `intension worlds`."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from intension.cli.concept_options import add_model_options
from intension.cli.options import add_run_options

if TYPE_CHECKING:
    from intension.api.worlds import WorldsResult

__all__ = ["configure", "run"]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="FILE", help="rules or laws, concept data, or what a `learn` saved")
    add("--size", type=int, required=True, metavar="N", help="objects in each world")
    add("--positives", type=int, metavar="K", help="how many are instances of the concept (any)")
    add("--concept", metavar="NAME", help="that concept, where the file has several")
    add("--where", metavar="GOAL", help="keep only the worlds in which this is true")
    add("--count", action="store_true", help="print only how many worlds there are")
    add("--sample", type=int, metavar="N", help="draw N worlds uniformly, with replacement")
    add_model_options(parser)
    add_run_options(parser)


def run(**options: Any) -> "WorldsResult":
    from intension.api.worlds import worlds

    return worlds(**options)
