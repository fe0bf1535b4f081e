import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from eigenfaces.pca import fit_basis
from eigenfaces.pca.goal import Goal
from eigenfaces.pca.lanczos import by_lanczos, leading_eigenvectors
from tests.pca.helpers import assert_orthonormal, with_spectrum

pytestmark = pytest.mark.filterwarnings("error")
SIZE = 1000
LIKE_FACES = np.arange(1.0, SIZE + 1) ** -1.6


@pytest.fixture(scope="module")
def axes():
    return np.linalg.qr(np.random.default_rng(0).normal(size=(SIZE, SIZE)))[0].T


def planted(axes, values, dtype=np.float32):
    """Only the lower triangle, as the solvers make it."""
    return np.asfortranarray(np.tril((axes.T * values) @ axes), dtype)


@pytest.mark.parametrize(
    ("dtype", "count", "tolerance"),
    [(np.float32, 1, 1e-5), (np.float32, 120, 1e-3), (np.float64, 20, 1e-12)],
)
def test_it_finds_the_planted_eigenvectors(axes, dtype, count, tolerance):
    matrix = planted(axes, LIKE_FACES, dtype)
    before = matrix.copy()
    values, vectors = by_lanczos(matrix, count)
    assert_allclose(values, LIKE_FACES[:count], rtol=tolerance)
    assert_allclose(np.abs(np.vecdot(vectors, axes[:count])), 1, atol=tolerance)
    assert_orthonormal(vectors)
    assert_array_equal(np.tril(matrix), before)


@pytest.mark.parametrize(
    "values",
    [
        np.linspace(2, 1, SIZE),
        LIKE_FACES + 0.01,
        np.concatenate([np.ones(45), LIKE_FACES[45:] * 20]),
        np.concatenate([[4, 3], np.ones(33), 0.5 * 0.9 ** np.arange(SIZE - 35)]),
        np.concatenate([LIKE_FACES[:70], np.zeros(SIZE - 70)]),
        np.concatenate([[1], np.zeros(SIZE - 1)]),
        np.zeros(SIZE),
    ],
    ids=["level", "noisy", "repeated", "repeated-later", "low-rank", "rank-one", "zero"],
)
def test_awkward_spectra_lose_no_eigenvalue(axes, values):
    found, vectors = leading_eigenvectors(planted(axes, values), Goal(60))
    assert_allclose(found, values[:60], atol=1e-5)
    assert_allclose(vectors @ (axes.T * values) @ axes, found[:, None] * vectors, atol=1e-5)
    assert_orthonormal(vectors)


@pytest.mark.parametrize("shape", [(700, 900), (900, 700)])
def test_a_large_fit_gives_the_planted_axes(shape):
    rows, axes = with_spectrum(*shape, LIKE_FACES[:650])
    basis = fit_basis(rows.astype(np.float32), 50)
    assert_allclose(basis.variances, LIKE_FACES[:50], rtol=1e-4)
    assert_allclose(np.abs(basis.components @ axes[:50].T), np.eye(50), atol=1e-3)
    assert_orthonormal(basis.components)
