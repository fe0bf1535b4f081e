"""Shorten a descriptor to a unit vector, whose cosine with another says how alike two faces are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class BlockBases:
    """One PCA for each block of a view: ``means`` (blocks, f) and ``axes`` (blocks, k, f)."""

    means: NDArray
    axes: NDArray

    def project(self, features: NDArray) -> NDArray:
        """(n, blocks, f) features to (n, blocks × k) weights."""
        weights = (features - self.means).swapaxes(0, 1) @ self.axes.swapaxes(1, 2)
        return weights.swapaxes(0, 1).reshape(len(features), -1)


@dataclass(frozen=True, eq=False)
class Projection:
    """Block PCAs for each view, then one (dimensions, weights) ``matrix`` and an ``offset``.

    The matrix is the product of every later step of training, all of them linear.
    """

    blocks: tuple[BlockBases, ...]
    matrix: NDArray
    offset: NDArray

    def linear(self, features: Sequence[NDArray]) -> NDArray:
        """(n, dimensions) from each view's (n, blocks, f) features, before scaling."""
        weights = [bases.project(view) for bases, view in zip(self.blocks, features, strict=True)]
        return np.concatenate(weights, axis=1) @ self.matrix.T + self.offset

    def vectors(self, features: Sequence[NDArray]) -> NDArray:
        return unit_length(self.linear(features))

    def pull_back(self, direction: NDArray) -> list[NDArray]:
        """For each view, how much a unit of each feature moves a face along ``direction``."""
        sizes = [bases.axes.shape[0] * bases.axes.shape[1] for bases in self.blocks]
        parts = np.split(direction @ self.matrix, np.cumsum(sizes)[:-1])
        return [
            np.einsum("bk,bkf->bf", part.reshape(bases.axes.shape[:2]), bases.axes)
            for bases, part in zip(self.blocks, parts, strict=True)
        ]


def unit_length(vectors: NDArray) -> NDArray:
    """Scale each row to length 1. A row of zeros stays as it is."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
