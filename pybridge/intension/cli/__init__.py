"""The `intension` command.

Each command is a module here with `configure(parser)`, which declares its options, and
`run(**options)`, which gets only those that the user gave. Defaults therefore live in one place,
the Python function that the command calls.
"""

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from intension import __version__
from intension.errors import InputError, IntensionError

__all__ = ["main"]

_COMMANDS = {
    "learn concept": "learn concepts from labelled objects in worlds",
    "learn theory": "learn laws from relational facts or labelled examples",
    "learn clusters": "discover kinds of entity and how they relate",
    "learn rules": "learn weighted rules that predict missing facts",
    "ask": "say whether statements are possible or necessary, with a witness",
    "worlds": "list, count or sample the worlds that a rule or theory allows",
    "predict": "answer a query from a saved model",
    "score": "score a theory against data, in bits",
    "curve": "predict labels trial by trial, as a learner would",
    "fit": "fit the concept learner to people's answers",
    "repl": "explore data and models at the Prolog toplevel",
    "reproduce": "rerun the papers' results into one HTML report",
}
_OUTPUT_OPTIONS = ("output", "report", "svg")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status: 2 for bad input, 130 after Ctrl-C."""
    # The matrices here are small, and starting a pool of BLAS threads costs more than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Rules hold ∀ and ≠, whatever the locale.
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        _run(*_parse(words))
        sys.stdout.flush()
    except IntensionError as error:
        print(f"intension: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print("intension: out of memory. Give a smaller input or tighter bounds.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _parse(words: list[str]) -> tuple[Any, dict[str, Any]]:
    """Return the module of the command that `words` name, and the options given."""
    length = 2 if words[:1] == ["learn"] else 1
    name = " ".join(words[:length])
    if name not in _COMMANDS:
        overview = _overview()
        overview.parse_known_args(words)
        overview.error(f"choose a command from: {', '.join(_COMMANDS)}")
    command = import_module(f"intension.cli.{name.replace(' ', '_')}")
    parser = argparse.ArgumentParser(
        prog=f"intension {name}",
        description=f"{_COMMANDS[name][0].upper()}{_COMMANDS[name][1:]}.",
        argument_default=argparse.SUPPRESS,
    )
    command.configure(parser)
    if name != "repl":
        group = parser.add_argument_group("output")
        group.add_argument("--json", action="store_true", help="print one JSON object")
        group.add_argument("--report", metavar="FILE.html", help="also write an HTML report")
    return command, vars(parser.parse_intermixed_args(words[length:]))


def _overview() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:16}{summary}" for name, summary in _COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="intension",
        usage="intension COMMAND [options]",
        description=f"A Bayesian reasoner on logic programs.\n\ncommands:\n{listing}",
        epilog="`intension COMMAND --help` lists a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"intension {__version__}")
    return parser


def _run(command: Any, options: dict[str, Any]) -> None:
    _check_outputs(options)
    as_json, report = options.pop("json", False), options.pop("report", None)
    result = command.run(**options)
    if result is None:
        return
    if report:
        result.report(report)
        print(f"The report is in {report}", file=sys.stderr)
    if as_json:
        print(json.dumps(result.to_json(), ensure_ascii=False, allow_nan=False))
    else:
        result.show()


def _check_outputs(options: dict[str, Any]) -> None:
    """Refuse, before any work is done, to write into a missing folder or over an input."""
    for name in filter(options.get, _OUTPUT_OPTIONS):
        target = os.path.realpath(options[name])
        if os.path.isdir(target) or not os.path.isdir(os.path.dirname(target)):
            raise InputError(
                "cannot be written: name a file in a folder that exists", path=options[name]
            )
        others = [value for key, value in options.items() if key != name]
        for value in (each for v in others for each in (v if isinstance(v, list) else [v])):
            if isinstance(value, str) and os.path.realpath(value) == target:
                cause = "this file is named both as an output and as another argument"
                raise InputError(cause, path=value, mend="write to another file")
