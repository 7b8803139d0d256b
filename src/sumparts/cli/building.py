"""`build`, and its stages on their own: `candidates`, `hypernyms` and `embed`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import sumparts
from sumparts import config
from sumparts.cli import options
from sumparts.errors import UsageError

_FLOOR_HELP = "Leave out those found fewer times."


def _vector_settings(preset: config.Word2VecSettings, **given: Any) -> config.Word2VecSettings:
    """An explicit --epochs is kept as given, however small the corpus."""
    return config.override(preset, **given, enough_words=None if given["epochs"] is None else 0)


def build(
    corpus: options.CorpusArgument,
    output: options.ModelOutput,
    lang: options.Lang = "en",
    phrases: Annotated[str | None, Option(help="Phrases to add to the mined ones.")] = None,
    pairs: Annotated[
        str | None, Option(help="Hypernym pairs to add to the extracted ones.")
    ] = None,
    dictionary: Annotated[
        list[str] | None,
        Option(help="WordNet LMF, wiktextract JSONL, or a table of headwords. Repeatable."),
    ] = None,
    idioms: Annotated[list[str] | None, Option(help="A list of known idioms. Repeatable.")] = None,
    preset: Annotated[
        config.Preset, Option(help="paper is Jana et al., read literally.")
    ] = "default",
    standalone: Annotated[
        bool, Option("--standalone", help="Use nothing of the bundled model.")
    ] = False,
    embedding: Annotated[config.Architecture | None, Option(help="The vector model.")] = None,
    dim: options.Dim = None,
    epochs: options.Epochs = None,
    negative: options.Negative = None,
    window: options.Window = None,
    min_count: options.MinCount = None,
    sample: options.Sample = None,
    runs: Annotated[int | None, Option(help="Trainings that share out the dimensions.")] = None,
    min_phrase_count: Annotated[
        int | None, Option(help="The fewest uses of a mined phrase.")
    ] = None,
    min_join_count: Annotated[
        int | None, Option(help="The fewest uses for which a mined phrase gets a vector.")
    ] = None,
    min_pair_count: Annotated[int | None, Option(help="The fewest extractions of a pair.")] = None,
    top_k: Annotated[int | None, Option(help="The paper's k: hypernyms for each term.")] = None,
    top_percent: Annotated[float | None, Option(help="The paper's m: background pairs.")] = None,
    top_pairs: Annotated[int | None, Option(help="A number of pairs in place of m.")] = None,
    drop_percent: Annotated[float | None, Option(help="The very best pairs to leave out.")] = None,
    alpha: Annotated[float | None, Option(help="The weight of hypernymy in Eq. 6.")] = None,
    threads: options.Threads = None,
    seed: options.Seed = 0,
    encoding: options.Encoding = None,
) -> None:
    """Build a model from your own text.

    Example: sumparts build corpus/ -o my-model
    """
    dictionary, idioms = dictionary or [], idioms or []
    options.protect_inputs(output, [*corpus, phrases, pairs, *dictionary, *idioms])
    chosen = config.preset_settings(preset)
    settings = config.override(
        chosen,
        standalone=standalone,
        min_phrase_count=min_phrase_count,
        min_join_count=min_join_count,
        alpha=alpha,
        vectors=_vector_settings(
            chosen.vectors, architecture=embedding, dim=dim, epochs=epochs, negative=negative,
            window=window, min_count=min_count, sample=sample, runs=runs,
        ),
        pairs=config.override(
            chosen.pairs, min_count=min_pair_count, top_k=top_k, top_percent=top_percent,
            top_pairs=top_pairs, drop_percent=drop_percent,
        ),
    )  # fmt: skip
    sumparts.build(
        corpus, output, lang=lang, phrases=phrases, pairs=pairs, dictionaries=dictionary,
        idioms=idioms, settings=settings, threads=threads, seed=seed, encoding=encoding,
    )  # fmt: skip


def candidates(
    corpus: options.CorpusArgument,
    min_count: Annotated[int, Option(help=_FLOOR_HELP)] = 5,
    lang: options.Lang = "en",
    threads: options.Threads = None,
    form: options.FormatOption = None,
    output: options.Output = None,
    encoding: options.Encoding = None,
) -> None:
    """List the noun-noun and adjective-noun phrases of a corpus.

    Example: sumparts candidates corpus/ --min-count 20 -o phrases.tsv
    """
    from sumparts import stages
    from sumparts.formats.records import choose_format, write_records

    options.protect_inputs(output, corpus)
    form = choose_format(form, output)
    found = stages.candidates(
        corpus, lang=lang, min_count=min_count, threads=threads, encoding=encoding
    )
    write_records(found, form, output)


def hypernyms(
    corpus: options.CorpusArgument,
    min_count: Annotated[int, Option(help=_FLOOR_HELP)] = config.PairSettings.min_count,
    lang: options.Lang = "en",
    threads: options.Threads = None,
    form: options.FormatOption = None,
    output: options.Output = None,
    encoding: options.Encoding = None,
) -> None:
    """List the hyponym-hypernym pairs that Hearst patterns find in a corpus.

    Example: sumparts hypernyms corpus/ -o pairs.tsv
    """
    from sumparts import stages
    from sumparts.formats.records import choose_format, write_records

    options.protect_inputs(output, corpus)
    form = choose_format(form, output)
    pairs = stages.hearst_pairs(
        corpus, lang=lang, min_count=min_count, threads=threads, encoding=encoding
    )
    write_records(pairs, form, output)


def embed(
    kind: Literal["cbow", "skipgram", "poincare"],
    inputs: Annotated[
        list[str], Argument(metavar="INPUT...", help="A corpus; for poincare, lists of pairs.")
    ],
    output: Annotated[Path, Option("-o", "--output", help="A .txt or .vec (text) or .bin file.")],
    dim: options.Dim = None,
    epochs: options.Epochs = None,
    negative: options.Negative = None,
    window: options.Window = None,
    min_count: options.MinCount = None,
    sample: options.Sample = None,
    rate: Annotated[float | None, Option(help="The learning rate.")] = None,
    burn_in: Annotated[int | None, Option(help="poincare: slow epochs before the others.")] = None,
    l2: Annotated[
        float | None, Option(help="poincare: the pull of hypernyms to the centre.")
    ] = None,
    pretokenized: Annotated[
        bool, Option("--pretokenized", help="Split the corpus on white space, and do no more.")
    ] = False,
    preset: Annotated[
        config.Preset, Option(help="paper takes Jana et al.'s settings.")
    ] = "default",
    lang: options.Lang = "en",
    threads: options.Threads = None,
    seed: options.Seed = 0,
    encoding: options.Encoding = None,
) -> None:
    """Train vectors, and write them in word2vec's format.

    Example: sumparts embed cbow corpus/ -o vectors.txt --dim 200
    """
    from sumparts import stages
    from sumparts.formats.vectors import check_vector_path, write_vectors

    options.protect_inputs(output, inputs)
    check_vector_path(output)
    shared = {"dim": dim, "epochs": epochs, "negative": negative, "rate": rate}
    text_only = {"window": window, "min_count": min_count, "sample": sample}
    ball_only = {"burn_in": burn_in, "l2": l2}
    corpus_only = {**text_only, "pretokenized": pretokenized or None}
    for name, value in (corpus_only if kind == "poincare" else ball_only).items():
        if value is not None:
            raise UsageError(f"--{name.replace('_', '-')} does not apply to {kind}; leave it out")
    paper = config.preset_settings("paper")
    if kind == "poincare":
        ball = config.override(
            paper.poincare if preset == "paper" else config.TAXONOMY, **shared, **ball_only
        )
        vectors = stages.embed_pairs(inputs, ball, threads=threads, seed=seed, encoding=encoding)
    else:
        chosen = paper.vectors if preset == "paper" else config.WORD_VECTORS
        vectors = stages.embed_corpus(
            inputs, _vector_settings(chosen, architecture=kind, **shared, **text_only), lang=lang,
            pretokenized=pretokenized, threads=threads, seed=seed, encoding=encoding,
        )  # fmt: skip
    write_vectors(vectors, output)
