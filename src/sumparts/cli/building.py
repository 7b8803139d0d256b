"""`build`, and two of its stages on their own: `candidates` and `hypernyms`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import sumparts
from sumparts import config
from sumparts.cli import options
from sumparts.cli.outputs import check_output
from sumparts.errors import UsageError

_FLOOR_HELP = "Leave out those found fewer times."


def build(
    corpus: options.CorpusArgument,
    output: options.ModelOutput,
    lang: options.Lang = None,
    spacy: options.Spacy = None,
    phrases: Annotated[str | None, Option(help="Phrases to add to the mined ones.")] = None,
    pairs: Annotated[
        list[str] | None,
        Option(help="Hypernym pairs, a wordnet or ConceptNet's edges, to add. Repeatable."),
    ] = None,
    hearst: Annotated[bool, Option(help="Extract hypernym pairs from the corpus.")] = True,
    vectors: options.VectorsOption = None,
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
    embedding: Annotated[config.Architecture, Option(help="The vector model.")] = "cbow",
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
    max_phrases: Annotated[
        int | None, Option(help="The most phrases to mine; default: the commonest million.")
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
    ray: options.RayOption = None,
    memory: options.Memory = config.DEFAULT_MEMORY,
    seed: options.Seed = 0,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
) -> None:
    """Build a model from your own text.

    Example: sumparts build corpus/ -o my-model
    """
    pairs, dictionary, idioms = pairs or [], dictionary or [], idioms or []
    check_output(output, [*corpus, phrases, vectors, *pairs, *dictionary, *idioms])
    chosen = config.preset_settings(preset, embedding)
    training = config.options_for(
        embedding, dim=dim, epochs=epochs, negative=negative, window=window, min_count=min_count,
        sample=sample, runs=runs,
    )  # fmt: skip
    settings = config.override(
        chosen,
        standalone=standalone,
        min_phrase_count=min_phrase_count,
        max_phrases=max_phrases,
        min_join_count=min_join_count,
        alpha=alpha,
        vectors=config.override(chosen.vectors, **training),
        pairs=config.override(
            chosen.pairs, min_count=min_pair_count, top_k=top_k, top_percent=top_percent,
            top_pairs=top_pairs, drop_percent=drop_percent, hearst=hearst,
        ),
    )  # fmt: skip
    sumparts.build(
        corpus, output, lang=options.language_of(lang, corpus, encoding, text_field),
        phrases=phrases, pairs=pairs, vectors=vectors,
        dictionaries=dictionary, idioms=idioms, settings=settings, threads=threads, seed=seed,
        encoding=encoding, spacy=spacy, text_field=text_field, ray=ray or False, memory=memory,
    )  # fmt: skip


def candidates(
    corpus: options.CorpusArgument,
    min_count: Annotated[int, Option(help=_FLOOR_HELP)] = 5,
    sample: Annotated[int | None, Option(help="Keep a random sample of so many.")] = None,
    contexts: Annotated[Path | None, Option(help="Write every use of each phrase here.")] = None,
    patterns: Annotated[Path | None, Option(help="Write a table of pattern by class here.")] = None,
    classes: Annotated[
        str | None,
        Option(help="A table of phrase and class (0, 1 or 2); default for --patterns: predicted."),
    ] = None,
    lang: options.Lang = None,
    spacy: options.Spacy = None,
    threads: options.Threads = None,
    ray: options.RayOption = None,
    memory: options.Memory = config.DEFAULT_MEMORY,
    seed: Annotated[int, Option(help="The same seed gives the same sample.")] = 0,
    form: options.FormatOption = None,
    output: options.Output = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
) -> None:
    """List the noun phrases of a corpus.

    Each is a noun with an adjective or another noun.

    Example: sumparts candidates corpus/ --sample 1000 -o phrases.tsv
    """
    from sumparts import stages
    from sumparts.annotation.mined import read_classes
    from sumparts.formats.output import choose_format, write_records

    files = [file for file in (output, contexts, patterns) if file]
    for file in files:
        check_output(file, [*corpus, classes])
        choose_format(form, file)
    if len({file.resolve() for file in files}) < len(files):
        raise UsageError("-o, --contexts and --patterns each need a file of their own")
    given = read_classes(classes, encoding) if classes else None
    mined = stages.mined_set(
        corpus, lang=options.language_of(lang, corpus, encoding, text_field), spacy=spacy,
        min_count=min_count, sample=sample, seed=seed, contexts=bool(contexts), threads=threads,
        encoding=encoding, text_field=text_field, ray=ray or False, memory=memory,
    )  # fmt: skip
    if given is not None:
        mined = mined.with_classes(given)
    elif patterns:
        mined = mined.with_predictions()
    write_records(mined.phrases, form, output)
    if mined.contexts is not None:
        write_records(mined.contexts, form, contexts)
    if patterns:
        write_records(mined.patterns(), form, patterns)


def hypernyms(
    corpus: options.CorpusArgument,
    min_count: Annotated[int, Option(help=_FLOOR_HELP)] = config.PairSettings.min_count,
    lang: options.Lang = None,
    spacy: options.Spacy = None,
    threads: options.Threads = None,
    ray: options.RayOption = None,
    memory: options.Memory = config.DEFAULT_MEMORY,
    form: options.FormatOption = None,
    output: options.Output = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
) -> None:
    """List the hypernym pairs that Hearst patterns find.

    Example: sumparts hypernyms corpus/ -o pairs.tsv
    """
    from sumparts import stages
    from sumparts.formats.output import choose_format, write_records

    check_output(output, corpus)
    form = choose_format(form, output)
    lang = options.language_of(lang, corpus, encoding, text_field)
    pairs = stages.hearst_pairs(
        corpus, lang=lang, spacy=spacy, min_count=min_count, threads=threads, encoding=encoding,
        text_field=text_field, ray=ray or False, memory=memory,
    )  # fmt: skip
    write_records(pairs, form, output)
