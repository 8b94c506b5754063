import math

from intension import learn_concept
from intension.display.blocks import Bar, Code, Grid, Heading, Text, format_probability
from intension.display.html import render_page


def test_only_certainty_prints_as_0_or_1():
    shown = [*map(format_probability, [0, 1e-300, 0.25, 1 - 1e-9, 1])]
    assert shown == ["0", "1.0e-300", "0.2500", ">0.9999", "1"]
    assert format_probability(0.0, -1000 * math.log(10) + math.log(2)) == "2.0e-1000"


def test_users_text_stays_text_in_html():
    name = "<script>alert(1)</script>"
    grid = Grid([name, "p"], [[name, Bar(0.5)]], code=[name])
    page = render_page(name, [Heading(name), Text(name), Code([name]), grid])
    assert "<script" not in page
    assert page.count("&lt;script&gt;") == 7


def test_a_result_displays_in_a_notebook_with_its_drawings(examples):
    fragment = learn_concept(examples / "concepts" / "toys.csv")._repr_html_()
    assert "<svg" in fragment and "<table" in fragment and "<body" not in fragment
