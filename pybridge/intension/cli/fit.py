"""`intension fit`."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from intension.cli.options import add_output, add_run_options

if TYPE_CHECKING:
    from intension.api.result import Result


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("trials", metavar="TRIALS.csv", help="labelled worlds, with human_yes and human_no")
    add(
        "--language",
        dest="languages",
        action="append",
        metavar="NAME",
        help="a language or FILE.pl to fit; repeat to compare (the three built-in ones)",
    )
    add("--folds", type=int, metavar="N", help="folds of concepts (5); 1 holds nothing out")
    add(
        "--groups",
        metavar="FILE.csv",
        help="concept and same_as columns, for concepts to keep in one fold "
        "(concepts.csv beside the trials)",
    )
    add(
        "--fix",
        dest="fixed",
        action="append",
        type=setting,
        metavar="NAME=VALUE",
        help="hold a parameter at a value, as in reliance=0",
    )
    add(
        "--dimension",
        dest="dimensions",
        action="append",
        metavar="NAME=VALUES",
        help="a dimension's values, as for `learn concept`",
    )
    add_output(parser)
    add_run_options(parser)


def setting(text: str) -> tuple[str, float]:
    """Parse NAME=VALUE. argparse puts this function's name in its error message."""
    name, value = text.split("=")
    return name.strip().replace("-", "_"), float(value)


def run(**options: Any) -> "Result":
    from intension.api.fit import fit

    return fit(fixed=dict(options.pop("fixed", ())), **options)
