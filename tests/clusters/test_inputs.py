"""Each shape of input, read as the relations that it means."""

import networkx as nx
import pandas as pd
import pytest

from intension.errors import InputError, LimitError
from intension.files.cluster_data import read_dataset


def described(data):
    """Return `name(types)` → (true cells, other cells), with each cell as its names joined."""

    def named(relation, cells):
        names = [data.types[kind] for kind in relation.types]
        return [" ".join(str(names[axis][n]) for axis, n in enumerate(cell)) for cell in cells]

    return {
        f"{r.name}({','.join(r.types)})": (named(r, r.true), named(r, r.other))
        for r in data.relations
    }


EDGES = {"g(entity,entity)": (["a b", "b c"], [])}
TRIPLES = {"triple(entity,relation,entity)": (["a likes b", "b sees a"], [])}
FEATURES = {"has(entity,feature)": (["cat fur", "owl wings"], ["owl fur"])}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\nb,c\n", EDGES),
        ("b c\na b\na b\n", EDGES),
        ("My graph\n\nSource;Target\na;b\nb;c\n", EDGES),
        ("from,to,weight\na,b,1\nb,c,1\nc,a,0\n", EDGES),
        ("a,b,1\nb,c,1\nc,a,NA\n", {"g(entity,entity)": (["a b", "b c"], ["c a"])}),
        (",a,b,c\na,0,1,0\nb,0,0,1\nc,0,0,0\n", EDGES),
        ("0,2\n2,1\n3,1\n", {"g(entity,entity)": (["0 2", "2 1", "3 1"], [])}),
        (
            "n1,n2\nn3,n4\nn4,n5\nn5,n3\n",
            {"g(entity,entity)": (["n1 n2", "n3 n4", "n4 n5", "n5 n3"], [])},
        ),
        ("a\tlikes\tb\nb\tsees\ta\n", TRIPLES),
        ("subject,object,predicate\na,b,likes\nb,a,sees\n", TRIPLES),
        ("head,relation,tail,value\na,likes,b,yes\nb,sees,a,yes\na,sees,a,no\n", TRIPLES),
        ("animal,fur,wings\ncat,1,0\nowl,NA,1\n", FEATURES),
        (";fur;wings\ncat;1,00;No\nowl;;TRUE\n", FEATURES),
        (
            "Person,Film\nann,up\nbob,up\nbob,jaws\n",
            {"g(Person,Film)": (["ann up", "bob jaws", "bob up"], [])},
        ),
        (
            "ann,pen,bob,may\nbob,cup,ann,may\n",
            {"g(g_arg1,g_arg2,g_arg1,g_arg4)": (["ann pen bob may", "bob cup ann may"], [])},
        ),
    ],
)
def test_tables(write, text, expected):
    assert described(read_dataset([write("g.csv", text)])) == expected


def test_types_keep_apart_columns_that_share_names(write):
    data = read_dataset([write("g.csv", "user,item\n1,1\n1,2\n")], types=["user", "item"])
    assert data.types == {"item": (1, 2), "user": (1,)}


def test_prolog_facts_have_their_types_inferred(write):
    text = "likes(ann,tea). likes(bob,jam). knows(ann,cat). knows(cat,bob). tall(cat)."
    assert [*described(read_dataset([write("f.pl", text)]))] == [
        "knows(knows_subject,knows_subject)",
        "likes(knows_subject,likes_object)",
        "tall(knows_subject)",
    ]


def test_a_predicate_of_a_whole_type_names_it_and_adds_its_loners(write):
    data = read_dataset([write("f.pl", "block(a). block(b). block(c). on(a,b).")])
    assert data.types == {"block": ("a", "b", "c")}
    assert described(data) == {"on(block,block)": (["a b"], [])}


def test_a_missing_pattern_spares_listed_cells(write):
    data = read_dataset([write("f.pl", "r(1,1). r(1,2). missing(r(X,X)). missing(r(2,1)).")])
    assert described(data) == {"r(entity,entity)": (["1 1", "1 2"], ["2 1", "2 2"])}


def test_negative_examples_leave_unlisted_cells_open(write):
    data = read_dataset([write("f.pl", "pos(r(a,b)). neg(r(b,a)).")])
    assert not data.relations[0].closed
    assert described(data) == {"r(entity,entity)": (["a b"], ["b a"])}


def test_a_missing_cell_hides_its_value(write):
    data = read_dataset([write("g.csv", "a,b\nb,c\n")], write("held.csv", "b,c\nc,c\n"))
    assert described(data) == {"g(entity,entity)": (["a b"], ["b c", "c c"])}


def test_a_folder_joins_triples_features_and_missing_cells(write):
    write("d/triples.tsv", "cat\tfur\towl\n")
    write("d/attributes.tsv", "entity\tfur\twings\ncat\t1\t0\nowl\tNA\t1\n")
    data = read_dataset([write("d/missing.tsv", "owl\tfur\tcat\n").parent])
    triples = {"triple(entity,relation,entity)": (["cat fur owl"], ["owl fur cat"])}
    assert described(data) == FEATURES | triples


def test_graphs_keep_lone_nodes_direction_and_relations():
    graph = nx.Graph([("a", "b")])
    graph.add_node("c")
    data = read_dataset([graph])
    assert data.types == {"entity": ("a", "b", "c")}
    assert data.relations[0].undirected
    assert described(data) == {"link(entity,entity)": (["a b", "b a"], [])}
    labelled = nx.MultiDiGraph(
        [("a", "b", {"relation": "likes"}), ("b", "a", {"relation": "sees"})]
    )
    assert described(read_dataset([labelled])) == TRIPLES


def test_data_frames():
    frame = pd.DataFrame({"animal": ["cat", "owl"], "fur": [1, None], "wings": [False, True]})
    assert described(read_dataset([frame])) == FEATURES
    unnamed = pd.DataFrame([("a", "b"), ("b", "c")])
    assert described(read_dataset([unnamed])) == {"link(entity,entity)": (["a b", "b c"], [])}


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("t.csv", "e,a,b,c,d\nx,1,0,1,0\ny,1,2,0,0\n", 3, "`2` is neither true nor false"),
        ("t.csv", "e,a,b,c,d\nx,1,0,1,0\nx,1,1,0,0\n", 3, "`x` has two rows"),
        ("t.csv", "1,0,1,1,0\n0,0,1,1,0\n", None, "needs a first row"),
        ("t.csv", "source,target,weight\na,b,3\n", 2, "neither true nor false"),
        ("t.csv", "a,b\nc,\nd,e\n", 2, "needs a name in each"),
        ("t.csv", "cat,1,0\nowl,0,1\n", None, "needs a first row"),
        ("t.csv", "source,target,year\na,b,1999\n", None, "columns besides its two ends"),
        ("t.csv", "head,relation,tail,remark\na,r,b,odd\n", 2, "expected 3 columns"),
        ("t.csv", "a\nb\n", 1, "expected 2 columns"),
        ("t.csv", "source,target\n", None, "no rows"),
        ("f.pl", "r(a,b).\nr(X,Y) :- r(Y,X).", 2, "this is a rule"),
        ("f.pl", "r(a,b).\nr(Ann,b).", 2, "has a variable"),
        ("f.pl", "r(a,b). neg(r(a,b)).", None, "both true and false"),
        ("f.pl", "% Nothing yet.", None, "nothing to cluster"),
    ],
)
def test_bad_input_names_its_place_and_cause(write, name, text, line, cause):
    path = write(name, text)
    with pytest.raises(InputError, match=cause) as caught:
        read_dataset([path])
    assert (caught.value.path, caught.value.line) == (path, line)


def test_too_many_cells_are_refused():
    with pytest.raises(LimitError):
        read_dataset([[range(n, n + 8) for n in range(100)]], types=["a"] * 8)


def test_a_column_exported_as_floats_names_the_same_entities(write):
    data = read_dataset([write("g.csv", "1,2.0\n2,3.0\n3,1.0\n")])
    assert described(data) == {"g(entity,entity)": (["1 2", "2 3", "3 1"], [])}


def test_too_many_arguments_are_refused(write):
    with pytest.raises(LimitError, match="more arguments than"):
        read_dataset([write("facts.pl", f"p({'a,' * 70}a).")])


def test_a_first_row_that_could_be_an_edge_is_never_dropped(cli, write):
    path = write("likes.csv", "person,film\nann,up\nbob,up\nbob,jaws\ncy,jaws\n")
    refused = cli("learn", "clusters", path)
    assert refused.status == 2 and "--types person,film" in refused.err
    clusters = cli("learn", "clusters", path, "--types", "person,film", "--json").json["clusters"]
    assert sorted(name for group in clusters["person"] for name in group) == ["ann", "bob", "cy"]
