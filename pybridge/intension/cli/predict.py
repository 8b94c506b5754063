"""The options of `intension predict`."""

from argparse import ArgumentParser
from typing import Any


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL.pl", help="what a `learn` saved, or laws by hand")
    parser.add_argument(
        "query",
        metavar="QUERY",
        help="a fact, or a goal such as 'uncle(X, colin)'; for concepts, a table of new worlds",
    )
    parser.add_argument("--given", metavar="FILE", help="further facts, for clusters and rules")
    parser.add_argument("--top", type=int, metavar="N", help="keep the N most probable answers")


def run(**options: Any) -> object:
    from intension.api.predict import predict

    return predict(**options)
