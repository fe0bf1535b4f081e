"""Ways to find the principal axes of centred data X, shaped (n, d).

A solver returns ``squares`` (k,), the eigenvalues of the scatter matrix XᵀX from the largest down,
and ``axes`` (k, d), its unit eigenvectors. It may return more than the goal needs, with any signs.
"""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from eigenfaces.pca.centring import Centred
from eigenfaces.pca.goal import Goal
from eigenfaces.pca.symmetric import add_products, is_accurate, leading_eigenvectors, without_noise


def by_eigh(data: Centred, goal: Goal, rng: Generator) -> tuple[NDArray, NDArray]:
    """Eigenvectors of the (d, d) scatter matrix XᵀX, or of the (n, n) Gram matrix XXᵀ if smaller.

    If XXᵀu = λu then XᵀX(Xᵀu) = λ(Xᵀu): the two share their eigenvalues, and Xᵀ turns an
    eigenvector of one into an eigenvector of the other (Turk and Pentland, 1991).
    """
    n, d = data.shape
    if n >= d:
        return leading_eigenvectors(_scatter(data), goal)
    squares, mixtures = leading_eigenvectors(_gram(data), goal)
    axes = np.empty((len(squares), d), data.dtype)
    for columns, block in data.column_blocks():
        axes[:, columns] = mixtures @ block
    return squares, _unit_axes(axes, squares)


def by_svd(data: Centred, goal: Goal, rng: Generator) -> tuple[NDArray, NDArray]:
    """X = UΣVᵀ gives XᵀX = VΣ²Vᵀ without forming it, so small variances keep their digits."""
    return _svd(data.whole())


def by_random_projection(data: Centred, goal: Goal, rng: Generator) -> tuple[NDArray, NDArray]:
    """The SVD of a small sketch of X (Halko, Martinsson and Tropp, 2011). Approximate."""
    rows = data.whole()
    count = goal.most if goal.enough is None else min(32, goal.most)
    while True:
        # Spare directions, and each multiplication by XXᵀ, draw the sketch to the leading axes.
        width = min(count + max(20, count // 2), *rows.shape)
        sketch = rng.standard_normal((rows.shape[1], width), dtype=rows.dtype)
        for _ in range(7):
            sketch = _orthonormal(rows.T @ _orthonormal(rows @ sketch))
        squares, axes = _svd(_orthonormal(rows @ sketch).T @ rows)
        if goal.count(squares) <= count:
            return squares, axes
        count = min(2 * count, goal.most)


def by_best_method(data: Centred, goal: Goal, rng: Generator) -> tuple[NDArray, NDArray]:
    """The quickest exact method that resolves the smallest variance kept.

    Forming XᵀX squares the condition number. Most data has digits to spare for that, and the
    eigenvalues themselves show when it had not.
    """
    precise = replace(data, dtype=np.dtype(np.float64))
    for attempt in [data] if data.dtype == precise.dtype else [data, precise]:
        squares, axes = by_eigh(attempt, goal, rng)
        if is_accurate(squares, n_rows=data.shape[0]):
            return squares, axes
    return by_svd(precise, goal, rng)


def _scatter(data: Centred) -> NDArray:
    scatter = np.zeros((data.shape[1],) * 2, data.dtype, order="F")
    for block in data.row_blocks():
        add_products(scatter, block)
    return scatter


def _gram(data: Centred) -> NDArray:
    gram = np.zeros((data.shape[0],) * 2, data.dtype, order="F")
    for _, block in data.column_blocks():
        add_products(gram, block.T)
    return gram


def _unit_axes(axes: NDArray, squares: NDArray) -> NDArray:
    """Make the vectors Xᵀu orthonormal. Dividing by length is enough unless some are weak."""
    if squares[-1] > 0:
        axes /= np.sqrt(np.vecdot(axes, axes))[:, None]
        if np.abs(axes @ axes.T - np.eye(len(axes))).max() < 100 * np.finfo(axes.dtype).eps:
            return axes
    return _orthonormal(axes.T).T


def _orthonormal(columns: NDArray) -> NDArray:
    """Gram-Schmidt, in effect. A column that adds no direction is given a new one."""
    from scipy.linalg import qr

    return qr(columns, mode="economic", overwrite_a=True, check_finite=False)[0]


def _svd(matrix: NDArray) -> tuple[NDArray, NDArray]:
    from scipy.linalg import svd

    # The transpose is in Fortran order, which LAPACK can overwrite instead of copying.
    axes, lengths, _ = svd(matrix.T, full_matrices=False, overwrite_a=True, check_finite=False)
    return without_noise(lengths) ** 2, axes.T
