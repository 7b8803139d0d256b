import bz2
import pickle
import tracemalloc
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumparts import DataError
from sumparts.formats.corpus import corpus_files, holds_wikitext, read_blocks
from sumparts.formats.wiki import Wikitext, read_dump

RUSSIAN_SITE = """<siteinfo><namespaces><namespace key="0"/><namespace key="2">Участник</namespace>
<namespace key="6">Файл</namespace><namespace key="14">Категория</namespace>
</namespaces></siteinfo>"""


def page(*revisions, head="<title>A</title><ns>0</ns>"):
    texts = "".join(f"<revision><text>{escape(text)}</text></revision>" for text in revisions)
    return f"<page>{head}{texts}</page>"


def plain(*parts):
    blocks = read_dump(["<mediawiki>", *parts, "</mediawiki>"], "a.xml", 1000)
    return "".join(block.plain() for block in blocks)


def test_only_the_prose_of_articles_is_read(inputs, caplog):
    (block,) = read_blocks([inputs / "corpora/wiki.xml"])
    assert block.plain() == "\n\nSnacks such as hot dogs and crisps beat red\u00a0tape."
    assert pickle.loads(pickle.dumps(block)) == block
    assert "3 page(s): 1 outside the article namespace, 1 redirect(s), 1 without" in caplog.text


@pytest.mark.parametrize(
    ("markup", "prose"),
    [
        ("'''Red''' ''tape'' isn't '''''bad'''''", "Red tape isn't bad"),
        ("[[hot dog]]s, [[Potato chip|crisps]], [[CSI: Miami]]", "hot dogs, crisps, CSI: Miami"),
        ("[https://example.org a map][https://example.org] https://example.org/a", "a map"),
        ("a<ref name=x/> b<REF>c <math>x}</math> {{cite|d}}</ref> e<!-- f\n-->", "a b e"),
        ("Paris ({{IPA|a={{b|{{{1}}}}}}}; {{c}}) is big", "Paris is big"),
        ("a\n{| class=x\n|-\n| b {{c}}\n{|\n| d\n|}\n|}\ne", "a\ne"),
        ("{{table start}}\n|-\n| b || c\n|}\na", "a"),
        ("== Life ==\n\n* one\n*# two\n: three\n----\n__NOTOC__", "one\ntwo\nthree"),
        ("[[image:A.png|thumb|b\n[[c]] [http://d e]]]a[[de:B]][[category:C|d]]", "a"),
        ("<gallery>\nFile:A.png|b\n</gallery>H<sub>2</sub>O<br/>ice", "H2O\nice"),
        ("1 &lt; 2 < 3 &#x44F;&#1103; R&notes&#10;&#10;end", "1 < 2 < 3 яя R&notes  end"),
        ("a <b>bold {{start and <ref>no end", "a bold start and no end"),
    ],
)
def test_markup(markup, prose):
    assert plain(page(markup)) == f"\n\n{prose}"


def test_local_names_and_their_aliases_are_known():
    links = "[[Файл:А|мини|б]][[Изображение:В.jpg|мини|г [[д]]]][[категория: Е|ж]][[К:З]]"
    pages = page(f"белая [[Ворона|ворона]]{links}"), page("#перенаправление [[Ворона]]")
    assert plain(RUSSIAN_SITE, *pages) == "\n\nбелая ворона"


def test_an_old_dump_tells_the_namespace_by_the_title_and_a_history_gives_its_last_revision():
    user = page("кот", head="<title>Участник:Кот</title>")
    article = page("было", "стало", head="<title>Матрица: Перезагрузка</title>")
    assert plain(RUSSIAN_SITE, user, article) == "\n\nстало"


def test_a_folder_gives_its_numbered_pieces_and_not_their_index(inputs, tmp_path):
    whole = (inputs / "corpora/wiki.xml").read_bytes()
    piece = tmp_path / "enwiki-pages-articles-multistream1.xml-p1p41242.bz2"
    piece.write_bytes(bz2.compress(whole[:300]) + bz2.compress(whole[300:]))
    (tmp_path / "enwiki-pages-articles-multistream-index.txt").write_text("1:1:Snack")
    (tmp_path / "sitemap.xml").write_text("<urlset/>")
    assert corpus_files(tmp_path) == [piece]
    assert holds_wikitext(piece)
    assert list(read_blocks([piece])) == list(read_blocks([inputs / "corpora/wiki.xml"]))


def test_a_dump_that_is_cut_short_is_refused_with_its_line(inputs, tmp_path):
    (tmp_path / "a.xml").write_bytes((inputs / "corpora/wiki.xml").read_bytes()[:-30])
    with pytest.raises(DataError, match=r"a\.xml, line \d+.*download it again"):
        list(read_blocks([tmp_path / "a.xml"]))


def test_blocks_hold_whole_pages_and_memory_does_not_grow():
    chunks = ["<mediawiki>", *[page("red tape") * 50] * 200, "</mediawiki>"]
    tracemalloc.start()
    sizes = [len(block.pages) for block in read_dump(chunks, "a.xml", 8 * 100)]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert sizes == [100] * 100
    assert peak < 500_000


MARKS = [
    *("[[", "]]", "[[a|", "[[File:a|", "[http://a ", "{{", "}}", "{|", "|}", "<ref>", "</ref>"),
    *("<b>", "<!--", "-->", "''", "==", "&#", "&#xD800;", "&#10;", *"[]{}|<>&;*\n\r a"),
]


@given(st.lists(st.sampled_from(MARKS), max_size=12).map("".join))
def test_broken_markup_harms_no_other_page(markup):
    text = Wikitext(("red tape", markup, "night owl")).plain()
    alone = Wikitext((markup,)).plain()
    assert text == f"\n\nred tape{alone}\n\nnight owl"
    assert "\n\n" not in alone[2:]
