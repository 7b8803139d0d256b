"""Rules by which other programs find the phrases: synonyms, spaCy patterns and a Vale check."""

import json
import re

import polars as pl

_ESCAPED_IN_SOLR = re.compile(r"[\\,=>#]")
_PLAIN_WORDS = re.compile(r"[^\W\d_]+(?:(?:['’]s)?[ -][^\W\d_]+)*")
_GAP = re.compile(r"(?<=\w)[ -](?=\w)")
_APOSTROPHES = "'’"
_REGEX_SYMBOL = re.compile(r"[\\.+*?()|\[\]{}^$%]")


def _synonym_rules(entries: pl.DataFrame) -> list[str]:
    """A form is given with spaces, with hyphens and with each apostrophe, as analysers differ in
    which of these they tell apart. The token has nothing in it at which one would cut."""
    rules = []
    for phrase, forms in entries.select("phrase", "forms").iter_rows():
        token = "_".join(re.findall(r"[^\W_]+", re.sub(f"[{_APOSTROPHES}]", "", phrase.lower())))
        spellings = {
            re.sub(f"[{_APOSTROPHES}]", mark, spaced): None
            for form in forms
            for spaced in (form, _GAP.sub(" ", form), _GAP.sub("-", form))
            for mark in _APOSTROPHES
        }
        escaped = (_ESCAPED_IN_SOLR.sub(r"\\\g<0>", spelling) for spelling in spellings)
        rules.append(f"{', '.join(escaped)} => {token}")
    return rules


def solr(entries: pl.DataFrame) -> bytes:
    return "".join(f"{rule}\n" for rule in _synonym_rules(entries)).encode()


def elasticsearch(entries: pl.DataFrame) -> bytes:
    """The body of a request that creates an index with an analyser named "sumparts"."""
    synonyms = {"type": "synonym_graph", "synonyms": _synonym_rules(entries)}
    analyser = {"tokenizer": "standard", "filter": ["lowercase", "sumparts_phrases"]}
    analysis = {"filter": {"sumparts_phrases": synonyms}, "analyzer": {"sumparts": analyser}}
    return (
        json.dumps({"settings": {"analysis": analysis}}, ensure_ascii=False, indent=2) + "\n"
    ).encode()


def spacy(entries: pl.DataFrame) -> bytes:
    lines = []
    for phrase, decision, forms in entries.select("phrase", "decision", "forms").iter_rows():
        label = "FIXED_TERM" if decision == "fixed term" else "IDIOM"
        patterns = [pattern for form in (phrase, *forms) for pattern in _spacy_patterns(form)]
        lines += [
            json.dumps({"label": label, "id": phrase, "pattern": pattern}, ensure_ascii=False)
            + "\n"
            for pattern in patterns
        ]
    return "".join(dict.fromkeys(lines)).encode()


def _spacy_patterns(form: str) -> list[str | list[dict[str, object]]]:
    """Tokens in any case, across a hyphen or a wrapped line. Only the user's own tokeniser knows
    how it cuts symbols and digits, so a form with those is given as a string."""
    if not _PLAIN_WORDS.fullmatch(form):
        return [form, form[0].upper() + form[1:]]
    tokens: list[dict[str, object]] = []
    for piece in re.findall(r"['’]s|\w+|[ -]", form.lower()):
        if piece in " -":
            tokens.append({"TEXT": {"REGEX": r"^(?:-|[ \t]*\r?\n?[ \t]*)$"}, "OP": "?"})
        else:
            tokens.append({"LOWER": {"IN": ["'s", "’s"]} if piece[0] in _APOSTROPHES else piece})
    return [tokens]


def vale(entries: pl.DataFrame) -> bytes:
    """An `existence` rule. Strings are written as JSON, which is YAML too."""
    forms = entries["forms"].explode(empty_as_null=False)
    patterns = sorted(set(map(_vale_pattern, forms)), key=lambda pattern: (-len(pattern), pattern))
    lines = [
        "extends: existence",
        """message: "'%s' is an idiom. Say what it means, unless it is meant literally here.\"""",
        "level: warning",
        "ignorecase: true",
        "nonword: true",
        "tokens:",
        # Without a token the rule would match everywhere.
        *(f"  - {json.dumps(pattern, ensure_ascii=False)}" for pattern in patterns or [r"\b\B"]),
    ]
    return ("\n".join(lines) + "\n").encode()


def _vale_pattern(form: str) -> str:
    pattern = _REGEX_SYMBOL.sub(lambda symbol: rf"\x{ord(symbol[0]):02x}", form)
    pattern = re.sub(f"[{_APOSTROPHES}]", f"[{_APOSTROPHES}]", _GAP.sub(r"(?:\\s+|-)", pattern))
    opening, closing = (r"\b" * letter.isalnum() for letter in (form[0], form[-1]))
    return opening + pattern + closing
