import openpyxl
import pandas
import pytest

from intension.errors import InputError
from intension.files.cluster_data import read_dataset
from intension.files.table import as_constant, as_number, read_table
from intension.files.theory_data import read_problem
from intension.files.triples import read_triples

CLEAN = "world,colour,size,label\nw1,dark red,1,yes\nw1,é,2,\nw2,blue,3,no\n"
HEADER = ["world", "colour", "size", "label"]
ROWS = [["w1", "dark red", "1", "yes"], ["w1", "é", "2", ""], ["w2", "blue", "3", "no"]]

SAVED_AS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "padded": CLEAN.replace(",", " , "),
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "title": "Study 1, second run\n\n" + CLEAN,
    "padded title": "Study 1,,,\n,,,\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "separate accents": CLEAN.replace("é", "e\u0301"),
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "short row": CLEAN.replace("2,\n", "2\n"),
    "repeated header": CLEAN.replace("w2", "world,colour,size,label\nw2"),
    "quoted": "".join('"' + '","'.join(row) + '"\n' for row in [HEADER, *ROWS]),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_clean_table(write, form):
    table = read_table(write("data.csv", SAVED_AS[form]))
    assert (table.header, table.rows) == (HEADER, ROWS)


def test_workbooks_frames_and_lists_give_the_same_table(write, tmp_path):
    book = openpyxl.Workbook()
    typed = [[world, colour, int(size), label or None] for world, colour, size, label in ROWS]
    for row in [["A title"], [], HEADER, *typed]:
        book.active.append(row)
    book.save(tmp_path / "data.xlsx")
    frame = pandas.read_csv(write("data.csv", CLEAN))
    records = [dict(zip(HEADER, row, strict=True)) for row in typed]
    for source in (tmp_path / "data.xlsx", frame, records, [HEADER, *typed]):
        table = read_table(source)
        assert (table.header, table.rows) == (HEADER, ROWS)
    assert read_table(tmp_path / "data.xlsx").lines == [4, 5, 6]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", CLEAN + "w3,red,1,no,extra\n", "t.csv:5: this row has 5 cells"),
        ("t.csv", CLEAN + 'w3,"red,1,no\nw4,red,1,no\n', "t.csv:5: cannot split"),
        ("t.csv", CLEAN.encode("cp1252"), "t.csv:3: the text is not UTF-8"),
        ("t.csv", "a,b,A\n1,2,3\n", "t.csv:1: 2 columns are called `a`"),
        ("t.csv", "\n\n", "t.csv: the table is empty"),
        pytest.param("t.csv", "a," * 50_001, "t.csv:1: .* past the limit", id="wide"),
        ("t.xlsx", CLEAN, "t.xlsx: cannot open this workbook"),
    ],
)
def test_a_bad_table_names_its_line_and_cause(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read_table(write(name, content))


def test_names_become_numbers_only_when_nothing_is_lost():
    names = ["7", "-7", "1.5", "007", "nan", "1e3", "1.50", "1.0", "+7"]
    assert [*map(as_constant, names)] == [7, -7, 1.5, *names[3:]]
    assert [*map(as_number, ["2.0", "2,5", "nan", "1e999", "x"])] == [2, 2.5, None, None, None]


@pytest.mark.parametrize(
    "text",
    [
        "ann\tlikes\tbo b\nbo b\tlikes\t007\n",
        "Relation,Head,Tail\nlikes,ann,bo b\nlikes,bo b,007\n",
        "Head ID,relation_id,tail_id\nann,likes,bo b\nbo b,likes,007\n",
        "person,relationship,other\nann,likes,bo b\nbo b,likes,007\n",
        "p,s,o\nlikes,ann,bo b\nlikes,bo b,007\n",
        'Likings\n\nann likes "bo b"\n"bo b" likes 007\n',
    ],
)
def test_triples_with_or_without_a_header(write, text):
    assert read_triples(write("t.tsv", text)) == [
        ("ann", "likes", "bo b"),
        ("bo b", "likes", "007"),
    ]


@pytest.mark.parametrize("first", ["h,r,t", "s,r,t", "a,rel,b", "dog,type,class", "a,relation,b"])
def test_a_first_triple_is_not_taken_for_a_header(write, first):
    relation = first.split(",")[1]
    path = write("t.csv", f"{first}\nx,{relation},y\ny,{relation},z\n")
    assert len(read_triples(path)) == 3
    assert len(read_problem(path).positives) == 3
    assert len(read_dataset([path]).relations[0].true) == 3


def test_a_header_may_share_a_word_with_a_relation(write):
    assert read_triples(write("t.csv", "subject,type,object\na,type,b\n")) == [("a", "type", "b")]


def test_a_title_and_header_are_not_taken_for_triples(write):
    with pytest.raises(InputError, match=r"t\.csv:2: this looks like a header"):
        read_triples(write("t.csv", "Kin, 2020, draft\nhead,relation,tail\na,r,b\n"))


def test_names_of_groups_of_columns_are_a_title(write):
    table = read_table(write("t.csv", "Cap,,,Stem,\na,b,c,d,e\n1,2,3,4,5\n"))
    assert table.header == [*"abcde"]


def test_a_unit_does_not_turn_measurements_into_names(write):
    rows = "".join(f"{height},{height % 2}\n" for height in range(10))
    with pytest.raises(InputError, match=r"t\.csv:2: `cm` is no number"):
        read_problem(write("t.csv", f"height,class\ncm,0\n{rows}"))


def test_a_short_triple_is_an_error(write):
    with pytest.raises(InputError, match=r"t\.tsv:1: a triple needs"):
        read_triples(write("t.tsv", "a\tr\nb\tr\tc\nc\tr\td\n"))
