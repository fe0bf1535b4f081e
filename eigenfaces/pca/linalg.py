"""The few BLAS and LAPACK routines that the solvers need, called so that they copy nothing.

They work in Fortran order, in which a numpy array's transpose already is. A symmetric matrix has
only its lower triangle written or read, which halves the arithmetic. scipy is imported on use,
because projecting on a saved basis should not wait for it.
"""

import numpy as np
from numpy.typing import NDArray

from eigenfaces.pca.goal import Goal


def add_products(matrix: NDArray, block: NDArray) -> None:
    """``matrix += block.T @ block``, by a symmetric rank-k update."""
    from scipy.linalg import get_blas_funcs

    syrk = get_blas_funcs("syrk", (matrix,))
    operand, transpose = _in_fortran_order(block.T)
    syrk(1.0, operand, trans=transpose, beta=1.0, c=matrix, lower=True, overwrite_c=True)


def product(left: NDArray, right: NDArray) -> NDArray:
    """``left @ right``. numpy has its own BLAS, whose threads would fight scipy's for the cores."""
    from scipy.linalg import get_blas_funcs

    (a, transpose_a), (b, transpose_b) = _in_fortran_order(left), _in_fortran_order(right)
    return get_blas_funcs("gemm", (a, b))(1.0, a, b, trans_a=transpose_a, trans_b=transpose_b)


def fill_upper_triangle(matrix: NDArray) -> None:
    """Mirror the lower one, in strips narrow enough to stay in the processor's cache."""
    for start in range(0, len(matrix), 64):
        strip = slice(start, start + 64)
        square = np.tril(matrix[strip, strip])
        matrix[strip, strip] = square + np.tril(square, -1).T
        matrix[:start, strip] = matrix[strip, :start].T


def symmetric_product(matrix: NDArray, columns: NDArray) -> NDArray:
    """``matrix @ columns``, as (columnsᵀ matrix)ᵀ, which BLAS does twice as fast for a few."""
    return np.asfortranarray(product(columns.T, matrix).T)


def orthonormal(columns: NDArray) -> NDArray:
    """Gram-Schmidt, in effect. A column that adds no direction is given a new one."""
    from scipy.linalg import qr

    return qr(columns, mode="economic", overwrite_a=True, check_finite=False)[0]


def straightened(columns: NDArray) -> NDArray:
    """``orthonormal`` at a third of the cost, for columns that are nearly at right angles already.

    If AᵀA = RᵀR (Cholesky), then AR⁻¹ is orthonormal. Overwrites ``columns``.
    """
    from scipy.linalg import cholesky, get_blas_funcs

    triangle = cholesky(product(columns.T, columns), overwrite_a=True, check_finite=False)
    return get_blas_funcs("trsm", (columns,))(1.0, triangle, columns, side=1, overwrite_b=True)


def eigenvectors(matrix: NDArray, goal: Goal) -> tuple[NDArray, NDArray]:
    """The (k,) largest eigenvalues and their (k, size) eigenvectors. Overwrites ``matrix``."""
    from scipy.linalg import eigh

    size = len(matrix)
    # Finding eigenvectors one by one beats finding them all only while they are few.
    if goal.most <= size // 6:
        wanted = (size - goal.most, size - 1)
        values, vectors = eigh(matrix, subset_by_index=wanted, overwrite_a=True, check_finite=False)
    else:
        values, vectors = eigh(matrix, driver="evd", overwrite_a=True, check_finite=False)
    values, vectors = values[::-1], vectors.T[::-1]
    count = goal.count(values)
    return without_noise(values[:count]), vectors[:count].copy()


def svd(matrix: NDArray) -> tuple[NDArray, NDArray]:
    """The squared singular values and the right singular vectors. Overwrites ``matrix``."""
    from scipy import linalg

    axes, sizes, _ = linalg.svd(matrix.T, full_matrices=False, overwrite_a=True, check_finite=False)
    return without_noise(sizes) ** 2, axes.T


def without_noise(values: NDArray) -> NDArray:
    """Zero the eigenvalues or singular values that are no larger than their rounding error."""
    return np.where(values > 16 * np.finfo(values.dtype).eps * values[0], values, 0)


def is_accurate(squares: NDArray, n_rows: int) -> bool:
    """Whether eigenvalues are good to three digits in float32, or six in float64.

    Each is wrong by a few of the *largest* one's rounding errors, so the smallest decides.
    """
    smallest = squares[: n_rows - 1][-1]  # n centred rows span n − 1 axes: an nth is rightly 0
    return bool(smallest >= squares[0] * (5e-4 if squares.dtype == np.float32 else 1e-9))


def precisions(dtype: np.dtype, goal: Goal) -> list[np.dtype]:
    """The types to try in turn until the result ``is_accurate``."""
    double = np.dtype(np.float64)
    # So many axes nearly always include some too weak for float32, and a failed try is costly.
    many = goal.enough is None and goal.most > 500
    return [double] if many or dtype == double else [dtype, double]


def _in_fortran_order(matrix: NDArray) -> tuple[NDArray, bool]:
    """The matrix or its transpose, and whether BLAS must transpose it back."""
    return (matrix, False) if matrix.flags.f_contiguous else (matrix.T, True)
