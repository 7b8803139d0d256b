"""Word classes as fine as the tagger needs them, and how OpenCorpora's tags map onto them."""

from enum import IntEnum

import numpy as np
import polars as pl

from sumparts.languages import cases
from sumparts.languages.tokens import Tag


class Kind(IntEnum):
    """The first seven decline. Stored weights depend on these numbers."""

    NOUN, NAME, ADJECTIVE, PARTICIPLE, DETERMINER, PRONOUN, NUMERAL = range(7)
    VERB, INFINITIVE, GERUND, SHORT_PARTICIPLE, SHORT_ADJECTIVE, COMPARATIVE = range(7, 13)
    ADVERB, PREPOSITION, CONJUNCTION, PARTICLE, INTERJECTION, POSSESSIVE = range(13, 19)
    FOREIGN_NAME, LATIN, DIGITS, COMMA, DASH, QUOTE, PUNCTUATION = range(19, 26)


DECLINED = 7
ADJECTIVAL = (Kind.ADJECTIVE, Kind.PARTICIPLE, Kind.DETERMINER)
NOUNS = (Kind.NOUN, Kind.NAME)
TAGS = np.array(
    [
        *(Tag.NOUN, Tag.PROPN, Tag.ADJ, Tag.VERB, Tag.DET, Tag.PRON, Tag.NUM),
        *(Tag.VERB, Tag.VERB, Tag.VERB, Tag.VERB, Tag.ADJ, Tag.ADV),
        *(Tag.ADV, Tag.ADP, Tag.SCONJ, Tag.PART, Tag.INTJ, Tag.DET),
        *(Tag.PROPN, Tag.X, Tag.NUM, Tag.PUNCT, Tag.PUNCT, Tag.PUNCT, Tag.PUNCT),
    ],
    np.uint8,
)
# The kinds that make up one lexeme share the first of them.
FAMILIES = np.arange(len(Kind), dtype=np.uint8)
FAMILIES[[Kind.INFINITIVE, Kind.GERUND, Kind.SHORT_PARTICIPLE]] = Kind.VERB
FAMILIES[[Kind.SHORT_ADJECTIVE, Kind.COMPARATIVE]] = Kind.ADJECTIVE

# The first pattern that fits a tag gives its kind.
_PATTERNS = {
    Kind.NAME: "^NOUN.*(?:Name|Surn|Patr|Geox|Orgn|Trad|Init)",
    Kind.NOUN: "^NOUN",
    Kind.POSSESSIVE: "^ADJF.*(?:Fixd.*Apro|Apro.*Fixd)",
    Kind.DETERMINER: "^ADJF.*Apro",
    Kind.ADJECTIVE: "^ADJF",
    Kind.PARTICIPLE: "^PRTF",
    Kind.PRONOUN: "^NPRO",
    Kind.NUMERAL: "^NUMR",
    Kind.VERB: "^VERB",
    Kind.INFINITIVE: "^INFN",
    Kind.GERUND: "^GRND",
    Kind.SHORT_PARTICIPLE: "^PRTS",
    Kind.SHORT_ADJECTIVE: "^ADJS",
    Kind.COMPARATIVE: "^COMP",
    Kind.PREPOSITION: "^PREP",
    Kind.ADVERB: "^(?:ADVB|PRED|CONJ,Prnt)",
    Kind.CONJUNCTION: "^CONJ",
    Kind.PARTICLE: "^PRCL",
    Kind.INTERJECTION: "",
}
_CASES = ("nomn|voct", "gent|gen2", "datv", "accs|acc2", "ablt", "loct|loc2")
_COLUMNS = {
    "plur": cases.PLURAL,
    "ms-f|Ms-f": cases.MASCULINE | cases.FEMININE,
    "masc": cases.MASCULINE,
    "femn": cases.FEMININE,
    "neut": cases.NEUTER,
    "sing": cases.SINGULAR,
    "": cases.ANY,
}
_TRAITS = {
    "animate": "^NOUN,anim",
    "with_animate": "^(?:ADJF|PRTF).*anim",
    "with_inanimate": "^(?:ADJF|PRTF).*inan",
    "plural_only": "Pltm",
    "abbreviated": "Abbr|Init",
    "unchanging": "Fixd",
    "unusual": "Arch|Erro|Infr|Dist|Slng|Litr|Hypo|voct|gen2|V-[a-z]{2}",
}


def describe_tags(tags: list[str]) -> pl.DataFrame:
    """For each OpenCorpora tag: its `name`, `kind`, `cell` (none if undeclined) and traits."""
    name = pl.col("name")

    def first_fit(values: dict[str, int]) -> pl.Expr:
        fits = (pl.when(name.str.contains(pattern)).then(n) for pattern, n in values.items())
        return pl.coalesce(*fits, 0)

    kind = first_fit({pattern: kind.value for kind, pattern in _PATTERNS.items()})
    cell = first_fit(dict(zip(_CASES, cases.ALL_CASES, strict=True))) & first_fit(_COLUMNS)
    return (
        pl.DataFrame({"name": tags})
        .with_columns(
            kind=kind.cast(pl.UInt8),
            **{trait: name.str.contains(pattern) for trait, pattern in _TRAITS.items()},
        )
        .with_columns(cell=(cell * (pl.col("kind") < DECLINED)).cast(pl.Int32))
    )
