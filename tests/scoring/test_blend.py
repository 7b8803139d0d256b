import numpy as np
import polars as pl
import pytest

from sumparts.scoring.blend import fit_blend


def scores(blend, cosines, hypernymy):
    table = pl.DataFrame({"d": cosines, "h": hypernymy}, schema_overrides={"h": pl.Float64})
    return table.select(blend.score(pl.col("d"), pl.col("h"))).to_series().to_list()


def test_the_papers_blend_and_fallback():
    blend = fit_blend(
        np.array([0.2, 0.6, 0.9]), np.array([0.5, 0.7, np.nan]), 0.4, as_published=True
    )
    assert scores(blend, [0.2, 0.9], [0.5, None]) == pytest.approx([0.32, 0.9 * 0.48 / 0.4])


@pytest.mark.parametrize("hypernymy", [[np.nan, np.nan], [0.5, 0.5]])
def test_the_papers_fallback_is_refused_without_a_mean_to_scale_by(hypernymy):
    blend = fit_blend(np.array([0.3, -0.3]), np.array(hypernymy), 0.4, as_published=True)
    assert scores(blend, [0.5], [None]) == [None]


def test_the_default_blend_ignores_the_scale_of_hypernymy():
    cosines, noise = np.random.default_rng(0).random((2, 100))
    hypernymy = cosines + noise
    plain, scaled = (
        fit_blend(cosines, h, 0.4, as_published=False) for h in (hypernymy, hypernymy / 9 + 2)
    )
    expected = scores(plain, cosines, hypernymy)
    assert scores(scaled, cosines, hypernymy / 9 + 2) == pytest.approx(expected)
    line = np.polyval(np.polyfit(cosines, expected, 1), cosines)
    assert scores(plain, cosines, [None] * 100) == pytest.approx(line)


def test_few_covered_phrases_leave_the_cosine_alone():
    blend = fit_blend(np.array([0.1, 0.5]), np.array([0.9, 0.2]), 0.4, as_published=False)
    assert scores(blend, [0.1, 0.7], [0.9, None]) == [0.1, 0.7]
