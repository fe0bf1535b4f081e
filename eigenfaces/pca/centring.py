"""Rows as the solvers see them: checked, centred, and scaled to a safe size."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray


@dataclass(frozen=True, eq=False)
class Centred:
    """The matrix ``(rows - mean) / unit``, computed in ``dtype`` a block at a time.

    A centred copy would double the memory. Correcting XᵀX for the mean afterwards would need
    no copy either, but it cancels away the digits that matter when the mean is large.
    """

    rows: NDArray
    mean: NDArray
    unit: float
    dtype: np.dtype

    @property
    def shape(self) -> tuple[int, ...]:
        return self.rows.shape

    def whole(self) -> NDArray:
        """A fresh (n, d) copy, which the caller may overwrite."""
        return self._centre(self.rows, self.mean)

    def row_blocks(self) -> Iterator[NDArray]:
        for rows in _slices(*self.shape):
            yield self._centre(self.rows[rows], self.mean)

    def column_blocks(self) -> Iterator[tuple[slice, NDArray]]:
        for columns in _slices(*self.shape[::-1]):
            yield columns, self._centre(self.rows[:, columns], self.mean[columns])

    def sum_of_squares(self) -> float:
        # Small blocks, so that each is still in the processor's cache when it is squared.
        parts = _slices(len(self.rows), len(self.mean), fewest=32)
        blocks = (self._centre(self.rows[rows], self.mean) for rows in parts)
        return sum(float(np.vecdot(block, block).sum(dtype=np.float64)) for block in blocks)

    def _centre(self, rows: NDArray, mean: NDArray) -> NDArray:
        if rows.dtype == self.dtype == np.float32:
            # Mixing types is slow, so the mean goes in two parts: its first seven digits, and the
            # rest. Where the mean is large beside the spread, the first subtraction is exact.
            first = mean.astype(np.float32)
            block = np.subtract(rows, first, order="C")
            block -= (mean - first).astype(np.float32)
        else:
            block = np.subtract(rows, mean, out=np.empty(rows.shape, self.dtype))
        if self.unit != 1:
            block *= 1 / self.unit
        return block


def centre(values: ArrayLike, dtype: DTypeLike | None = None) -> Centred:
    """Check (n, d) ``values`` and centre them. float32 stays so; all else becomes float64."""
    rows = np.asarray(values)
    if rows.ndim != 2 or rows.size == 0:
        raise ValueError(
            f"Expected a table shaped (rows, columns), got {rows.shape}. "
            "Flatten each sample into one row."
        )
    if rows.dtype.kind not in "buif":
        raise ValueError(f"Expected real numbers, got {rows.dtype}.")
    lowest, highest = rows.min(axis=0).astype(np.float64), rows.max(axis=0).astype(np.float64)
    finite = np.isfinite(lowest) & np.isfinite(highest)
    if not finite.all():
        raise ValueError(
            f"Column {finite.argmin()} holds NaN or infinity. Drop or fill in those values."
        )
    with np.errstate(over="ignore"):
        # Clipping makes the mean of a constant column exact, and so its variance exactly 0.
        mean = rows.mean(axis=0, dtype=np.float64).clip(lowest, highest)
        spread = float((highest - lowest).max())
    dtype = np.dtype(float_type(rows) if dtype is None else dtype)
    check_spread(spread, dtype)
    # Values near 1 can be squared safely, and dividing by a power of two rounds nothing.
    return Centred(rows, mean, 2.0 ** math.frexp(spread)[1], dtype)


def float_type(rows: NDArray) -> np.dtype:
    """The precision in which results for these rows are given."""
    return np.dtype(np.float32 if rows.dtype.type is np.float32 else np.float64)


def check_spread(spread: float, dtype: np.dtype) -> None:
    """Differences must fit their own type, and sums of their squares must fit float64."""
    smallest, largest = (1e-37, 1e37) if dtype == np.float32 else (1e-150, 1e150)
    if spread != 0 and not smallest <= spread <= largest:
        raise ValueError(
            f"The values span {spread:.3g}, but in {dtype} they must span between "
            f"{smallest:g} and {largest:g}. Multiply them by a constant first."
        )


def _slices(count: int, length: int, fewest: int = 512) -> Iterator[slice]:
    """Cut ``count`` lines of ``length`` values into blocks that BLAS takes at full speed."""
    step = max(fewest, 2**14 // length)
    return (slice(start, start + step) for start in range(0, count, step))
