"""An encoder in the place of a model: the same `score` and `score_many`, from sentences alone."""

import logging
import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from sumparts.arguments import paired, phrases_and_sentences
from sumparts.arrays import Floats
from sumparts.encoders.readout import Formula, Geometry, Probe
from sumparts.encoders.transformer import Transformer
from sumparts.encoders.uses import Phrase, Use, locate, parse_phrases, single_word
from sumparts.errors import UsageError
from sumparts.indexing import intern
from sumparts.languages import Language, get_language
from sumparts.progress import progress_bar
from sumparts.records import Method
from sumparts.scoring.interface import NUMBERS, PLACES, PhraseScorer, score_records
from sumparts.vectors import cosine

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_REFERENCE = Path(__file__).with_name("reference.tsv")
_METHODS = ("default", "unsupervised", "cosine")
_SIGNALS = (
    *("cosine", "cosine_modifier", "cosine_head"),
    *("cohesion", "context", "context_modifier", "context_head"),
)
_USES_AT_ONCE = 2048

log = logging.getLogger(__name__)


class Encoder(PhraseScorer):
    """Scores phrases from their sentences, in any language. Get one from `load_encoder`."""

    def __init__(self, name: str, transformer: Transformer, language: Language) -> None:
        self.name, self.transformer, self.language = name, transformer, language
        self.probe = Probe.find(transformer.fingerprint)
        # The formula's signals are best in the lower layers, where words are still themselves.
        self._formula_layer = math.ceil(transformer.layers / 3)
        transformer.drop_layers_after(self.probe.layer if self.probe else self._formula_layer)

    def __repr__(self) -> str:
        return f"sumparts.load_encoder({self.name!r}, lang={self.language.code!r})"

    def score_many(
        self,
        phrases: Iterable[str | None],
        method: Method = "default",
        *,
        sentences: Iterable[str | None] | None = None,
    ) -> pl.DataFrame:
        """As `Model.score_many`. A phrase that none of its sentences holds is read alone."""
        typed, given = phrases_and_sentences(phrases, sentences)
        readout = self._readout(method)
        # Each distinct spelling is read once. A row's `owner` is the number of its spelling.
        spellings, owners = intern(typed.fill_null(""))
        parsed = parse_phrases(spellings, self.language)
        valid = pl.DataFrame({"key": self.language.normalise(spellings)}).with_row_index("owner")
        valid = valid.filter(pl.Series([not phrase.reason for phrase in parsed], dtype=pl.Boolean))
        alone = self._read_alone([parsed[owner] for owner in valid["owner"]], readout)
        read = valid.hstack(alone).with_columns(uses=0)
        if given is not None:
            rows = given.to_frame("sentence").with_columns(pl.Series("owner", owners, pl.UInt32))
            in_context = self._read_sentences(parsed, rows.join(valid, on="owner"), readout)
            read = read.update(in_context, on="key")
        if method == "cosine":
            read = read.drop("low", "high", strict=False).with_columns(
                score="cosine", head_score="cosine_head", modifier_score="cosine_modifier"
            )
        else:
            read = read.with_columns(pl.selectors.by_name(NUMBERS, require_all=False).clip(0, 1))
        return typed.to_frame("phrase").hstack(_records(parsed, read)[owners])

    def score_uses(
        self, phrases: Iterable[str | None], sentences: Iterable[str | None]
    ) -> pl.DataFrame:
        """For each phrase in its own sentence, unpooled and unclipped: `score`, `head_score`,
        `modifier_score` and the signals; all null where the sentence lacks the phrase."""
        typed, given = paired(phrases, sentences)
        parsed = parse_phrases(typed, self.language)
        unscorable = pl.Series([bool(phrase.reason) for phrase in parsed], dtype=pl.Boolean)
        uses = list(locate(parsed, given.set(unscorable, None), self.language))
        return self._read(uses, self._readout("default"))

    def caveat(self, method: Method) -> str | None:
        if not (self.probe and method == "default" and self.language.code == "en"):
            return None
        return (
            "this encoder's probe was fitted on reddy++ and on the bundled model's scores, so "
            "English ratings are no fair test of it; --method unsupervised saw none"
        )

    def _readout(self, method: Method) -> Probe | Formula:
        if method not in _METHODS:
            raise UsageError(f"--method {method} needs a model; use {', '.join(_METHODS)}")
        return self.probe if self.probe and method != "unsupervised" else self._formula

    @cached_property
    def _formula(self) -> Formula:
        """Measured on a few fixed English sentences, so that any encoder gets the same scale."""
        english, rows = get_language("en"), pl.read_csv(_REFERENCE, separator="\t")
        # A state depends on its word's position, so each sentence is also read between others.
        own = rows["sentence"]
        before, after = (pl.Series(np.roll(own, shift), dtype=pl.String) for shift in (7, 13))
        texts = [own, before + " " + own, own + " " + after, before + " " + own + " " + after]
        phrases = parse_phrases(rows["phrase"], english) * len(texts)
        uses = locate(phrases, pl.concat(texts), english)
        states = self.transformer.states(list(filter(None, uses)), self._formula_layer)
        return Formula.measure(self._formula_layer, states)

    def _read_sentences(
        self, phrases: list[Phrase], rows: pl.DataFrame, readout: Probe | Formula
    ) -> pl.DataFrame:
        """For each `key`, the mean over its distinct sentences. `owner` is a row's phrase."""
        sentence = pl.col("sentence").str.strip_chars()
        rows = rows.with_columns(sentence).filter(sentence != "").sort("key", "sentence", "owner")
        rows = rows.unique(["key", "sentence"], keep="first", maintain_order=True)
        uses = list(locate([phrases[n] for n in rows["owner"]], rows["sentence"], self.language))
        if missed := uses.count(None):
            owner, text = rows.select("owner", "sentence").row(uses.index(None))
            log.warning(
                f"skipped {missed:,} sentence(s) without their phrase, such as {text[:60]!r} for "
                f"{phrases[owner].alone().text!r}"
            )
        read = self._read(uses, readout).with_columns(rows["key"]).drop_nulls("context")
        return read.group_by("key").agg(pl.all().mean(), uses=pl.len().cast(pl.Int32))

    def _read_alone(self, phrases: list[Phrase], readout: Probe | Formula) -> pl.DataFrame:
        """Each phrase out of context, with Eq. 1 against its words read one by one."""
        tables = []
        for start in range(0, max(len(phrases), 1), _USES_AT_ONCE):
            batch = phrases[start : start + _USES_AT_ONCE]
            whole = self._geometry([phrase.alone() for phrase in batch], readout)
            parts = pl.Series([part for phrase in batch for part in phrase.parts], dtype=pl.String)
            words, places = intern(parts)
            single = [single_word(word) for word in words]
            vectors = self._geometry(single, readout).head[places]
            head, modifier = vectors[0::2], vectors[1::2]
            compared = {"": head + modifier, "_modifier": modifier, "_head": head}
            cosines = {f"cosine{role}": cosine(whole.phrase, v) for role, v in compared.items()}
            tables.append(_table(readout.scores(whole) | whole.signals() | cosines))
        return pl.concat(tables)

    def _read(self, uses: Sequence[Use | None], readout: Probe | Formula) -> pl.DataFrame:
        """The scores and signals of each use; all null for None."""
        found, tables = list(filter(None, uses)), []
        with progress_bar("Encoding sentences", len(found), "sentences") as advance:
            for start in range(0, max(len(found), 1), _USES_AT_ONCE):
                geometry = self._geometry(found[start : start + _USES_AT_ONCE], readout)
                tables.append(_table(readout.scores(geometry) | geometry.signals()))
                advance(len(tables[-1]))
        present = pl.lit(pl.Series([use is not None for use in uses], dtype=pl.Boolean))
        rows = pl.select(pl.when(present).then(present.cum_sum() - 1)).to_series()
        return pl.concat(tables).select(pl.all().gather(rows))

    def _geometry(self, uses: Sequence[Use], readout: Probe | Formula) -> Geometry:
        return readout.geometry(self.transformer.states(uses, readout.layer))


def _table(columns: dict[str, Floats]) -> pl.DataFrame:
    return pl.DataFrame(columns, nan_to_null=True).cast(pl.Float64)


def _records(phrases: list[Phrase], read: pl.DataFrame) -> pl.DataFrame:
    """The fields of `Score` after `phrase`, for each distinct phrase."""
    parts = pl.DataFrame(
        [(*((None, None) if phrase.reason else phrase.parts), phrase.reason) for phrase in phrases],
        schema=dict.fromkeys(["head", "modifier", "reason"], pl.String),
        orient="row",
    ).with_row_index("owner")
    table = parts.select("owner").join(read, on="owner", how="left", maintain_order="left")
    uses = pl.col("uses").fill_null(0)
    scores = table.with_columns(
        basis=pl.when(uses > 0).then(pl.lit("encoder+contexts")).otherwise(pl.lit("encoder")),
        reason=pl.when(pl.col("score").is_null()).then(pl.lit("too long for the encoder")),
    )
    signals = table.select(pl.col(_SIGNALS).round(PLACES), uses.cast(pl.Float64))
    return score_records(scores, parts, signals)


def load_encoder(name: str = "default", *, lang: str = "en", device: str | None = None) -> Encoder:
    """Load a Hugging Face encoder, to score phrases from example sentences with no model.

    Args:
        name: Its name on the hub, or its folder. "default" is a small multilingual one.
        lang: The language of the phrases, which tells which word is the head.
        device: Such as "cpu" or "cuda"; by default a GPU if there is one.
    """
    language, name = get_language(lang), DEFAULT_ENCODER if name == "default" else str(name)
    encoder = Encoder(name, Transformer(name, device), language)
    if not encoder.probe:
        log.warning(
            f"{name} has no fitted probe, so its scores are unsupervised; --encoder default agrees "
            "better with people"
        )
    return encoder
