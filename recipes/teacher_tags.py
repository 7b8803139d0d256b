"""Tag a sample of a corpus with spaCy, as training text for our own tagger.

    python recipes/teacher_tags.py DATA/en/corpus build/teacher.parquet

The text is split by our tokeniser, so that the student learns the tokens that it will meet.
The tags are model-labelled.
"""

import itertools
import lzma
import random
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import polars as pl
import spacy
from spacy.tokens import Doc

from sumparts.languages.english.tokeniser import tokenise

CHARACTERS_PER_FILE = 4_000_000


def sample_sentences(path: Path) -> list[list[tuple[str, str]]]:
    with lzma.open(path, "rt", encoding="utf-8") as stream:
        lines = [line for line in stream if line.strip()]
    random.Random(0).shuffle(lines)
    tokens = tokenise("".join(lines)[:CHARACTERS_PER_FILE])
    rows = tokens.types[tokens.ids].rows()
    return [rows[start:end] for start, end in itertools.pairwise(tokens.sentence_bounds)]


def tag_file(path: Path) -> pl.DataFrame:
    # The parser stays on: spaCy tells auxiliaries from verbs by their dependency.
    teacher = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    documents = (
        Doc(
            teacher.vocab,
            words=[form for _, form in sentence],
            spaces=[bool(space) for space, _ in sentence[1:]] + [False],
        )
        for sentence in sample_sentences(path)
    )
    return pl.DataFrame(
        {
            "space": ["\n", *(token.whitespace_ for token in document[:-1])],
            "form": [token.text for token in document],
            "tag": [token.pos_ for token in document],
            "fine_tag": [token.tag_ for token in document],
        }
        for document in teacher.pipe(documents)
    )


if __name__ == "__main__":
    corpus, target = map(Path, sys.argv[1:])
    target.parent.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        pl.concat(pool.map(tag_file, sorted(corpus.glob("*.txt.xz")))).write_parquet(target)
