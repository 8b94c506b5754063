import os
import subprocess
import sys

import numpy as np
import pytest

from intension.errors import InputError
from intension.runtime.cache import cached_arrays
from intension.runtime.disk import write_atomically

KERNEL = """
from intension.runtime.jit import kernel

@kernel
def triple(number):
    return 3 * number

print(triple(14))
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("INTENSION_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def damage(folder):
    for entry in folder.iterdir():
        content = bytearray(entry.read_bytes())
        content[len(content) // 2] ^= 1
        entry.write_bytes(content)


def test_a_damaged_entry_is_computed_again(cache):
    calls = []

    def squares():
        calls.append(1)
        return {"squares": np.arange(500) ** 2}

    cached_arrays("test", 1, squares)
    cached_arrays("test", 1, squares)
    assert len(calls) == 1
    damage(cache)
    assert cached_arrays("test", 1, squares)["squares"].tolist() == [n * n for n in range(500)]
    assert len(calls) == 2


def test_a_cache_that_cannot_be_written_is_no_error(cache):
    cache.write_text("a file, where a folder should be")
    assert cached_arrays("test", 1, lambda: {"one": np.ones(1)})["one"] == 1


def test_kernels_survive_a_race_and_damage(cache, write):
    command = [sys.executable, write("kernel.py", KERNEL)]
    racers = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    assert [racer.communicate()[0] for racer in racers] == [b"42\n"] * 2
    assert len(list(cache.iterdir())) == 1
    damage(cache)
    assert subprocess.check_output(command) == b"42\n"


def test_a_failed_write_keeps_the_old_file(write, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = write("model.pl", "old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        write_atomically(path, "new")
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]
