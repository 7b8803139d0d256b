import numpy as np
import polars as pl
import pytest

import sumparts
from sumparts.evaluation.experiments import search_grid
from sumparts.evaluation.grid import Cell, Grid
from sumparts.evaluation.metrics import (
    spearman,
)


def test_the_grid_reports_the_best_cell_and_the_nested_choice(toy_model):
    phrases = [
        "couch potato",
        "bus stop",
        "train station",
        "potato soup",
        "table lamp",
        "carrot salad",
    ]
    ratings = pl.DataFrame({"phrase": phrases, "rating": [0.0, 1, 0.9, 0.8, 0.7, 0.6]})
    grid = search_grid(ratings, toy_model, threads=1)
    cells = grid.filter(choice="cell")
    assert grid["choice"][:3].to_list() == ["best", "nested", "cosine"]
    assert grid["spearman"][0] == cells["spearman"].max()
    assert cells.select("k", "m", "drop", "alpha").n_unique() == 90
    alone = sumparts.evaluate(ratings, toy_model, "cosine")["spearman"][0]
    assert set(cells.filter(alpha=0)["spearman"]) == {grid["spearman"][2]} == {alone}


def test_the_grid_needs_phrases_with_vectors(toy_model):
    phrases = ["bus stop", "potato soup", "carrot salad", "bus soup", "tram lamp", "onion stop"]
    ratings = pl.DataFrame({"phrase": phrases, "rating": [1.0, 1, 1, 0, 0, 0]})
    with pytest.raises(sumparts.DataError, match="the model has 3; build"):
        search_grid(ratings, toy_model, threads=1)


def test_only_the_best_cell_of_a_grid_gains_from_noise():
    random, best, nested = np.random.default_rng(0), [], []
    for _ in range(10):
        cosine, ratings = random.normal(size=(2, 40))
        cells = [(Cell(k), random.normal(size=40)) for k in range(12)]
        grid = Grid.of(cosine, cells, as_published=False)
        best.append(grid.correlations(ratings).max())
        nested.append(spearman(grid.nested_scores(ratings, 0), ratings))
    assert np.mean(best) > 0.2
    assert np.mean(nested) < 0.1


def test_a_cell_without_scores_has_no_correlation():
    cosine = np.linspace(0, 1, 30)
    grid = Grid.of(cosine, [(Cell(3), np.full(30, np.nan)), (Cell(5), cosine)], as_published=True)
    report = grid.report(cosine)
    assert report.filter(choice="cell", k=3)["spearman"].is_nan().all()
    assert report.select("k", "spearman").row(0) == (5, pytest.approx(1))
