import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from sumparts.evaluation.splits import over_splits, random_splits
from sumparts.scoring.learners import CLASSIFIERS, REGRESSORS, BlockRidge, paper_learner


@pytest.fixture
def sample():
    features = np.random.default_rng(0).normal(size=(120, 12))
    return features, 1 / (1 + np.exp(-2 * (features[:, 0] + features[:, 1] + 0.5)))


def test_the_mixture_is_a_scikit_learn_estimator():
    results = check_estimator(paper_learner("kernel-ridge", 1), on_skip=None, on_fail=None)
    assert len(results) > 40
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


def test_the_mixture_is_eq_7_with_zeros_for_missing_vectors(sample):
    features, ratings = sample
    features[::5, 9:] = 0
    spaces = [(0.35, features[:, :9]), (0.26, features[:, 9:])]
    vectors, points = (
        KernelRidge(penalty, kernel="laplacian").fit(x[:90], ratings[:90]).predict(x[90:])
        for penalty, x in spaces
    )
    features[::5, 9:] = np.nan
    learner = paper_learner("kernel-ridge", 3, ball_dim=1).fit(features[:90], ratings[:90])
    np.testing.assert_allclose(learner.predict(features[90:]), 0.6 * vectors + 0.4 * points)


def test_a_classifier_keeps_its_labels_and_ranks_by_decision(sample):
    features, ratings = sample
    peer = SVC(kernel="linear", class_weight="balanced").fit(features, ratings >= 0.5)
    scores = paper_learner("linear-svc", 4).fit(features, ratings).predict(features)
    np.testing.assert_array_equal(scores >= 0.5, peer.predict(features))
    assert (
        np.corrcoef(np.log(scores / (1 - scores)), peer.decision_function(features))[0, 1] > 0.999
    )


@pytest.mark.parametrize("name", [*REGRESSORS, *CLASSIFIERS, "signals"])
def test_every_learner_finds_a_signal_and_none_in_noise(sample, name):
    features, ratings = sample
    learner = BlockRidge(((2, 1.0, 0.3),)) if name == "signals" else paper_learner(name, 4)
    shuffled = np.random.default_rng(1).permutation(ratings)
    real, noise = (
        over_splits(learner, features, y, random_splits(y, 4, stratified=True))
        for y in (ratings, shuffled)
    )
    assert real["auc"] > 0.75
    assert noise["auc"] < 0.65
