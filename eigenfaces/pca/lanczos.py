"""A few leading eigenvectors of a large symmetric matrix S, without reducing all of it.

Multiplying by S draws any vector towards the leading eigenvectors. So for a random block B, the
span of B, SB, S²B, ... soon holds them to the last digit. With orthonormal columns Q for that
span, the small matrix T = QᵀSQ has the same leading eigenvalues, and Q turns its eigenvectors into
those of S (block Lanczos; Golub and Underwood, 1977). It is a shortcut only: wherever it would be
slow or in doubt, LAPACK answers.
"""

import numpy as np
from numpy.linalg import LinAlgError
from numpy.typing import NDArray

from eigenfaces.pca.goal import Goal
from eigenfaces.pca.linalg import (
    eigenvectors,
    fill_upper_triangle,
    orthonormal,
    product,
    straightened,
    symmetric_product,
)

_BLOCK = 32  # columns: fewer leave BLAS waiting for memory, and more need a larger span
_SMALLEST = 600  # below this size, LAPACK is as quick
# While the span doubles, what S adds to it falls to 0.3 on faces. With noise enough to make that
# 0.5, the span must grow until LAPACK is quicker.
_FALLING = 0.45


def leading_eigenvectors(matrix: NDArray, goal: Goal) -> tuple[NDArray, NDArray]:
    """The (k,) largest eigenvalues and their (k, size) eigenvectors. May overwrite ``matrix``."""
    try:
        found = by_lanczos(matrix, goal.most) if goal.enough is None else None
    except LinAlgError:  # the span has used up the matrix's rank
        found = None
    return found or eigenvectors(matrix, goal)


def by_lanczos(matrix: NDArray, count: int) -> tuple[NDArray, NDArray] | None:
    """The same from the lower triangle, which is left as it is; or None if that does not pay."""
    size, dtype = len(matrix), matrix.dtype
    # Faces need a span of twice the count, and three blocks more in float32 or eleven in float64.
    look_at, widest = 2 * count + (3 if dtype == np.float32 else 11) * _BLOCK, size * 3 // 5
    if size < max(_SMALLEST, 2.5 * look_at):
        return None
    fill_upper_triangle(matrix)
    span = np.empty((size, widest + _BLOCK), dtype, order="F")  # Q
    small = np.zeros((widest + _BLOCK, widest), dtype, order="F")  # T, and one more block below it
    start = np.random.default_rng(0).standard_normal((_BLOCK, size), dtype).T
    span[:, :_BLOCK] = orthonormal(symmetric_product(matrix, start))
    added = []
    for width in range(_BLOCK, widest + 1, _BLOCK):
        beyond = _extend(matrix, span, small, width)
        added.append(np.linalg.norm(beyond))
        if len(added) > 1 and added[-1] >= _FALLING * added[len(added) // 2 - 1]:
            return None  # eigenvalues this level take too long to tell apart
        if width < look_at:
            continue
        values, mixtures = eigenvectors(small[:width, :width].copy("F"), Goal(count))
        # For v = Qy, the miss ‖Sv − λv‖ is the part of Sv beyond the span.
        misses = np.linalg.norm(product(beyond, mixtures[:, -_BLOCK:].T), axis=0)
        if misses.max() <= 8 * np.finfo(dtype).eps * values[0]:  # the rounding in S itself
            # A block finds only as many copies of a repeated eigenvalue as it has columns.
            if np.any(values[_BLOCK - 1 :] >= 0.999 * values[: 1 - _BLOCK]):
                return None
            return values, product(span[:, :width], mixtures.T).T
        look_at = width + max(width // 6, _BLOCK)
    return None


def _extend(matrix: NDArray, span: NDArray, small: NDArray, width: int) -> NDArray:
    """Add a block after ``width`` columns of Q, and fill in T. Returns T's new, lowest block."""
    last, new = slice(width - _BLOCK, width), slice(width, width + _BLOCK)
    image = symmetric_product(matrix, span[:, last])
    # In exact arithmetic, the image overlaps only the last two blocks.
    recent, whole = span[:, max(width - 2 * _BLOCK, 0) : width], span[:, :width]
    overlaps = product(recent.T, image)
    image -= product(recent, overlaps)
    block = orthonormal(image.copy("F"))
    block -= product(whole, product(whole.T, block))  # what rounding let back in
    span[:, new] = straightened(block)
    small[last, last], small[new, last] = overlaps[-_BLOCK:], product(span[:, new].T, image)
    return small[new, last]
