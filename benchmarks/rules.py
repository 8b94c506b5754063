"""Link prediction on the standard splits, beside AnyBURL.

    ./run python benchmarks/rules.py [--anyburl AnyBURL-23-1.jar] [--keep FOLDER] [GRAPH ...]

Both run on one core, and are timed over learning and evaluating. AnyBURL learns for as long as it
is told to, so `--keep` stores its results and reuses them. Take its jar from PyClause:
there is another build of 23-1 whose `Apply` never ends.
"""

import json
import tempfile
from pathlib import Path
from statistics import mean

from measure import benchmark_parser, intension, measure, print_table

TARGET_MRR = {"umls": 0.96, "kinship": 0.93, "family": 0.985, "nations": 0.82, "wn18rr": 0.49}
ANYBURL_SECONDS = {"umls": 60, "kinship": 60, "family": 60, "nations": 10}


def ours(folder, *options):
    splits = ("--valid", folder / "valid.tsv", "--test", folder / "test.tsv")
    return intension("learn", "rules", folder / "train.tsv", *splits, "--json", *options)


def anyburl(jar, folder):
    """Return AnyBURL's filtered MRR, and its wall and CPU seconds."""
    seconds = ANYBURL_SECONDS[folder.name]
    with tempfile.TemporaryDirectory() as scratch:
        common = {
            "PATH_TRAINING": folder / "train.tsv",
            "PATH_VALID": folder / "valid.tsv",
            "PATH_TEST": folder / "test.tsv",
            "WORKER_THREADS": 1,
            "SAFE_PREFIX_MODE": "true",
        }
        stages = {
            "Learn": {"PATH_OUTPUT": "rules", "SNAPSHOTS_AT": seconds},
            "Apply": {
                "PATH_OUTPUT": "ranks",
                "PATH_RULES": f"rules-{seconds}",
                "TOP_K_OUTPUT": 100,
            },
        }
        runs = []
        for stage, settings in stages.items():
            lines = (f"{key} = {value}\n" for key, value in (common | settings).items())
            Path(scratch, "settings").write_text("".join(lines))
            command = ["java", "-Xmx4G", "-cp", jar, f"de.unima.ki.anyburl.{stage}", "settings"]
            runs.append(measure(command, limit=10 * seconds, cwd=scratch))
            if not any(Path(scratch).glob(f"{settings['PATH_OUTPUT']}*")):  # It exits 1 regardless.
                raise RuntimeError(runs[-1].out + runs[-1].err)
        return {
            "mrr": mean(reciprocal_ranks(Path(scratch, "ranks").read_text().splitlines())),
            "seconds": sum(run.seconds for run in runs),
            "cpu_seconds": sum(run.cpu_seconds for run in runs),
        }


def reciprocal_ranks(lines):
    """Score AnyBURL's filtered lists of heads and tails, with ties at their mean rank."""
    for triple, heads, tails in zip(lines[::3], lines[1::3], lines[2::3], strict=True):
        head, _, tail = triple.split()
        for answer, listing in ((head, heads), (tail, tails)):
            words = listing.split()[1:]
            scores = dict(zip(words[::2], map(float, words[1::2]), strict=True))
            if (own := scores.pop(answer, None)) is None:
                yield 0
            else:
                yield 1 / (1 + sum((score > own) + (score == own) / 2 for score in scores.values()))


def peer_result(options, folder):
    kept = options.keep and options.keep / f"anyburl-{folder.name}.json"
    if kept and kept.exists():
        return json.loads(kept.read_text())
    if not options.anyburl or folder.name not in ANYBURL_SECONDS:
        return None
    result = anyburl(options.anyburl.resolve(), folder)
    if kept:
        kept.write_text(json.dumps(result))
    return result


def row(options, name):
    folder = (options.data / "relational" / name).resolve()
    run, peer = ours(folder), peer_result(options, folder)
    found = run.json
    figures = (f"{found[key]:.3f}" for key in ("mrr", "hits1", "hits10", "calibration_error"))
    costs = (f"{found['rules']:,}", f"{run.cpu_seconds:.1f}", f"{run.megabytes:.0f}")
    rival = ("",) * 3
    if peer:
        ratio = peer["cpu_seconds"] / run.cpu_seconds
        rival = (f"{peer['mrr']:.3f}", f"{peer['cpu_seconds']:.0f}", f"{ratio:.1f}")
    return name, TARGET_MRR.get(name, ""), *figures, *costs, *rival


def main():
    parser = benchmark_parser(__doc__)
    parser.add_argument("graphs", nargs="*", default=list(TARGET_MRR))
    parser.add_argument("--anyburl", type=Path, metavar="JAR")
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    parser.add_argument("--sizes", type=int, nargs="*", default=[], help="also try short models")
    options = parser.parse_args()
    header = ("graph", "target", "MRR", "Hits@1", "Hits@10", "calibration error", "rules")
    header += ("CPU seconds", "MB", "AnyBURL MRR", "its CPU seconds", "ratio")
    print_table(header, [row(options, name) for name in options.graphs])
    if options.sizes:
        rows = []
        for name in options.graphs:
            runs = [ours(options.data / "relational" / name, "--size", n) for n in options.sizes]
            rows.append([name, *(f"{run.json['mrr']:.3f}" for run in runs)])
        print_table(["MRR with at most", *(f"{size:,} rules" for size in options.sizes)], rows)


if __name__ == "__main__":
    main()
