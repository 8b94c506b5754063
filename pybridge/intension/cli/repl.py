"""The options of `intension repl`."""

from argparse import ArgumentParser
from collections.abc import Sequence


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="data, laws or a saved model")


def run(files: Sequence[str] = ()) -> None:
    from intension.toplevel.bridge import repl

    repl(*files)
