"""How strongly two words attract each other. A probability is a count over all tokens."""

import polars as pl


def association_measures(
    both: pl.Expr, first: pl.Expr, second: pl.Expr, tokens: int
) -> list[pl.Expr]:
    """PMI in bits, NPMI, Dunning's log-likelihood ratio and Dice, from the three counts."""
    both, first, second = (count.cast(pl.Float64) for count in (both, first, second))
    ratio = both * tokens / (first * second)
    cells = [
        (both, first, second),
        (first - both, first, tokens - second),
        (second - both, tokens - first, second),
        (tokens - first - second + both, tokens - first, tokens - second),
    ]
    log_likelihood = 2 * pl.sum_horizontal(
        pl.when(seen > 0).then(seen * (seen * tokens / (row * column)).log()).otherwise(0.0)
        for seen, row, column in cells
    )
    return [
        ratio.log(2).alias("pmi"),
        (ratio.log() / (tokens / both).log()).alias("npmi"),
        log_likelihood.alias("log_likelihood"),
        (2 * both / (first + second)).alias("dice"),
    ]
