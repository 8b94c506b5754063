"""Timing whole processes and printing tables, for every benchmark."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "theories"


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    status: int
    out: str
    err: str

    @property
    def json(self):
        if self.status != 0:
            raise RuntimeError(self.err)
        return json.loads(self.out)


def measure(command, *, limit=None, stdin="", **popen_options):
    """Run a command, killing it after `limit` seconds, and return its cost and output."""
    with (
        tempfile.TemporaryFile("w+") as given,
        tempfile.TemporaryFile("w+") as out,
        tempfile.TemporaryFile("w+") as err,
    ):
        given.write(stdin)
        given.seek(0)
        started = time.perf_counter()
        words = [str(word) for word in command]
        process = subprocess.Popen(
            words, stdin=given, stdout=out, stderr=err, process_group=0, **popen_options
        )
        killer = threading.Timer(limit, os.killpg, (process.pid, signal.SIGKILL))
        killer.daemon = True
        killer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        killer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        cpu_seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
        return Run(seconds, cpu_seconds, megabytes, process.returncode, out.read(), err.read())


def intension(*arguments, **options):
    """Measure one `intension` command."""
    return measure([sys.executable, "-m", "intension", *arguments], **options)


def benchmark_parser(description):
    """Return a parser with `--data`, the folder of published data sets."""
    parser = ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    return parser


def print_table(header, rows):
    print(tabulate(rows, header, tablefmt="github", disable_numparse=True), end="\n\n", flush=True)
