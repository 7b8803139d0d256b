"""English. Everything but `annotate` works without loading Numba or a dictionary."""

from pathlib import Path

import polars as pl

from sumparts.languages.english import grammar, inflection, keys, tokeniser
from sumparts.languages.shapes import usual_spellings
from sumparts.languages.tokens import Tag, Tokens

TAGGER_FILE = Path(__file__).with_name("tagger.npz")


class English:
    code = "en"
    function_words = grammar.FUNCTION_WORDS
    prefixes = grammar.PREFIXES
    suffixes = grammar.SUFFIXES
    compound_link = ""

    tokenise = staticmethod(tokeniser.tokenise)
    split_words = staticmethod(keys.split_words)
    word_keys = staticmethod(keys.word_keys)
    normalise = staticmethod(keys.normalise)
    analyse_phrases = staticmethod(grammar.analyse_phrases)
    phrase_shapes = staticmethod(grammar.phrase_shapes)
    dictionary_forms = staticmethod(usual_spellings)
    inflections = staticmethod(inflection.inflections)
    hearst_classes = staticmethod(grammar.hearst_classes)

    def annotate(self, tokens: Tokens, *, lemmas: bool = True) -> Tokens:
        from sumparts.languages.tagger.perceptron import load_tagger

        tokens = load_tagger(TAGGER_FILE).tag(tokens)
        types = tokens.types
        words = types["form"].str.to_lowercase().str.replace_all("’", "'", literal=True)
        singulars = keys.singular(words)
        if lemmas:
            from sumparts.languages.english.lemmas import lemmatise

            given = types.get_column("lemma", default=pl.Series([None], dtype=pl.String))
            types = types.with_columns(lemma=pl.coalesce(given, lemmatise(types, words, singulars)))
        # The key of a word of plain letters is its singular.
        unusual = types["form"].str.contains("[^A-Za-z]").arg_true()
        found = singulars.scatter(unusual, keys.normalise(types["form"].gather(unusual)))
        bare_possessive = (pl.col("tag") == Tag.PART) & pl.col("form").is_in(["'", "’"])
        types = types.with_columns(key=pl.when(bare_possessive).then(pl.lit("'s")).otherwise(found))
        return tokens.with_types(types)
