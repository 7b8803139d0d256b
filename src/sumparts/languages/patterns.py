"""The parts of a tokeniser's regular expression that do not depend on the language."""

SPACE = r"[\s\p{Cc}\u200b\ufeff]"
ADDRESS = r"(?:https?://|www\.)[!#-'*-;=?-Z_a-z~]*[A-Za-z0-9/]"
NUMBER = r"[0-9]+(?:[.,:/][0-9]+)+"
OTHER_CHARACTER = r"[^\s\p{Cc}\u200b\ufeff]"


def letters(inner_marks: str = "") -> str:
    """A run of letters and digits. Accents, soft hyphens and joiners do not end it."""
    return rf"[\p{{L}}\p{{N}}][\p{{L}}\p{{N}}\p{{M}}\u00ad\u200c\u200d\u2060{inner_marks}]*"
