"""Cohort normalisation: judge a cosine by how easily each of its two faces resembles anyone.

A plain or blurred face is fairly like many people, a striking one like nobody. Each side is
standardised by its best cosines with a fixed crowd (adaptive S-norm; Matějka et al., 2017).

A *profile* is a unit vector followed by two numbers: the mean and the spread of those cosines.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SMALLEST_COHORT = 100
_BEST = 200
_BATCH = 512
_TILE = 1 << 15  # scores normalised at a time, few enough to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Cohort:
    """(n, d) unit vectors of background faces. With none, a score is the plain cosine."""

    vectors: NDArray

    def profiles(self, vectors: NDArray) -> NDArray:
        """(m, d + 2) profiles of (m, d) unit vectors."""
        profiles = np.empty((len(vectors), vectors.shape[1] + 2), np.float32)
        profiles[:, :-2] = vectors
        profiles[:, -2:] = 0, 1
        best = min(_BEST, len(self.vectors) // 4)
        for start in range(0, len(vectors) if best else 0, _BATCH):
            batch = profiles[start : start + _BATCH]
            cosines = np.partition(batch[:, :-2] @ self.vectors.T, -best, axis=1)[:, -best:]
            batch[:, -2], batch[:, -1] = cosines.mean(axis=1), cosines.std(axis=1) + 1e-6
        return profiles


def cross_scores(first: NDArray, second: NDArray) -> NDArray:
    """(m, n) scores of each of m profiles against each of n. Higher is more alike."""
    scores = first[:, :-2] @ second[:, :-2].T
    (first_gain, first_offset), (second_gain, second_offset) = _scaling(first), _scaling(second)
    step = max(_TILE // max(len(second), 1), 1)
    for start in range(0, len(first), step):
        rows = slice(start, start + step)
        scores[rows] *= first_gain[rows, None] + second_gain
        scores[rows] -= first_offset[rows, None] + second_offset
    return scores


def pair_scores(first: NDArray, second: NDArray) -> NDArray:
    """(m,) scores of each of m profiles against its own partner."""
    cosines = np.einsum("ij,ij->i", first[:, :-2], second[:, :-2])
    gain, offset = np.add(_scaling(first), _scaling(second))
    return cosines * gain - offset


def _scaling(profiles: NDArray) -> tuple[NDArray, NDArray]:
    """One side's half of the score is cosine × gain − offset."""
    mean, spread = profiles[:, -2:].T.copy()
    return 0.5 / spread, 0.5 * mean / spread
