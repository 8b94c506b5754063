"""The options of the concept model, which every command that learns concepts shares."""

from argparse import ArgumentParser

__all__ = ["add_model_options", "add_world_options"]


def add_world_options(parser: ArgumentParser) -> None:
    """Add `--dimension`, `--ordered` and `--distinct`."""
    group = parser.add_argument_group("concept worlds")
    group.add_argument(
        "--dimension",
        dest="dimensions",
        action="append",
        metavar="NAME=VALUES",
        help="a dimension's values, as size=1,2,3 or 'size=small<large' (those in the file)",
    )
    group.add_argument(
        "--ordered", action="store_true", help="the order of a world's objects matters"
    )
    group.add_argument("--distinct", action="store_true", help="no two objects are identical")


def add_model_options(parser: ArgumentParser) -> None:
    """Add the world options, and those for the language, the prior and the likelihood."""
    add_world_options(parser)
    add = parser.add_argument_group("concept rules").add_argument
    add("--language", metavar="NAME", help="templates (default), boolean, first-order or FILE.pl")
    add("--conjuncts", type=int, metavar="N", help="most conditions in a rule (the language's: 3)")
    add("--decay", type=float, metavar="P", help="the prior's factor for each symbol (0.5)")
    add = parser.add_argument_group("concept likelihood").add_argument
    add(
        "--likelihood",
        choices=["sampled", "chosen"],
        help="worlds were sampled to fit their labels (default), or chosen by an experimenter",
    )
    add(
        "--unlabelled",
        choices=["question", "evidence"],
        help="what a world without any label is (question)",
    )
    add("--noise", type=float, metavar="P", help="the chance that a label ignores the rule (0)")
    add("--base-rate", type=float, metavar="P", help="the chance that such a label is yes (0.5)")
    add("--memory", type=float, metavar="B", help="weigh the world seen N ago by N^-B (0)")
    add(
        "--max-worlds",
        type=int,
        metavar="N",
        help="count worlds of a size exactly up to this many, and estimate beyond (16777216)",
    )
