import numpy as np
import polars as pl
import pytest

from sumparts import DataError, UsageError
from sumparts.annotation import adjudication, samples
from sumparts.annotation.next_item import Pool, next_item
from sumparts.annotation.projects import Label, create_project, find_annotator
from sumparts.formats.database import Database
from sumparts.formats.labels import read_labels
from sumparts.formats.output import write_records
from sumparts.formats.ratings import read_ratings

PHRASES = ["red tape", "bus stop", "night owl", "big deal", "olive oil"]


@pytest.fixture(scope="module")
def sample(bundled):
    sentences = ["They cut the red tape.", "Two Bus-Stops were shut.", "No match here.", "", ""]
    return samples.describe_sample(
        bundled, pl.DataFrame({"phrase": PHRASES, "sentence": sentences})
    )


@pytest.fixture
def start(tmp_path, sample):
    def project(scheme="classes", strategy="random", votes=()):
        database = Database(tmp_path / "project.sqlite")
        made = create_project(
            database, scheme, sample, ["x", "y"], lang="en", scheme=scheme, strategy=strategy
        )
        for item, labels in zip(made.item_ids(), votes, strict=False):
            for annotator, label in zip(made.annotators(), labels, strict=False):
                made.label(annotator, item, Label(*np.atleast_1d(label).tolist()))
        return made

    return project


def test_a_sample_has_words_patterns_and_marked_contexts(sample):
    assert sample["modifier", "head", "pattern"].row(0) == ("red", "tape", "ADJ NOUN")
    assert sample["contexts"].to_list()[1:4] == [
        [["Two ", "Bus-Stops", " were shut."]],
        [["", "", "No match here."]],
        [],
    ]


def test_a_drawn_sample_is_seeded_and_has_contexts_from_the_corpus(toy_model):
    first, again = (samples.draw_sample(toy_model, 4, 20, seed=1) for _ in range(2))
    assert first.equals(again)
    assert len(first) == 4
    for phrase, contexts in first["phrase", "contexts"].rows():
        assert {match for _, match, _ in contexts} <= {phrase, f"{phrase}s"}
        assert len(contexts) == samples.MOST_CONTEXTS
    with pytest.raises(DataError, match="no phrase is used 1,000,000 times"):
        samples.draw_sample(toy_model, 4, 10**6, seed=1)


def test_classes_need_unanimity_or_a_ruling(start, tmp_path):
    project = start(votes=[(0, 0), (1, 2), (0, 1), (2, 2), (1,)])
    project.rule(project.item_ids()[1], Label(1))
    table = adjudication.rating_table(project)
    assert table["status"].to_list() == ["agreed", "ruled", "disputed", "agreed", "waiting"]
    assert table["class"].to_list() == [0, 1, None, 2, None]
    write_records(table, None, tmp_path / "ratings.csv")
    rated = read_ratings(tmp_path / "ratings.csv")
    assert rated["phrase", "rating"].rows() == [("red tape", 0), ("bus stop", 1)]
    counts = adjudication.pattern_table(project, adjudication.adjudicate(project))
    assert counts.filter(pattern="ADJ NOUN").row(0)[1:] == (1, 0, 1, 2)


def test_scales_are_averaged_unless_far_apart(start, tmp_path):
    votes = [((0, 1, 0), (1, 3, 0)), ((5, 5, 5), (4, 5, 5)), ((2, 5, 0), (2, 5, 3))]
    table = adjudication.rating_table(start("scales", votes=votes))
    assert table["status"].to_list()[:3] == ["agreed", "agreed", "disputed"]
    write_records(table, None, tmp_path / "ratings.tsv")
    rated = read_ratings(tmp_path / "ratings.tsv")
    assert rated["rating", "modifier_rating", "head_rating"].row(0) == pytest.approx((0.1, 0.4, 0))


def test_a_label_must_fit_its_scheme_and_its_project(start):
    project, other = start(), start("scales")
    annotator, item = project.annotators()[0], project.item_ids()[0]
    for number, label in [(item, Label(3)), (item, Label(1, 1)), (other.item_ids()[0], Label(1))]:
        with pytest.raises(UsageError):
            project.label(annotator, number, label)
    assert project.labels().is_empty()


def test_a_renewed_link_replaces_the_old_one(start):
    project = start()
    old = project.annotators()[0]
    project.renew_secret(old.id)
    assert find_annotator(project.database, old.secret) is None
    assert find_annotator(project.database, project.annotators()[0].secret).name == "x"


def test_an_import_is_whole_or_nothing(start, tmp_path, english):
    project, path = start(), tmp_path / "sheet.csv"
    good = "phrase;annotator;label\nRed tapes;X;Non-compositional\nbus stop;;1,0\nnight owl;x;\n"
    for row, message in [("big deal;x;7", "0, 1, 2"), ("cash cow;x;1", "a phrase of this project")]:
        path.write_text(good + row)
        with pytest.raises(DataError, match=f"line 5: .* is not {message}"):
            project.import_labels(read_labels(path, annotator="z"), english)
    assert project.labels().is_empty()
    path.write_text(good)
    assert project.import_labels(read_labels(path, annotator="z"), english) == 2
    assert adjudication.label_table(project).rows() == [("red tape", "x", 0), ("bus stop", "z", 1)]


def test_annotators_follow_the_model_and_then_each_other(start, bundled):
    project = start(strategy="idiomatic")
    pool = Pool.of(bundled.store, pl.Series(PHRASES))
    first, second = project.annotators()

    def offered(annotator):
        return next_item(project, project.labels(annotator)["item"], pool)

    lowest = bundled.score_many(PHRASES)["score"].arg_min()
    assert offered(first) == project.item_ids()[lowest]
    project.label(first, project.item_ids()[4], Label(1))
    assert offered(second) == project.item_ids()[4]
    while item := offered(first):
        project.label(first, item, Label(2))
    assert len(project.labels(first)) == len(PHRASES)


def test_refitting_learns_what_the_scores_miss():
    random = np.random.default_rng(0)
    features = random.normal(size=(1000, 10))
    truth = (features[:, 0] > -1).astype(float)
    pool, rows = Pool(random.uniform(0.7, 0.9, 1000), features), np.array([], int)
    for _ in range(100):
        rows = np.append(rows, pool.choose("idiomatic", rows, truth[rows]))
    assert len(set(rows)) == 100
    assert np.mean(truth[rows] == 0) > 3 * np.mean(truth[pool.scores.argsort()[:100]] == 0)
    unsure = Pool(np.array([0.1, 0.45, 0.9]), np.zeros((3, 1)))
    assert unsure.choose("uncertain", rows[:0], truth[:0]) == 1
