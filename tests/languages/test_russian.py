import itertools
import unicodedata

import numpy as np
import polars as pl
import pymorphy3
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sumparts import DataError, stages
from sumparts.formats.ratings import read_ratings
from sumparts.languages import get_language
from sumparts.languages.lattice import EDGE, Lattice
from sumparts.languages.russian import memory
from sumparts.languages.russian.dictionary import load_dictionary
from sumparts.languages.russian.readings import find_readings
from sumparts.languages.tokens import Tag

russian = get_language("ru")
quick = settings(max_examples=30, deadline=None, derandomize=True)

DICTIONARY_FORMS = {
    "yo": "чёрный ящик, чёрный ящик, чёрный ящик, тёмная лошадка, тёмная лошадка",
    "stress-marks": "белая ворона, белая ворона, медовый месяц",
    "decomposed": "чайная ложка, чайная ложка, чёрный ящик",
    "pluralia-tantum": (
        "песочные часы, песочные часы, розовые очки, бешеные деньги, садовые ножницы"
    ),
    "adjective-or-name": "гиалуроновая кислота, берёзовая роща, ахиллесова пята, львиная доля",
    "variant-lemma": "семейное счастье, вишнёвое варенье, овсяное печенье",
    "noun-or-verb": "нержавеющая сталь, доменная печь, ручная пила",
    "genitive-modifier": "точка зрения, камень преткновения, круг вопросов",
    "latin-lookalikes": "белая ворона, круглый стол, wi-fi роутер",
}


def keys(*phrases):
    return russian.normalise(pl.Series(phrases, dtype=pl.String)).to_list()


def inflections(phrase):
    return russian.inflections(pl.Series([phrase]))[0].to_list()


def annotated(text):
    tokens = russian.annotate(russian.tokenise(text))
    return tokens.types[tokens.ids]


@pytest.fixture
def mined(tmp_path):
    def mine(text, name="corpus.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return stages.candidates(tmp_path / name, lang="ru", min_count=1, threads=1)

    return mine


@pytest.mark.parametrize("name", DICTIONARY_FORMS)
def test_traps_give_their_dictionary_forms_and_share_their_keys(name, inputs):
    file, expected = inputs / f"russian/{name}.txt", DICTIONARY_FORMS[name].split(", ")
    assert keys(*file.read_text(encoding="utf-8").splitlines()) == keys(*expected)
    found = stages.candidates(file, lang="ru", min_count=1, threads=1)
    assert dict(found["phrase", "frequency"].rows()) == {p: expected.count(p) for p in expected}
    assert set(found["head_index"]) == {0 if name == "genitive-modifier" else 1}


def test_a_windows_table_is_read_with_its_encoding_and_refused_without(inputs):
    file = inputs / "russian/windows-1251.csv"
    assert read_ratings(file, encoding="cp1251")["phrase", "rating"].rows() == [
        ("белая ворона", 0.0),
        ("чайная ложка", 1.0),
    ]
    with pytest.raises(DataError, match=r"line 1.*--encoding.*cp1251"):
        read_ratings(file)


def test_the_short_i_keeps_its_breve():
    assert keys(unicodedata.normalize("NFD", "мой край")) == ["мой край"]


@pytest.mark.parametrize(
    ("sentence", "word", "key", "tag"),
    [
        ("Дети стали читать.", "стали", "стать", Tag.VERB),
        ("Нож сделан из стали.", "стали", "сталь", Tag.NOUN),
        ("Он любит печь пироги.", "печь", "печь", Tag.VERB),
        ("Мы ехали железной дорогой.", "дорогой", "дорога", Tag.NOUN),
        ("Это мой дорогой друг.", "дорогой", "дорогой", Tag.ADJ),
        ("Вошёл командир полка.", "полка", "полк", Tag.NOUN),
        ("Упала книжная полка.", "полка", "полка", Tag.NOUN),
        ("Она учится в высшей школе.", "высшей", "высший", Tag.ADJ),
        ("Мы ждали бизнес-плана.", "бизнес-плана", "бизнес-план", Tag.NOUN),
        ("Он живёт в Москве.", "Москве", "москва", Tag.PROPN),
    ],
)
def test_context_chooses_the_reading(sentence, word, key, tag):
    assert annotated(sentence).filter(form=word)["key", "tag"].row(0) == (key, tag)


@pytest.mark.parametrize(
    ("phrase", "head"),
    [("горячих точках", 1), ("атом водорода", 0), ("рабочий завода", 0), ("рабочий день", 1),
     ("кот в мешке", 0), ("белая ворона класса", 1), ("wi-fi роутер", 1)],
)  # fmt: skip
def test_the_head_is_the_first_noun(phrase, head):
    words = pl.Series(phrase.split())
    assert russian.analyse_phrases(words, np.array([len(words)]))[1].tolist() == [head]


def test_every_form_of_a_phrase_has_its_key():
    assert set(inflections("белый медведь")) == {
        *("белый медведь", "белого медведя", "белому медведю", "белым медведем", "белом медведе"),
        *("белые медведи", "белых медведей", "белым медведям", "белыми медведями"),
        "белых медведях",
    }
    assert "круглого стола" in inflections("круглый стол")
    assert "песочный час" not in inflections("песочные часы")
    for phrase in ("горячая точка", "песочные часы", "камень преткновения", "молодой человек"):
        assert len(set(keys(*inflections(phrase)))) == 1


def test_the_dictionary_gives_the_readings_that_pymorphy_does():
    words = ["стали", "еж", "людей", "наибольшего", "кофе", "бегущей", "лучше", "в", "звезды"]
    dictionary, peer = load_dictionary(), pymorphy3.MorphAnalyzer()
    found = dictionary.look_up(pl.Series(words))
    tags = dictionary.tags["name"].gather(dictionary.tag[found["slot"].to_numpy()])
    theirs = [(n, p.word, str(p.tag)) for n, word in enumerate(words) for p in peer.parse(word)]
    assert sorted(zip(found["word"], found["spelled"], tags, strict=True)) == sorted(theirs)


def test_abbreviations_and_initials_end_no_sentence():
    tokens = russian.tokenise("В 1837 г. А. С. Пушкин погиб, т. е. умер. Кто-то плакал! Это я. Да.")
    assert [tokens.text(a, b) for a, b in itertools.pairwise(tokens.sentence_bounds)] == [
        *("В 1837 г. А. С. Пушкин погиб, т. е. умер.", "Кто-то плакал!", "Это я.", "Да."),
    ]


@quick
@given(st.text("абвеёиймостья ЁБcoé\u0301\u0306\u00ad-.,«1\n\0", max_size=40))
def test_any_text_comes_back_from_its_tokens(text):
    words = annotated(text + " я")
    assert "".join(words["space"] + words["form"]) == text + " я"
    assert words["key"].null_count() == 0


@quick
@given(st.data())
def test_stress_marks_dots_and_composition_change_no_key(data):
    text = "Все её чёрные ящики стали тяжёлыми, и он шёл домой через берёзовую рощу."
    variants = {"ё": ["ё", "е", "е\u0308", "ё\u0301"], "о": ["о", "о\u0301"], "й": ["й", "и\u0306"]}
    other = "".join(data.draw(st.sampled_from(variants.get(c, [c]))) for c in text)
    assert annotated(other)["key", "tag"].equals(annotated(text)["key", "tag"])


@quick
@given(st.integers(0, 10_000))
def test_the_lattice_finds_the_path_that_a_full_search_finds(seed):
    random = np.random.default_rng(seed)
    bounds = np.append(0, np.cumsum(random.integers(1, 4, 5)))
    states, scores = random.integers(1, 6, bounds[-1]), random.integers(-500, 500, bounds[-1])
    links, ids = random.integers(-500, 500, (6, 6)), random.integers(0, 5, 7)
    opens = np.append(True, random.random(6) < 0.2)

    def total(rows):
        path = np.append(np.insert(states[list(rows)], np.flatnonzero(opens), EDGE), EDGE)
        return scores[list(rows)].sum() + links[path[:-1], path[1:]].sum()

    best = max(map(total, itertools.product(*(range(bounds[n], bounds[n + 1]) for n in ids))))
    assert total(Lattice(bounds, states, scores, links).best_path(ids, opens)) == best


def test_a_long_run_of_ambiguous_words_is_tagged():
    assert set(annotated("стали " * 5000)["key"]) <= {"стать", "сталь"}


@pytest.mark.parametrize("room", [0, 2, 100])
def test_remembered_words_read_as_new_ones_do(room, monkeypatch):
    monkeypatch.setattr(memory, "_MOST_WORDS", room)
    remembering = memory.WordMemory(find_readings)
    for words in (["стали", ","], [], ["печь", "стали", "глокая"], ["глокая", ","]):
        batch = pl.Series(words, dtype=pl.String)
        assert remembering(batch).rows() == find_readings(batch).rows()


def test_raw_text_is_mined_by_agreement(mined):
    found = mined(
        "В горячих точках нет атомов водорода. Он дал сестре книгу. Этот дом похож на князя Андрея."
    )
    assert set(found["phrase", "pattern", "head_index"].rows()) == {
        ("горячая точка", "ADJ NOUN", 1),
        ("атом водорода", "NOUN NOUN", 0),
    }


def test_a_singular_noun_said_twice_is_no_phrase(mined):
    found = mined(
        "Они любят друг друга. Рыбак рыбака видит. Шли друг за другом соседа. Это конец концов."
    )
    assert found["phrase"].to_list() == ["конец концов"]


def test_a_treebank_is_mined_by_its_dependencies(mined):
    def sentence(*words):
        rows = (word.split() for word in words)
        return "".join(
            f"{n}\t{form}\t{lemma}\t{tag}\t_\tCase={case}\t{head}\t{relation}\t_\t_\n"
            for n, (form, lemma, tag, case, head, relation) in enumerate(rows, 1)
        )

    linked = sentence("Новой новый ADJ Gen 2 amod", "волны волна NOUN Gen 0 root",
                      "моря море NOUN Gen 2 nmod")  # fmt: skip
    apart = sentence("старого старый ADJ Gen 3 amod", "города город NOUN Gen 3 nmod",
                     "парка парк NOUN Gen 0 root")  # fmt: skip
    found = mined(f"{linked}\n{apart}\n", "gold.conllu")
    assert set(found["phrase"]) == {"новая волна", "волна моря"}


@pytest.mark.parametrize(
    ("uses", "cited"),
    [
        (["вооружённых сил", "вооружёнными силами", "вооружённым силам"] * 4, "вооружённые силы"),
        (["горячих точках"] * 12, "горячая точка"),
        (["рабочие часы", "рабочего часа"], "рабочий час"),
        (["круга вопроса", "круга вопроса", "круг вопросов"], "круг вопросов"),
        (["у Красной площади", "на Красной площади"], "Красная площадь"),
        (["молодыми людьми"], "молодой человек"),
        (["круглого сироты"], "круглый сирота"),
        (["бегущей строкой"], "бегущая строка"),
        (["зеленый чай"], "зеленый чай"),
    ],
)
def test_the_dictionary_form_follows_the_corpus(mined, uses, cited):
    assert mined("\n".join(uses))["phrase"].to_list() == [cited]
