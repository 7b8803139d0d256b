"""What each language brings: tokens, tags, lemmas, keys, phrase shapes and Hearst cues."""

from sumparts.errors import UsageError
from sumparts.languages.english import English
from sumparts.languages.protocol import Language

__all__ = ["Language", "get_language"]


def get_language(code: str) -> Language:
    if code == English.code:
        return English()
    if code == "ru":
        from sumparts.languages.russian import Russian

        return Russian()
    raise UsageError(f"--lang {code} is not supported; use --lang en or ru")
