"""Which list a phrase belongs on, and how far its score is to be believed."""

import polars as pl

# The score of an ordinary phrase, towards which thin evidence is shrunk.
_ORDINARY = 0.85
# With this many documents, a score is shrunk halfway.
_HALF_TRUST = {"listed": 0.5, "unlisted": 3.0}
_FEW_DOCUMENTS = 3


def kind_of_phrase() -> pl.Expr:
    """From the columns of a profile, `listed` and `signals`. The first rule that fits decides.

    A dictionary vouches for a phrase, so it takes more to set a listed one aside.
    """
    listed, frequency = pl.col("listed"), pl.col("frequency")
    capitalised, spread = pl.col("capitalised"), pl.col("plain_documents")
    plain_uses = (frequency * (1 - capitalised)).round()

    def limit(if_listed: float, otherwise: float) -> pl.Expr:
        return pl.when(listed).then(if_listed).otherwise(otherwise)

    # A few uses can be alike by chance.
    frequent = plain_uses >= limit(5, 3)
    is_name = (
        (capitalised >= 0.9)
        # A few uses in lower case keep "dark horse" on the list, though it names a publisher.
        | ((capitalised > 0.5) & ~(listed & (spread >= _FEW_DOCUMENTS)))
        | ((pl.col("opens_with_capital") > 0.5) & ~listed)
    )
    attributive, hyphenated = pl.col("before_noun") >= 0.6, pl.col("hyphenated") >= 0.6
    # The tagger can be wrong about every use of "the buck stops here".
    verbal = pl.col("signals").struct["verb_share_head"].fill_null(0) > 0.55
    is_fragment = (
        (pl.col("as_noun_phrase") < limit(0.5, 0.75))
        | (frequent & (pl.max_horizontal("same_left", "same_right") >= limit(0.75, 0.55)))
        | pl.when(listed)
        .then(attributive & hyphenated)
        .otherwise(attributive | hyphenated | verbal)
    )
    few_frames = pl.col("frames") < 0.4 * frequency
    repeats = pl.col("same_frame") > pl.when(few_frames).then(0.3).otherwise(0.5)
    confined = (spread < _FEW_DOCUMENTS) | (pl.col("same_document") > 0.75)
    rules = {
        "names": is_name,
        "templates": frequent & repeats,
        "fragments": is_fragment,
        "local": (plain_uses >= limit(10, 3)) & confined,
    }
    kinds = (pl.when(fits).then(pl.lit(kind)) for kind, fits in rules.items())
    return pl.coalesce(*kinds, pl.lit("phrases"))


def shrunk_scores(evidence: pl.Expr) -> list[pl.Expr]:
    """`score`, `low` and `high` from the `estimate`, and the model's own score as `raw_score`.

    `evidence` counts independent uses. The fewer there are, the more ordinary the score is made.
    """
    half = pl.when("listed").then(_HALF_TRUST["listed"]).otherwise(_HALF_TRUST["unlisted"])
    evidence = evidence.clip(1)
    score = _ORDINARY + (pl.col("estimate") - _ORDINARY) * evidence / (evidence + half)
    shift = score - pl.col("score")
    return [
        (pl.col("score", "low", "high") + shift).clip(0, 1).round(4),
        pl.col("score").alias("raw_score"),
    ]
