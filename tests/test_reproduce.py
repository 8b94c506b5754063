import pytest

QUICK_PARTS = ["modal", "everyday", "induction", "positives", "blocks"]


def test_the_report_is_self_contained_and_bears_the_claims_out(cli, tmp_path):
    page = tmp_path / "report.html"
    parts = cli("reproduce", *QUICK_PARTS, "medical", "--report", page, "--json").json["parts"]
    assert {name: part["agrees"] for name, part in parts.items()} == {
        **dict.fromkeys(QUICK_PARTS, True),
        "medical": None,
    }
    assert "--data" in parts["medical"]["summary"]
    html = page.read_text()
    assert "<svg" in html and "Reconstruction" in html
    assert not any(outside in html for outside in ('src="http', 'href="http', "<script", "<link"))


def test_the_published_conditions_are_learned(cli, shared_data, tmp_path):
    options = ["--data", shared_data, "--report", tmp_path / "report.html", "--json"]
    assert cli("reproduce", "triples", *options).json["parts"]["triples"]["agrees"]


@pytest.mark.parametrize("options", [["nonsense"], ["--data", "no/such/folder"]])
def test_bad_options_are_refused(cli, tmp_path, options):
    assert cli("reproduce", *options, "--report", tmp_path / "report.html").status == 2
