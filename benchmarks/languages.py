"""What a treebank teaches the language-neutral reader: python benchmarks/languages.py DATA [SPACY]

Words are learned from one file, and the phrases of another are then typed as queries. English
and Russian go under a private-use code, so that nothing else is known of them. SPACY names a
French pipeline, whose candidates are compared with those of the gold trees.
"""

import sys
import tempfile
from pathlib import Path

import polars as pl
from measuring import data_folder, show

from sumparts import stages
from sumparts.corpus.intake import Intake, temporary_corpus
from sumparts.formats.conllu import read_conllu
from sumparts.formats.streams import read_text, split_lines
from sumparts.languages import get_language
from sumparts.phrases.noun_phrases import head_places

TREEBANKS = {"fr": "fr/ud/fr_gsd", "qaa": "en/ud/en_ewt", "qab": "ru/ud/ru_gsd"}


def held_out(code: str, train: Path, test: Path) -> dict[str, object]:
    language = get_language(code)
    with temporary_corpus(train, Intake(language)):
        known = language.words.table
    gold = stages.candidates(test, lang=code, min_count=1)
    words = pl.concat(read_conllu(split_lines(read_text(test)), test.name))
    inflected = (
        words.filter(pl.col("upos").is_in(["NOUN", "ADJ"]))
        .select(pl.col("form", "lemma").str.to_lowercase())
        .filter(pl.col("form") != pl.col("lemma"), pl.col("lemma").is_in(known["key"].implode()))
        .unique()
    )
    same = language.normalise(inflected["form"]) == language.normalise(inflected["lemma"])
    unseen = ~inflected["form"].is_in(known["word"].implode())
    return {
        "treebank": train.name.split("-")[0],
        "phrases": len(gold),
        "right_head": (gold["head_index"] == head_places(gold["phrase"], language)).mean(),
        "inflected": len(same),
        "right_key": same.mean(),
        "unseen": unseen.sum(),
        "right_key_unseen": same.filter(unseen).mean(),
    }


def against_gold(treebank: Path, pipeline: str) -> dict[str, object]:
    lines = split_lines(read_text(treebank))
    text = "\n".join(line.partition("= ")[2] for line in lines if line.startswith("# text ="))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "raw.txt").write_text(text, encoding="utf-8")
        found = stages.candidates(folder, lang="fr", spacy=pipeline, min_count=1)
    gold = stages.candidates(treebank, lang="fr", min_count=1)
    own, true = (set(get_language("fr").normalise(table["phrase"])) for table in (found, gold))
    shared = len(own & true)
    return {"precision": shared / len(own), "recall": shared / len(true)}


if __name__ == "__main__":
    files = {
        code: [data_folder() / f"{name}-ud-{part}.conllu.xz" for part in ("dev", "test")]
        for code, name in TREEBANKS.items()
    }
    show([held_out(code, *paths) for code, paths in files.items()])
    if sys.argv[2:]:
        show([against_gold(files["fr"][1], sys.argv[2])])
