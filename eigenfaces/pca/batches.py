"""Exact PCA of more rows than fit in memory."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from eigenfaces.pca.basis import Basis
from eigenfaces.pca.centring import centre, check_spread, float_type
from eigenfaces.pca.fit import make_basis
from eigenfaces.pca.goal import make_goal
from eigenfaces.pca.lanczos import leading_eigenvectors
from eigenfaces.pca.linalg import add_products, is_accurate, precisions


class BatchFit:
    """Add rows in batches of any size, and ask for their basis at any time.

    PCA needs only the count, the mean and the (d, d) scatter matrix, so only those are kept,
    in float64. The result is that of the ``eigh`` solver on all the rows at once.
    """

    def __init__(self) -> None:
        self.count = 0
        self._mean = np.zeros(0)
        self._scatter = np.zeros((0, 0))
        self._dtype: np.dtype = np.dtype(np.float32)

    def add(self, rows: ArrayLike) -> None:
        """Take in (n, d) rows. A batch that is refused changes nothing."""
        batch = replace(centre(rows, np.float64), unit=1.0)
        n, d = batch.shape
        if self.count == 0:
            self._mean, self._scatter = batch.mean, np.zeros((d, d), order="F")
        elif d != len(self._mean):
            raise ValueError(f"Expected {len(self._mean)} columns like the earlier rows, got {d}.")
        # The scatter of two groups is the scatter within each, plus that of their two means
        # (Chan, Golub and LeVeque, 1979). No large sums are subtracted, so no digits are lost.
        shift, share = batch.mean - self._mean, n / (self.count + n)
        spread_so_far = np.sqrt(self._scatter.diagonal().max() / (self.count or 1))
        check_spread(max(np.abs(shift).max(), spread_so_far), batch.dtype)
        for block in batch.row_blocks():
            add_products(self._scatter, block)
        add_products(self._scatter, shift[None] * np.sqrt(self.count * share))
        self._mean = self._mean + shift * share
        self._dtype = np.promote_types(self._dtype, float_type(batch.rows))
        self.count += n

    def basis(self, n_components: int | float | None = None) -> Basis:
        """The basis of every row so far. ``n_components`` is as for ``fit_basis``."""
        total = float(np.trace(self._scatter))
        unit = total or 1.0  # brings the scatter within float32's range
        goal = make_goal(n_components, (self.count, len(self._mean)), total / unit)
        for dtype in precisions(self._dtype, goal):
            scatter = np.divide(self._scatter, unit, out=np.empty_like(self._scatter, dtype))
            squares, axes = leading_eigenvectors(scatter, goal)
            if is_accurate(squares, n_rows=self.count):
                break
        to_variance = unit / (self.count - 1)
        return make_basis(self._mean, axes, squares, total / unit, to_variance, self._dtype)
