import pytest

from sumparts import DataError
from sumparts.formats.ratings import read_ratings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no phrases"),
        ("name,score\nred tape,1\n", "no header that names phrase"),
        ('phrase,score\n"red tape,1\nolive oil,2\n', "line 2: a quote"),
        ("phrase,score\nred tape,0,75\nolive oil,4\n", "line 2: 3 cells"),
        ("phrase,score\nred tape,1\nolive oil,high\n", "line 3: 'high'"),
        ("phrase,mean\nred tape,1\n", "--column"),
        ("phrase,score\nred tape,1\nolive oil,1\n", "do not vary"),
        ("phrase,score,scale_min,scale_max\nred tape,1,0,5\nolive oil,7,0,5\n", "line 3"),
    ],
)
def test_bad_ratings_name_their_cause(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(DataError, match=message):
        read_ratings(tmp_path / "a.csv")


def test_ratings_are_scaled_and_turned(tmp_path):
    rows = [
        "phrase,score,scale_min,scale_max,higher_is",
        "a b,1,0,4,idiomatic",
        "c d,4,0,4,idiomatic",
    ]
    (tmp_path / "a.csv").write_text("\n".join(rows))
    assert read_ratings(tmp_path / "a.csv")["rating"].to_list() == [0.75, 0]
    assert read_ratings(tmp_path / "a.csv", higher_is="compositional")["rating"].to_list() == [
        0.25,
        1,
    ]


def test_word_ratings_may_have_a_scale_of_their_own(tmp_path):
    (tmp_path / "a.csv").write_text("phrase,score,head_score\nred tape,0,1\nolive oil,1,5\n")
    assert read_ratings(tmp_path / "a.csv").select("rating", "head_rating").rows() == [
        (0, 0),
        (1, 1),
    ]


def test_a_summary_row_is_no_rating(tmp_path):
    (tmp_path / "a.csv").write_text("phrase,score\nred tape,1\nolive oil,5\nTotal,6\n")
    assert read_ratings(tmp_path / "a.csv")["rating"].to_list() == [0, 1]
