import pytest

from intension.errors import InputError
from intension.files.saved import Section, read_prolog, write_model
from intension.logic.terms import struct


def test_a_comment_cannot_become_a_clause(tmp_path):
    fact = struct("likes", "O'Neil", "007")
    write_model(tmp_path / "m.pl", "theory", "From data\nevil.", [Section("a\revil.", [fact])])
    sentences = read_prolog(tmp_path / "m.pl").require("theory")
    assert [sentence.term for sentence in sentences if sentence.directive is None] == [fact]


def test_a_later_format_is_refused(write):
    with pytest.raises(InputError, match=r"m\.pl:1: this model has format 99"):
        read_prolog(write("m.pl", "intension_model(theory, 99)."))
