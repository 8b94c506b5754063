import os
import sys

import pexpect
import pytest

UP = "\x1b[A"


@pytest.fixture
def terminal(write, tmp_path):
    facts = write("facts.pl", "parent(ann,bob). parent(ann,cat).")
    env = dict(os.environ, TERM="xterm", XDG_CONFIG_HOME=str(tmp_path))
    command = ["-m", "intension", "repl", str(facts)]
    with pexpect.spawn(sys.executable, command, env=env, encoding="utf-8", timeout=120) as child:
        child.expect_exact("Things to try")
        child.expect_exact("?- ")
        yield child


def exchange(terminal, typed, expected):
    terminal.send(typed)
    terminal.expect_exact(expected)
    terminal.expect_exact("?- ")


def test_backtracking_completion_history_and_help(terminal):
    terminal.sendline("parent(ann,X).")
    terminal.expect_exact("bob")
    exchange(terminal, ";", "cat")
    exchange(terminal, "help(retract_l\t).\n", "whatever its variables are called")
    exchange(terminal, f"{UP}\n", "whatever its variables are called")
    exchange(terminal, "possible(parent(Mother,_)).\n", "Mother = ")
    terminal.sendeof()
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == 0


@pytest.mark.parametrize("endless", ["repeat, fail", "world(6,_), fail"], ids=["Prolog", "Python"])
def test_ctrl_c_stops_the_query_and_keeps_the_session(terminal, endless):
    exchange(terminal, "add_law(parent(bob,dan)).\n", "true")
    terminal.sendline(f"X is 6 * 7, writeln(X), {endless}.")
    terminal.expect_exact("42")
    terminal.sendintr()
    terminal.expect_exact("Interrupted")
    terminal.expect_exact("?- ")
    exchange(terminal, "parent(bob,X).\n", "dan")
