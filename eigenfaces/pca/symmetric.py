"""Building a symmetric matrix and finding its eigenvectors, in place.

Only the lower triangle is ever written or read, which halves the arithmetic. Matrices are in
Fortran order, so that BLAS and LAPACK work on them without a copy.
"""

import numpy as np
from numpy.typing import NDArray

from eigenfaces.pca.goal import Goal


def add_products(matrix: NDArray, block: NDArray) -> None:
    """``matrix += block.T @ block``, by a symmetric rank-k update."""
    from scipy.linalg import get_blas_funcs

    syrk = get_blas_funcs("syrk", (matrix,))
    operand, transpose = (block, True) if block.flags.f_contiguous else (block.T, False)
    syrk(1.0, operand, beta=1.0, c=matrix, trans=transpose, lower=True, overwrite_c=True)


def leading_eigenvectors(matrix: NDArray, goal: Goal) -> tuple[NDArray, NDArray]:
    """The (k,) largest eigenvalues and their (k, size) eigenvectors. Overwrites ``matrix``."""
    from scipy.linalg import eigh

    size = len(matrix)
    # Finding eigenvectors one by one beats finding them all only while they are few.
    if goal.most <= size // 6:
        method = {"subset_by_index": (size - goal.most, size - 1)}
    else:
        method = {"driver": "evd"}  # type: ignore[dict-item]
    values, vectors = eigh(matrix, overwrite_a=True, check_finite=False, **method)
    values, vectors = values[::-1], vectors.T[::-1]
    count = goal.count(values)
    return without_noise(values[:count]), vectors[:count].copy()


def without_noise(values: NDArray) -> NDArray:
    """Zero the eigenvalues or singular values that are no larger than their rounding error."""
    return np.where(values > 16 * np.finfo(values.dtype).eps * values[0], values, 0)


def is_accurate(squares: NDArray, n_rows: int) -> bool:
    """Whether eigenvalues are good to about three digits in float32, or seven in float64.

    Each is wrong by some rounding errors of the *largest*, so the smallest decides.
    """
    smallest = squares[: n_rows - 1][-1]  # n centred rows span n − 1 axes: an nth is rightly 0
    return bool(smallest >= squares[0] * (2e-5 if squares.dtype == np.float32 else 1e-9))
