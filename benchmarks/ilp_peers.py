"""Running Popper and Aleph, with each improvement stamped with the CPU time it took."""

import json
import os
import re
import shlex
import subprocess
import tempfile
from collections import deque
from pathlib import Path

POPPER_SCORE = re.compile(r"tp:(\d+) fn:(\d+) tn:(\d+) fp:(\d+) size:(\d+)", re.IGNORECASE)
POPPER_RULE = re.compile(r"^[\d.]+s (\w+\(.*\):- .*\.)$")
GRACE = 4 / 3  # Popper looks at its clock only between programs, so it may overrun.
CHECKER = Path(__file__).with_name("ilp_check.pl")


class Kept:
    """Peers' results in a JSON file, so that each is measured once."""

    def __init__(self, path):
        self.path = path

    def get(self, key, run=None):
        """Return the kept result, or else that of `run`, or `None` if there is no peer to run."""
        if key not in self._read() and run is not None:
            result = run()
            self.path.write_text(json.dumps(self._read() | {key: result}, indent=1))
        return self._read().get(key)

    def _read(self):
        return json.loads(self.path.read_text()) if self.path.exists() else {}


def run_popper(command, folder, noisy, seconds=60):
    """Return Popper's last program, its size and errors, and when it printed it and ended."""
    words = [*shlex.split(command), str(folder), "--timeout", str(seconds), *["--noisy"] * noisy]
    result = {"size": None, "errors": None, "best_at": None, "clauses": [], "finished": True}
    with Watched(words, seconds * GRACE) as popper:
        for line in popper.lines():
            if score := POPPER_SCORE.search(line):
                _, missed, _, wrong, size = map(int, score.groups())
                if (size, missed + wrong) != (result["size"], result["errors"]):
                    result |= {"size": size, "errors": missed + wrong, "best_at": popper.cpu()}
                result["clauses"] = []
            elif rule := POPPER_RULE.match(line):
                result["clauses"].append(rule[1])
            elif "TIMEOUT" in line:
                result["finished"] = False
    return result | {"finished": result["finished"] and popper.status == 0, "ends": popper.used}


class Watched:
    """A process whose output is read as it comes, and which dies at a limit of CPU seconds."""

    def __init__(self, words, limit, **options):
        limited = ["prlimit", f"--cpu={round(limit)}", *words]
        self.process = subprocess.Popen(
            limited, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
        )

    def lines(self):
        return (line.rstrip() for line in self.process.stdout)

    def cpu(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _, status, usage = os.wait4(self.process.pid, 0)
        self.status = self.process.returncode = os.waitstatus_to_exitcode(status)
        self.used = usage.ru_utime + usage.ru_stime


def run_aleph(source, stem, seconds=240):
    """Return the clauses that Aleph induces for `stem.b`, and when it ended."""
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder) / "rules.pl"
        goal = f"read_all('{stem.name}'), induce, write_rules('{rules}')"
        words = ["swipl", "-q", "-g", goal, "-t", "halt", str(source)]
        with Watched(words, seconds, cwd=stem.parent, stdin=subprocess.DEVNULL) as aleph:
            deque(aleph.lines(), maxlen=0)
        clauses = re.split(r"(?<=\.)\n", rules.read_text()) if rules.exists() else []
    return {
        "clauses": [" ".join(each.split()) for each in clauses if each.strip()],
        "ends": aleph.used,
    }


def check(clauses, background, examples):
    """Return the size of a program and its wrong labels, by running it in plain SWI-Prolog.

    No learner's own report is used: Popper's is sometimes wrong.
    """
    with tempfile.NamedTemporaryFile("w", suffix=".pl") as program:
        program.write("\n".join(clauses) + "\n")
        program.flush()
        words = ["swipl", "-q", CHECKER, "--", background, examples, program.name]
        done = subprocess.run(words, capture_output=True, text=True, check=True)
    size, errors, total = map(int, done.stdout.split()[-3:])
    return {"size": size, "errors": errors, "examples": total}
