import pytest

from sumparts.hypernyms.hearst import extract_pairs
from sumparts.languages import get_language

russian = get_language("ru")


def pairs(text):
    found = extract_pairs(russian.annotate(russian.tokenise(text)), russian)
    return "; ".join(f"{hyponym}>{hypernym}" for hyponym, hypernym, _ in found.rows()) or "-"


def test_every_trap_gives_its_pairs(inputs):
    lines = (inputs / "hearst/russian.tsv").read_text(encoding="utf-8").splitlines()[1:]
    rows = [line.split("\t") for line in lines]
    assert [pairs(sentence) for _, _, sentence, _ in rows] == [labels for *_, labels in rows]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Он жил в разных странах, особенно в Японии.", "япония>страна"),
        ("Он жил в разных странах, особенно на севере.", "-"),
        ("Нет овощей, в частности моркови.", "морковь>овощ"),
        ("Нет овощей, в т. ч. моркови и лука.", "морковь>овощ; лук>овощ"),
        ("Он гордился детьми, особенно жена.", "-"),
        ("Прилетели птицы, среди которых грачи.", "грач>птица"),
        ("Им нужны врачи больниц, а также другие работники.", "врач больниц>работник"),
        ("Он читал стихи Ахматовой и других поэтов.", "ахматова>поэт"),
        ("Мы ценим такие редкие металлы, как золото.", "золото>редкий металл"),
        ("Он взял ложку и другую тарелку.", "-"),
        ("Он любит футбол и другие виды спорта.", "-"),
        ("Растут такие деревья, как дуб, птицы поют.", "дуб>дерево"),
        ("", "-"),
    ],
)
def test_case_shows_what_belongs_together(sentence, expected):
    assert pairs(sentence) == expected


def test_an_endless_list_is_cut_short():
    assert pairs("волки, " * 20_000 + "лисы и другие хищники").count(">") == 50
