"""Corpora as people save them, and past the limits, through the command line."""

import json
import textwrap

import polars as pl
import pytest

BASE_LINES = {"red tape": 1, "night owl": 1}
BASE_SENTENCES = {"night owls": 1, "cash cows": 1}
ALL = "--min-count", 1, "--threads", 1, "--format", "json"


def counts(printed):
    return {row["phrase"].lower(): row["frequency"] for row in json.loads(printed)}


def pairs(printed):
    return {(row["hyponym"], row["hypernym"]): row["count"] for row in json.loads(printed)}


@pytest.mark.parametrize(
    ("name", "phrases", "note"),
    [
        ("corpora/control-characters.txt", BASE_LINES | {"cash cow": 1, "swan song": 1}, ""),
        ("corpora/stray-byte.txt", {"red tape": 2}, "1 line(s)"),
        ("corpora/overlapping.txt", {"ice cream": 6, "cream van": 6}, ""),
        ("corpora/two-members.txt.gz", BASE_LINES, ""),
        ("corpora/two-streams.txt.bz2", BASE_LINES, ""),
        ("corpora/two-streams.txt.xz", BASE_LINES, ""),
        ("corpora/two-frames.txt.zst", BASE_LINES, ""),
        ("corpora/mixed-records.jsonl", {"red tape": 1, "café society": 1}, "2 record(s)"),
        ("corpora/wiki.xml", {"hot dogs": 1, "red tape": 1}, "3 page(s)"),
        ("conllu/multiword-token.conllu", {"night owls": 1}, ""),
        ("conllu/empty-node.conllu", {"hot dogs": 1, "cold drinks": 1}, ""),
        ("conllu/equal-range.conllu", BASE_SENTENCES, ""),
        ("conllu/extra-blank-lines.conllu", BASE_SENTENCES, ""),
        ("conllu/no-final-blank-line.conllu", BASE_SENTENCES, ""),
        ("conllu/bom-crlf.conllu", BASE_SENTENCES, ""),
        ("conllu/underscore-lemma.conllu", {"night owls": 1}, ""),
        ("conllu/reordered-columns.conllup", {"night owls": 1}, ""),
        ("russian/yo.txt", {"чёрный ящик": 3, "тёмная лошадка": 2}, "Russian"),
    ],
)
def test_phrases(call, inputs, name, phrases, note):
    code, printed, said = call("candidates", inputs / name, *ALL)
    assert code == 0
    assert phrases.items() <= counts(printed).items()
    assert note in said


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("corpora/empty.txt", "empty.txt: no text"),
        ("corpora/truncated.txt.zst", "truncated.txt.zst: the file is truncated"),
        ("conllu/truncated.conllu", "truncated.conllu, line 8"),
    ],
)
def test_refusals(call, inputs, name, message):
    code, printed, said = call("embed", "cbow", inputs / name, "-o", "vectors.txt")
    assert (code, printed) == (1, "")
    assert message in said


def test_the_default_minimum_count_keeps_a_typo_out(call, inputs):
    _, printed, _ = call("candidates", inputs / "corpora/count-at-minimum.txt", "--format", "json")
    assert counts(printed) == {"red tape": 5}


@pytest.mark.parametrize(("name", "undecided"), [("english", {"e20", "e27"}), ("russian", set())])
def test_hearst_traps(call, inputs, tmp_path, name, undecided):
    """In "cheeses from farms, such as brie" the words do not tell which plural is meant, and "other
    than" is not one of Hearst's patterns. Neither gives a pair."""
    traps = pl.read_csv(inputs / f"hearst/{name}.tsv", separator="\t", quote_char=None).rows()
    (tmp_path / "a.txt").write_text("\n".join(row[2] for row in traps), encoding="utf-8")
    labels = [row[3] for row in traps if row[0] not in undecided and row[3] != "-"]
    wanted = [tuple(pair.split(">")) for label in labels for pair in label.split("; ")]
    assert pairs(call("hypernyms", "a.txt", *ALL)[1]) == {p: wanted.count(p) for p in wanted}


def test_wrapped_text_gives_what_the_same_text_gives_unwrapped(call, tmp_path):
    text = (
        "The clerks at the harbour office were fond of their red tape, and the merchant who sold "
        "soft fruits such as plums, figs and peaches lost a cash cow to it every summer."
    )
    (tmp_path / "whole.txt").write_text(text)
    (tmp_path / "wrapped.txt").write_text(textwrap.fill(text, 56), newline="\r\n")
    for command, read in (("candidates", counts), ("hypernyms", pairs)):
        whole, wrapped = (read(call(command, f"{n}.txt", *ALL)[1]) for n in ("whole", "wrapped"))
        assert wrapped == whole != {}


@pytest.mark.parametrize("name", ["corpora/wiki.xml", "corpora/mixed-records.jsonl"])
def test_standard_input_is_known_by_its_content(call, inputs, name):
    piped = call("candidates", "-", *ALL, stdin=(inputs / name).read_bytes())
    assert piped[:2] == call("candidates", inputs / name, *ALL)[:2]


def test_the_text_field_also_chooses_the_language(call, tmp_path):
    table = pl.DataFrame({"text": "A white crow flew over. " * 9, "ru": "Это белая ворона."})
    table.write_parquet(tmp_path / "a.parquet")
    printed = call("candidates", "a.parquet", "--text-field", "ru", *ALL)[1]
    assert json.loads(printed)[0]["phrase"] == "белая ворона"
    assert counts(call("candidates", "a.parquet", *ALL)[1]) == {"white crow": 9}


def test_a_line_longer_than_a_block_is_counted_and_trained_to_its_end(call, tmp_path):
    (tmp_path / "a.txt").write_text("the " + "red tape slows work " * 250_000 + "night owl")
    assert counts(call("candidates", "a.txt", *ALL)[1]).items() >= {("red tape", 250_000)}
    vectors = []
    for epochs in (1, 2):
        settings = "--dim", 4, "--min-count", 1, "--epochs", epochs, "--threads", 1
        call("embed", "cbow", "a.txt", "--pretokenized", *settings, "-o", "v.txt")
        vectors.append(dict(line.split(" ", 1) for line in (tmp_path / "v.txt").open()))
    assert vectors[0]["owl"] != vectors[1]["owl"]


def test_a_line_of_50_megabytes_half_of_it_without_a_space(capped, tmp_path):
    (tmp_path / "a.txt").write_text("It is a red tape. " * 1_400_000 + "x" * 25_000_000)
    code, printed, _ = capped("candidates", "a.txt", *ALL, megabytes=4000, seconds=90)
    assert (code, counts(printed)) == (0, {"red tape": 1_400_000})
    (tmp_path / "a.txt").unlink()


def test_long_lists_and_unclosed_markup_cost_no_more_than_their_size(capped, tmp_path):
    lists = ["We sell tools such as " + item * 10_000 + "and saws." for item in (", ", "drills, ")]
    (tmp_path / "a.txt").write_text("\n".join(lists))
    marks = [
        "{{a|",
        "[[a|",
        "[[a|b] ]",
        "&lt;b>",
        "&lt;ref>",
        "{|\n",
        "[http://a ",
        "==a",
        "''a'''",
    ]
    pages = (f"<page><revision><text>a {mark * 5000}</text></revision></page>" for mark in marks)
    (tmp_path / "a.xml").write_text(f"<mediawiki>{''.join(pages)}</mediawiki>")
    _, printed, _ = capped("hypernyms", "a.txt", "a.xml", *ALL, seconds=60)
    assert pairs(printed) == {("drill", "tool"): 10_000, ("saw", "tool"): 1}


@pytest.mark.parametrize(
    ("name", "start", "unit", "times", "message"),
    [
        ("a.xml", "<!DOCTYPE mediawiki [", '<!ENTITY a "&a;&a;">', 1, "entity"),
        ("a.xml", "<mediawiki>", "<page>", 1_000_000, "nested over 100"),
        ("a.xml", "<mediawiki><page><text>", "word ", 5_000_000, "a page of over 20,000,000"),
        ("a.jsonl", '{"text": "', "word ", 13_000_000, "line 1: too long"),
        ("a.conllu", "1\t", "word ", 5_000_000, "line 1: too long"),
        ("a.txt", "", "word,", 13_000_000, "no space or line break"),
    ],
)
def test_past_a_limit_comes_a_quick_refusal(capped, tmp_path, name, start, unit, times, message):
    (tmp_path / name).write_text(start + unit * times)
    code, _, said = capped("candidates", name, "--threads", 1)
    assert code == 1
    assert message in said
    (tmp_path / name).unlink()
