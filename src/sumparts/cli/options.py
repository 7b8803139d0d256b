"""Options that several commands share."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import sumparts
from sumparts.errors import UsageError
from sumparts.records import Direction, Format, Method

if TYPE_CHECKING:
    from sumparts.scoring.interface import PhraseScorer

CorpusArgument = Annotated[
    list[str],
    Argument(
        metavar="CORPUS",
        help="Files or folders of text, JSONL, Parquet, CoNLL-U or MediaWiki XML; - is stdin.",
    ),
]
RatingsArgument = Annotated[
    str,
    Argument(
        metavar="RATINGS",
        help="A table of phrases and ratings; or reddy, reddy++, farahmand, ramisch-fr.",
    ),
]
FormatOption = Annotated[
    Format | None, Option("--format", help="Default: by the suffix of -o, or else table.")
]
Output = Annotated[
    Path | None,
    Option(
        "-o",
        "--output",
        help="Write here, not to standard output.",
        callback=lambda path: None if path == Path("-") else path,
    ),
]
ModelOutput = Annotated[Path, Option("-o", "--output", help="The model folder to write.")]
# A model that cannot be read is bad data, which the parser would call bad usage.
ModelOption = Annotated[
    Path | None, Option("--model", readable=False, help="A model folder; default: the bundled one.")
]
VectorsOption = Annotated[
    str | None, Option(help="Your own vectors: word2vec text or binary, GloVe, or fastText .vec.")
]
HeadWeight = Annotated[
    float | None, Option(help="The head's share in the sum of the words' vectors; default: 0.5.")
]
MethodOption = Annotated[Method, Option(help="default, unsupervised, or a measure of the papers.")]


def _language_code(tag: str | None) -> str | None:
    from sumparts.languages import language_code

    return tag and language_code(tag)


Lang = Annotated[
    str | None,
    Option(
        help="Language code; default: ru for Cyrillic text, and else en.", callback=_language_code
    ),
]
Spacy = Annotated[
    str | None, Option(metavar="NAME", help="A spaCy pipeline that tags raw text, in any language.")
]
Encoder = Annotated[
    str | None,
    Option(metavar="NAME", help="A Hugging Face encoder or its folder; default is multilingual."),
]
Threads = Annotated[int | None, Option(help="Default: every core.")]
RayOption = Annotated[
    str | None,
    Option(
        "--ray", metavar="[ADDRESS]", help="Run on the Ray cluster at HOST:PORT, or start one here."
    ),
]
Memory = Annotated[float, Option(help="Gigabytes for counts, past which they spill to disk.")]
TextField = Annotated[str, Option(help="The field of JSONL or Parquet that holds the text.")]
Seed = Annotated[int, Option(help="The same seed on one thread gives the same result.")]
Encoding = Annotated[
    str | None, Option(help="Of the input files; default: UTF-8, or by their BOM.")
]
Column = Annotated[str | None, Option(help="The column that holds the ratings.")]
HigherIs = Annotated[
    Direction | None,
    Option(help="What a high rating means; default: the higher_is column, or compositional."),
]
Dim = Annotated[int | None, Option(help="Dimensions of the vectors.")]
Epochs = Annotated[int | None, Option(help="Passes over the input.")]
Negative = Annotated[int | None, Option(help="Negative samples for each example.")]
Window = Annotated[int | None, Option(help="Context words on each side.")]
MinCount = Annotated[int | None, Option(help="The fewest uses for which a word gets a vector.")]
Sample = Annotated[float | None, Option(help="Subsampling threshold; 0 turns it off.")]


def vector_scorer(
    model: Path | None, vectors: str | None, head_weight: float | None, lang: str,
    encoding: str | None, encoder: str | None = None,
) -> PhraseScorer | None:  # fmt: skip
    """What scores with vectors or an encoder alone, if the options ask for that."""
    if encoder and (model or vectors or head_weight is not None):
        raise UsageError("--encoder scores alone; leave out --model, --vectors and --head-weight")
    if encoder:
        return sumparts.load_encoder(encoder, lang=lang)
    if model and vectors:
        raise UsageError("--vectors scores without a model; leave out --model")
    if not vectors and head_weight is None:
        return None
    if not (source := vectors or model):
        raise UsageError("--head-weight needs --vectors, or --model with a model that you built")
    weight = 0.5 if head_weight is None else head_weight
    return sumparts.load_vectors(source, lang=lang, head_weight=weight, encoding=encoding)


def check_model_language(model: str | Path | None, lang: str | None) -> None:
    """A model reads one language, so --lang beside it can only agree."""
    if model and lang and (own := sumparts.load(model).store.language.code) != lang:
        raise UsageError(f"--lang {lang} does not go with {model}, a model of {own}; leave it out")


def language_of(
    lang: str | None, files: list[str] | None, encoding: str | None, text_field: str
) -> str:
    """The language that was named, or else the one that the script of the files suggests."""
    from sumparts.languages.scripts import files_language

    chosen = lang or files_language(files or [], encoding, text_field)
    if not lang and chosen != "en":
        logging.getLogger(__name__).info("reading the text as Russian; --lang names another")
    return chosen
