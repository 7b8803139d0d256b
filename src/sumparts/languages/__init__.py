"""What each language brings: tokens, tags, lemmas, keys, phrase shapes and Hearst cues."""

from sumparts.errors import UsageError
from sumparts.languages.english import English
from sumparts.languages.protocol import Language

__all__ = ["Language", "get_language"]


def get_language(code: str) -> Language:
    if code == English.code:
        return English()
    raise UsageError(f"--lang {code} is not supported; use --lang en")
