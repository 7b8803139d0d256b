"""`embed`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from sumparts import config
from sumparts.cli import options
from sumparts.cli.outputs import check_output

Kind = Literal["cbow", "skipgram", "fasttext", "glove", "ppmi-svd", "poincare"]


def embed(
    kind: Annotated[Kind, Argument(metavar="KIND", help="The vector model.")],
    inputs: Annotated[
        list[str], Argument(metavar="INPUT", help="A corpus; for poincare, lists of pairs.")
    ],
    output: Annotated[Path, Option("-o", "--output", help="A .txt or .vec (text) or .bin file.")],
    dim: options.Dim = None,
    epochs: options.Epochs = None,
    negative: options.Negative = None,
    window: options.Window = None,
    min_count: options.MinCount = None,
    sample: options.Sample = None,
    rate: Annotated[float | None, Option(help="The learning rate.")] = None,
    objective: Annotated[
        config.Objective | None, Option(help="fasttext: what it predicts.")
    ] = None,
    x_max: Annotated[float | None, Option(help="glove: the count that has full weight.")] = None,
    min_context_count: Annotated[
        int | None, Option(help="ppmi-svd: the fewest uses of a context word.")
    ] = None,
    burn_in: Annotated[int | None, Option(help="poincare: slow epochs before the others.")] = None,
    l2: Annotated[
        float | None, Option(help="poincare: the pull of hypernyms to the centre.")
    ] = None,
    pretokenized: Annotated[
        bool, Option("--pretokenized", help="Split the corpus on white space, and do no more.")
    ] = False,
    preset: Annotated[config.Preset, Option(help="paper takes the papers' settings.")] = "default",
    lang: options.Lang = None,
    spacy: options.Spacy = None,
    threads: options.Threads = None,
    ray: options.RayOption = None,
    memory: options.Memory = config.DEFAULT_MEMORY,
    seed: options.Seed = 0,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
) -> None:
    """Train vectors, and write them in word2vec's format.

    Example: sumparts embed cbow corpus/ -o vectors.txt --dim 200
    """
    from sumparts import stages
    from sumparts.formats.vectors import check_vector_path, write_vectors

    check_output(output, inputs)
    check_vector_path(output)
    given = config.options_for(
        kind, dim=dim, epochs=epochs, negative=negative, rate=rate, window=window,
        min_count=min_count, sample=sample, objective=objective, x_max=x_max,
        min_context_count=min_context_count, burn_in=burn_in, l2=l2,
        pretokenized=pretokenized or None, ray=ray,
    )  # fmt: skip
    given = {name: value for name, value in given.items() if name not in ("pretokenized", "ray")}
    if kind == "poincare":
        ball = config.PoincareSettings() if preset == "paper" else config.TAXONOMY
        vectors = stages.embed_pairs(
            inputs, config.override(ball, **given), lang=lang or "en", threads=threads,
            seed=seed, encoding=encoding,
        )  # fmt: skip
    else:
        chosen = (config.PAPER_VECTORS if preset == "paper" else config.VECTORS)[kind]
        lang = "en" if pretokenized else options.language_of(lang, inputs, encoding, text_field)
        vectors = stages.embed_corpus(
            inputs, config.override(chosen, **given), lang=lang, pretokenized=pretokenized,
            spacy=spacy, threads=threads, seed=seed, encoding=encoding, text_field=text_field,
            ray=ray or False, memory=memory,
        )  # fmt: skip
    write_vectors(vectors, output)
