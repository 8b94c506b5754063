"""Runs the examples of each page in order, in a scratch folder that looks like the checkout.

Blocks fenced as `sh` or `python` are run. So is a `prolog` block that starts with `?- `: its
queries go to the REPL, and its other lines must appear in what comes back.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]+)")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, cli, tmp_path, monkeypatch):
    for folder in ("theories", "prolog"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, code in FENCED.findall(page.read_text()):
        if language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                run_command(shlex.split(line, comments=True), cli)
        elif language == "python":
            exec(compile(code, str(page), "exec"), namespace)
        elif language == "prolog" and code.startswith("?- "):
            run_transcript(code)


def run_command(words, cli):
    if words[:2] == ["./run", "intension"]:
        outcome = cli(*words[2:])
        assert outcome.status == 0, f"{shlex.join(words)}: {outcome.err}"
    elif words and words[0] != "./run":
        subprocess.run(words, check=True, stdin=subprocess.DEVNULL)


def run_transcript(code):
    lines = code.splitlines()
    queries = "\n".join(line[3:] for line in lines if line.startswith("?- "))
    command = [sys.executable, "-m", "intension", "repl"]
    finished = subprocess.run(command, input=queries, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    rest = finished.stdout
    for line in lines:
        if not line.startswith("?- ") and line.strip() != "...":
            assert line.strip() in rest
            rest = rest[rest.index(line.strip()) :]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = FENCED.sub("", page.read_text())
    assert [link for link in LINK.findall(text) if not (page.parent / link).exists()] == []
