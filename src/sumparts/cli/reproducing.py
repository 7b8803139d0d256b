"""`reproduce`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import sumparts
from sumparts import config
from sumparts.cli import options
from sumparts.cli.outputs import check_output
from sumparts.errors import UsageError
from sumparts.records import Paper


def reproduce(
    paper: Annotated[Paper, Argument(metavar="PAPER", help="On English, or on Russian.")],
    data: Annotated[
        Path | None, Option(help="A folder with the corpus, the lexicon and the ratings.")
    ] = None,
    corpus: Annotated[list[str] | None, Option(help="Your own corpus. Repeatable.")] = None,
    vectors: Annotated[str | None, Option(help="jana2019: vectors in place of CBOW.")] = None,
    pairs: Annotated[
        list[str] | None, Option(help="jana2019: pairs in place of the Hearst pairs. Repeatable.")
    ] = None,
    lexicon: Annotated[
        list[str] | None, Option(help="jana2019: WordNet or ConceptNet, for Table 6. Repeatable.")
    ] = None,
    ratings: Annotated[str | None, Option(help="puzyrev2019: your own labels.")] = None,
    preset: Annotated[
        config.Preset, Option(help="paper trains the vectors exactly as stated; it is slower.")
    ] = "default",
    dim: options.Dim = None,
    epochs: options.Epochs = None,
    work: Annotated[
        Path | None, Option(help="Where trained parts are kept; default: your cache folder.")
    ] = None,
    html: Annotated[Path | None, Option(help="The report; default: PAPER.html.")] = None,
    threads: options.Threads = None,
    ray: options.RayOption = None,
    memory: options.Memory = config.DEFAULT_MEMORY,
    seed: options.Seed = 0,
    form: options.FormatOption = None,
    output: options.Output = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
) -> None:
    """Rerun a paper, and print our figures beside its own.

    A stopped run resumes.

    Example: sumparts reproduce jana2019 --data data/
    """
    import logging

    from sumparts.formats.output import choose_format, write_records, write_text

    corpus, pairs, lexicon = corpus or [], pairs or [], lexicon or []
    if output and output.suffix.lower() == ".html":
        html, output = output, None
    html = html or Path(f"{paper}.html")
    for written in (output, html):
        check_output(written, [*corpus, *pairs, *lexicon, vectors, ratings, data])
    if output and output.resolve() == html.resolve():
        raise UsageError("-o and --html each need a file of their own")
    form = choose_format(form, output)
    report = sumparts.reproduce(
        paper, data, corpus=corpus, ratings=ratings, vectors=vectors, pairs=pairs,
        lexicons=lexicon, preset=preset, dim=dim, epochs=epochs, work=work, threads=threads,
        seed=seed, encoding=encoding, text_field=text_field, ray=ray or False, memory=memory,
    )  # fmt: skip
    write_text(report.html(), html)
    logging.getLogger(__name__).info(f"wrote {html}")
    if form == "table":
        write_text(report.text(), output)
    else:
        write_records(report.records(), form, output)
