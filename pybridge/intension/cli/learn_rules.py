"""`intension learn rules`."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from intension.cli.options import add_output, add_run_options

if TYPE_CHECKING:
    from intension.api.result import Result


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("train", metavar="TRAIN.tsv", help="a table of head, relation, tail")
    add("--valid", metavar="FILE", help="triples to choose settings and calibrate on")
    add("--test", metavar="FILE", help="triples to report ranks and calibration on")
    add("--size", type=int, metavar="N", help="keep at most this many rules")
    add("--max-length", type=int, metavar="N", help="steps in the longest path (5)")
    add("--clusters", metavar="FILE.pl", help="offer the clusters that `learn clusters` saved")
    add_output(parser)
    add_run_options(parser)


def run(**options: Any) -> "Result":
    from intension.api.learn_rules import learn_rules

    return learn_rules(**options)
