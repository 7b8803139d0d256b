"""Which line breaks of a corpus only wrap a sentence.

Many corpora hold a sentence, a title or a post on each line, often in lower case and without a full
stop. So, unlike in a document that is scanned, no break is judged alone: the lines between two
blank ones must together look like wrapped prose, by their capitals or by their even width.
"""

import polars as pl

_MARGIN = " \t>"
_SENTENCE_END = r"""[.!?…]["'”’»)\]*_]*"""
_OPENS_ITEM = r"^(?:[-*+•#=|]+|\d{1,2}[.)]|\p{L}\))\s|^(?:```|[-=*_]{3})"
_STANDS_ALONE = r"^(?:#+\s|\||```|[-=*_]{3})"
# No title ends with a comma or with a word as short as "of", or holds two sentences.
_UNFINISHED = r"(?:[,-]|\s\p{Ll}{1,3})\s*$|\p{Ll}[.!?] +\p{Lu}"
_SEVERAL_WORDS = r"^(?:[^ ]+ +){3}[^ ]"
_NARROWEST, _WIDEST = 30, 130
_FULL_WIDTH, _FULL_LINES, _UNFINISHED_LINES = 0.8, 0.85, 0.4
_MOST_LINES_A_SENTENCE = 12
_LOWER_CASE_SENTENCES = 0.2


def unwrap(text: str) -> str:
    """The same text, with a space in place of each line break that only wraps a line, and
    without the soft hyphens and word joiners that tell a typesetter where to wrap."""
    return _join_lines(text).replace("\u00ad", "").replace("\u2060", "")


def _join_lines(text: str) -> str:
    lines = pl.Series("line", [text]).str.split("\n").explode().to_frame().with_row_index("row")
    doubtful = _doubtful_paragraphs(lines)
    if doubtful.is_empty() or (wrapped := _wrapped_rows(doubtful)).is_empty():
        return text
    line, wraps = pl.col("line"), pl.col("row").is_in(wrapped.implode())
    lines = lines.with_columns(
        pl.when(wraps.shift()).then(line.str.strip_chars_start(_MARGIN)).otherwise(line)
    )
    trimmed = line.str.strip_chars_end()
    # "low-" runs on into "income".
    joint = pl.when(trimmed.str.tail(2).str.contains(r"^\p{L}[-‐\u00ad]$")).then(pl.lit(""))
    ended = pl.when(wraps).then(trimmed + joint.otherwise(pl.lit(" "))).otherwise(line + "\n")
    joined: str = lines.select(ended.str.join("")).item()
    return joined[:-1]


def _doubtful_paragraphs(lines: pl.DataFrame) -> pl.DataFrame:
    """The lines of those paragraphs in which a line seems to break off. Most corpora have few."""
    line, blank, paragraph = pl.col("line"), pl.col("blank"), pl.col("paragraph")
    lines = lines.with_columns(
        blank=line.str.contains(r"^[\s>]*$"),
        closed=line.str.contains(rf"(?:{_SENTENCE_END}|[:;])\s*$"),
        lower=line.str.contains(r"""^[\s>"'“‘«(\[*_]*\p{Ll}"""),
    ).with_columns(
        paragraph=blank.cum_sum(), then_lower=pl.col("lower").shift(-1, fill_value=False)
    )
    unclosed = lines.filter(~blank, ~pl.col("closed"), ~blank.shift(-1, fill_value=True))
    return lines.filter(
        ~blank, paragraph.is_in(unclosed.filter(_unfinished())["paragraph"].implode())
    )


def _unfinished() -> pl.Expr:
    return pl.col("then_lower") | pl.col("line").str.head(_WIDEST).str.contains(_UNFINISHED)


def _wrapped_rows(lines: pl.DataFrame) -> pl.Series:
    """The lines that the next one carries on."""
    line, words, width = pl.col("line"), pl.col("words"), pl.col("width")
    lines = lines.with_columns(
        words=line.str.strip_chars_start(_MARGIN), width=line.str.strip_chars_end().str.len_chars()
    )
    voice = pl.struct("paragraph", line.str.starts_with(">"))
    is_followed = (voice == voice.shift(-1)) & ~words.str.contains(_OPENS_ITEM).shift(-1)
    next_word = words.str.head(_NARROWEST).str.split(" ").list.first().str.len_chars().shift(-1)
    # One address that is too long to wrap does not set the margin.
    margin = width.quantile(0.9, "nearest").over("paragraph")
    lines = lines.with_columns(
        may_wrap=is_followed.fill_null(False) & ~words.str.contains(_STANDS_ALONE),
        full=margin.is_between(_NARROWEST, _WIDEST) & (width + next_word >= _FULL_WIDTH * margin),
        punctuated=pl.col("closed") | words.str.contains(rf"{_SENTENCE_END}\s"),
        unfinished=_unfinished(),
        paused=words.str.contains(r"[:;]\s*$"),
    )

    may_wrap, closed, then_lower, full = map(pl.col, ("may_wrap", "closed", "then_lower", "full"))
    broken, ended = may_wrap & ~closed, may_wrap & closed & ~pl.col("paused")
    is_prose = pl.col("punctuated").sum() * _MOST_LINES_A_SENTENCE >= pl.len()
    few_lower = (ended & then_lower).sum() <= _LOWER_CASE_SENTENCES * ended.sum()
    is_cased = is_prose & few_lower & ~pl.col("lower").first()
    is_filled = (
        is_prose
        & ((broken & full).sum() >= _FULL_LINES * broken.sum())
        & ((broken & pl.col("unfinished")).sum() >= _UNFINISHED_LINES * broken.sum())
    )
    runs_on = broken & then_lower & words.str.contains(_SEVERAL_WORDS)
    wraps = (is_cased.over("paragraph") & runs_on) | (is_filled.over("paragraph") & may_wrap & full)
    return lines.filter(wraps)["row"]
