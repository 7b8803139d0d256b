"""Rebuild the English tagger and the tables of irregular singulars and verb lemmas.

    python recipes/teacher_tags.py DATA/en/corpus build/teacher.parquet
    python recipes/english_tagger.py DATA build/teacher.parquet

The tagger learns from the teacher's tags and from the dev part of UD English EWT. The test part
is left for benchmarks/intake.py.
"""

import sys
from pathlib import Path

import polars as pl
import simplemma
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from sumparts.formats.conllu import read_conllu
from sumparts.formats.streams import read_bytes, read_text, split_lines
from sumparts.languages.english import TAGGER_FILE
from sumparts.languages.english.keys import SINGULARS_FILE, regular_singular
from sumparts.languages.english.lemmas import VERBS_FILE
from sumparts.languages.tagger.perceptron import train_tagger
from sumparts.languages.tokens import from_words

TREEBANK_COPIES = 8
PLURAL_ENDINGS = [
    ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("ses", "sis"),
    ("zzes", "z"), ("ices", "ex"), ("ices", "ix"), ("men", "man"), ("mice", "mouse"),
    ("geese", "goose"), ("teeth", "tooth"), ("feet", "foot"),
    ("lice", "louse"), ("oxen", "ox"), ("ae", "a"), ("i", "us"), ("a", "um"), ("a", "on"),
]  # fmt: skip


def teacher_words(teacher: pl.DataFrame) -> pl.DataFrame:
    """The teacher's sentences, and some again as headings, chat and list items are typed."""
    sentences = teacher.with_row_index("sentence")
    forms = pl.col("form").list
    words = ["sentence", "space", "form", "tag"]
    variants = [
        sentences,
        sentences.gather_every(40).with_columns(forms.eval(pl.element().str.to_uppercase())),
        sentences.gather_every(25, 1).with_columns(forms.eval(pl.element().str.to_lowercase())),
    ]
    rows = [variant.select(words).explode(words[1:]) for variant in variants]
    nominal = pl.col("tag").is_in(["NOUN", "ADJ"])
    bare_phrases = (
        rows[0]
        .with_columns(sentence=nominal.rle_id())
        .filter(nominal, pl.col("sentence") % 20 < 2)
        .filter((pl.len() > 1).over("sentence"), (pl.col("tag").last() == "NOUN").over("sentence"))
    )
    opening = pl.when(pl.col("sentence").is_first_distinct()).then(pl.lit("\n")).otherwise("space")
    return pl.concat(
        part.select(space=opening, form="form", lemma=pl.lit(None, pl.String), upos="tag")
        for part in [*rows, bare_phrases]
    )


def tag_counts(teacher: pl.DataFrame) -> dict[tuple[str, str], int]:
    tokens = teacher.select("form", "fine_tag").explode("form", "fine_tag")
    counts = tokens.group_by(pl.col("form").str.to_lowercase(), "fine_tag").len()
    return {(word, tag): count for word, tag, count in counts.rows()}


def irregular_singulars(teacher: pl.DataFrame, wordnet: pl.DataFrame) -> pl.DataFrame:
    """Every known word whose singular is not what the suffix rule gives."""
    uses = tag_counts(teacher)
    dictionary = DefaultDictionaryFactory().get_dictionary("en")
    headwords = set(wordnet["headword"].str.to_lowercase())
    common = wordnet.filter(pl.col("pos").is_in(["NOUN", "VERB"]))["headword"].str.to_lowercase()
    stems = set(common.filter(common.str.contains("^[a-z]{2,}$")))
    vocabulary = headwords | {word for word, _ in uses} | {word.lower() for word in dictionary}
    words = sorted(word for word in vocabulary if word.isascii() and word.isalpha())
    regular = dict(
        zip(words, pl.select(regular_singular(pl.lit(pl.Series(words)))).to_series(), strict=True)
    )

    def singular(word: str) -> str:
        options = [
            word.removesuffix(plural) + ending
            for plural, ending in PLURAL_ENDINGS
            if word.endswith(plural)
            and (plural != "es" or word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")))
            # Many words end like a Latin plural, so the dictionary must vouch for these.
            and (len(plural) > 1 or plural == "s" or dictionary.get(word, "").endswith(ending))
        ]
        options = [
            option for option in options if option in stems or dictionary.get(word) == option
        ]
        as_plural = sum(uses.get((word, tag), 0) for tag in ("NNS", "NNPS", "VBZ"))
        as_itself = sum(
            uses.get((word, tag), 0) for tag in ("NN", "NNP", "RB", "VBD", "DT", "PRP", "PRP$")
        )
        if word.endswith("children"):
            return regular[word]
        if word.endswith("ss") or not options:
            return regular[word] if as_plural > as_itself and word not in headwords else word

        def likelihood(option: str) -> tuple[int, bool]:
            # "bases" is likelier to come from "base" than the commoner "basis" suggests.
            regularity = 4 if option == word[:-1] and word.endswith("ses") else 1
            return regularity * uses.get((option, "NN"), 0), dictionary.get(word) == option

        best = max(options, key=likelihood)
        as_stem = sum(uses.get((best, tag), 0) for tag in ("NN", "NNS", "NNP", "VB", "JJ"))
        # "news" and "data" are words in their own right; "relations" is still a plural.
        if (word in headwords or len(word) < 4) and as_plural > 20 * as_stem + 20:
            return word
        if as_itself > 3 * as_plural + as_stem:
            return word
        if word[-1] in "aie" and (word in headwords or as_plural > as_stem):
            return word
        return best

    table = pl.DataFrame({"word": words, "singular": [singular(word) for word in words]})
    # A singular that is itself a plural would make keys change when normalised twice.
    for _ in range(2):
        table = table.with_columns(pl.col("singular").replace(table["word"], table["singular"]))
    listed = pl.col("word").is_in(headwords | stems) | (pl.col("singular") != pl.col("word"))
    frequent = [word for (word, _), count in uses.items() if count >= 3]
    return table.filter(
        pl.col("singular") != regular_singular(pl.col("word")),
        listed | pl.col("word").is_in(frequent),
    )


def verb_corrections(teacher: pl.DataFrame) -> pl.DataFrame:
    """Regular verb forms whose stem, by the teacher's tags, is not the one that simplemma gives."""
    uses = tag_counts(teacher)

    def base_uses(stem: str) -> int:
        return uses.get((stem, "VB"), 0) + uses.get((stem, "VBP"), 0)

    corrections = {}
    for word, tag in sorted(uses):
        ending = {"VBG": "ing", "VBD": "ed", "VBN": "ed", "VBZ": "s"}.get(tag, " ")
        stem = word.removesuffix(ending)
        if stem == word or len(stem) < 2 or not word.isalpha():
            continue
        listed = simplemma.lemmatize(word, lang="en").lower()
        stems = [stem, stem + "e", *([stem[:-1]] if stem[-1] == stem[-2] else [])]
        best = max(stems, key=base_uses)
        if base_uses(best) > 10 * base_uses(listed) + 1 and not base_uses(word) > base_uses(best):
            corrections[word] = best
    return pl.DataFrame({"word": list(corrections), "lemma": list(corrections.values())})


if __name__ == "__main__":
    data, teacher_file = map(Path, sys.argv[1:])
    teacher = pl.read_parquet(teacher_file)
    lexicon = b"".join(read_bytes(data / "en/lexicon/open-english-wordnet.tsv.xz"))
    wordnet = pl.read_csv(lexicon, separator="\t", quote_char=None, infer_schema=False)
    irregular_singulars(teacher, wordnet).write_csv(SINGULARS_FILE, separator="\t")
    verb_corrections(teacher).write_csv(VERBS_FILE, separator="\t")

    dev = data / "en/ud/en_ewt-ud-dev.conllu.xz"
    treebank = list(read_conllu(split_lines(read_text(dev)), dev.name))
    words = pl.concat([teacher_words(teacher), *treebank * TREEBANK_COPIES])
    train_tagger(from_words(words), smallest=1).save(TAGGER_FILE)
