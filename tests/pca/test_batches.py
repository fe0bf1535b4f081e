import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from eigenfaces.pca import BatchFit, fit_basis
from tests.pca.helpers import exact_variances, with_spectrum


def batched(batches):
    fit = BatchFit()
    for batch in batches:
        fit.add(batch)
    return fit


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("wanted", [5, 0.9])
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-4), (np.float64, 1e-9)])
def test_any_split_gives_the_basis_of_the_whole(seed, wanted, dtype, tolerance):
    rng = np.random.default_rng(seed)
    n, d = (700, 25) if seed % 2 else (25, 60)
    rows = (with_spectrum(n, d, 0.7 ** np.arange(20), seed)[0] + 1000).astype(dtype)
    rows = rows[np.argsort(rows[:, 0])]  # so that the batches have different means
    cuts = np.unique([1, *rng.integers(1, n, size=seed)])

    basis = batched(np.split(rows, cuts)).basis(wanted)

    whole = fit_basis(rows.astype(np.float64), wanted, solver="svd")
    assert_allclose(basis.components, whole.components, atol=tolerance)
    assert_allclose(basis.variances, whole.variances, rtol=tolerance)
    assert_allclose(basis.mean, whole.mean, rtol=1e-7)
    assert basis.total_variance == pytest.approx(whole.total_variance)
    assert basis.mean.dtype == basis.components.dtype == basis.variances.dtype == dtype


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_weak_float32_variances_survive_at_any_scale(scale):
    rows = (with_spectrum(90, 8, np.geomspace(1, 1e-8, 8))[0] * scale).astype(np.float32)
    assert_allclose(batched(np.split(rows, 3)).basis().variances, exact_variances(rows), 1e-4)


def test_means_may_differ_by_less_than_can_be_squared():
    fit = batched([[[-1], [1]], [[1e-200]], [[0]]])
    assert_allclose(fit.basis().variances, [2 / 3])


def test_constant_batches_have_no_variance():
    assert_array_equal(batched([np.full((3, 2), 0.1)] * 3).basis().variances, [0, 0])


def test_neither_a_refused_batch_nor_an_early_basis_disturbs_the_fit():
    rows = np.random.default_rng(0).normal(size=(20, 3))
    fit = batched([rows[:10]])
    fit.basis(2)
    for bad, message in [
        (np.ones((2, 4)), "Expected 3 columns"),
        (np.full((2, 3), np.nan), "NaN"),
        (np.full((2, 3), 1e200), "Multiply them"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit.add(bad)
    fit.add(rows[10:])
    assert_allclose(fit.basis().variances, exact_variances(rows))


@pytest.mark.parametrize("batches", [[], [[[1, 2]]]])
def test_a_basis_needs_two_rows(batches):
    with pytest.raises(ValueError, match="at least 2 rows"):
        batched(batches).basis()
