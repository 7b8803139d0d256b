import pytest


@pytest.mark.parametrize(
    "phrase", ["couch potato", "goat insurance", "couch potato lifestyle", "deadline"]
)
def test_contributions_add_up_to_the_score(bundled, phrase):
    explanation = bundled.explain(phrase)
    total = explanation.baseline + sum(part.effect for part in explanation.contributions)
    assert total == pytest.approx(explanation.result.score, abs=1e-3)


def test_an_explanation_shows_neighbours_and_hypernyms(bundled):
    phrase, _, head = bundled.explain("couch potato").terms
    assert "idler" in phrase.hypernyms
    assert "cabbage" in head.neighbours
    assert phrase.neighbours
    assert not set(phrase.neighbours) & set(head.neighbours)
