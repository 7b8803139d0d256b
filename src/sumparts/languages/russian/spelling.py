"""One spelling for a word, whatever its stress marks, its encoding and its stray Latin letters."""

import re

import polars as pl

from sumparts.indexing import remembered_for_few

_LOOKALIKES = str.maketrans("abcehkmoptxyABCEHKMOPTXY", "авсенкмортхуАВСЕНКМОРТХУ")
_LOOKALIKE_RUN = re.compile(
    r"(?<![^\W\d_])(?=[abcehkmoptxy]*[а-яё])[а-яёabcehkmoptxy]+(?![^\W\d_])", re.I
)
_WORD = r"[\p{L}\p{N}]+(?:[-'][\p{L}\p{N}]+)*"


def tidy(texts: pl.Series) -> pl.Series:
    """Composed letters without stress marks, and Cyrillic for Latin in Cyrillic words."""
    # Most text is plain, and skips the costly steps.
    unusual = texts.str.contains(r"[^а-яёА-ЯЁ0-9 .,\-]").arg_true()
    cleaned = (
        texts.gather(unusual)
        .str.normalize("NFKD")
        .str.replace_all(r"[\p{M}\p{Cf}--\u0306\u0308\u200b]", "")
        .str.normalize("NFC")
        .str.replace_all("‐", "-", literal=True)
        .str.replace_all("[’ʼ]", "'")
        .str.replace_all("([а-яА-Я])ë", "${1}ё")
    )
    mixed = cleaned.str.contains(r"[a-zA-Z][а-яёА-ЯЁ]|[а-яёА-ЯЁ][a-zA-Z]").arg_true()
    mended = [
        _LOOKALIKE_RUN.sub(lambda run: run[0].translate(_LOOKALIKES), text)
        for text in cleaned.gather(mixed)
    ]
    return texts.clone().scatter(
        unusual, cleaned.scatter(mixed, pl.Series(mended, dtype=pl.String))
    )


def without_dots[Text: (pl.Series, pl.Expr)](words: Text) -> Text:
    """е for ё: most writers leave the dots out."""
    return words.str.replace_all("ё", "е", literal=True)


def fold(words: pl.Series) -> pl.Series:
    return without_dots(words.str.to_lowercase())


@remembered_for_few
def split_words(phrases: pl.Series) -> pl.Series:
    """Each phrase as a list of its lower-case words. A hyphenated word stays whole."""
    text = phrases.fill_null("")
    unusual = text.str.contains(r"[^а-яё ]|^ | $|  ").arg_true()
    if unusual.is_empty():
        return text.str.split(" ")
    cleaned = tidy(text.gather(unusual)).str.to_lowercase().str.extract_all(_WORD).list.join(" ")
    return text.scatter(unusual, cleaned).str.split(" ")
