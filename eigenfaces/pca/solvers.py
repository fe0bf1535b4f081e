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
from eigenfaces.pca.lanczos import leading_eigenvectors
from eigenfaces.pca.linalg import (
    add_products,
    is_accurate,
    orthonormal,
    precisions,
    product,
    straightened,
    svd,
)


def by_eigh(data: Centred, goal: Goal, rng: Generator) -> tuple[NDArray, NDArray]:
    """Eigenvectors of the (d, d) scatter matrix XᵀX, or of the (n, n) Gram matrix XXᵀ if smaller.

    If XXᵀu = λu then XᵀX(Xᵀu) = λ(Xᵀu): the two share their eigenvalues, and Xᵀ turns an
    eigenvector of one into an eigenvector of the other (Turk and Pentland, 1991).
    """
    n, d = data.shape
    if n >= d:
        return leading_eigenvectors(_scatter(data), goal)
    squares, mixtures = leading_eigenvectors(_gram(data), goal)
    axes = np.empty((d, len(squares)), data.dtype, order="F")
    for columns, block in data.column_blocks():
        axes[columns] = product(mixtures, block).T
    # Dividing by length would do in exact arithmetic, but a weak axis picks up a trace of the
    # strong ones, and where λ = 0 the vector Xᵀu has no direction at all.
    trace_is_slight = squares[-1] > 1000 * np.finfo(data.dtype).eps * squares[0]
    return squares, (straightened if trace_is_slight else orthonormal)(axes).T


def by_svd(data: Centred, goal: Goal, rng: Generator) -> tuple[NDArray, NDArray]:
    """X = UΣVᵀ gives XᵀX = VΣ²Vᵀ without forming it, so small variances keep their digits."""
    return svd(data.whole())


def by_random_projection(data: Centred, goal: Goal, rng: Generator) -> tuple[NDArray, NDArray]:
    """The SVD of a small sketch of X (Halko, Martinsson and Tropp, 2011). Approximate."""
    rows = data.whole()
    count = goal.most if goal.enough is None else min(32, goal.most)
    while True:
        # Spare directions, and each multiplication by XᵀX, draw the sketch to the leading axes.
        width = min(count + max(20, count // 2), *rows.shape)
        sketch = rng.standard_normal((rows.shape[1], width), dtype=rows.dtype)
        for _ in range(7):
            sketch = orthonormal(product(rows.T, orthonormal(product(rows, sketch))))
        squares, axes = svd(product(rows.T, orthonormal(product(rows, sketch))).T)
        if goal.count(squares) <= count:
            return squares, axes
        count = min(2 * count, goal.most)


def by_best_method(data: Centred, goal: Goal, rng: Generator) -> tuple[NDArray, NDArray]:
    """The quickest exact method that resolves the smallest variance kept.

    Forming XᵀX squares the condition number. Most data has digits to spare for that, and the
    eigenvalues themselves show when it had not.
    """
    for dtype in precisions(data.dtype, goal):
        data = replace(data, dtype=dtype)
        squares, axes = by_eigh(data, goal, rng)
        if is_accurate(squares, n_rows=data.shape[0]):
            return squares, axes
    return by_svd(data, goal, rng)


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
