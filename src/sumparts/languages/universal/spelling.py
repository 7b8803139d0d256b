"""One way to cut and fold words, for treebanks, raw text and queries alike."""

import numpy as np
import polars as pl

from sumparts.indexing import spread
from sumparts.languages.patterns import NUMBER, OTHER_CHARACTER, SPACE, letters
from sumparts.languages.sentences import split_sentences
from sumparts.languages.tokens import Tokens, match_tokens

_LETTERS = letters("·")
_ANNOTATION = {"lemma": pl.String, "tag": pl.UInt8}


def fold(text: pl.Expr) -> pl.Expr:
    """Lower case and composed letters. Accents stay, for they tell "côte" from "côté"."""
    return (
        text.str.replace_all("[’‘ʼ´`]", "'")
        .str.normalize("NFKC")
        .str.to_lowercase()
        .str.replace_many({"œ": "oe", "i\u0307": "i"})
        .str.replace_all(r"[\p{Cf}--\u200b]", "")
    )


def as_word(token: pl.Expr) -> pl.Expr:
    """A token or a lemma as one folded word, which is empty for punctuation."""
    return fold(token).str.extract_all(rf"{_LETTERS}(?:'{_LETTERS})*").list.join("_")


def word_pattern(elision: bool) -> str:
    if elision:
        return rf"{_LETTERS}['’]?"
    return rf"{_LETTERS}(?:['’]{_LETTERS})*"


def tokenise(text: str, elision: bool) -> Tokens:
    token = rf"{NUMBER}|{word_pattern(elision)}|[.!?]+|-+|{OTHER_CHARACTER}"
    return split_sentences(*match_tokens(text, SPACE, token))


def split_tokens(tokens: Tokens, elision: bool) -> Tokens:
    """Cut a treebank's "chauve-souris" as raw text is cut. The pieces lose their annotation."""
    form = pl.col("form")
    types = tokens.types.with_columns(
        pl.lit(None, kind).alias(name)
        for name, kind in _ANNOTATION.items()
        if name not in tokens.types.columns
    )
    word, mark = word_pattern(elision), "[-‐‑]"
    joint = r"[\p{L}\p{M}][-‐‑'’]\p{L}" if elision else r"[\p{L}\p{M}][-‐‑]\p{L}"
    compound = form.str.contains(joint) & form.str.contains(rf"^(?:{word})(?:{mark}?(?:{word}))*$")
    pieces = pl.when(compound).then(form.str.extract_all(f"{word}|{mark}"))
    types = types.with_columns(pieces.otherwise(pl.concat_list(form)), whole=~compound)
    sizes = types["form"].list.len().cast(pl.Int64).to_numpy()
    firsts, piece_places = spread(sizes)
    types = types.explode("form").with_columns(
        pl.when(pl.Series(piece_places == 0)).then("space").otherwise(pl.lit("")),
        pl.when("whole").then(pl.exclude("space", "form", "whole")),
    )
    counts = sizes[tokens.ids]
    token_starts, places = spread(counts)
    ids = np.repeat(firsts[tokens.ids], counts) + places
    starts = np.append(token_starts, 0)[tokens.sentence_starts]
    return Tokens(types.drop("whole"), ids.astype(np.int32), starts, tokens.opens_document)
