"""What other tools take for the same jobs: python peers.py FUNCTION ARGUMENT...

A peer that would take minutes does a sample of its work. Each function returns the seconds that
the rest would take, which are printed. spaCy's are divided as if it used two cores perfectly.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

THREADS = 2
_SPACY_CHARACTERS = 120_000
_SCORED_PHRASES = 100_000
_POINCARE_BATCHES = 5_000
_VECTOR_ROWS = 20_000
# Words of one epoch, for a job of one dimension and one negative; about four seconds of skip-gram.
_TRAINED_CELLS = 1e9


def rest_of(sample: Callable[[], object], times: float) -> float:
    """Run a sample of work that is so many `times` as large."""
    start = time.perf_counter()
    sample()
    return (time.perf_counter() - start) * (times - 1) if times > 1 else 0


def lines_of(path: str) -> list[str]:
    return list(filter(None, Path(path).read_text(encoding="utf-8").splitlines()))


def cosines(vectors, phrases: list[str]) -> None:
    """Eq. 1 alone, or the cosine of the words for a phrase that has no vector."""
    for phrase in phrases:
        parts = phrase.split()
        if not all(part in vectors for part in parts):
            continue
        if phrase in vectors:
            vectors.cosine_similarities(vectors.get_mean_vector(parts), vectors[phrase][None])
        else:
            vectors.similarity(parts[0], parts[-1])


def score(vectors: str, phrases: str) -> float:
    from gensim.models import KeyedVectors

    loaded, listed = KeyedVectors.load(vectors), lines_of(phrases)
    sample = listed[:_SCORED_PHRASES]
    return rest_of(lambda: cosines(loaded, sample), len(listed) / len(sample))


def load_vectors(path: str) -> float:
    from gensim.models import KeyedVectors

    with Path(path).open() as file:
        rows = int(file.readline().split()[0])
    limit = min(rows, _VECTOR_ROWS)
    return rest_of(lambda: KeyedVectors.load_word2vec_format(path, limit=limit), rows / limit)


def load_spacy():
    import spacy

    return spacy.load("en_core_web_sm", exclude=["parser", "ner"])


def _tag_and_match(path: str, patterns: list[list[dict]] | None = None) -> float:
    """spaCy's tagger and lemmatiser, then its Matcher, or else a PhraseMatcher on lemmas."""
    from spacy.matcher import Matcher, PhraseMatcher

    nlp = load_spacy()
    matcher = Matcher(nlp.vocab) if patterns else PhraseMatcher(nlp.vocab, attr="LEMMA")
    matcher.add("FOUND", patterns or list(nlp.pipe(["red tape", "think tank", "couch potato"])))
    text = Path(path).read_text(encoding="utf-8")
    sample = text[:_SPACY_CHARACTERS]
    documents = nlp.pipe(filter(None, sample.splitlines()))
    return rest_of(lambda: list(map(matcher, documents)), len(text) / len(sample) / THREADS)


def scan(path: str) -> float:
    return _tag_and_match(path)


def hypernyms(path: str) -> float:
    noun = {"POS": {"IN": ["NOUN", "PROPN"]}}
    cues = ["such as", "including", "especially", "and other", "or other"]
    comma = {"ORTH": ",", "OP": "?"}
    return _tag_and_match(
        path, [[noun, comma, *({"LOWER": word} for word in cue.split()), noun] for cue in cues]
    )


def phrases(tokens: str) -> float:
    """Counts the pairs of words that are already split, and lists those that pass its score."""
    from gensim.models.phrases import Phrases

    with Path(tokens).open() as lines:
        Phrases(map(str.split, lines)).export_phrases()
    return 0


def concordance(path: str, phrase: str) -> float:
    from nltk.text import ConcordanceIndex

    words = Path(path).read_text(encoding="utf-8").split()
    ConcordanceIndex(words, key=str.lower).find_concordance(phrase.split())
    return 0


def agreement(path: str) -> float:
    """Krippendorff's alpha alone."""
    import krippendorff
    import polars as pl

    table = pl.read_csv(path, separator="\t").pivot("annotator", index="phrase", values="label")
    krippendorff.alpha(table.drop("phrase").to_numpy().T, level_of_measurement="nominal")
    return 0


def _trained(tokens: str, settings: dict, *, whole: bool):
    """A model from gensim's fastest mode, `corpus_file`, and the seconds that are left out."""
    from gensim.models import FastText, Word2Vec

    kind, epochs = settings["architecture"], settings["epochs"]
    skipgram = (settings["objective"] if kind == "fasttext" else kind) == "skipgram"
    model = (FastText if kind == "fasttext" else Word2Vec)(
        vector_size=settings["dim"], sg=skipgram, alpha=settings["rate"], workers=THREADS,
        **{name: settings[name] for name in ("window", "negative", "sample", "min_count")},
    )  # fmt: skip
    model.build_vocab(corpus_file=tokens)
    words = model.corpus_total_words
    if whole or words * epochs * settings["dim"] * settings["negative"] < _TRAINED_CELLS:
        model.train(corpus_file=tokens, total_words=words, epochs=epochs)
        return model, 0
    if kind == "fasttext":  # This follows all epochs, once, and so is not to be multiplied.
        model.wv.adjust_vectors()
        model.wv.adjust_vectors = lambda: None
    # Each thread stops at its share of `total_words`.
    part = min(words, max(int(_TRAINED_CELLS / settings["dim"] / settings["negative"]), 500_000))
    return model, rest_of(
        lambda: model.train(corpus_file=tokens, total_words=part, epochs=1), epochs * words / part
    )


def embed(tokens: str, settings: str, whole: str, output: str) -> float:
    model, unmeasured = _trained(tokens, json.loads(settings), whole=whole == "True")
    model.wv.save_word2vec_format(output, binary=True)
    return unmeasured


def build(corpus: str, tokens: str, settings: str, joined: str) -> float:
    """Tag and match Hearst patterns, find and join phrases, train vectors, and score by Eq. 1."""
    from gensim.models.phrases import Phrases

    tagging = hypernyms(corpus)
    sentences = [line.split() for line in lines_of(tokens)]
    found = Phrases(sentences).freeze()
    Path(joined).write_text("".join(" ".join(found[words]) + "\n" for words in sentences))
    model, training = _trained(joined, json.loads(settings), whole=False)
    for phrase in filter(model.wv.has_index_for, found.phrasegrams):
        model.wv.n_similarity([phrase], [*filter(model.wv.has_index_for, phrase.split("_"))] or [0])
    return tagging + training


def poincare(path: str, epochs: str) -> float:
    """A bounded number of gensim's batches of ten edges, drawn from the whole graph.

    Its own indexing is quadratic in the terms, so that is done for it, and is not counted.
    """
    import numpy as np
    import polars as pl
    from gensim.models.poincare import PoincareModel

    from sumparts.indexing import intern

    start = time.perf_counter()
    table = pl.read_csv(path, separator="\t", has_header=False, quote_char=None)
    terms, ids = intern(pl.concat(table))
    edges = np.random.default_rng(0).permutation(ids.reshape(2, -1).T)
    drawn = edges[: 10 * _POINCARE_BATCHES]
    model = PoincareModel([("a", "b")], negative=2, burn_in=0)
    model.kv.index_to_key = terms.to_list()
    model.kv.expandos["count"] = np.bincount(ids)
    model.node_relations.clear()
    model.build_vocab([])
    for hyponym, hypernym in edges[np.isin(edges[:, 0], drawn[:, 0])].tolist():
        model.node_relations[hyponym].add(hypernym)
    model.all_relations = list(map(tuple, drawn.tolist()))
    indexing = time.perf_counter() - start
    return rest_of(lambda: model.train(epochs=1), int(epochs) * len(edges) / len(drawn)) - indexing


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
