"""`intension curve`."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from intension.cli.concept_options import add_world_options
from intension.cli.options import add_run_options

if TYPE_CHECKING:
    from intension.api.result import Result


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("trials", metavar="TRIALS.csv", help="labelled worlds, in the order shown")
    parser.add_argument("-o", "--output", metavar="FILE.csv", help="save each row's prediction")
    add = parser.add_argument_group(
        "the learner", "The other options override --parameters."
    ).add_argument
    add("--parameters", metavar="NAME", help="people (default), ideal, or a FILE.pl from `fit -o`")
    add("--language", metavar="NAME", help="first-order, boolean, templates or FILE.pl")
    add("--decay", type=float, metavar="P", help="the prior's factor for each symbol (0.5)")
    add(
        "--likelihood",
        choices=["sampled", "chosen"],
        help="worlds were sampled to fit their labels, or chosen by an experimenter (default)",
    )
    add("--noise", type=float, metavar="P", help="the chance that a label ignores the rule")
    add("--base-rate", type=float, metavar="P", help="the chance that such a label is yes")
    add("--memory", type=float, metavar="B", help="weigh the world seen N ago by N^-B")
    add("--lapse", type=float, metavar="P", help="the chance that an answer is a guess")
    add_world_options(parser)
    add_run_options(parser)


def run(**options: Any) -> "Result":
    from intension.api.curve import curve

    return curve(**options)
