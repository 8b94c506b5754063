"""`learn clusters` on Kemp's tables and on planted graphs, beside HIRM and graph-tool."""

import json
import os
import random
import statistics
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score, average_precision_score

from intension import learn_clusters
from intension.clusters import moves
from intension.clusters.layout import lay_out
from intension.clusters.prediction import Predictor
from intension.clusters.state import State
from intension.files.cluster_data import read_dataset
from intension.files.table import read_table
from intension.runtime.deadline import Deadline
from measure import benchmark_parser, intension, measure, print_table

TABLES = ("umls-kemp", "alyawarra-kemp")
TARGETS = {"umls-kemp": -20_300, "alyawarra-kemp": -28_100}
GROUPINGS = {
    "umls-kemp": [("semantic_group",)],
    "alyawarra-kemp": [("section", "sex"), ("section",)],
}
HIRM_SWEEPS = 3
EQUAL_SECONDS, EQUAL_SEEDS = 1.0, 5


def scores(options, scratch):
    """Log scores at α = β = 1 in five seconds, on shuffled rows. Seed 0 compiles from nothing."""
    rows = []
    for name in TABLES:
        lines, runs = triples_of(options, name).read_text().splitlines(), []
        environment = os.environ | {"INTENSION_CACHE": str(scratch / name)}
        for seed in range(options.seeds):
            random.Random(seed).shuffle(lines)
            (path := scratch / "shuffled.tsv").write_text("\n".join(lines))
            settings = "--alpha", 1, "--beta", 1, "--timeout", 5, "--seed", seed, "--json"
            runs.append(intension("learn", "clusters", path, *settings, env=environment))
        found = [run.json["log_score"] for run in runs]
        reached = f"{sum(score >= TARGETS[name] for score in found)} of {len(found)}"
        spread = (f"{pick(found):.0f}" for pick in (min, statistics.median, max))
        seconds = f"{statistics.median(run.seconds for run in runs):.1f}"
        first = f"{found[0]:.0f} in {runs[0].seconds:.1f} s"
        rows.append((name, TARGETS[name], reached, *spread, seconds, first))
    header = (
        "data",
        "target",
        "seeds reaching it",
        "worst",
        "median",
        "best",
        "seconds",
        "first run",
    )
    print_table(header, rows)


def sweeps(options, scratch):
    """CPU time for one Gibbs sweep at α = β = 1."""
    rows = []
    for name in TABLES:
        found = learn_clusters(triples_of(options, name), alpha=1, beta=1, chains=1, samples=1)
        data = found.posterior.data
        state = State(data, lay_out(data), np.random.default_rng(0), Deadline())
        state.restore(found.posterior.best)
        started = time.process_time()
        for _ in range(500):
            moves.sweep(state)
        ours = (time.process_time() - started) / 500
        theirs = kept(options, f"hirm {name}", options.hirm, hirm_sweep, data, scratch)
        beside = (f"{theirs * 1000:,.0f}", f"{theirs / ours:,.0f}") if theirs else ("skipped", "")
        rows.append((name, f"{ours * 1000:.2f}", *beside))
    print_table(("data", "ms a sweep", "HIRM", "times faster"), rows)


def hirm_sweep(command, data, scratch):
    """Return HIRM's CPU seconds for a sweep, without the time that it takes to load."""
    true = {*map(tuple, data.relations[0].true.tolist())}
    entities, relations = (range(len(data.types[kind])) for kind in ("entity", "relation"))
    cells = product(entities, relations, entities)
    lines = (f"{(a, r, b) in true:d} triple e{a} r{r} e{b}\n" for a, r, b in cells)
    (scratch / "hirm.obs").write_text("".join(lines))
    (scratch / "hirm.schema").write_text("bernoulli triple entity relation entity\n")
    loading, whole = (
        measure([command, "--mode=irm", f"--iters={count}", scratch / "hirm"]).cpu_seconds
        for count in (0, HIRM_SWEEPS)
    )
    return (whole - loading) / HIRM_SWEEPS


def groups(options, _):
    """Adjusted Rand index with the known groups, as median (range) over seeds, on one core."""
    rows = []
    for name in TABLES:
        path = triples_of(options, name)
        runs = (
            learn_clusters(path, timeout=EQUAL_SECONDS, jobs=1, seed=seed).clusters["entity"]
            for seed in range(EQUAL_SEEDS)
        )
        default = intension("learn", "clusters", path, "--json")
        methods = {
            f"Intension, {EQUAL_SECONDS:g} s": [*map(labels_of, runs)],
            f"Intension, defaults ({default.seconds:.1f} s)": [
                labels_of(default.json["clusters"]["entity"])
            ],
        }
        theirs = kept(options, f"graph-tool {name}", options.graph_tool, graph_tool, path) or {}
        methods |= {f"graph-tool, {model}, {EQUAL_SECONDS:g} s": p for model, p in theirs.items()}
        table = read_table(path.with_name("entities.tsv"))
        for columns, (method, partitions) in product(GROUPINGS[name], methods.items()):
            known = [" ".join(row[table.find(c)] for c in columns) for row in table.rows]
            indices = [
                adjusted_rand_score(known, [labels[row[0]] for row in table.rows])
                for labels in partitions
            ]
            count = statistics.median(len(set(labels.values())) for labels in partitions)
            index = f"{statistics.median(indices):.3f} ({min(indices):.2f} to {max(indices):.2f})"
            rows.append((name, " and ".join(columns), method, count, index))
    print_table(("data", "known groups", "method", "clusters", "adjusted Rand index"), rows)


def graph_tool(python, path):
    driver = Path(__file__).with_name("clusters_graph_tool.py")
    return measure([python, driver, path, EQUAL_SECONDS, EQUAL_SEEDS]).json


def held_out(options, _):
    """Ten-fold AUC-PR: a tenth of all cells, true and false, is hidden in turn."""
    rows = []
    for name in TABLES:
        data = read_dataset([triples_of(options, name)])
        axes = [np.array(data.types[kind]) for kind in data.relations[0].types]
        truth = np.zeros([*map(len, axes)], bool)
        truth[tuple(data.relations[0].true.T)] = True
        folds = np.random.default_rng(0).permutation(truth.size).reshape(truth.shape) % 10
        areas = []
        for fold in range(10):
            cells = np.argwhere(folds == fold)
            hidden = np.column_stack([names[at] for names, at in zip(axes, cells.T, strict=True)])
            found = learn_clusters(triples_of(options, name), missing=hidden.tolist()).posterior
            chances = Predictor(found).probabilities(found.data.relations[0], cells)
            areas.append(average_precision_score(truth[folds == fold], chances))
        rows.append((name, f"{np.mean(areas):.3f} ± {np.std(areas):.3f}", f"{truth.mean():.3f}"))
    print_table(("data", "ten-fold AUC-PR", "chance"), rows)


def planted(options, scratch):
    """Directed graphs with ten links an entity, a fifth of them at random; the whole process."""
    rows, rng = [], np.random.default_rng(0)
    for size, count in ((10_000, 20), (100_000, 20), (100_000, 100)):
        starts, strays = rng.integers(size, size=(2, 10 * size))
        alike = rng.integers(size // count, size=10 * size) * count + starts % count
        ends = np.where(rng.random(10 * size) < 0.2, strays, alike)
        names = rng.permutation(size)
        np.savetxt(path := scratch / "links.tsv", names[[starts, ends]].T, "n%d", "\t")
        run = intension("learn", "clusters", path, "--json", "--jobs", options.jobs)
        labels = labels_of(run.json["clusters"]["entity"])
        found = [labels.get(f"n{name}", -1) for name in names]
        index = f"{adjusted_rand_score(np.arange(size) % count, found):.4f}"
        cost = f"{run.seconds:.1f}", f"{run.cpu_seconds:.1f}", f"{run.megabytes:.0f}"
        rows.append((f"{size:,}", f"{10 * size:,}", count, max(found) + 1, index, *cost))
    header = "entities", "links", "planted", "found", "adjusted Rand index", "seconds", "CPU", "MB"
    print_table(header, rows)


def triples_of(options, name):
    return options.data / "relational" / name / "triples.tsv"


def labels_of(clusters):
    return {name: label for label, members in enumerate(clusters) for name in members}


def kept(options, key, command, run, *arguments):
    """Return a peer's result: from `--kept` if it is there, else by running it, else `None`."""
    path = options.kept
    results = json.loads(path.read_text()) if path and path.exists() else {}
    if key not in results and command:
        results[key] = run(command, *arguments)
        if path:
            path.write_text(json.dumps(results))
    return results.get(key)


PARTS = {part.__name__: part for part in (scores, sweeps, groups, held_out, planted)}


def main():
    parser = benchmark_parser(__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS, help="which tables to print (all)")
    parser.add_argument("--hirm", metavar="COMMAND", help="HIRM's C++ program")
    parser.add_argument("--graph-tool", metavar="PYTHON", help="a Python that has graph-tool")
    parser.add_argument("--kept", type=Path, metavar="FILE", help="keep and reuse peers' results")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=1, help="processes for the planted graphs")
    options = parser.parse_args()
    for name in options.parts or PARTS:
        if name != "planted" and not options.data.is_dir():
            print(f"Skipped {name}: no data in {options.data}.\n")
            continue
        print(PARTS[name].__doc__, end="\n\n")
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name](options, Path(scratch))


if __name__ == "__main__":
    main()
