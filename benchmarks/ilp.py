"""`learn theory` beside Popper and Aleph, on their own tasks.

Times are CPU seconds of the whole process. Every program is checked in plain SWI-Prolog. Peers'
results are kept in a file, so a later run needs no peer.
"""

import statistics
import tempfile
from functools import partial
from pathlib import Path

from ilp_peers import Kept, check, run_aleph, run_popper
from ilp_tasks import NOISE_SETTINGS, as_aleph, as_popper, examples_of, splits, write_labelled
from measure import benchmark_parser, intension, print_table

SIZE = ("--prior", "size", "--likelihood", "labelled")
MODELS = ((), ("--noisy",), ("--noise", "unknown"), ("--noisy", "--prior", "size"))
SLOW_SECONDS = 10
REFUSED = "robots-linear"  # Its examples have a syntax error.
FOR_ALEPH = ("trains1", "trains4", "zendo1", "zendo2")
ENDLESS = ("1d_flip", "iggp-polgrimage-goal", "noisy-wn18rr1", "synthesis-filter")
MOLECULES = ("mutagenesis", "carcinogenesis")


def main():
    parser = benchmark_parser(__doc__)
    parser.add_argument("tables", nargs="*", help="popper, aleph, accuracy or timeout (all)")
    parser.add_argument("--popper", metavar="COMMAND", help="how to run Popper")
    parser.add_argument("--aleph", type=Path, metavar="FILE", help="Aleph's aleph_orig.pl")
    parser.add_argument("--keep", type=Path, metavar="FILE", help="peers' results, as JSON")
    parser.add_argument("--only", default="", metavar="TEXT", help="tasks with this in their name")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        options.kept = Kept(options.keep or options.scratch / "peers.json")
        tables = {"popper": popper, "aleph": aleph, "accuracy": accuracy, "timeout": timeout}
        for name in options.tables or tables:
            tables[name](options)


def learn(task, *flags):
    """Return our best program for a task, and the run."""
    run = intension("learn", "theory", task, "--json", *flags, limit=600)
    return run.json["theories"][0]["clauses"], run


def chosen(options, tasks):
    return [task for task in tasks if options.only in task.stem]


def popper_tasks(options, pattern="*"):
    folders = sorted((options.data / "ilp").glob(pattern))
    return chosen(options, (each for each in folders if each.is_dir() and each.name != REFUSED))


def molecule_tasks(options):
    return chosen(options, (options.data / "aleph" / name / f"{name}.b" for name in MOLECULES))


def popper(options):
    rows, speedups = [], {True: [], False: []}
    for task in popper_tasks(options):
        noisy = task.name.startswith("noisy")
        clauses, run = learn(task, *SIZE, *["--noisy"] * noisy)
        files = task / "bk.pl", task / "exs.pl"
        ours = check(clauses, *files)
        row = [task.name, _program(ours), f"{run.cpu_seconds:.2f}", f"{run.megabytes:.0f}"]
        row.append("yes" if run.json["proved_best"] else "")
        running = options.popper and partial(run_popper, options.popper, task, noisy)
        if peer := options.kept.get(f"popper {task.name}", running):
            theirs = options.kept.get(
                f"checked {task.name}", partial(check, peer["clauses"], *files)
            )
            speedup = peer["ends"] / run.cpu_seconds
            speedups[peer["ends"] >= SLOW_SECONDS].append(speedup)
            ends = f"{peer['ends']:.1f}" + ("" if peer["finished"] else " (limit)")
            row += [_program(theirs), f"{peer['best_at'] or 0:.1f}", ends, f"{speedup:.1f}"]
            row.append(_verdict(ours, theirs, noisy))
        rows.append(row)
    header = ["Task", "Size + errors", "Seconds", "MB", "Proved", "Popper's size + errors"]
    print_table([*header, "Prints it", "Ends", "Times faster", "Our program"], rows)
    groups = {f"{SLOW_SECONDS} s or more": speedups[True], "less": speedups[False]}
    summary = [
        (name, len(ratios), f"{statistics.geometric_mean(ratios):.1f}", f"{min(ratios):.1f}")
        for name, ratios in groups.items()
        if ratios
    ]
    print_table(["Popper needs", "Tasks", "Times faster, geometric mean", "Least"], summary)


def aleph(options):
    rows = []
    converted = [task for task in popper_tasks(options) if task.name in FOR_ALEPH]
    for task in converted + molecule_tasks(options):
        examples = examples_of(task)
        path = as_aleph(task, examples, options.scratch / task.stem)
        files = path, write_labelled(path.with_name("labelled.pl"), examples)
        clauses, run = learn(path, *SIZE)
        ours = check(clauses, *files)
        rows.append([task.stem, _program(ours), f"{run.cpu_seconds:.2f}"])
        if peer := options.kept.get(f"aleph {task.stem}", _aleph(options, path)):
            theirs, speedup = check(peer["clauses"], *files), peer["ends"] / run.cpu_seconds
            rows[-1] += [_program(theirs), f"{peer['ends']:.1f}", f"{speedup:.1f}"]
            rows[-1].append(_verdict(ours, theirs, noisy=False))
    header = ["Task", "Size + errors", "Seconds", "Aleph's size + errors", "Ends", "Times faster"]
    print_table([*header, "Our program"], rows)


def accuracy(options):
    rows = []
    for task in molecule_tasks(options) + popper_tasks(options, "*alzheimer*"):
        folds = 3 if task.is_dir() else 5
        results = [_fold(options, task, n, *split) for n, split in enumerate(splits(task, folds))]
        total = len(examples_of(task))
        errors = zip(*results, strict=True)
        rows.append(
            [task.stem, folds, *("" if None in e else f"{1 - sum(e) / total:.3f}" for e in errors)]
        )
    print_table(
        [
            "Task",
            "Folds",
            *(f"`{' '.join(flags)}`" if flags else "No options" for flags in MODELS),
            "Popper",
            "Aleph",
        ],
        rows,
    )


def _fold(options, task, number, training, test):
    """Return each learner's wrong labels on one fold, or `None` for one that was not run."""
    name = f"{task.stem} {number}"
    for_aleph = as_aleph(task, training, options.scratch / f"aleph {name}", NOISE_SETTINGS)
    own, for_popper = for_aleph, None
    if task.is_dir():
        own = as_popper(task, training, options.scratch / f"popper {name}")
        running = options.popper and partial(run_popper, options.popper, own, noisy=True)
        for_popper = options.kept.get(f"popper {name}", running)
    # A Popper bias allows no listed facts, so nothing would fit noisy labels exactly.
    programs = [{"clauses": learn(own, *f)[0]} if f or own.is_file() else None for f in MODELS]
    programs += [for_popper, options.kept.get(f"aleph {name}", _aleph(options, for_aleph))]
    held_out = write_labelled(for_aleph.with_name("test.pl"), test)
    return [each and check(each["clauses"], for_aleph, held_out)["errors"] for each in programs]


def timeout(options):
    rows = []
    for task in (each for each in popper_tasks(options) if each.name in ENDLESS):
        flags = ["--noisy"] * task.name.startswith("noisy")
        _, run = learn(task, *SIZE, *flags, "--effort", 1000, "--timeout", 3)
        rows.append([task.stem, f"{run.seconds:.2f}", f"{run.megabytes:.0f}"])
    print_table(["Task", "Wall seconds with `--timeout 3`", "MB"], rows)


def _aleph(options, path):
    return options.aleph and partial(run_aleph, options.aleph.resolve(), path.with_suffix(""))


def _program(result):
    return f"{result['size']} + {result['errors']}"


def _verdict(ours, theirs, noisy):
    def cost(result):
        return result["size"] + result["errors"] if noisy else (result["errors"], result["size"])

    return (
        "better" if cost(ours) < cost(theirs) else "WORSE" if cost(ours) > cost(theirs) else "equal"
    )


if __name__ == "__main__":
    main()
