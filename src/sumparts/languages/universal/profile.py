"""The little that is known of a language before any text is read. All of it is optional."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

_PROFILES = Path(__file__).with_name("profiles")
_TYPES = Path(__file__).with_name("types.toml")


@dataclass(frozen=True)
class Profile:
    code: str
    adjectives_follow: bool
    nouns_follow: bool
    """Whether a noun that modifies another one stands after it."""
    postpositions: bool
    elision: bool
    """Whether an apostrophe ends a word, as in "l'eau"."""
    spaced_syllables: bool
    words: dict[str, list[str]] = field(default_factory=dict)
    """Word lists by name, from the language's own file."""
    cues: dict[str, list[str]] = field(default_factory=dict)
    feminine_plural: str | None = None

    @classmethod
    def of(cls, code: str) -> Profile:
        types = tomllib.loads(_TYPES.read_text(encoding="utf-8"))
        file = _PROFILES / f"{code}.toml"
        own = tomllib.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
        own["words"] = {name: text.split() for name, text in own.get("words", {}).items()}
        fields: dict[str, Any] = {name: code in codes.split() for name, codes in types.items()}
        return cls(code, **fields | own)

    def listed(self, *names: str) -> list[str]:
        return [word for name in names for word in self.words.get(name, [])]
