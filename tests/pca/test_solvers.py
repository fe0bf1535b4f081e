import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal

from eigenfaces.pca import SOLVERS, fit_basis, gradient
from tests.pca.helpers import assert_orthonormal, exact_variances, with_spectrum

pytestmark = pytest.mark.filterwarnings("error")
every_solver = pytest.mark.parametrize("solver", SOLVERS)
both_precisions = pytest.mark.parametrize("dtype", [np.float32, np.float64])
tall_and_wide = pytest.mark.parametrize("shape", [(600, 40), (40, 600)])  # over one block
FALLING = 0.8 ** np.arange(30)


@every_solver
def test_five_points_worked_by_hand(solver):
    points = [[0, 0], [0, 2], [1, 2], [3, 3], [1, 3]]
    basis = fit_basis(points, solver=solver)
    assert_array_equal(basis.mean, [1, 2])
    assert_allclose(basis.variances * 4, [10, 2])
    assert basis.total_variance == pytest.approx(3)
    assert_allclose(basis.components * np.sqrt(2), [[1, 1], [1, -1]])
    assert_allclose(basis.project(points)[:, 0] * np.sqrt(2), [-3, -1, 0, 3, 1], atol=1e-9)


@every_solver
def test_one_component_finds_a_line_and_removes_the_noise_across_it(solver):
    rng = np.random.default_rng(1)
    x = rng.uniform(0, 100, 500)
    clean = np.column_stack([x, 0.75 * x + 3])
    noisy = clean + rng.normal(0, 2, clean.shape)
    basis = fit_basis(noisy, 1, solver=solver)
    restored = basis.reconstruct(basis.project(noisy))
    assert_allclose(basis.components, [[0.8, 0.6]], atol=0.01)
    across = [-0.6, 0.8]
    assert np.std((noisy - clean) @ across) > 1.8
    assert np.abs((restored - clean) @ across).max() < 0.5


@every_solver
@both_precisions
@tall_and_wide
def test_solvers_and_row_orders_agree_on_the_planted_axes(solver, dtype, shape):
    rows, axes = with_spectrum(*shape, FALLING)
    axes *= np.sign([axis[np.abs(axis).argmax()] for axis in axes])[:, None]
    rows = (rows + 3).astype(dtype)
    rows.flags.writeable = False
    tolerance = 1e-4 if dtype == np.float32 else 1e-8
    shuffled = np.asfortranarray(np.random.default_rng(2).permutation(rows))
    for ordering in (rows, shuffled):
        before = ordering.copy()
        basis = fit_basis(ordering, 8, solver=solver)
        assert_allclose(basis.components, axes[:8], atol=tolerance)
        assert_allclose(basis.variances, FALLING[:8], rtol=tolerance)
        assert basis.total_variance == pytest.approx(FALLING.sum(), rel=tolerance)
        assert basis.mean.dtype == basis.components.dtype == basis.variances.dtype == dtype
        assert_array_equal(ordering, before)


@every_solver
@both_precisions
def test_a_tie_for_the_largest_entry_goes_to_the_first(solver, dtype):
    for seed in range(5):
        t = np.random.default_rng(seed).normal(size=(20, 1))
        basis = fit_basis((t * [0, -1, 1.00001]).astype(dtype), 1, solver=solver, seed=seed)
        assert_allclose(basis.components * np.sqrt(2), [[0, 1, -1]], atol=1e-4)


@every_solver
@pytest.mark.parametrize("shape", [(200, 70), (71, 200)])
@pytest.mark.parametrize("fraction", [0.01, 0.5, 0.95])
def test_a_fraction_keeps_the_fewest_components_that_reach_it(solver, shape, fraction):
    variances = 0.95 ** np.arange(70)
    rows, _ = with_spectrum(*shape, variances)
    expected = next(k for k in range(71) if variances[:k].sum() >= fraction * variances.sum())
    assert_allclose(fit_basis(rows, fraction, solver=solver).variances, variances[:expected], 1e-6)


@every_solver
@both_precisions
@tall_and_wide
def test_axes_past_the_rank_are_still_orthonormal(solver, dtype, shape):
    rows = with_spectrum(*shape, [9, 4, 1])[0].astype(dtype)
    basis = fit_basis(rows, solver=solver)
    assert_allclose(basis.variances, [9, 4, 1] + [0] * 37, rtol=1e-4, atol=1e-9)
    assert_orthonormal(basis.components)


@every_solver
@pytest.mark.parametrize("shape", [(7, 3), (3, 7)])
@pytest.mark.parametrize(("wanted", "count"), [(None, 3), (2, 2), (0.9, 1)])
def test_constant_data_has_no_variance(solver, shape, wanted, count):
    basis = fit_basis(np.full(shape, 0.1), wanted, solver=solver)
    assert_array_equal(basis.variances, np.zeros(count))
    assert_array_equal(basis.mean, 0.1)
    assert_orthonormal(basis.components)


@every_solver
@pytest.mark.parametrize(
    ("dtype", "scale"),
    [(np.float32, 1e-30), (np.float32, 1e30), (np.float64, 1e-140), (np.float64, 1e140)],
)
def test_scale_changes_only_the_variances(solver, dtype, scale):
    rows, axes = with_spectrum(50, 6, [9, 4, 1])
    basis = fit_basis((rows * scale).astype(dtype), 3, solver=solver)
    assert_allclose(basis.variances / scale**2, [9, 4, 1], rtol=1e-4)
    assert_allclose(np.abs(basis.components @ axes.T), np.eye(3), atol=1e-4)


@every_solver
@tall_and_wide
def test_a_large_mean_costs_float32_no_digits(solver, shape):
    rows = (with_spectrum(*shape, FALLING)[0] + 1e6).astype(np.float32)
    assert_allclose(fit_basis(rows, 5, solver=solver).variances, exact_variances(rows)[:5], 1e-4)


@tall_and_wide
@pytest.mark.parametrize("smallest", [1e-2, 6e-4, 1e-4, 1e-6, 2e-9, 1e-12, 1e-18])
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-3), (np.float64, 1e-6)])
def test_auto_is_accurate_however_ill_conditioned_the_data(shape, smallest, dtype, tolerance):
    rows = with_spectrum(*shape, np.geomspace(1, smallest, 30))[0].astype(dtype)
    assert_allclose(fit_basis(rows, 30).variances, exact_variances(rows)[:30], rtol=tolerance)


@both_precisions
def test_auto_resolves_columns_in_very_different_units(dtype):
    rows = (np.random.default_rng(3).normal(size=(300, 4)) * [1e-3, 1e8, 1, 1e4]).astype(dtype)
    assert_allclose(fit_basis(rows).variances, exact_variances(rows), rtol=1e-4)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int8, np.int64, np.float16, ">f8"])
def test_other_numbers_are_treated_as_float64(dtype):
    rows = np.random.default_rng(4).integers(0, 256, (30, 5)).astype(dtype)
    rows[::3] = 0
    basis = fit_basis(rows)
    assert basis.components.dtype == np.float64
    assert_allclose(basis.variances, exact_variances(rows), atol=1e-9)
    assert_allclose(basis.reconstruct(basis.project(rows)), rows.astype(float), atol=1e-9)


@every_solver
@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(
    arrays(np.int8, array_shapes(min_dims=2, max_dims=2, max_side=8)).filter(lambda a: len(a) > 1),
    st.sampled_from([np.float32, np.float64]),
)
def test_any_small_table_is_diagonalised_and_rebuilt(solver, table, dtype):
    basis = fit_basis(table.astype(dtype), solver=solver)
    weights = basis.project(table)
    covariance = weights.T @ weights / (len(table) - 1)
    assert_allclose(covariance, np.diag(basis.variances), atol=1e-5 * basis.total_variance)
    assert np.all(np.diff(basis.variances) <= 0)
    assert_orthonormal(basis.components)
    assert_allclose(basis.reconstruct(weights), table, atol=1e-2)


def test_the_seed_decides_the_randomized_result():
    rows = np.random.default_rng(5).normal(size=(200, 150))
    first, again, other = (fit_basis(rows, 5, solver="randomized", seed=s) for s in (1, 1, 2))
    assert_array_equal(first.components, again.components)
    assert not np.array_equal(first.components, other.components)


def test_the_gradient_matches_central_differences():
    rng = np.random.default_rng(6)
    rows, axis, h = rng.normal(size=(20, 7)), rng.normal(size=7), 1e-5
    f = gradient.projected_square
    slopes = [(f(rows, axis + step) - f(rows, axis - step)) / (2 * h) for step in h * np.eye(7)]
    assert_allclose(gradient.gradient(rows, axis), slopes, rtol=1e-6)


@pytest.mark.parametrize(
    "variances", [1 - 1e-3 * np.arange(20), np.ones(20), np.geomspace(1, 1e-16, 20)]
)
def test_gradient_ascent_converges_on_close_equal_and_far_apart_variances(variances):
    rows, _ = with_spectrum(100, 25, variances)
    assert_allclose(fit_basis(rows, 20, solver="gradient").variances, variances, rtol=1e-6)


def test_gradient_ascent_warns_when_it_runs_out_of_steps(monkeypatch):
    monkeypatch.setattr(gradient, "MAX_STEPS", 2)
    with pytest.warns(RuntimeWarning, match="did not converge on component 1"):
        fit_basis(with_spectrum(60, 40, FALLING)[0], 1, solver="gradient")


@pytest.mark.parametrize(
    ("rows", "wanted", "message"),
    [
        ([[1, np.nan], [2, 3]], 1, "Column 1 holds NaN"),
        ([[-np.inf, 1], [2, 3]], 1, "Column 0 holds NaN or infinity"),
        ([[1, 2]], 1, "at least 2 rows"),
        ([1, 2, 3], 1, r"shaped \(rows, columns\), got \(3,\)"),
        (np.zeros((4, 0)), 1, r"got \(4, 0\)"),
        ([["a"], ["b"]], 1, "real numbers"),
        ([[1j], [2j]], 1, "real numbers"),
        ([[-1e308], [1e308]], 1, "Multiply them by a constant"),
        ([[0], [1e-200]], 1, "Multiply them by a constant"),
        (np.eye(3, 5), 4, "Asked for 4 components, but 3 rows of 5 columns give between 1 and 3"),
        (np.eye(3), 0, "between 1 and 3"),
        *[(np.eye(3), bad, "whole number") for bad in (1.0, 0.0, 2.5, np.nan, True, "2")],
    ],
)
def test_bad_requests_say_what_is_wrong(rows, wanted, message):
    with pytest.raises(ValueError, match=message):
        fit_basis(rows, wanted)


def test_an_unknown_solver_lists_the_known_ones():
    with pytest.raises(ValueError, match="auto, eigh, svd, randomized, gradient"):
        fit_basis(np.eye(3), solver="full")


def test_a_wrong_width_is_refused_even_if_it_would_broadcast():
    basis = fit_basis(np.eye(3), 2)
    with pytest.raises(ValueError, match=r"rows shaped \(n, 3\), got \(4, 1\)"):
        basis.project(np.ones((4, 1)))
    with pytest.raises(ValueError, match=r"weights shaped \(n, 2\), got \(4, 3\)"):
        basis.reconstruct(np.ones((4, 3)))


def test_importing_loads_neither_scipy_nor_scikit_learn():
    code = "import sys, eigenfaces.pca; print({'scipy', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
