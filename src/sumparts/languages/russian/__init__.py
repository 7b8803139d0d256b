"""Russian. A key is a lemma, chosen in context. Nothing here loads Numba."""

from sumparts.languages.russian import analysis, forms, grammar, spelling, tokeniser


class Russian:
    code = "ru"
    function_words = grammar.FUNCTION_WORDS
    prefixes = suffixes = frozenset[str]()
    # Without a hyphen a compound holds a stem and not a word, and a cut finds кар in картина.
    compound_link = "-"

    tokenise = staticmethod(tokeniser.tokenise)
    annotate = staticmethod(analysis.annotate)
    split_words = staticmethod(spelling.split_words)
    word_keys = staticmethod(analysis.word_keys)
    normalise = staticmethod(analysis.normalise)
    other_keys = staticmethod(analysis.other_keys)
    analyse_phrases = staticmethod(analysis.analyse_phrases)
    phrase_shapes = staticmethod(grammar.phrase_shapes)
    dictionary_forms = staticmethod(forms.dictionary_forms)
    inflections = staticmethod(forms.inflections)
    hearst_classes = staticmethod(grammar.hearst_classes)
