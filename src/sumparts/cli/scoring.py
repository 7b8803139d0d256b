"""`score` and `explain`."""

import json
import textwrap
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

import sumparts
from sumparts.cli import options
from sumparts.cli.outputs import check_output
from sumparts.errors import UsageError
from sumparts.records import Explanation

_TABLE_FIELDS = [
    "phrase",
    "score",
    "low",
    "high",
    "modifier",
    "modifier_score",
    "head",
    "head_score",
    "basis",
]


def score(
    phrases: Annotated[list[str] | None, Argument(metavar="PHRASE", help="Each in quotes.")] = None,
    file: Annotated[
        str | None,
        Option(
            "-i", "--input", help="A list, or a table with a phrase and perhaps a sentence column."
        ),
    ] = None,
    lang: options.Lang = None,
    model: options.ModelOption = None,
    vectors: options.VectorsOption = None,
    encoder: options.Encoder = None,
    method: options.MethodOption = "default",
    head_weight: options.HeadWeight = None,
    form: options.FormatOption = None,
    output: options.Output = None,
    encoding: options.Encoding = None,
) -> None:
    """Score phrases from 0 (idiomatic) to 1 (literal).

    Example: sumparts score "couch potato" "bus stop"
    """
    from sumparts.formats.output import choose_format, with_input_columns, write_records
    from sumparts.formats.phrases import read_phrases
    from sumparts.languages.scripts import text_language
    from sumparts.scoring.interface import PhraseScorer

    if bool(phrases) == bool(file):
        raise UsageError("give either phrases or a file with -i")
    check_output(output, [file, model, vectors, encoder])
    options.check_model_language(model, lang)
    form = choose_format(form, output)
    table = read_phrases(file, encoding) if file else None
    given = table.cells["phrase"] if table else phrases or []
    scorer: PhraseScorer | None = None
    if encoder or vectors or head_weight is not None:
        lang = lang or text_language(" ".join(given))
        scorer = options.vector_scorer(model, vectors, head_weight, lang, encoding, encoder)
    if scorer is None:
        scorer = sumparts.load(named) if (named := model or lang) else sumparts.ByScript()
    scores = scorer.score_many(given, method, sentences=table.column("sentence") if table else None)
    extra = table.cells.get_columns()[1:] if table else []
    if form == "table":
        fields = [
            *_TABLE_FIELDS,
            *(["triple"] if method in ("paper", "poincare") else []),
            "reason",
        ]
        scores = scores.select(
            name for name in fields if scores[name].count() or name in fields[:2]
        )
    write_records(with_input_columns(scores, extra), form, output)


def explain(
    phrase: Annotated[str, Argument(metavar="PHRASE", help="In quotes.")],
    lang: options.Lang = None,
    model: options.ModelOption = None,
    examples: Annotated[int, Option(help="Sentences to show, if the model has its corpus.")] = 3,
    form: options.FormatOption = None,
    output: options.Output = None,
) -> None:
    """Show the evidence behind a phrase's score.

    Example: sumparts explain "couch potato"
    """
    import polars as pl

    from sumparts.formats.output import choose_format, write_records, write_text
    from sumparts.languages.scripts import phrase_languages

    check_output(output, [model])
    options.check_model_language(model, lang)
    named = model or lang or phrase_languages(pl.Series([phrase]))[0]
    explanation = sumparts.load(named).explain(phrase, examples=examples)
    form = choose_format(form, output)
    if form == "table":
        write_text(_describe(explanation), output)
    elif form in ("json", "jsonl"):
        fields = asdict(explanation)
        write_text(
            json.dumps({**fields.pop("result"), **fields}, ensure_ascii=False) + "\n", output
        )
    else:
        effects = [("baseline", explanation.baseline)]
        effects += [(part.evidence, part.effect) for part in explanation.contributions]
        write_records(
            pl.DataFrame(effects, schema=["evidence", "effect"], orient="row"), form, output
        )


def _describe(explanation: Explanation) -> str:
    result = explanation.result
    if result.score is None:
        return f"{result.phrase}: no score ({result.reason})\n"
    bounds = "" if result.low is None else f" (80% interval {result.low:.2f} to {result.high:.2f})"
    lines = [
        f"{result.phrase}: {result.score:.2f}{bounds}",
        f"  modifier {result.modifier}: {result.modifier_score:.2f}",
        f"  head {result.head}: {result.head_score:.2f}",
        "",
        f"From {explanation.baseline:.2f} with no evidence:",
    ]
    for part in explanation.contributions:
        values = [
            f"{name} {value:.2f}" for name, value in part.signals.items() if value is not None
        ]
        lines.append(f"  {part.effect:+.2f}  {part.evidence:<13} {', '.join(values[:3])}".rstrip())
    width = max(len(term.text) for term in explanation.terms)
    for title in ("neighbours", "hypernyms"):
        lines += ["", title.capitalize()]
        lines += [
            f"  {t.text:<{width}}  {', '.join(getattr(t, title)) or '-'}" for t in explanation.terms
        ]
    if explanation.examples:
        lines += ["", "Examples"]
        lines += [
            textwrap.fill(text, 100, initial_indent="  - ", subsequent_indent="    ")
            for text in explanation.examples
        ]
    return "\n".join(lines) + "\n"
