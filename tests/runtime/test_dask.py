"""A real scheduler and two worker processes, all on the loopback address."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from distributed import Client, LocalCluster

from intension.runtime.workers import Workers

LOOPBACK = "127.0.0.1"
WORKER = [
    *(sys.executable, "-m", "distributed.cli.dask_worker", "--nthreads=1", "--no-nanny"),
    *(f"--host={LOOPBACK}", "--no-dashboard", f"--dashboard-address={LOOPBACK}:0"),
]


@pytest.fixture(scope="module")
def cluster():
    """Yield the scheduler's address, and the workers' processes by their ids."""
    with ExitStack() as stack:
        scheduler = LocalCluster(n_workers=0, host=LOOPBACK, dashboard_address=f"{LOOPBACK}:0")
        address = stack.enter_context(scheduler).scheduler_address
        workers = {}
        for _ in range(2):
            worker = subprocess.Popen([*WORKER, address], stderr=subprocess.DEVNULL)
            workers[stack.enter_context(worker).pid] = worker
            stack.callback(worker.kill)
        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


JOBS = {
    "chains": ["learn", "clusters", "clusters/social.pl"],
    "concepts": ["curve", "concepts/toys.csv"],
}


@pytest.mark.parametrize("job", JOBS)
def test_a_scheduler_gives_the_local_result(cluster, cli, examples, monkeypatch, job):
    monkeypatch.chdir(examples)
    local = cli(*JOBS[job], "--json").json
    assert cli(*JOBS[job], "--json", "--scheduler", cluster[0]).json == local


def test_a_worker_killed_midway_changes_nothing(cluster, examples, tmp_path):
    address, workers = cluster
    data, busy = examples / "clusters" / "social.pl", tmp_path / "busy"

    def chain(seed):
        from intension import learn_clusters

        return learn_clusters(data, seed=seed, chains=1, jobs=1).to_json()

    def stalling_chain(seed):
        if seed == 2 and not busy.exists():
            (tmp_path / "pid").write_text(str(os.getpid()))
            (tmp_path / "pid").rename(busy)
            time.sleep(120)
        return chain(seed)

    with ThreadPoolExecutor() as background:
        remote = background.submit(list, Workers(scheduler=address).map(stalling_chain, range(5)))
        while not (busy.exists() or remote.done()):
            time.sleep(0.01)
        workers[int(busy.read_text())].send_signal(signal.SIGKILL)
        assert remote.result() == [*map(chain, range(5))]
