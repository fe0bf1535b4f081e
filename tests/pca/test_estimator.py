import doctest
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import decomposition
from sklearn.datasets import load_digits
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from eigenfaces.pca import SOLVERS, estimator
from eigenfaces.pca.estimator import PCA
from tests.pca.helpers import with_spectrum

ROWS = with_spectrum(80, 12, 0.6 ** np.arange(12))[0] + 5


@pytest.mark.filterwarnings("ignore:partial_fit cannot add")
@parametrize_with_checks([*(PCA(solver=solver) for solver in SOLVERS), PCA(0.9, whiten=True)])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("whiten", [False, True])
@pytest.mark.parametrize("wanted", [4, 0.9, None])
def test_every_result_matches_scikit_learns_full_svd(wanted, whiten):
    ours = PCA(wanted, whiten=whiten).fit(ROWS[:60])
    theirs = decomposition.PCA(wanted, whiten=whiten, svd_solver="full").fit(ROWS[:60])
    for name in (name for name in vars(theirs) if name.endswith("_")):
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-10, err_msg=name)
    weights = theirs.transform(ROWS[60:])
    assert_allclose(ours.transform(ROWS[60:]), weights, atol=1e-10)
    assert_allclose(ours.inverse_transform(weights), theirs.inverse_transform(weights))
    assert_array_equal(ours.get_feature_names_out(), theirs.get_feature_names_out())


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("shape", [(200, 20), (12, 300)])
@pytest.mark.parametrize("offset", [0, 1000])
def test_whitening_stops_at_the_numerical_rank(solver, dtype, shape, offset):
    rows = (with_spectrum(*shape, [9, 1, 0.01])[0] + offset).astype(dtype)
    pca = PCA(solver=solver, whiten=True)
    weights = pca.fit_transform(rows)
    assert_allclose(np.cov(weights[:, :3].T), np.eye(3), atol=1e-3)
    assert_array_equal(weights[:, 3:], 0)
    assert_array_equal(pca.transform(rows + 1)[:, 3:], 0)
    restored = pca.inverse_transform(weights)
    assert_allclose(restored, rows, atol=1e-3)
    assert weights.dtype == restored.dtype == dtype


@pytest.mark.parametrize("scales", [[1e6, 1, 1e-4], [1e30] * 3, [1e-30] * 3])
def test_whitening_keeps_every_real_axis_of_badly_scaled_data(scales):
    rows = (np.random.default_rng(0).normal(size=(100, 3)) * scales).astype(np.float32)
    pca = PCA(whiten=True)
    assert_allclose(np.cov(pca.fit_transform(rows).T), np.eye(3), atol=1e-3)
    assert pca.explained_variance_ratio_.sum() == pytest.approx(1, rel=1e-5)


@pytest.mark.filterwarnings("error")
def test_constant_data_gives_zeros_and_no_nan():
    rows = np.full((6, 3), 0.1)
    pca = PCA(whiten=True).fit(rows)
    assert_array_equal(pca.explained_variance_ratio_, 0)
    assert_array_equal(pca.transform(rows + 1), 0)
    assert_array_equal(pca.inverse_transform(pca.transform(rows)), rows)


def test_partial_fit_equals_fit_from_single_rows_and_across_a_pickle():
    pca = PCA(4)
    for row in ROWS[:10]:
        pca.partial_fit(row[None])
    assert_allclose(pca.components_, PCA(4).fit(ROWS[:10]).components_, atol=1e-10)
    pca = pickle.loads(pickle.dumps(pca)).partial_fit(ROWS[10:])
    assert pca.n_samples_ == len(ROWS)
    assert_allclose(pca.transform(ROWS), PCA(4).fit_transform(ROWS), atol=1e-10)


def test_fit_forgets_batches_and_partial_fit_says_that_it_forgets_fit():
    pca = PCA(2).partial_fit(ROWS + 100).fit(ROWS)
    assert_allclose(pca.mean_, 5)
    with pytest.warns(UserWarning, match="starts again"):
        pca.partial_fit(ROWS - 5)
    assert_allclose(pca.mean_, 0, atol=1e-12)


def test_only_solvers_that_use_the_scatter_matrix_fit_in_batches():
    assert [s for s in SOLVERS if hasattr(PCA(solver=s), "partial_fit")] == ["auto", "eigh"]


def test_misuse_is_named():
    with pytest.raises(NotFittedError):
        PCA().transform(ROWS)
    pca = PCA(3, whiten=True).fit(ROWS)
    with pytest.raises(ValueError, match="expecting 12 features"):
        pca.transform(ROWS[:, :5])
    with pytest.raises(ValueError, match=r"weights shaped \(n, 3\)"):
        pca.inverse_transform(ROWS[:, :1])
    with pytest.raises(ValueError, match="NaN"):
        pca.inverse_transform([[1, 2, np.nan]])


def test_a_grid_search_finds_that_digits_need_more_than_two_components():
    images, labels = load_digits(return_X_y=True)
    pipeline = make_pipeline(PCA(), KNeighborsClassifier())
    search = GridSearchCV(pipeline, {"pca__n_components": [2, 0.9]}, cv=3).fit(images, labels)
    assert search.best_params_ == {"pca__n_components": 0.9}
    assert search.best_score_ > 0.95


def test_the_docstrings_example():
    assert doctest.testmod(estimator) == (0, 2)
