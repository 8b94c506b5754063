"""`ask` and `worlds`: whole-process times, and symmetry breaking against the plain encoding."""

import csv
import json
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

from intension.api.beliefs import load_beliefs
from intension.modal.language.program import Program
from intension.modal.language.statements import read_statement
from intension.modal.solving.encoding import Encoding
from intension.modal.solving.search import Search
from intension.runtime.deadline import Deadline
from measure import EXAMPLES, intension, print_table

DIMENSIONS = [w for name in ("size", "color", "ball") for w in ("--dimension", f"{name}=1,2,3,4")]
KINSHIP = EXAMPLES / "modal/kinship.pl"
MORE_KINSHIP = """
descendant(X,Y) :- parent(Y,X).
descendant(X,Z) :- parent(Y,X), descendant(Y,Z).
foremother(X,Y) :- mother(X,Y).
foremother(X,Z) :- mother(X,Y), foremother(Y,Z).
"""
RELATIONAL = [
    ("orders.pl", "possible((taller(X,Y), taller(Y,X)))"),
    ("orders.pl", "possible((taller(X,Y), heavier(Y,X)))"),
    ("kinship.pl", "possible((mother(X,_), grandmother(X,_)))"),
    ("kinship.pl", "possible((ancestor(X,Y), ancestor(Y,X)))"),
    ("kinship.pl", "necessary(forall((ancestor(X,Y), ancestor(Y,Z)), ancestor(X,Z)))"),
    ("kinship.pl", "possible(forall(object(X), parent(_,X)))"),
    ("more", "necessary(forall(foremother(X,Y), ancestor(X,Y)))"),
    ("more", "necessary(forall(ancestor(X,Y), descendant(Y,X)))"),
]


def cost(run):
    return f"{run.seconds:.2f}", f"{run.cpu_seconds:.2f}", f"{run.megabytes:.0f}"


def concept_rows(folder):
    expected = json.loads((EXAMPLES / "concepts/expected.json").read_text())
    del expected["classify.csv"]
    files = {name: EXAMPLES / "concepts" / name for name in expected}
    with files["duplicates_and_singletons.csv"].open() as table:
        rows = [row for row in csv.reader(table) if not row[1].endswith("2")]
    sparse = files["the same, with one world a concept"] = folder / "sparse.csv"
    sparse.write_text("".join(",".join(row) + "\n" for row in rows))
    files = dict(
        sorted(files.items(), key=lambda item: "duplicates" in item[0] or item[1] == sparse)
    )
    statements = list(expected["superset.csv"])
    for name, path in files.items():
        intension("learn", "concept", path, *DIMENSIONS)  # This fills the caches.
        run = intension("ask", path, *statements, *DIMENSIONS, "--size", 4, "--json")
        yield name, *cost(run), f"{max(each['error_bound'] for each in run.json['answers']):.0e}"


def seconds_to_decide(decide, limit):
    started = time.process_time()
    verdict = decide(Deadline(limit))
    return f">{limit:g}" if verdict.satisfiable is None else f"{time.process_time() - started:.2f}"


def relational_rows(folder, size, limit):
    more = folder / "more.pl"
    more.write_text(KINSHIP.read_text() + MORE_KINSHIP)
    for name, statement in RELATIONAL:
        path = more if name == "more" else EXAMPLES / "modal" / name
        run = intension("ask", path, statement, "--max-size", size, "--json")
        (answer,) = run.json["answers"]
        assert answer["error_bound"] == 0
        program = Program(load_beliefs(path).theory, [read_statement(statement).goal])
        sizes = range(1, size + 1)

        def tuned(deadline, program=program, sizes=sizes):
            return Search(program, sizes, deadline).decide(sizes)

        def plain(deadline, program=program, sizes=sizes):
            encoding = Encoding(program, sizes)
            encoding.add_listing(program.goals[0], [])
            return encoding.solver().decide([], deadline)

        times = (seconds_to_decide(each, limit) for each in (tuned, plain))
        yield f"`{statement}`", f"{answer['probability']:.0f}", *cost(run)[:2], *times


def worlds_rows():
    rule = EXAMPLES / "modal/duplicate.pl"
    for options in ["--count"], ["--sample", 1000], []:
        run = intension("worlds", rule, "--size", 4, "--positives", 2, *options)
        number = int(run.out) if options == ["--count"] else run.out.count("\n")
        yield " ".join(map(str, options)) or "streamed", f"{number:,}", *cost(run)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=12, help="objects in relational worlds")
    parser.add_argument("--limit", type=float, default=10, help="seconds for the plain encoding")
    options = parser.parse_args()
    measures = ["seconds", "CPU seconds", "MB"]
    with tempfile.TemporaryDirectory() as folder:
        print_table(["six statements on", *measures, "error bound"], concept_rows(Path(folder)))
        header = [f"up to {options.size} objects", "probability", *measures[:2], "solving", "plain"]
        print_table(header, relational_rows(Path(folder), options.size, options.limit))
    print_table(["duplicates: 2 of 4 objects", "worlds", *measures], worlds_rows())


if __name__ == "__main__":
    main()
