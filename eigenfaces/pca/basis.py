"""What PCA finds, and how it is used."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Basis:
    """The centre of some data and its k principal axes, the strongest first.

    ``mean`` is (d,). ``components`` is (k, d), with orthonormal rows. ``variances`` is (k,):
    the variance along each axis, exactly 0 where the solver saw only its own rounding errors.
    ``total_variance`` counts every direction, kept or not.
    """

    mean: NDArray
    components: NDArray
    variances: NDArray
    total_variance: float

    def project(self, rows: ArrayLike) -> NDArray:
        """Express (n, d) rows as (n, k) weights on the axes."""
        rows = _with_width(rows, len(self.mean), "rows")
        return (rows - self.mean) @ self.components.T

    def reconstruct(self, weights: ArrayLike) -> NDArray:
        """Turn (n, k) weights back into (n, d) rows."""
        weights = _with_width(weights, len(self.components), "weights")
        return weights @ self.components + self.mean


def _with_width(values: ArrayLike, width: int, what: str) -> NDArray:
    values = np.asarray(values)
    if values.shape[-1:] != (width,):
        raise ValueError(f"Expected {what} shaped (n, {width}), got {values.shape}.")
    return values
