import gzip

import pytest

from sumparts import DataError
from sumparts.formats.pairs import read_pairs

DATA = """\
  1 The licence comes first, indented.
00000001 05 n 01 animal 0 001 ~ 00000002 n 0000 | a living thing
00000002 05 n 02 dog 0 domestic_dog 0 002 @ 00000001 n 0000 %p 00000003 n 0000 | a pet; "it barks"
00000003 13 n 01 sausage 0 000 | minced meat in a skin
00000004 13 n 02 hot_dog 0 dog 1 001 @ 00000003 n 0000 | a sausage in a roll
"""
INDEX = "dog n 2 1 @ 2 0 00000002 00000004  \n"


def edge(relation, start, end):
    name = f"/a/[/r/{relation}/,{start}/,{end}/]"
    return f'{name}\t/r/{relation}\t{start}\t{end}\t{{"weight": 1.0}}\n'


CONCEPTNET = "".join(
    [
        edge("Antonym", "/c/en/hot", "/c/en/cold"),
        edge("IsA", "/c/en/hot_dog/n/wn/food", "/c/en/snack_food/n"),
        edge("IsA", "/c/en/hot_dog", "/c/en/snack_food"),
        edge("IsA", "/c/fr/chien", "/c/fr/animal"),
        edge("IsA", "/c/fr/chat", "/c/en/animal"),
    ]
)


@pytest.mark.parametrize("name", [".", "data.noun"])
def test_a_princeton_database(tmp_path, name):
    (tmp_path / "data.noun").write_text(DATA)
    (tmp_path / "index.noun").write_text(INDEX)
    pairs = read_pairs(tmp_path / name)
    assert pairs["count"].count() == 0
    assert pairs.drop("count").rows() == [
        ("dog", "animal"),
        ("domestic dog", "animal"),
        ("hot dog", "sausage"),
        ("dog", "sausage"),
    ]


def test_a_wordnet_table(tmp_path):
    table = "headword\tpos\tsynset\thypernym_synsets\ndog\tn\ts1\ts2\nanimal\tn\ts2\t\n"
    (tmp_path / "wordnet.tsv").write_text(table)
    assert read_pairs(tmp_path / "wordnet.tsv").rows() == [("dog", "animal", None)]


@pytest.mark.parametrize(
    ("lang", "pair"), [("en", ("hot dog", "snack food")), ("fr", ("chien", "animal"))]
)
def test_conceptnet_gives_the_isa_edges_of_one_language(tmp_path, lang, pair):
    text = CONCEPTNET.replace("\n", " \r\n \n", 2)
    (tmp_path / "assertions.csv.gz").write_bytes(gzip.compress(text.encode()))
    assert read_pairs(tmp_path / "assertions.csv.gz", lang=lang).rows() == [(*pair, None)]


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("edges.csv", CONCEPTNET[:-9], 5),
        ("data.noun", DATA[:-30], 5),
        ("data.noun", DATA[: DATA.index("\n00000002")], 2),
    ],
)
def test_a_cut_file_names_its_line(tmp_path, name, text, line):
    (tmp_path / name).write_text(text)
    with pytest.raises(DataError, match=f"{name}, line {line}"):
        read_pairs(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "nodes", "pairs", "total"),
    [
        ("plain", 20, 16, 80),
        ("self-pair", 20, 16, 80),
        ("duplicates", 20, 16, 88),
        ("null-words", 28, 20, 99),
        ("quotes", 26, 19, 89),
        ("skewed-counts", 132, 121, 5120),
    ],
)
def test_pair_lists(inputs, name, nodes, pairs, total):
    table = read_pairs(inputs / f"pairs/{name}.tsv")
    assert (len({*table["hyponym"], *table["hypernym"]}), len(table)) == (nodes, pairs)
    assert table["count"].sum() == total


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "no pairs"), ("a\tb\nc\td\ne\n", "line 3: no hypernym"), ("a\tb\t-1\n", "line 1")],
)
def test_bad_pair_lists(tmp_path, text, message):
    (tmp_path / "a.tsv").write_text(text)
    with pytest.raises(DataError, match=message):
        read_pairs(tmp_path / "a.tsv")


def test_counts_may_group_their_thousands(tmp_path):
    (tmp_path / "a.tsv").write_text("a\tb\t1,000\nc\td\t2.500\ne\tf\t3.0\n")
    assert read_pairs(tmp_path / "a.tsv")["count"].to_list() == [1000, 2500, 3]
