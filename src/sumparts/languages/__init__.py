"""What each language brings: tokens, tags, lemmas, keys, phrase shapes and Hearst cues."""

import re

from sumparts.errors import UsageError
from sumparts.languages.english import English
from sumparts.languages.protocol import Language

__all__ = ["Language", "get_language", "language_code"]


def language_code(tag: str) -> str:
    """The language of a tag such as "pt", "pt-BR" or "pt_BR"."""
    if not (found := re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)*", tag.lower())):
        raise UsageError(f"--lang {tag} is no language code; give one such as en, ru or fr")
    return found[1]


def get_language(code: str) -> Language:
    code = language_code(code)
    if code == English.code:
        return English()
    if code == "ru":
        from sumparts.languages.russian import Russian

        return Russian()
    from sumparts.languages.universal import Universal

    return Universal(code)
