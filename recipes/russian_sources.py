"""What the Russian model is built from besides its text: word vectors and a dictionary."""

from pathlib import Path

import numpy as np
import polars as pl
from scipy.linalg import polar
from scipy.sparse import csr_array

import sumparts
from sumparts.formats.streams import read_bytes
from sumparts.indexing import find_keys, intern
from sumparts.languages import Language, get_language
from sumparts.vectors import Vectors, unit

# Wiktionary has no label for idioms, but it marks figurative, colloquial and expressive senses.
FIGURATIVE = (
    "(?:^|; )(?:п|перен|разг|прост|ирон|шутл|неодобр|пренебр|презр|эвф|жарг|сленг|экспр|бран|поэт"
    r"|высок|книжн|публиц|груб|фам|вульг)\."
)
FIGURATIVE_IN_ENGLISH = "idiom|slang|informal|euphem|colloq|vulgar|pejor|figurat"
COMMON_WORDS = 25_000
SHORTEST_STEM = 5
HALF_WEIGHT_RANK = 1000
russian = get_language("ru")


def read_tsv(path: Path) -> pl.DataFrame:
    text = b"".join(read_bytes(path))
    return pl.read_csv(text, separator="\t", quote_char=None, infer_schema=False)


def sums(rows: np.ndarray, columns: np.ndarray, weights: np.ndarray, size: int, matrix: np.ndarray):
    return csr_array((weights, (rows, columns)), shape=(size, len(matrix))) @ matrix


def news_vectors() -> tuple[Vectors, pl.DataFrame]:
    """navec's vectors of word forms, summed for each lemma, the commonest first; and the number of
    uses that each `key` has in a billion words of `news`."""
    from natasha import NewsEmbedding

    navec = NewsEmbedding()
    forms = pl.DataFrame({"form": navec.vocab.words, "count": navec.vocab.counts})
    forms = forms.with_row_index("row").filter(pl.col("form").str.contains("^[a-zа-яё-]+$"))
    forms = forms.with_columns(key=russian.word_keys(forms["form"])).filter(pl.col("key") != "")
    forms = forms.sort(pl.col("count").sum().over("key"), "key", descending=True)
    keys, lemmas = intern(forms["key"])
    # The root evens out the forms, so that the lemma's vector is not that of its commonest case.
    weights = np.sqrt(forms["count"].to_numpy(), dtype=np.float32)
    matrix = np.nan_to_num(unit(navec.pq.unpack().astype(np.float32)))
    summed = sums(lemmas, forms["row"].to_numpy(), weights, len(keys), matrix)
    return Vectors(keys, unit(summed)), forms.group_by("key").agg(news=pl.col("count").sum())


def with_guesses(news: Vectors, entries: pl.DataFrame, wanted: pl.Series) -> Vectors:
    """Add the words that navec lacks, from their definitions and their relatives. A word that has
    neither takes the definitions of the phrases that it is in."""
    defined = entries.drop_nulls("definition")
    words = words_of(defined["definition"], russian)
    ids = find_keys(words["key"], news.keys)
    # The keys run from common to rare, and rare words say more.
    rarity = (ids / (ids + HALF_WEIGHT_RANK)).astype(np.float32)[ids >= 0]
    meanings = sums(
        words["text"].to_numpy()[ids >= 0], ids[ids >= 0], rarity, len(defined), news.matrix
    )

    owners = words_of(defined["headword"], russian).with_columns(alone=pl.len().over("text") == 1)
    missing = pl.concat([wanted, owners["key"]]).unique().sort()
    missing = missing.filter(find_keys(missing, news.keys) < 0)
    owners = owners.with_columns(row=find_keys(owners["key"], missing)).filter(pl.col("row") >= 0)
    weights = np.where(owners["alone"], 1, 0.01).astype(np.float32)
    guesses = sums(
        owners["row"].to_numpy(),
        owners["text"].to_numpy(),
        weights,
        len(missing),
        np.nan_to_num(unit(meanings)),
    )
    guesses /= np.maximum(np.linalg.norm(guesses, axis=1, keepdims=True), 1)
    guesses += np.nan_to_num(relatives(news, missing).lookup(missing))
    found = guesses.any(axis=1)
    return Vectors(
        pl.concat([news.keys, missing.filter(found)]),
        np.vstack([news.matrix, unit(guesses[found])]),
    )


def relatives(vectors: Vectors, words: pl.Series) -> Vectors:
    """For each word, the vector of the commonest that starts most like it: сизиф for сизифов."""
    known = vectors.keys.to_frame("relative").with_row_index("row")
    missing = words.to_frame("key")
    found = []
    for length in range(14, SHORTEST_STEM - 1, -1):
        stems = known.filter(pl.col("relative").str.len_chars() >= length).select(
            "row", stem=pl.col("relative").str.head(length)
        )
        long_enough = pl.col("key").str.len_chars().is_between(length, length + 6)
        found.append(
            missing.filter(long_enough)
            .with_columns(stem=pl.col("key").str.head(length))
            .join(stems.unique("stem", keep="first"), on="stem", maintain_order="left")
        )
    best = pl.concat(found).unique("key", keep="first", maintain_order=True)
    return Vectors(best["key"], vectors.matrix[best["row"].to_numpy()])


def words_of(texts: pl.Series, language: Language) -> pl.DataFrame:
    words = language.normalise(texts).str.split(" ").to_frame("key").with_row_index("text")
    return words.explode("key", empty_as_null=False)


def read_glosses(folder: Path) -> pl.DataFrame:
    """Russian `headword`, its `english` translation, and the `gloss` of that."""
    glosses = read_tsv(folder / "wiktionary-multiword-english-glosses.tsv.xz")
    halves = pl.col("definition").str.splitn(": ", 2).struct.rename_fields(["english", "gloss"])
    return glosses.with_columns(halves.struct.unnest())


def align(glosses: pl.DataFrame, target: Vectors) -> np.ndarray:
    """The rotation that takes the bundled English word space closest to a Russian one."""
    english = sumparts.load("en").store

    def bags(phrases: pl.Series, language: Language, vectors: Vectors) -> np.ndarray:
        words = words_of(phrases, language)
        ids = find_keys(words["key"], vectors.keys)
        rows, ones = words["text"].to_numpy()[ids >= 0], np.ones((ids >= 0).sum(), np.float32)
        return np.nan_to_num(unit(sums(rows, ids[ids >= 0], ones, len(phrases), vectors.matrix)))

    source = Vectors(english.space.table["key"], english.space.vectors)
    together = bags(glosses["english"], english.language, source).T @ bags(
        glosses["headword"], russian, target
    )
    return polar(together)[0]


def translate(glosses: pl.DataFrame, news: Vectors) -> pl.Series:
    """Each gloss as a bag of Russian words, good enough to compare with a phrase's own words.

    A word goes to its nearest neighbour in the Russian space, less that neighbour's nearness to
    all words (Conneau et al. 2018).
    """
    model, texts = sumparts.load("en").store, glosses["gloss"]
    space, keys = model.space, model.space.table["key"]
    targets = unit(news.matrix[:COMMON_WORDS] - news.matrix[:COMMON_WORDS].mean(axis=0))
    rotation = align(glosses, Vectors(news.keys[:COMMON_WORDS], targets))
    words = words_of(texts, model.language)
    words = words.with_columns(id=find_keys(words["key"], keys)).filter(pl.col("id") >= 0)
    words = words.filter(space.weights[words["id"].to_numpy()] > 0.1)
    ids, places = np.unique(words["id"].to_numpy(), return_inverse=True)
    likeness = space.vectors[ids] @ rotation @ targets.T
    likeness -= np.partition(likeness, -10, axis=0)[-10:].mean(axis=0) / 2
    translated = (
        words.with_columns(key=news.keys.gather(likeness.argmax(axis=1)[places]))
        .group_by("text")
        .agg(pl.col("key").str.join(" "))
    )
    return pl.repeat(None, len(texts), dtype=pl.String, eager=True).scatter(
        translated["text"], translated["key"]
    )


def dictionary(folder: Path, news: Vectors) -> pl.DataFrame:
    """Russian Wiktionary as a wordnet, and the phrases of both Wiktionaries as a dictionary."""
    parents = read_tsv(folder / "wiktionary-hypernyms.tsv.xz").group_by("synset")
    parents = parents.agg(hypernym_synsets=pl.col("hypernym_synset").str.join(" "))
    # After the definition come "#" and the examples.
    definition = (
        pl.col("definition")
        .str.replace(r"#.*", "")
        .str.replace(r"([а-яё)]{4})\.\s+[«А-ЯЁ—].*", "$1")
    )  # fmt: skip
    idiom = pl.lit("idiom")
    senses = (
        read_tsv(folder / "wiktionary-senses.tsv.xz")
        .filter(~pl.col("lemma").str.contains(r"^\p{Lu}\S*$"))
        .join(parents, on="synset", how="left", maintain_order="left")
        .select(
            "synset", "hypernym_synsets", definition, headword="lemma",
            labels=pl.when(pl.col("labels").str.contains(FIGURATIVE)).then(idiom),
        )
    )  # fmt: skip
    phrases = senses.filter(pl.col("headword").str.contains(" ")).drop("synset", "hypernym_synsets")

    glosses = read_glosses(folder)
    defined = russian.normalise(
        phrases.filter(pl.col("definition").str.len_chars() > 3)["headword"]
    )
    translated = translate(glosses, news)
    glosses = glosses.select(
        "headword",
        definition=translated.set(
            russian.normalise(glosses["headword"]).is_in(defined.implode()), None
        ),
        labels=pl.when(pl.col("labels").str.contains(FIGURATIVE_IN_ENGLISH)).then(idiom),
    )
    listed = pl.concat([phrases, glosses], how="diagonal")
    # A build takes in a word that its corpus lacks only if that is a headword.
    words = pl.concat([words_of(listed["headword"], russian)["key"], news.keys])
    words = words.unique().sort().to_frame("headword")
    return pl.concat([senses.with_columns(labels=None), listed, words], how="diagonal_relaxed")
