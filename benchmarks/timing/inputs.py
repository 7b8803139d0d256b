"""Input files in two sizes, made on first use from text that no speed was tuned on."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path

import numpy as np
import polars as pl

import sumparts
from sumparts.formats.atomic import replacing
from sumparts.formats.pairs import read_pairs
from sumparts.formats.streams import read_text

SIZES = ("small", "large")
_TEXTS = {"en": "en/extra-sentences/hearst-cues.txt.xz", "ru": "ru/corpus/wikipedia.txt.xz"}


def made_once(name: str) -> Callable[[Callable[..., object]], Callable[..., Path]]:
    """Turn a method that writes a file into one that gives the file."""

    def decorate(write: Callable[..., object]) -> Callable[..., Path]:
        @wraps(write)
        def find(inputs: Inputs, *variant: str) -> Path:
            path = inputs.file("-".join([*variant, name]))
            if not path.exists():
                with replacing(path) as draft:
                    write(inputs, draft, *variant)
            return path

        return find

    return decorate


@dataclass(frozen=True)
class Inputs:
    data: Path
    folder: Path
    size: str
    whole: bool
    """Peers that train do all of their work, and none is extrapolated."""

    def choose[Value](self, small: Value, large: Value) -> Value:
        return small if self.size == "small" else large

    def file(self, name: str) -> Path:
        (self.folder / self.size).mkdir(parents=True, exist_ok=True)
        return self.folder / self.size / name

    def text(self, lang: str = "en") -> str:
        text = "".join(read_text(self.data / _TEXTS[lang]))
        return text[: text.rfind("\n", 0, self.choose(600_000, None)) + 1]

    @made_once("corpus.txt")
    def corpus(self, path: Path) -> None:
        path.write_text(self.text(), encoding="utf-8")

    @made_once("tokens.txt")
    def tokens(self, path: Path) -> None:
        lines = filter(None, self.text().lower().splitlines())
        path.write_text("".join(" ".join(re.findall("[a-z]+", line)) + "\n" for line in lines))

    @made_once("document.txt")
    def document(self, path: Path, markup: str) -> None:
        """A page, or a shelf of books."""
        text = self.text()[: self.choose(3_500, 16_000_000)]
        if markup == "html":
            lines = filter(None, text.replace("<", "&lt;").splitlines())
            text = "".join(f"<p>{line}</p>\n" for line in lines)
        path.write_text(text, encoding="utf-8")

    @made_once("phrases.txt")
    def phrases(self, path: Path, lang: str) -> None:
        """Pairs of neighbouring words, in the order of the text; most are new to the model."""
        pairs = pl.Series([self.text(lang).lower()]).str.extract_all(r"\p{L}{3,} \p{L}{3,}")[0]
        path.write_text("\n".join(pairs.head(self.choose(100, 1_000_000))) + "\n", encoding="utf-8")

    @made_once("gensim.kv")
    def keyed_vectors(self, path: Path, lang: str) -> None:
        """Random 128-d vectors for the words and phrases of a bundled model."""
        from gensim.models import KeyedVectors

        store = sumparts.load(lang).store
        spelled = store.phrases["phrase"].fill_null(store.phrases["key"])
        keys = pl.concat([store.space.table["key"], spelled.alias("key")]).unique().to_list()
        peer = KeyedVectors(128)
        peer.add_vectors(keys, np.random.default_rng(0).random((len(keys), 128), np.float32))
        peer.save(str(path), separately=[])

    @made_once("vectors.txt")
    def vectors(self, path: Path) -> None:
        """300-d, with six decimals, as the word2vec tool writes."""
        random, blocks, rows = np.random.default_rng(0), self.choose(1, 36), 5_000
        with path.open("wb") as file:
            file.write(f"{rows * blocks} 300\n".encode())
            for block in range(blocks):
                words = pl.DataFrame({"word": [f"w{block}x{row}" for row in range(rows)]})
                table = words.hstack(pl.DataFrame(random.normal(0, 0.3, (rows, 300))))
                table.write_csv(file, include_header=False, separator=" ", float_precision=6)

    @made_once("edges.tsv")
    def edges(self, path: Path) -> None:
        """Roller et al.'s Hearst pairs, repeated under new names except for common hypernyms."""
        pairs = read_pairs(self.data / "checks/roller-hearst-pairs.tsv.gz")
        hypernym = pl.col("hypernym")
        is_common = pl.len().over(hypernym) >= 50
        copies = pl.concat(
            pairs.select(
                pl.col("hyponym") + f"_{copy}",
                pl.when(is_common).then(hypernym).otherwise(hypernym + f"_{copy}"),
            )
            for copy in range(7)
        )
        copies.head(self.choose(10_000, 2_700_000)).write_csv(
            path, separator="\t", include_header=False, quote_style="never"
        )

    @made_once("labels.tsv")
    def labels(self, path: Path) -> None:
        """Five annotators, each right four times in five."""
        random, size = np.random.default_rng(0), self.choose(200, 100_000)
        labels = random.integers(2, size=(size, 1)) ^ (random.random((size, 5)) < 0.2)
        phrase, annotator = np.indices(labels.shape).reshape(2, -1)
        pl.DataFrame({"phrase": phrase, "annotator": annotator, "label": labels.ravel()}).select(
            pl.format("phrase {}", "phrase"), pl.format("rater {}", "annotator"), "label"
        ).write_csv(path, separator="\t")

    def model(self) -> Path:
        """Built on `corpus`; the feature `build` leaves it behind."""
        if not (path := self.file("model")).exists():
            sumparts.build(self.corpus(), path)
        return path


def words_in(path: Path) -> str:
    return f"{len(path.read_bytes().split()):,} words"


def lines_in(path: Path, unit: str) -> str:
    return f"{len(path.read_bytes().splitlines()):,} {unit}"
