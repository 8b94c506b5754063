"""The options that `learn theory` and `score` share: the data, and the model that scores."""

from argparse import ArgumentParser

__all__ = ["add_problem_options"]


def rate(text: str) -> float | str:
    return text if text == "unknown" else float(text)


def add_problem_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data",
        metavar="DATA",
        help="Prolog facts, pos/neg examples, a table, a Popper folder or an Aleph .b file",
    )
    group = parser.add_argument_group("model")
    group.add_argument(
        "--prior", choices=("grammar", "length", "size"), help="the cost of a theory (grammar)"
    )
    group.add_argument(
        "--likelihood",
        choices=("sampled", "complete", "labelled"),
        help="how the data arose (sampled, or labelled if there are negatives)",
    )
    group.add_argument("--background", metavar="FILE", help="clauses that are known and free")
    group.add_argument("--new", metavar="A,B", help="objects whose facts are only partly observed")
    group.add_argument("--noisy", action="store_true", help="labels may be wrong")
    group.add_argument(
        "--noise", type=rate, metavar="RATE", help="labels are wrong at this rate, or `unknown`"
    )
    group.add_argument("--max-vars", type=int, metavar="N", help="variables in a clause (6)")
    group.add_argument("--target", metavar="COLUMN[=CLASS]", help="what to learn from a table")
    group.add_argument("--trust", action="store_true", help="run the background with no sandbox")
