"""From files to shards: the only stage that reads text."""

import itertools
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from sumparts.corpus.batches import Batch, plan_batches
from sumparts.corpus.parsing import load_parser, parser_fingerprint
from sumparts.corpus.shards import INDEX, SHARD_FILES, Corpus, write_shard
from sumparts.errors import DataError, UsageError
from sumparts.execution.cache import Cache, link_or_copy
from sumparts.execution.fingerprints import fingerprint
from sumparts.execution.workers import Workers
from sumparts.formats.corpus import Block, corpus_files, holds_wikitext, read_blocks
from sumparts.formats.streams import Sources, source_list, source_name
from sumparts.formats.wiki import Wikitext
from sumparts.formats.wrapping import unwrap
from sumparts.languages import Language
from sumparts.languages.tokens import Tag, Tokens, from_words, split_on_space
from sumparts.progress import progress_bar

if TYPE_CHECKING:
    from sumparts.languages.universal import Universal

_FUNCTION_WORDS_TO_JUDGE = 50
_ONE_THREAD = Workers()

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Intake:
    """How text is read."""

    language: Language | None
    """With none, the text is split on white space only."""
    encoding: str | None = None
    spacy: str | None = None
    """A pipeline that analyses raw text in place of the language's own tagger."""
    text_field: str = "text"
    """Where JSONL and Parquet hold the text."""

    def __post_init__(self) -> None:
        if self.spacy and not self.language:
            raise UsageError("--spacy does not go with --pretokenized; leave one out")

    @property
    def learner(self) -> Universal | None:
        """The language, if it knows its keys only once it has seen all shards."""
        from sumparts.languages.universal import Universal

        language = self.language
        return language if isinstance(language, Universal) and not language.has_learned else None

    def fingerprint(self) -> str:
        code = self.language and self.language.code
        parser = parser_fingerprint(self.spacy, code) if self.spacy and code else None
        return fingerprint(code, self.encoding, parser, self.text_field)

    def tokens(self, block: Block) -> Tokens:
        language = self.language
        words = block.plain() if isinstance(block, Wikitext) else block
        if language and isinstance(words, str):
            words = unwrap(words)
            if self.spacy:
                words = load_parser(self.spacy, language.code).parse(words)
        if isinstance(words, str):
            tokens = language.tokenise(words) if language else split_on_space(words)
        else:
            tokens = from_words(words)
        if not language:
            return tokens.with_types(tokens.types.with_columns(key="form"))
        return self.learner.split_tokens(tokens) if self.learner else language.annotate(tokens)


def write_corpus(
    sources: Sources,
    folder: Path,
    intake: Intake,
    workers: Workers = _ONE_THREAD,
    cache: Cache | None = None,
) -> Corpus:
    """Tokenise, tag and lemmatise into shards. What the cache holds is not tagged again."""
    files, folder = corpus_files(sources, intake.text_field), folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    workers.check_shared(folder)
    with workers.temporary_folder() as scratch:
        known = (cache or Cache(scratch)).within(intake.fingerprint())
        batches = plan_batches(files, known, workers.threads)
        if done := sum(len(batch.files) for batch in batches if batch.shards is not None):
            log.info(f"tagging {len(files) - done:,} of {len(files):,} file(s); the rest are done")
        _tag(batches, intake, workers, known)
        shards = [shard for batch in batches for shard in batch.shards or []]
        corpus = Corpus(folder, workers, fingerprint([shard.name for shard in shards]))
        for number, shard in enumerate(shards):
            for name, file in zip(SHARD_FILES, corpus.shard_files(number), strict=True):
                file.unlink(missing_ok=True)
                link_or_copy(shard / name, file)
    sizes = [_sizes(corpus, number) for number in range(len(shards))]
    if not any(tokens for tokens, _, _ in sizes):
        names = ", ".join(map(source_name, source_list(sources))) or "the corpus"
        raise DataError(f"{names}: no text found; give a file or folder that holds sentences")
    index = pl.DataFrame(sizes, schema=["tokens", "sentences", "documents"], orient="row")
    index.write_parquet(folder / INDEX)
    if learner := intake.learner:
        _learn_and_annotate(corpus, learner)
    elif intake.language and intake.language.code == "en":
        _check_is_english(corpus.shard(0), intake.language)
    return corpus


@contextmanager
def temporary_corpus(
    sources: Sources, intake: Intake, workers: Workers = _ONE_THREAD, cache: Cache | None = None
) -> Iterator[Corpus]:
    with workers.temporary_folder() as folder:
        yield write_corpus(sources, folder, intake, workers, cache)


def _tag(batches: list[Batch], intake: Intake, workers: Workers, cache: Cache) -> None:
    """A shard is known by its text, so the tagging of one huge file resumes where it stopped."""

    def tag(job: tuple[int, Block]) -> tuple[int, Path]:
        number, block = job
        text = block.encode(errors="surrogatepass") if isinstance(block, str) else block
        return number, cache.entry("shard", text, lambda at: write_shard(intake.tokens(block), at))

    new = [batch for batch in batches if batch.shards is None]
    for batch in batches:
        if batch.shards is not None:
            batch.remember(cache)
    files = [Path(file) for batch in new for file in batch.files]
    size = sum(file.stat().st_size for file in files) if all(map(Path.is_file, files)) else None
    is_python = intake.spacy or any(holds_wikitext(file) for batch in new for file in batch.files)
    with progress_bar("Reading text", size, "B") as advance:
        jobs = (
            (number, block)
            for number, batch in enumerate(new)
            for block in read_blocks(
                batch.files, intake.encoding, advance, text_field=intake.text_field,
                threads=workers.threads,
            )
        )  # fmt: skip
        tagged = (workers.map_python if is_python else workers.map)(tag, jobs)
        for number, results in itertools.groupby(tagged, lambda result: result[0]):
            new[number].shards = [shard for _, shard in results]
            new[number].remember(cache)


def _sizes(corpus: Corpus, number: int) -> tuple[int, int, int]:
    _, ids, sentences = corpus.shard_files(number)
    opens = pl.read_parquet(sentences, columns=["opens_document"], glob=False).to_series()
    return len(np.load(ids, mmap_mode="r")), len(opens), int(opens.sum())


def _check_is_english(tokens: Tokens, english: Language) -> None:
    """English is the default for all Latin script, and would misread another language's phrases.

    Only tags that came with the text can show this: our tagger takes everything for English.
    """
    if "deprel" not in tokens.types.columns:
        return
    closed_class = tokens.where(pl.col("tag").is_in([Tag.ADP, Tag.DET]))
    known = tokens.where(pl.col("key").is_in(list(english.function_words)))[closed_class]
    if len(known) >= _FUNCTION_WORDS_TO_JUDGE and known.mean() < 0.5:
        log.warning("this text does not look English; name its language with --lang, such as fr")


def _learn_and_annotate(corpus: Corpus, language: Universal) -> None:
    """Token ids do not change."""
    numbers = range(len(corpus.index))
    language.learn(map(corpus.shard, numbers))
    for number in numbers:
        types, file = language.annotate(corpus.shard(number)).types, corpus.shard_files(number)[0]
        file.unlink()  # The cache shares this file, and must keep it as it was.
        types.write_parquet(file)
