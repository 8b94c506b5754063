import subprocess
import sys

import pytest

import intension

COMMANDS = [
    *(f"learn {kind}" for kind in ("concept", "theory", "clusters", "rules")),
    *("ask", "worlds", "predict", "score", "curve", "fit", "repl", "reproduce"),
]
HELP = """
import sys
from intension.cli import main

for command in sys.argv[1:]:
    try:
        main([*command.split(), "--help"])
    except SystemExit as stop:
        assert stop.code == 0
assert not {"numpy", "janus_swi", "clingo"} & set(sys.modules)
"""


def test_help_loads_no_heavy_library():
    subprocess.run([sys.executable, "-c", HELP, "", *COMMANDS], check=True, capture_output=True)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_a_python_function(command):
    assert callable(getattr(intension, command.replace(" ", "_")))


def test_every_exported_name_exists():
    assert all(getattr(intension, name) for name in intension.__all__)


@pytest.mark.parametrize("kind", ["concept", "theory", "clusters", "rules"])
def test_a_missing_file_is_one_message(cli, kind):
    outcome = cli("learn", kind, "absent.csv")
    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err.startswith("intension: absent.csv: ") and outcome.err.count("\n") == 1


def test_an_output_never_replaces_the_data(cli, write):
    data = write("facts.pl", "r(1,2).")
    assert cli("learn", "theory", data, "-o", data.parent / "." / data.name).status == 2
    assert data.read_text() == "r(1,2)."


def test_an_output_in_a_missing_folder_is_refused(cli, write, tmp_path):
    outcome = cli("learn", "theory", write("facts.pl", "r(1,2)."), "-o", tmp_path / "no" / "m.pl")
    assert outcome.status == 2 and "folder" in outcome.err
