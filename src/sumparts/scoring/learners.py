"""The supervised learners of both papers, and one for our signals, as scikit-learn estimators.

Each is fitted to ratings from 0 (idiomatic) to 1, and reads NaN as missing. In the papers'
learners, zeros stand in for a missing vector.
"""

import warnings
from typing import Any, Self

import numpy as np
from scipy.special import expit
from scipy.stats import rankdata
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.cross_decomposition import PLSRegression
from sklearn.exceptions import ConvergenceWarning
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import check_is_fitted, validate_data

from sumparts.arrays import Floats
from sumparts.records import LITERAL_FROM

REGRESSORS = ("kernel-ridge", "pls", "svr", "knn")
CLASSIFIERS = ("linear-svc", "mlp", "tree", "naive-bayes")
# Jana et al. have one setting for 50 dimensions and another for 750.
_MANY_DIMENSIONS = 200
_PENALTIES = (0.5, 1, 2, 4, 8)
_INNER_FOLDS = 5
_MOST_DEVIATIONS = 3


class Learner(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """The input checks that scikit-learn expects of an estimator, with NaN allowed."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _training_set(self, features: Floats, ratings: Floats) -> tuple[Floats, Floats]:
        checked: tuple[Floats, Floats] = validate_data(
            self, features, ratings, ensure_all_finite="allow-nan", y_numeric=True
        )
        return checked

    def _inputs(self, features: Floats) -> Floats:
        check_is_fitted(self)
        checked: Floats = validate_data(self, features, ensure_all_finite="allow-nan", reset=False)
        return checked


class SpaceMixture(Learner):
    """Eq. 7: one regressor on the word vectors, another on the Poincare points, and their mean
    with weight `alpha` on the second. The last `ball_columns` features are the points."""

    def __init__(
        self, on_vectors: Any, on_ball: Any, ball_columns: int = 0, alpha: float = 0.4
    ) -> None:
        self.on_vectors, self.on_ball = on_vectors, on_ball
        self.ball_columns, self.alpha = ball_columns, alpha

    def fit(self, X: Floats, y: Floats) -> Self:  # noqa: N803
        features, ratings = self._training_set(X, y)
        vectors, points = self._spaces(features)
        self.on_vectors_ = clone(self.on_vectors).fit(vectors, ratings)
        self.on_ball_ = clone(self.on_ball).fit(points, ratings) if points.any() else None
        return self

    def predict(self, X: Floats) -> Floats:  # noqa: N803
        return self.predict_mixtures(X, [self.alpha])[0]

    def predict_mixtures(self, X: Floats, alphas: list[float]) -> list[Floats]:  # noqa: N803
        vectors, points = self._spaces(self._inputs(X))
        first = self.on_vectors_.predict(vectors)
        second = first if self.on_ball_ is None else self.on_ball_.predict(points)
        return [(1 - alpha) * first + alpha * second for alpha in alphas]

    def _spaces(self, features: Floats) -> list[Floats]:
        return np.split(np.nan_to_num(features), [features.shape[1] - self.ball_columns], axis=1)


class RankingClassifier(Learner):
    """A classifier of idiomatic against literal, with the classes weighted equally. It predicts
    its confidence, which is above 0.5 for literal, so that phrases can be ranked."""

    def __init__(self, classifier: Any) -> None:
        self.classifier = classifier

    def fit(self, X: Floats, y: Floats) -> Self:  # noqa: N803
        features, ratings = self._training_set(X, y)
        literal = ratings >= LITERAL_FROM
        self.classifier_ = None
        self.only_class_ = float(literal[0])
        if literal.any() and not literal.all():
            with warnings.catch_warnings():
                # The paper leaves the perceptron at scikit-learn's 200 iterations.
                warnings.simplefilter("ignore", ConvergenceWarning)
                self.classifier_ = clone(self.classifier).fit(
                    np.nan_to_num(features), literal, compute_sample_weight("balanced", literal)
                )
        return self

    def predict(self, X: Floats) -> Floats:  # noqa: N803
        features, fitted = np.nan_to_num(self._inputs(X)), self.classifier_
        if fitted is None:
            return np.full(len(features), self.only_class_)
        if hasattr(fitted, "decision_function"):
            return np.asarray(expit(fitted.decision_function(features)))
        if hasattr(fitted, "predict_joint_log_proba"):
            # Its probabilities are all 0 or 1 in this many dimensions, and would tie.
            idiomatic, literal = fitted.predict_joint_log_proba(features).T
            odds = (literal - idiomatic) / features.shape[1]
            return np.asarray(0.5 + 0.5 * odds / (1 + np.abs(odds)))
        return np.asarray(fitted.predict_proba(features)[:, 1])


class BlockRidge(Learner):
    """Kernel ridge with a Gaussian kernel for each block of features, so that a few strong
    signals are not lost among many coordinates. The penalty is chosen by cross-validation.

    Each of `blocks` is its number of features, its weight and its kernel's gamma.
    """

    def __init__(self, blocks: tuple[tuple[int, float, float], ...]) -> None:
        self.blocks = blocks

    def fit(self, X: Floats, y: Floats) -> Self:  # noqa: N803
        features, ratings = self._training_set(X, y)
        with np.errstate(invalid="ignore"):  # A feature may be missing throughout.
            self.scaler_ = StandardScaler().fit(features)
        self.examples_ = self._standardise(features)
        # Accuracy is a rank correlation, so ranks are learned; `line_` maps them back to ratings.
        ranks = rankdata(ratings) / len(ratings) - 0.5
        self.line_ = LinearRegression().fit(ranks[:, None], ratings)
        self.ridge_ = GridSearchCV(
            KernelRidge(kernel="precomputed"),
            {"alpha": _PENALTIES},
            scoring="neg_mean_squared_error",
            cv=KFold(min(_INNER_FOLDS, len(ranks)), shuffle=True, random_state=0),
        ).fit(self._kernel(self.examples_), ranks)
        return self

    def predict(self, X: Floats) -> Floats:  # noqa: N803
        kernel = self._kernel(self._standardise(self._inputs(X)))
        return np.asarray(self.line_.predict(self.ridge_.predict(kernel)[:, None]))

    def _standardise(self, features: Floats) -> Floats:
        """A missing feature counts as average."""
        scaled = np.nan_to_num(self.scaler_.transform(features).astype(np.float64))
        return np.asarray(np.clip(scaled, -_MOST_DEVIATIONS, _MOST_DEVIATIONS))

    def _kernel(self, rows: Floats) -> Floats:
        kernel, start = np.zeros((len(rows), len(self.examples_))), 0
        for width, weight, gamma in self.blocks:
            own, known = (table[:, start : start + width] for table in (rows, self.examples_))
            kernel += weight * rbf_kernel(own, known, gamma / width)
            start += width
        return kernel


def paper_learner(
    name: str, dim: int, ball_dim: int = 0, alpha: float = 0.4, seed: int = 0
) -> Learner:
    """With the papers' settings, for three vectors of `dim` and three points of `ball_dim`.

    Jana et al. give none for SVR and k-NN, which keep those of scikit-learn.
    """
    many = dim > _MANY_DIMENSIONS
    regressors = {
        "kernel-ridge": [
            KernelRidge(penalty, kernel="laplacian") for penalty in (0.22 if many else 0.35, 0.26)
        ],
        "pls": [PLSRegression(2 if many else 3), PLSRegression(2)],
        "svr": [SVR(), SVR()],
        "knn": [KNeighborsRegressor(), KNeighborsRegressor()],
    }
    if name in REGRESSORS:
        on_vectors, on_ball = regressors[name]
        return SpaceMixture(on_vectors, on_ball, 3 * ball_dim, alpha)
    classifiers = {
        "linear-svc": SVC(C=1, kernel="linear"),
        "mlp": MLPClassifier((200, 20, 20), alpha=1, solver="lbfgs", random_state=seed),
        "tree": DecisionTreeClassifier(max_depth=10, max_features=20, random_state=seed),
        "naive-bayes": GaussianNB(),
    }
    return RankingClassifier(classifiers[name])
