"""Settings and presets. A wrong value is reported under the name of its command-line option."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, get_args

from sumparts.errors import UsageError

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Preset = Literal["default", "paper"]
Objective = Literal["cbow", "skipgram"]
Architecture = Literal["cbow", "skipgram", "fasttext", "glove", "ppmi-svd"]
ConcordanceOrder = Literal["corpus", "left", "match", "right"]
Ray = bool | str
"""True to start Ray on this machine, or the address of a cluster."""
MAX_DIMENSION = 10_000
DEFAULT_MEMORY = 2.0
"""Gigabytes for counts."""
_MOST_ADDED_EPOCHS = 100
_TOKENS_PER_JOINED_USE = 4_000_000
_TOKENS_PER_CONTEXT_USE = 1_000_000
_KINDS_OF_OPTION = {
    **dict.fromkeys(["window", "min_count", "sample"], get_args(Architecture)),
    **dict.fromkeys(["pretokenized", "ray"], get_args(Architecture)),
    **dict.fromkeys(["burn_in", "l2"], ("poincare",)),
    **dict.fromkeys(["epochs", "rate"], ("cbow", "skipgram", "fasttext", "glove", "poincare")),
    "negative": ("cbow", "skipgram", "fasttext", "poincare"),
    "objective": ("fasttext",),
    "x_max": ("glove",),
    "min_context_count": ("ppmi-svd",),
}


def check_choice(option: str, value: object, choices: object) -> None:
    """`choices` is a `Literal` type."""
    if value not in (known := get_args(choices)):
        raise UsageError(f"--{option} {value} is unknown; use one of {', '.join(known)}")


def check_range(option: str, value: float | None, low: float, high: float = math.inf) -> None:
    """None passes: it is an option that was left out."""
    if value is not None and not (low <= value <= high and math.isfinite(value)):
        allowed = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise UsageError(f"--{option} {value} is out of range; give a value {allowed}")


def override[Settings: DataclassInstance](settings: Settings, **changes: Any) -> Settings:
    """The settings with every change that is not None."""
    given = {name: value for name, value in changes.items() if value is not None}
    if "epochs" in given and hasattr(settings, "enough_words"):
        given["enough_words"] = 0  # Epochs that are asked for stand, however small the corpus.
    return replace(settings, **given)


def options_for(kind: str, **options: Any) -> dict[str, Any]:
    """The options that are given, which must all mean something to this kind of model."""
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        if kind not in _KINDS_OF_OPTION.get(name, [kind]):
            raise UsageError(f"--{name.replace('_', '-')} does not apply to {kind}; leave it out")
    return given


@dataclass(frozen=True)
class VectorSettings:
    """How word and phrase vectors are trained. `VECTORS` has good ones for each architecture."""

    architecture: Architecture = "cbow"
    dim: int = 100
    epochs: int = 5
    negative: int = 5
    window: int = 5
    min_count: int = 5
    sample: float = 1e-4
    """Words more frequent than this share are randomly thinned; 0 keeps them all."""
    rate: float = 0.05
    enough_words: int = 0
    """A corpus too small to give this many words in `epochs` gets more epochs, up to 100."""
    runs: int = 1
    """Independent trainings that share out the dimensions. Their noise averages out in a cosine."""
    add_outputs: bool = False
    """Add each word's output vector to its input vector, which evens out some of their noise."""
    objective: Objective = "skipgram"
    """What fastText predicts."""
    phrase_ngrams: bool = False
    """Give fastText's phrases n-grams too, which makes even an idiom resemble its words."""
    x_max: float = 75
    """GloVe gives full weight to a co-occurrence count from this one up."""
    min_context_count: int | None = None
    """The fewest uses of a context of PPMI-SVD; see `context_floor`."""

    def epochs_for(self, tokens: int) -> int:
        return max(self.epochs, min(self.enough_words // tokens, _MOST_ADDED_EPOCHS))

    def context_floor(self, tokens: int) -> int:
        """By default one use in a million words, up to the 1,000 of Jana et al."""
        return self.min_context_count or min(tokens // _TOKENS_PER_CONTEXT_USE, 1000)

    def __post_init__(self) -> None:
        check_choice("embedding", self.architecture, Architecture)
        check_range("x-max", self.x_max, 2)
        check_range("min-context-count", self.min_context_count, 0)
        check_range("dim", self.dim, 1, MAX_DIMENSION)
        check_range("epochs", self.epochs, 1)
        check_range("negative", self.negative, 1, 1000)
        check_range("runs", self.runs, 1, 100)
        check_range("window", self.window, 1, 1000)
        check_range("min-count", self.min_count, 1)
        check_range("sample", self.sample, 0, 1)
        check_range("rate", self.rate, 1e-9, 10 if self.architecture == "glove" else 1)


@dataclass(frozen=True)
class PoincareSettings:
    """The defaults are Jana et al.'s; they state no number of epochs."""

    dim: int = 50
    epochs: int = 50
    negative: int = 2
    rate: float = 0.1
    l2: float = 1.0
    burn_in: int = 10
    """Epochs at a tenth of the rate, before the others."""
    decay: float = 0.0
    """The share of the rate that is gone by the last epoch."""
    kin_share: float = 0.0
    """The share of the negatives drawn from a term's relatives, which are the easiest to confuse
    with its hypernyms."""
    sharpness: int = 1
    """Above 1, the nearest negatives count most in the loss."""
    laid_out: bool = False
    """Start from a rough drawing of the hierarchy, not from the centre."""

    def __post_init__(self) -> None:
        check_range("dim", self.dim, 1, MAX_DIMENSION)
        check_range("epochs", self.epochs, 1)
        check_range("negative", self.negative, 1, 1000)
        check_range("rate", self.rate, 1e-9, 100)
        check_range("l2", self.l2, 0, 1000)
        check_range("burn-in", self.burn_in, 0)
        check_range("decay", self.decay, 0, 1)
        check_range("kin-share", self.kin_share, 0, 1)
        check_range("sharpness", self.sharpness, 1, 16)


@dataclass(frozen=True)
class PairSettings:
    """Which hypernym pairs train the Poincare embedding."""

    min_count: int = 2
    """The fewest times that a pair was extracted."""
    top_k: int = 5
    """The paper's k: the best hypernyms and hyponyms to keep for each phrase and word."""
    top_percent: float = 10.0
    """The paper's m: the best so many percent of all pairs are added as background."""
    drop_percent: float = 1.0
    """The very best so many percent are left out of the background."""
    top_pairs: int | None = None
    """A number of background pairs to take in place of `top_percent`, for small corpora."""
    hearst: bool = True
    """Extract pairs from the corpus. Without them, and with a lexicon's, this is MODEL-DP-L."""

    def __post_init__(self) -> None:
        check_range("min-pair-count", self.min_count, 1)
        check_range("top-k", self.top_k, 1, 30)
        check_range("top-percent", self.top_percent, 0, 100)
        check_range("drop-percent", self.drop_percent, 0, 100)
        check_range("top-pairs", self.top_pairs, 0)


@dataclass(frozen=True)
class ConcordanceSettings:
    limit: int | None = None
    """The most uses of each phrase, counted in corpus order."""
    width: int = 30
    """The most tokens on each side of a use."""
    sort: ConcordanceOrder = "corpus"

    def __post_init__(self) -> None:
        check_range("limit", self.limit, 1, 1e12)
        check_range("width", self.width, 0, 1000)
        check_choice("sort", self.sort, ConcordanceOrder)


@dataclass(frozen=True)
class ScanSettings:
    """Which uses a scan reports."""

    threshold: float = 0.5
    """The highest score of a phrase to report."""
    max_literal: float = 1.0
    """The highest `literal_here` of a use to report."""

    def __post_init__(self) -> None:
        check_range("threshold", self.threshold, 0, 1)
        check_range("max-literal", self.max_literal, 0, 1)


@dataclass(frozen=True)
class BuildSettings:
    """How `build` makes a model. Start from `preset_settings`, and change it with `override`."""

    preset: Preset = "default"
    """Where the other settings came from; see also `as_published`."""
    min_phrase_count: int = 3
    """The fewest uses of a mined phrase."""
    min_join_count: int | None = None
    """The fewest uses for which a mined phrase gets a vector; see `join_count`."""
    alpha: float = 0.4
    """The weight of hypernymy in Eq. 6."""
    standalone: bool = False
    """Use nothing of the bundled model. This needs a large corpus, and ratings to `fit`."""
    max_words: int | None = None
    """For a standalone model, the most words to keep."""
    vectors: VectorSettings = VectorSettings(
        dim=192, runs=4, epochs=4, window=15, sample=1e-5, add_outputs=True, enough_words=80_000_000
    )
    pairs: PairSettings = PairSettings()
    poincare: PoincareSettings = PoincareSettings()
    max_phrases: int = 1_000_000
    """The most phrases to mine, the commonest first. Each takes about 2 KB while it is built."""

    def __post_init__(self) -> None:
        check_range("min-phrase-count", self.min_phrase_count, 1)
        check_range("min-join-count", self.min_join_count, 1)
        check_range("max-phrases", self.max_phrases, 1, 1e9)
        check_range("alpha", self.alpha, 0, 1)

    @property
    def as_published(self) -> bool:
        """Whether phrase joining, Eq. 6 and its fallback follow Jana et al. to the letter."""
        return self.preset == "paper"

    def join_count(self, tokens: int) -> int:
        """Joining a phrase takes contexts from its words, and a rare phrase's vector is mostly
        noise. So by default the floor rises with the corpus."""
        return self.min_join_count or max(
            self.min_phrase_count, min(tokens // _TOKENS_PER_JOINED_USE, 100)
        )


VECTORS: Mapping[Architecture, VectorSettings] = {
    "cbow": VectorSettings("cbow", enough_words=40_000_000),
    "skipgram": VectorSettings("skipgram", enough_words=40_000_000),
    "fasttext": VectorSettings("fasttext", enough_words=40_000_000),
    "glove": VectorSettings("glove", window=10, epochs=15, rate=0.5),
    "ppmi-svd": VectorSettings("ppmi-svd", window=10),
}
_PAPER_CBOW = VectorSettings(dim=750, epochs=15, negative=25, sample=1e-6, rate=0.025)
# fastText is that of Puzyrev et al., and the others are those of Jana et al., who state no window.
PAPER_VECTORS: Mapping[Architecture, VectorSettings] = {
    "cbow": _PAPER_CBOW,
    "skipgram": replace(_PAPER_CBOW, architecture="skipgram"),
    "fasttext": VectorSettings(
        "fasttext", dim=300, min_count=2, sample=1e-3, rate=0.025, objective="cbow",
        phrase_ngrams=True,
    ),
    "glove": VectorSettings("glove", dim=500, epochs=15, x_max=75, sample=0, rate=0.5),
    "ppmi-svd": VectorSettings("ppmi-svd", dim=750, min_context_count=1000, sample=0),
}  # fmt: skip
# For reconstructing a hierarchy. The paper's L2 term crowds all hypernyms into the centre.
TAXONOMY = PoincareSettings(
    epochs=100, negative=10, rate=0.4, l2=0, burn_in=0, decay=0.98, kin_share=0.8, sharpness=4,
    laid_out=True,
)  # fmt: skip

PRESETS: Mapping[str, BuildSettings] = {
    "default": BuildSettings(),
    "paper": BuildSettings(
        preset="paper",
        min_phrase_count=5,
        min_join_count=5,
        vectors=PAPER_VECTORS["cbow"],
        pairs=PairSettings(min_count=1),
    ),
}


def preset_settings(name: str, embedding: Architecture = "cbow") -> BuildSettings:
    """The settings of a preset, with those that suit the kind of vectors."""
    check_choice("preset", name, Preset)
    vectors = replace(PRESETS[name].vectors, architecture=embedding)
    if name == "paper":
        vectors = PAPER_VECTORS[embedding]
    elif embedding not in get_args(Objective):
        vectors = replace(VECTORS[embedding], dim=vectors.dim)
    return replace(PRESETS[name], vectors=vectors)
