"""Which bundled language a text is in, by its script: Russian if Cyrillic, and else English."""

import re
from pathlib import Path

import polars as pl

from sumparts.formats.corpus import opening
from sumparts.formats.folders import walk
from sumparts.formats.streams import Sources, source_list

# Two letters, since one may be a lookalike that strayed into a Latin word.
_CYRILLIC_WORD = r"[а-яёА-ЯЁ]\p{M}*[а-яёА-ЯЁ]"
# Markup, code and names are in Latin letters in any language, so a minority is enough.
_CYRILLIC_SHARE = 0.25
_SAMPLE_FILES, _SAMPLE_CHARACTERS = 8, 50_000


def phrase_languages(phrases: pl.Series) -> pl.Series:
    """The language code of each phrase."""
    cyrillic = phrases.str.contains(_CYRILLIC_WORD).fill_null(False)
    return pl.Series(["en", "ru"]).gather(cyrillic.cast(pl.UInt32))


def text_language(text: str) -> str:
    sample = text[: _SAMPLE_CHARACTERS * _SAMPLE_FILES]
    cyrillic, latin = (sum(map(len, re.findall(f"[{r}]+", sample))) for r in ("а-яА-Я", "a-zA-Z"))
    return "ru" if cyrillic > _CYRILLIC_SHARE * (cyrillic + latin) else "en"


def files_language(sources: Sources, encoding: str | None = None, text_field: str = "text") -> str:
    """By the openings of a few files. A pipe cannot be read twice, and is not looked at."""
    paths = [Path(source) for source in source_list(sources)]
    files = [file for path in paths for file in (walk(path)[0] if path.is_dir() else [path])]
    files = [file for file in files if file.is_file()]
    spaced = files[:: len(files) // _SAMPLE_FILES + 1]
    openings = (opening(file, encoding, text_field)[:_SAMPLE_CHARACTERS] for file in spaced)
    return text_language(" ".join(openings))
