"""The options of `intension reproduce`."""

from argparse import ArgumentParser
from typing import Any

from intension.cli.options import add_run_options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="parts to rerun (all)")
    parser.add_argument("--data", metavar="DIR", help="published data sets; see docs/reproduce.md")
    add_run_options(parser)
    parser.set_defaults(report="intension-report.html")


def run(**options: Any) -> object:
    from intension.papers.report import reproduce

    return reproduce(**options)
