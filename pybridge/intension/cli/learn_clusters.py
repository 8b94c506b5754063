"""`intension learn clusters`."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from intension.cli.options import add_output, add_run_options

if TYPE_CHECKING:
    from intension.api.result import Result

__all__ = ["configure", "run"]


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data",
        nargs="+",
        metavar="DATA",
        help="triples, an edge list, an entity-by-feature table, Prolog facts, or a folder of them",
    )
    add_output(parser)
    data = parser.add_argument_group("data")
    data.add_argument("--missing", metavar="FILE", help="cells whose value is not known")
    data.add_argument(
        "--unlisted", choices=("false", "missing"), help="what an unlisted cell is (false)"
    )
    data.add_argument(
        "--types",
        type=lambda text: [name.strip() for name in text.split(",")],
        metavar="A,B,...",
        help="the type of each column, which makes a table one relation over these types",
    )
    data.add_argument("--undirected", action="store_true", help="each link holds both ways")
    model = parser.add_argument_group("model")
    model.add_argument("--alpha", type=float, help="how readily clusters open (inferred)")
    model.add_argument("--beta", type=float, help="the Beta prior on link probabilities (inferred)")
    model.add_argument("--chains", type=int, metavar="N", help="chains to run (4; 2 on large data)")
    model.add_argument("--samples", type=int, metavar="N", help="posterior samples to keep (100)")
    add_run_options(parser)


def run(data: list[str], **options: Any) -> "Result":
    from intension.api.learn_clusters import learn_clusters

    return learn_clusters(*data, **options)
