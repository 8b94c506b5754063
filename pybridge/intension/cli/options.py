"""Options that several commands share."""

from argparse import ArgumentParser

__all__ = ["add_output", "add_run_options"]


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE.pl", help="save the model as Prolog")


def add_run_options(parser: ArgumentParser) -> None:
    """Add `--seed`, `--timeout`, `--jobs` and `--scheduler`."""
    group = parser.add_argument_group("running")
    group.add_argument("--seed", type=seed, metavar="N", help="seed for whatever is random (0)")
    group.add_argument("--timeout", type=float, metavar="SECONDS", help="stop with the best so far")
    group.add_argument("--jobs", type=int, metavar="N", help="local processes to use")
    group.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")


def seed(text: str) -> int:
    """Parse a seed. argparse puts this function's name in its error message."""
    if (number := int(text)) < 0:
        raise ValueError(text)
    return number
