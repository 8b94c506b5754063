"""The speed-up from a second local process, and from two Dask workers on the loopback address."""

import sys

import dask
from distributed import LocalCluster

from measure import benchmark_parser, intension, print_table

LOOPBACK = "127.0.0.1"


def main():
    data = benchmark_parser(__doc__).parse_args().data
    if not data.is_dir():
        print(f"Skipped: needs the published data sets in {data}")
        return
    jobs = {
        "Four chains on UMLS": ["learn", "clusters", data / "relational/umls-kemp/triples.tsv"],
        "112 learning curves": ["curve", data / "human/piantadosi2016/trials_list1.csv"],
    }
    rows = []
    # Dask would have its workers hand freed memory back at once, which slows work on arrays.
    dask.config.set({"distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None})
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host=LOOPBACK,
        dashboard_address=f"{LOOPBACK}:0",
        worker_dashboard_address=f"{LOOPBACK}:0",
    ) as cluster:
        ways = [("--jobs", 1), ("--jobs", 2), ("--scheduler", cluster.scheduler_address)]
        for name, command in jobs.items():
            alone, *shared = (intension(*command, *way, "--json") for way in ways)
            gains = [f"{run.seconds:.1f} ({alone.seconds / run.seconds:.1f}×)" for run in shared]
            same = all(run.json == alone.json for run in shared)
            print(name, alone.seconds, *gains, file=sys.stderr)
            rows.append((name, f"{alone.seconds:.1f}", *gains, "yes" if same else "no"))
    print_table(("job", "one process", "`--jobs 2`", "two Dask workers", "same result"), rows)


if __name__ == "__main__":
    main()
