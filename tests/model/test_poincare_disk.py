import numpy as np
import polars as pl
import pytest

from sumparts.embeddings import ball
from sumparts.model.poincare_disk import Atlas


def test_the_disk_keeps_the_norms_of_the_models_ball(toy_model):
    disk = Atlas(toy_model.store).disk("couch potato")
    stored = toy_model.store.folder.read_vectors("ball")
    keys = toy_model.store.language.normalise(pl.Series([point.text for point in disk.points]))
    radii = [np.hypot(point.x, point.y) for point in disk.points]
    assert disk.source == "model"
    assert radii == pytest.approx(np.linalg.norm(stored.lookup(keys), axis=1), abs=1e-3)


def test_without_a_ball_hypernyms_still_lie_nearer_the_centre(bundled):
    atlas = Atlas(bundled.store)
    disk = atlas.disk("apple tree")
    points = np.array([(point.x, point.y) for point in disk.points])
    depths = ball.distance(points, np.zeros(2))
    assert (disk.source, disk) == ("neighbourhood", atlas.disk("apple tree"))
    assert [point.role for point in disk.points[:3]] == ["phrase", "modifier", "head"]
    assert np.mean([depths[high] < depths[low] for low, high in disk.edges]) > 0.7
    assert atlas.disk("zzqq").points == atlas.disk("").points == []
