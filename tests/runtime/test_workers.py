import os
import signal
import time

import pytest

from intension.errors import InputError
from intension.runtime.deadline import anytime
from intension.runtime.workers import Workers


def test_outcomes_keep_the_order_of_the_items():
    assert list(Workers(2).map(abs, range(0, -9, -1))) == list(range(9))


def test_an_error_in_a_worker_keeps_its_place():
    def refuse(line):
        raise InputError("no good", path="data.csv", line=line)

    with pytest.raises(InputError, match=r"data\.csv:3: no good"):
        list(Workers(2).map(refuse, [3, 4]))


def test_ctrl_c_expires_the_deadline_and_a_second_raises():
    with anytime(None) as deadline:
        assert not deadline.expired
        signal.raise_signal(signal.SIGINT)
        assert deadline.expired and deadline.share(0.5).expired
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
    with anytime(None) as later:
        assert not later.expired


def test_ctrl_c_reaches_the_workers():
    parent = os.getpid()
    with anytime(None) as deadline:

        def search(interrupts):
            if interrupts:
                os.kill(parent, signal.SIGINT)
            while not deadline.expired:
                time.sleep(0.01)
            return "best so far"

        assert list(Workers(2).map(search, [True, False])) == ["best so far"] * 2
