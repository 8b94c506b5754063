import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

MAIN_JOB = """
import json, intension
from intension.runtime.paths import EXAMPLES

result = intension.ask(EXAMPLES / "concepts" / "toys.csv", "possible((biggest(X), matching(X)))")
result.report("report.html")
print(json.dumps([str(EXAMPLES), result.answers[0].witness.size]))
"""


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, **options)


def test_a_wheel_built_from_the_sdist_runs_outside_the_checkout(tmp_path):
    python(
        "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT
    )  # The sdist, then its wheel.
    site = tmp_path / "site"
    python(
        "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, *tmp_path.glob("*.whl")
    )
    for folder in ("prolog", "asp", "theories"):
        shipped = site / "intension" / "resources" / folder
        assert files_in(shipped) == files_in(ROOT / folder)
    job = python("-c", MAIN_JOB, cwd=tmp_path, env=dict(os.environ, PYTHONPATH=str(site)))
    examples, witness_size = json.loads(job.stdout)
    assert Path(examples).is_relative_to(site.resolve())
    assert witness_size == 2
    assert "<svg" in (tmp_path / "report.html").read_text()


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}
