"""Russian intake: tags and lemmas, mining and dictionary forms."""

import numpy as np
import polars as pl
import pymorphy3
from measuring import data_folder, show

from sumparts.formats.corpus import read_blocks
from sumparts.languages import get_language
from sumparts.languages.russian.spelling import fold, tidy
from sumparts.languages.tokens import Tokens, from_words

HELD_OUT = ("gsd", "taiga", "poetry")
russian, peer = get_language("ru"), pymorphy3.MorphAnalyzer()


def plain(texts: pl.Series) -> pl.Series:
    return fold(tidy(texts))


def without_gold(tokens: Tokens) -> Tokens:
    return russian.annotate(tokens.with_types(tokens.types.select("space", "form")))


def lemmas(gold: pl.DataFrame) -> list[dict[str, object]]:
    """On the treebanks' own tokens. The peer gives its first reading of each word."""
    tokens = without_gold(from_words(gold))
    found = {
        "sumparts": tokens.types["lemma"].gather(tokens.ids),
        "pymorphy3": pl.Series([peer.parse(form)[0].normal_form for form in gold["form"]]),
    }
    among = {"nouns": gold["upos"] == "NOUN", "adjectives": gold["upos"] == "ADJ"}
    return [
        {"lemmas by": tool}
        | {name: (plain(own) == plain(gold["lemma"])).filter(r).mean() for name, r in among.items()}
        for tool, own in found.items()
    ]


def shape_starts(tokens: Tokens) -> list[np.ndarray]:
    inside = np.ones(len(tokens.ids), bool)
    inside[tokens.sentence_starts] = False
    pairs = (shape.slots for shape in russian.phrase_shapes(tokens)[:2])
    return [np.flatnonzero(first[:-1] & second[1:] & inside[1:]) for first, second in pairs]


def mining(gold: pl.DataFrame) -> list[dict[str, object]]:
    """Pairs found from the words alone, against those that the gold dependencies give."""
    tokens = from_words(gold)
    wanted, found = shape_starts(russian.annotate(tokens)), shape_starts(without_gold(tokens))
    return [
        {
            "pattern": name,
            "gold": len(truth),
            "precision": np.isin(own, truth).mean(),
            "recall": np.isin(truth, own).mean(),
        }
        for name, truth, own in zip(["ADJ NOUN", "NOUN NOUN"], wanted, found, strict=True)
    ]


def cited_pairs(gold: pl.DataFrame) -> pl.DataFrame:
    """Each gold pair's dictionary form, made from that one use, and the head's gold features."""
    tokens, parts = russian.annotate(from_words(gold)), []
    words = gold.with_columns(key=tokens.types["key"].gather(tokens.ids), form=tidy(gold["form"]))
    for head, starts in zip((1, 0), shape_starts(tokens), strict=True):
        first, second, heads = words[starts], words[starts + 1], words[starts + head]
        texts = {
            "key": first["key"] + " " + second["key"],
            "phrase": first["form"] + " " + second["form"],
        }
        other = words[starts + 1 - head].select(other=pl.col("lemma" if head else "form"))
        parts.append(
            pl.DataFrame(texts)
            .hstack(heads["lemma", "feats"])
            .hstack(other)
            .with_columns(head_index=head)
        )
    pairs = pl.concat(parts).with_row_index("row")
    # A further word in the key keeps the uses of one phrase apart.
    alone = pairs.with_columns(key=pl.format("{} {}", "key", "row"), frequency=1)
    forms = russian.dictionary_forms(alone.select("key", "phrase", "head_index", "frequency"))
    return alone.join(forms.rename({"phrase": "cited"}), on="key")


def is_right(pair: dict) -> bool:
    """The head is its gold lemma; a genitive is unchanged; an adjective is its gold lemma's
    nominative in the head's gold gender, or the plural beside a noun that has no singular."""
    words = pair["cited"].split()
    head, other = words[pair["head_index"]], words[1 - pair["head_index"]]
    if head != pair["lemma"] or not pair["head_index"]:
        return head == pair["lemma"] and other == pair["other"]
    gender = next(
        (
            g
            for name, g in {"Masc": "masc", "Fem": "femn", "Neut": "neut"}.items()
            if f"Gender={name}" in pair["feats"]
        ),
        None,
    )
    if (
        any({"plur", "nomn"} in noun.tag for noun in peer.parse(head))
        and "Number=Sing" not in pair["feats"]
    ):
        gender = "plur" if other.endswith(("ые", "ие", "иеся")) else gender
    lexemes = {reading.normal_form for reading in peer.parse(pair["phrase"].split()[0])}
    return any(
        {"nomn", gender or "plur"} in r.tag and r.normal_form in lexemes for r in peer.parse(other)
    )


def dictionary_forms(gold: pl.DataFrame) -> pl.DataFrame:
    pairs = cited_pairs(gold)
    pairs = pairs.with_columns(plain(pairs[name]) for name in ("phrase", "cited", "lemma", "other"))
    feats = pl.col("feats").fill_null("")
    group = (
        pl.when(~feats.str.contains("Case=Nom")).then(pl.lit("oblique"))
        .when(feats.str.contains("Number=Plur")).then(pl.lit("nominative plural"))
        .otherwise(pl.lit("nominative singular"))
    )  # fmt: skip
    pairs = pairs.with_columns(feats, head=group)
    return pairs.with_columns(
        unchanged=pl.col("phrase") == pl.col("cited"),
        right=pl.Series([is_right(pair) for pair in pairs.iter_rows(named=True)]),
    )


if __name__ == "__main__":
    data = data_folder()
    tests = [data / f"ru/ud/ru_{name}-ud-test.conllu.xz" for name in HELD_OUT]
    held_out = pl.concat(read_blocks(tests))
    show(lemmas(held_out))
    show(mining(held_out))
    forms = dictionary_forms(pl.concat(read_blocks(sorted((data / "ru/ud").iterdir()))))
    show(forms.group_by("head").agg(pl.len(), pl.col("unchanged", "right").mean()).sort("head"))
