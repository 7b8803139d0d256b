"""The results of a scan as compiler-style lines, SARIF, CUPT or a highlighted page."""

import html
import json
import re
from pathlib import Path
from urllib.parse import quote

import numpy as np
import polars as pl

from sumparts.formats.documents.prose import OBJECT
from sumparts.languages.tokens import Tag
from sumparts.records import LITERAL_FROM
from sumparts.scanning.documents import Scanned
from sumparts.version import __version__

_RULE = "idiom"
_CUPT_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE"
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Phrases found by sumparts</title>
<style>
body {{ font: 1rem/1.6 sans-serif; max-width: 46rem; margin: 2rem auto; padding: 0 1rem }}
h2 {{ font-size: 1.1rem; border-bottom: 1px solid #ccc; overflow-wrap: anywhere }}
mark, .key {{ background: #ffd966; border-radius: .2em; padding: 0 .15em }}
.literal {{ background: #e8e8e8; text-decoration: underline dotted }}
</style>
<h1>Phrases found: {count}</h1>
<p><span class="key">Probably idiomatic here</span>
<span class="key literal">Probably literal here, or a name</span></p>
{body}</html>
"""


def _one_line(text: str) -> str:
    return " ".join(_CONTROL.sub(" ", text).split())


def _message(phrase: str, score: float | None, literal: float | None) -> str:
    figures = "" if score is None else f" (score {score:.2f}, literal here {literal:.2f})"
    return _one_line(phrase) + figures


def as_lines(findings: pl.DataFrame) -> str:
    rows = findings.select("file", "line", "column", "phrase", "score", "literal_here").iter_rows()
    return "".join(
        f"{_CONTROL.sub(' ', file)}:{line}:{column}: {_message(*rest)}\n"
        for file, line, column, *rest in rows
    )


def as_sarif(findings: pl.DataFrame) -> str:
    """SARIF 2.1.0, which code-scanning services show beside a pull request."""
    results = []
    for row in findings.iter_rows(named=True):
        path, lines = Path(row["file"]), re.split(r"\r\n?|\n", row["text"])
        region = {
            "startLine": row["line"],
            "startColumn": row["column"],
            "endLine": row["line"] + len(lines) - 1,
            "endColumn": (row["column"] if len(lines) == 1 else 1) + len(lines[-1]),
            "snippet": {"text": row["text"]},
        }
        uri = path.as_uri() if path.is_absolute() else quote(path.as_posix())
        place = {"artifactLocation": {"uri": uri}, "region": region}
        said = _message(row["phrase"], row["score"], row["literal_here"])
        results.append(
            {
                "ruleId": _RULE,
                "level": "note" if (row["literal_here"] or 0) >= LITERAL_FROM else "warning",
                # Brackets would make a link.
                "message": {"text": "Idiom: " + re.sub(r"[\[\]\\]", r"\\\g<0>", said)},
                "locations": [{"physicalLocation": place}],
                "properties": {name: row[name] for name in ("phrase", "score", "literal_here")},
            }
        )
    rule = {"id": _RULE, "shortDescription": {"text": "A phrase does not mean what its words say."}}
    run = {
        "tool": {"driver": {"name": "sumparts", "version": __version__, "rules": [rule]}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    log = {"$schema": schema, "version": "2.1.0", "runs": [run]}
    return json.dumps(log, ensure_ascii=False, indent=1) + "\n"


def as_html(scanned: list[Scanned]) -> str:
    """Each document's prose, without its own markup."""
    sections = []
    for each in scanned:
        text, pieces, done = each.document.prose.text, [], 0
        for start, end, phrase, score, literal in each.uses.iter_rows():
            style = ' class="literal"' if (literal or 0) >= LITERAL_FROM else ""
            title, marked = map(html.escape, [_message(phrase, score, literal), text[start:end]])
            pieces += [
                html.escape(text[done:start]),
                f'<mark{style} title="{title}">{marked}</mark>',
            ]
            done = end
        lines = "".join([*pieces, html.escape(text[done:])]).replace(OBJECT, "[…]").splitlines()
        sections.append(f"<h2>{html.escape(each.document.name or '')}</h2>\n")
        opening = f'<p lang="{html.escape(each.language.code)}">'
        sections += [f"{opening}{line.strip()}</p>\n" for line in lines if line.strip()]
    count = sum(len(each.uses) for each in scanned)
    return _PAGE.format(count=count, body="".join(sections))


def as_cupt(scanned: list[Scanned]) -> str:
    """PARSEME's format. Every sentence is given, and each use is a nominal idiom, NID."""
    return f"# global.columns = {_CUPT_COLUMNS}\n" + "".join(map(_cupt_sentences, scanned))


def _cupt_sentences(scanned: Scanned) -> str:
    language = scanned.language
    tokens = language.annotate(language.tokenise(scanned.document.prose.text))
    if not len(tokens.ids):
        return ""
    sentence, use, piece = pl.col("sentence"), pl.col("use"), pl.col("space") + pl.col("form")
    table = tokens.types.select("space", "form", "lemma", "tag")[tokens.ids]
    ends = table.select(piece.str.len_chars().cum_sum()).to_series().to_numpy()
    starts, stops = (scanned.uses[name].to_numpy() for name in ("start", "end"))
    uses = stops.searchsorted(ends)
    table = table.with_columns(
        sentence=tokens.sentence_numbers,
        use=pl.Series(uses).set(pl.Series(np.append(starts, ends[-1])[uses] >= ends), None),
    )
    number = use.rank("dense").over("sentence").cast(pl.String)
    label = pl.when(use.is_first_distinct()).then(number + ":NID").otherwise(number)
    attached = (pl.col("space").shift(-1) == "").over("sentence")
    line = pl.concat_str(
        pl.int_range(1, pl.len() + 1).over("sentence"),
        "form",
        pl.col("lemma").replace("", "_").fill_null("_"),
        pl.col("tag").replace_strict({tag.value: tag.name for tag in Tag}),
        pl.lit("_\t_\t_\t_\t_"),
        pl.when(attached).then(pl.lit("SpaceAfter=No")).otherwise(pl.lit("_")),
        label.fill_null("*"),
        separator="\t",
    )
    blocks = table.with_columns(line=line).group_by(sentence, maintain_order=True)
    name = quote(scanned.document.name or "text")
    return "".join(
        f"# source_sent_id = . {name} {place + 1}\n# text = {_one_line(text)}\n{lines}\n\n"
        for place, text, lines in blocks.agg(
            piece.str.join(""), pl.col("line").str.join("\n")
        ).iter_rows()
    )
