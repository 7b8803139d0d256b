"""Rebuild the Russian tagger's weights and its table of lexeme counts.

    python recipes/russian_tagger.py DATA

The counts come from DATA/ru/corpus, and the weights from the treebanks in DATA/ru/ud. The test
parts of GSD, Taiga and Poetry are left for benchmarks/russian_text.py.
"""

import sys
from pathlib import Path

import numba
import numpy as np
import polars as pl
from scipy.optimize import minimize

from sumparts.formats.corpus import corpus_files, read_blocks
from sumparts.languages import cases
from sumparts.languages.lattice import EDGE
from sumparts.languages.russian import tagger
from sumparts.languages.russian.analysis import gold_matches, type_words
from sumparts.languages.russian.kinds import DECLINED, Kind
from sumparts.languages.russian.readings import find_readings, join_plural_twins
from sumparts.languages.russian.tokeniser import tokenise
from sumparts.languages.tokens import from_words

HELD_OUT = ("ru_gsd-ud-test", "ru_taiga-ud-test", "ru_poetry-ud-test")
ROUNDS = 12
SINGULAR_SHARE, PLURAL_USES = 0.01, 30
PENALTY = 1.0


def count_words(corpus: Path) -> pl.DataFrame:
    """The `uses` of each `word`, and how many of them are `lower` case."""
    parts = []
    for text in read_blocks(corpus_files(corpus)):
        tokens = tokenise(text)
        words, numbers = type_words(tokens.types)
        uses = np.bincount(tokens.ids)
        lower = uses * (tagger.shapes_of(tokens.types["form"]) == tagger.LOWER)
        counts = {"uses": np.bincount(numbers, uses), "lower": np.bincount(numbers, lower)}
        parts.append(pl.DataFrame({"word": words, **counts}))
    return pl.concat(parts).group_by("word").sum().sort("word")


def count_lexemes(words: pl.DataFrame) -> pl.DataFrame:
    """Share out each word's uses among its readings by expectation maximisation. The forms that
    only one lexeme has show how common that lexeme is."""
    readings = join_plural_twins(find_readings(words["word"])).filter(pl.col("slot") >= 0)
    word, share, kind = (readings[name].to_numpy() for name in ("word", "share", "kind"))
    lexeme, form = (
        readings.select(pl.struct(names).rank("dense")).to_series().to_numpy()
        for names in (["key", "family"], ["kind", "cell", "unusual", "abbreviated"])
    )
    uses, family = words["uses"].to_numpy()[word], readings["family"].to_numpy()
    lower = words["lower"].to_numpy()[word] / uses
    fits_case = np.where(kind == Kind.NAME, 1.001 - lower, lower + 0.05)
    annotated = (np.bincount(word, share) > 0)[word]
    belief = fits_case * np.where(annotated, share + 0.002, 1)
    prior = belief
    for _ in range(ROUNDS):
        counts = uses * belief / np.bincount(word, belief)[word]
        form_share = np.bincount(form, counts)[form] / np.bincount(family, counts)[family]
        belief = prior * (np.bincount(lexeme, counts)[lexeme] + 0.1) * (form_share + 1e-6)

    cell = pl.col("cell")
    plural = cell & cases.PLURAL != 0
    nominative = (cell == cases.PLURAL & cases.NOMINATIVE) & ~pl.col("unusual")
    # A form that can only be singular is the sure sign of a singular in use.
    singular = pl.col("count").filter(pl.col("cells") & cases.PLURAL == 0).sum()
    lexemes = (
        readings.with_columns(count=counts)
        .sort("count", "spelled", descending=True)
        .group_by("key", "family")
        .agg(
            pl.col("count").sum(),
            plural=pl.when(
                (pl.col("kind").first() == Kind.NOUN) & ~pl.col("animate").any(),
                ~pl.col("guessed").any(),
                pl.col("count").filter(plural).sum() >= PLURAL_USES,
                singular < SINGULAR_SHARE * pl.col("count").sum(),
            ).then(pl.col("spelled").filter(nominative).first()),
            guessed=pl.col("guessed").all(),
        )
    )
    # Counts within a third of each other are alike to the tagger, and rounding them saves space.
    rounded = (1.3 ** pl.col("count").log(1.3).round()).round().cast(pl.Int32)
    return (
        lexemes.filter(pl.col("count") >= 1.5 + 3 * pl.col("guessed"))
        .select(
            "key",
            "family",
            rounded.alias("count"),
            pl.when(pl.col("plural").str.replace_all("ё", "е") != pl.col("key")).then("plural"),
        )
        .sort("key", "family")
    )


def transition_features() -> np.ndarray:
    """For each pair of states, the numbers of its features. Rare pairs share them with common."""
    states = np.arange(tagger.STATES)
    declined = (states > EDGE) & (states < tagger.FIRST_UNDECLINED)
    kind, cell = np.divmod(states - 1, cases.CELLS)
    own = np.where(declined, kind, DECLINED + states)
    case, column = np.where(declined, np.divmod(cell, len(cases.COLUMNS)), -1)
    plural = column == cases.COLUMNS.index("Plur")
    same_case, same_column = (part[:, None] == part for part in (case, column))
    before = own[:, None]
    templates = [
        (own, case, plural),
        (before, own),
        (before, own, same_case, same_column),
        (before, case),
        (before, own, case),
        (before, own, case, plural),
        (before, case[:, None], own),
        (before, case[:, None], own, case),
    ]
    features, used = [], 0
    for template in templates:
        parts = np.broadcast_arrays(*template, same_case)[:-1]
        _, numbers = np.unique(np.stack(parts).reshape(len(parts), -1), axis=1, return_inverse=True)
        features.append(used + numbers.reshape(same_case.shape))
        used += numbers.max() + 1
    return np.stack(features)


@numba.njit
def expectations(bounds, sentences, states, potentials, links):
    """Forward and backward: the log of the sum over all paths, each node's share of that sum, and
    the expected uses of each link."""
    forward, backward = potentials.copy(), np.ones(len(states))
    scales, uses = np.zeros(len(bounds) - 1), np.zeros(links.shape)
    total = 0.0
    for start, end in zip(sentences[:-1], sentences[1:]):  # noqa: B905, RUF007
        for token in range(start, end):
            for node in range(bounds[token], bounds[token + 1]):
                inflow = links[EDGE, states[node]] if token == start else 0.0
                for source in range(bounds[max(token - 1, start)], bounds[token]):
                    inflow += forward[source] * links[states[source], states[node]]
                outflow = links[states[node], EDGE] if token == end - 1 else 1.0
                potentials[node] *= outflow
                forward[node] *= inflow * outflow
                scales[token] += forward[node]
            forward[bounds[token] : bounds[token + 1]] /= scales[token]
            total += np.log(scales[token])
        for token in range(end - 1, start, -1):
            for source in range(bounds[token - 1], bounds[token]):
                backward[source] = 0
                for node in range(bounds[token], bounds[token + 1]):
                    flow = links[states[source], states[node]] * potentials[node] / scales[token]
                    backward[source] += flow * backward[node]
                    uses[states[source], states[node]] += forward[source] * flow * backward[node]
        for node in range(bounds[start], bounds[start + 1]):
            uses[EDGE, states[node]] += forward[node] * backward[node]
        for node in range(bounds[end - 1], bounds[end]):
            uses[states[node], EDGE] += forward[node]
    return total, forward * backward, uses


def train(treebanks: list[Path], lexemes: pl.DataFrame) -> dict[str, np.ndarray]:
    """Maximise the likelihood of the readings that follow the treebank most closely."""
    tokens = from_words(pl.concat(read_blocks(treebanks)))
    words, numbers = type_words(tokens.types)
    readings = tagger.weigh_lexemes(join_plural_twins(find_readings(words)), lexemes)
    rows, owners = tagger.options_of(readings, numbers[tokens.ids])
    types = tokens.types[tokens.ids[owners]]
    bounds = np.append(0, np.cumsum(np.bincount(owners)))
    matches = gold_matches(types, readings[rows])
    right = matches == np.maximum.reduceat(matches, bounds[:-1])[owners]
    traits, states = (
        tagger.trait_values(readings)[rows],
        tagger.states_of(readings).to_numpy()[rows],
    )
    shapes = readings["kind"].to_numpy()[rows] * len(tagger.SHAPES) + tagger.shapes_of(
        types["form"]
    )
    features = transition_features()
    sizes = [traits.shape[1], len(Kind) * len(tagger.SHAPES), features.max() + 1]
    cuts = np.cumsum(sizes)[:-1]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        by_trait, by_shape, by_link = np.split(weights, cuts)
        potentials, links = (
            np.exp(traits @ by_trait + by_shape[shapes]),
            np.exp(by_link[features].sum(0)),
        )
        every, gold = (
            expectations(bounds, tokens.sentence_bounds, states, potentials * allowed, links)
            for allowed in (1.0, right)
        )
        total, nodes, uses = (a - b for a, b in zip(every, gold, strict=True))
        gradient = [
            nodes @ traits,
            np.bincount(shapes, nodes, sizes[1]),
            np.bincount(features.ravel(), np.tile(uses.ravel(), len(features)), sizes[2]),
        ]
        return total + PENALTY * weights @ weights, np.concatenate(gradient) + 2 * PENALTY * weights

    fit = minimize(
        loss, np.zeros(sum(sizes)), jac=True, method="L-BFGS-B", options={"maxiter": 200}
    )
    by_trait, by_shape, by_link = np.split(fit.x, cuts)
    return {
        "traits": by_trait.astype(np.float32),
        "shapes": by_shape.reshape(len(Kind), -1).astype(np.float32),
        "transitions": np.rint(by_link[features].sum(0) * tagger.STEPS_PER_NAT).astype(np.int16),
    }


if __name__ == "__main__":
    data = Path(sys.argv[1])
    lexemes = count_lexemes(count_words(data / "ru/corpus"))
    lexemes.write_parquet(tagger.LEXEMES_FILE, compression_level=19)
    files = [f for f in sorted((data / "ru/ud").iterdir()) if not f.name.startswith(HELD_OUT)]
    np.savez_compressed(tagger.WEIGHTS_FILE, **train(files, lexemes))
