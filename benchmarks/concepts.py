"""Times concept learning: counting worlds against clingo, whole commands, and larger domains.

Every command starts from an empty cache of its own. Run as `./run python benchmarks/concepts.py`.
"""

import os
import tempfile
import time
from argparse import ArgumentParser
from contextlib import contextmanager, redirect_stderr
from io import StringIO
from pathlib import Path
from statistics import median

import numpy as np

from intension import learn_concept, worlds
from intension.concepts.counting.counts import exact_counts
from intension.concepts.counting.intensions import finite_space
from intension.concepts.domain import Universe
from intension.concepts.language.clause_form import as_clause
from intension.files.concept_table import read_concepts
from intension.files.grammar_file import read_grammar
from measure import EXAMPLES, intension, print_table

CLASSIFY = EXAMPLES / "concepts/classify.csv"
PAIR = EXAMPLES / "concepts/superset.csv"
NAMES = ("size", "color", "ball")


def declared(names, values):
    return [f"{name}={','.join(map(str, range(1, values + 1)))}" for name in names]


@contextmanager
def empty_cache():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["INTENSION_CACHE"] = folder
        yield Path(folder)


def timed(function, *arguments, **options):
    started = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - started, result


def counting(sampled_rules):
    """All counts of all rules, beside clingo's enumeration of a few rules' worlds."""
    domain = read_concepts(PAIR, declared(NAMES, 4)).domain
    universe = Universe(domain)
    with empty_cache():
        space = finite_space(read_grammar("templates", domain), universe)
        every = np.arange(len(space))
        exact_counts(space, every, universe, 1)  # Compiles the kernel.

    def count_all(space):
        with empty_cache():
            return [exact_counts(space, every, universe, size) for size in universe.sizes]

    seconds, counts = timed(count_all, space)
    plain_seconds, _ = timed(count_all, space.take(every))

    def by_clingo(rule):
        clauses = [as_clause("c", space.formula(rule), domain)]
        # A further goal, however idle, makes `worlds` count with clingo instead of the kernels.
        options = {"dimensions": domain.dimensions, "where": "object(_)", "count": True}
        with redirect_stderr(StringIO()):
            found = [
                [worlds(clauses, size=size, positives=k, **options).count for k in range(size + 1)]
                for size in universe.sizes
            ]
        assert found == [table[rule].tolist() for table in counts]

    sample = np.random.default_rng(0).choice(every, sampled_rules, replace=False)
    clingo = timed(lambda: [by_clingo(rule) for rule in sample])[0] / sampled_rules * len(space)
    print_table(
        [f"All c(r,n) for {len(space):,} rules", "seconds", "times faster (target 50,000)"],
        [
            [f"clingo, extrapolated from {sampled_rules} rules", f"{clingo:,.0f}", ""],
            ["kernels", f"{seconds:.2f}", f"{clingo / seconds:,.0f}"],
            ["kernels, without symmetry", f"{plain_seconds:.2f}", f"{clingo / plain_seconds:,.0f}"],
        ],
    )


def four_dimensions(folder):
    """Two concepts on 4 x 4, with count vectors that few worlds have."""
    rng = np.random.default_rng(0)
    lines = ["concept,world,size,color,ball,shape,label"]
    for world, instances in enumerate([4, 2, 3]):
        fixed, paired = rng.integers(1, 5, (2, 4, 4))
        fixed[:instances, :3] = 1, 2, 3
        paired[1], paired[3] = paired[0], paired[5 - instances]
        for name, objects, labels in [
            ("three_values", fixed, (fixed[:, :3] == (1, 2, 3)).all(axis=1)),
            ("duplicate", paired, (paired[:, np.newaxis] == paired).all(axis=2).sum(axis=1) > 1),
        ]:
            for values, label in zip(objects, labels, strict=True):
                lines.append(",".join(map(str, [name, world, *values, label])))
    path = folder / "four.csv"
    path.write_text("\n".join(lines))
    return path


def learn(data, dimensions, *options):
    arguments = [f"--dimension={each}" for each in dimensions]
    return intension("learn", "concept", data, *arguments, *options, "--json", limit=300)


def row(job, run, target=""):
    exact = "exact" if run.json["exact"] else "estimated"
    return [job, exact, f"{run.seconds:.2f}", f"{run.megabytes:.0f}", target]


def largest_gap(estimate, exact):
    """The largest error in any rule's probability, and the margin stated for that concept."""
    gaps = []
    for name, concept in estimate["concepts"].items():
        truth = {rule["text"]: rule["probability"] for rule in exact["concepts"][name]["rules"]}
        gap = max(
            abs(rule["probability"] - truth.get(rule["text"], 0)) for rule in concept["rules"]
        )
        gaps.append((gap, concept["error"]))
    return max(gaps)


def commands():
    paper, rows = declared(NAMES, 4), []
    with empty_cache():
        rows.append(row("3 x 4, six concepts, first run", learn(CLASSIFY, paper), "10 s, 500 MB"))
        rows.append(row("3 x 4, six concepts, again", learn(CLASSIFY, paper), "1.5 s, 500 MB"))
    with empty_cache():
        rows.append(row("3 x 5, first run", learn(PAIR, declared(NAMES, 5)), "10 s, 2 GB"))
        rows.append(row("3 x 5, with noise", learn(PAIR, declared(NAMES, 5), "--noise=0.05")))
    with empty_cache() as folder:
        job = four_dimensions(folder), declared([*NAMES, "shape"], 4)
        estimate, exact = learn(*job), learn(*job, "--max-worlds=200000000")
        rows += [row("4 x 4, first run", estimate, "30 s, 2 GB"), row("4 x 4, every world", exact)]
    with empty_cache():
        for job, data in [("two concepts", PAIR), ("six concepts", CLASSIFY)]:
            seconds = median(timed(learn_concept, data, dimensions=paper)[0] for _ in range(9))
            rows.append([f"3 x 4, {job}, in warm Python", "exact", f"{seconds:.3f}", "", "0.05 s"])
    print_table(["`learn concept`", "posterior", "seconds", "MB", "target"], rows)
    gap, stated = largest_gap(estimate.json, exact.json)
    print(
        f"4 x 4: the largest error in a probability is {gap:.4f}; the stated margin, {stated:.4f}."
    )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--clingo-rules", type=int, default=3, help="rules to time clingo on")
    options = parser.parse_args()
    commands()  # First, as a child's peak memory starts from this process's.
    counting(options.clingo_rules)
