"""`learn clusters` from end to end."""

import subprocess
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

from intension import learn_clusters
from intension.api.learn_clusters import _checkpoint
from intension.display.blocks import Figure
from intension.files.cluster_model import load_posterior, read_partition
from intension.files.saved import read_prolog


def as_words(clusters):
    return sorted("".join(members) for members in clusters)


@pytest.mark.parametrize(
    ("world", "kinds", "laws"),
    [
        ("one_way", ["acdgi", "befhj"], [(0, 1)]),
        ("mutual", ["abehj", "cdfgi"], [(0, 1), (1, 0)]),
        ("alike", ["adefi", "bcghj"], [(0, 0), (1, 1)]),
        ("chain", ["aegk", "bdhl", "cfij"], [(0, 1), (1, 2)]),
    ],
)
def test_the_lab_worlds(examples, world, kinds, laws):
    result = learn_clusters(examples / f"clusters/blocks_{world}.pl")
    assert as_words(result.clusters["block"]) == kinds
    assert sorted(law.clusters for law in result.laws) == laws
    assert sorted(result.graph().edges()) == [(f"block_{a + 1}", f"block_{b + 1}") for a, b in laws]
    assert result.agreement.agree


def test_the_social_theory(cli, examples):
    found = cli("learn", "clusters", examples / "clusters/social.pl", "--json").json
    assert found["clusters"]["person"] == [
        ["cal", "dora", "eli", "jon", "lena"],
        ["ben", "ines", "kofi", "mei"],
        ["ada", "hugo", "noor"],
    ]
    assert len(found["clusters"]["place"]) == 4


def test_triples_cluster_their_relations_too(cli, write):
    rows = [f"{a}\t{r}\t{b}" for a in "abc" for b in "xyz" for r in ("eats", "hunts")]
    rows += [f"{b}\t{r}\t{a}" for a in "abc" for b in "xyz" for r in ("fears", "flees")]
    path = write("triples.tsv", "\n".join(rows))
    found = cli("learn", "clusters", path, "--alpha", 1, "--beta", 1, "--json").json
    assert as_words(found["clusters"]["entity"]) == ["abc", "xyz"]
    assert found["clusters"]["relation"] == [["eats", "hunts"], ["fears", "flees"]]
    assert found["log_score"] == pytest.approx(np.log(4 / 720 * 1 / 24 / 19**8))


def test_a_run_depends_on_the_seed_but_not_on_row_order_or_jobs():
    rng = np.random.default_rng(0)
    edges = np.argwhere(rng.random((9, 9)) < 0.3).tolist()
    first = learn_clusters(edges, jobs=1)
    again = learn_clusters(edges[::-1], jobs=2)
    assert (first.to_json(), first.samples) == (again.to_json(), again.samples)
    assert first.samples != learn_clusters(edges, seed=1).samples


def test_a_sparse_planted_graph_is_recovered():
    graph = nx.planted_partition_graph(4, 100, 0.2, 0.005, seed=0)
    found = learn_clusters(graph, chains=1, samples=1).clusters["entity"]
    assert sorted(found) == [list(range(start, start + 100)) for start in range(0, 400, 100)]


def test_noise_has_one_cluster():
    graph = nx.gnm_random_graph(400, 3000, seed=0, directed=True)
    assert len(learn_clusters(graph, chains=1, samples=1).clusters["entity"]) == 1


def test_with_no_time_there_is_still_a_whole_partition(examples):
    result = learn_clusters(examples / "clusters/social.pl", timeout=0)
    assert sum(map(len, result.clusters["person"])) == 12
    assert "cut short" in str(result).replace("\n", " ")


def test_the_saved_theory_reads_back_and_runs_in_plain_prolog(tmp_path):
    names = ["O'Neil", "007", "Ünal b", 7]
    path = tmp_path / "model.pl"
    result = learn_clusters([(a, b) for a in names for b in "wxyz"], alpha=1, beta=1, output=path)
    loaded = load_posterior(read_prolog(path))
    assert loaded.clusters() == result.clusters
    assert [loaded.clusters(sample) for sample in loaded.samples] == result.samples
    assert [*read_partition(path).values()] == result.clusters["entity"]
    goal = "probability(link('007',x),P), probability(link(x,7),Q), format('~w ~w',[P,Q])"
    run = subprocess.run(["swipl", "-g", goal, "-t", "halt", path], capture_output=True, text=True)
    assert run.stderr == ""
    assert [*map(float, run.stdout.split())] == pytest.approx([17 / 18, 1 / 18], abs=1e-6)


def test_a_long_run_keeps_its_best_on_disk(examples, tmp_path, monkeypatch):
    posterior = learn_clusters(examples / "clusters/social.pl", samples=1).posterior
    monkeypatch.setattr("intension.api.learn_clusters._CHECKPOINT_SECONDS", 0)
    _checkpoint(posterior.data, tmp_path / "model.pl")(posterior.best)
    assert load_posterior(read_prolog(tmp_path / "model.pl")).clusters() == posterior.clusters()


def test_both_drawings_are_made_and_keep_names_as_text():
    rows = [(a, "<eats>", b) for a in ("$a$", "b&", "c") for b in "xyz"]
    figures = [block for block in learn_clusters(rows).blocks() if isinstance(block, Figure)]
    matrix, graph = ("".join(ElementTree.fromstring(f.draw()).itertext()) for f in figures)
    assert "<eats>" in matrix
    assert "$a$" in matrix
    assert "entity_2" in graph


@pytest.mark.parametrize("option", [("--alpha", "0"), ("--beta", "nan"), ("--chains", "0")])
def test_bad_options_exit_with_one_message(cli, examples, option):
    status, _, error = cli("learn", "clusters", examples / "clusters/social.pl", *option)
    assert (status, error.count("\n")) == (2, 1)
    assert option[0][2:] in error


def test_umls_shows_the_five_concepts(shared_data):
    found = learn_clusters(shared_data / "relational/umls-kemp/triples.tsv", chains=2, jobs=1)
    concepts = [
        {"Alga", "Amphibian", "Animal", "Archaeon", "Bacterium", "Bird"},
        {"Carbohydrate", "Chemical", "Eicosanoid", "Steroid"},
        {"Biologic_Function", "Cell_Function", "Genetic_Function", "Mental_Process"},
        {"Antibiotic", "Enzyme", "Hormone", "Pharmacologic_Substance", "Vitamin"},
        {"Disease_or_Syndrome", "Neoplastic_Process", "Pathologic_Function"},
    ]
    homes = [n for c in concepts for n, k in enumerate(found.clusters["entity"]) if c <= set(k)]
    assert len(set(homes)) == 5


def test_no_alyawarra_cluster_mixes_sections(shared_data):
    folder = shared_data / "relational/alyawarra-kemp"
    rows = [line.split("\t") for line in (folder / "entities.tsv").read_text().splitlines()]
    sections = {name: section for name, section, *_ in rows}
    for members in learn_clusters(folder, chains=1, samples=1).clusters["entity"]:
        assert len({sections[name] for name in members}) == 1
