"""PCA with no matrix decomposition: climb to the direction of greatest variance, and repeat."""

import warnings
from dataclasses import replace

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator
from numpy.typing import NDArray

from eigenfaces.pca.centring import Centred
from eigenfaces.pca.goal import Goal
from eigenfaces.pca.linalg import without_noise

MAX_STEPS = 5000
# The slope at which a climb ends, as a share of the height, so the data's scale does not matter.
_FLAT = 1e-10


def projected_square(rows: NDArray, axis: NDArray) -> float:
    """f(w) = ‖Xw‖², the height to climb: n − 1 times the variance along w."""
    return float(np.sum((rows @ axis) ** 2))


def gradient(rows: NDArray, axis: NDArray) -> NDArray:
    """∇f(w) = 2XᵀXw."""
    return 2 * (rows @ axis) @ rows


def by_gradient_ascent(data: Centred, goal: Goal, rng: Generator) -> tuple[NDArray, NDArray]:
    """Find one axis at a time, removing each from the data before looking for the next."""
    rows = replace(data, dtype=np.dtype(np.float64)).whole()  # float32 cannot see so flat a slope
    noise = 16 * np.finfo(np.float64).eps * norm(rows)
    squares, axes = np.empty(0), np.empty((0, rows.shape[1]))
    while len(axes) < goal.count(squares):
        if norm(rows) > noise:
            # A random blend of the rows is not 0, where the gradient is 0 too, nor another flat.
            start = rng.standard_normal(rows.shape[:1]) @ rows
            axis = _climb(rows, _unit(_across(axes, start)), axes)
        else:  # no variance is left, so any new direction will do
            axis = _unit(_across(axes, rng.standard_normal(rows.shape[1:])))
        squares, axes = np.append(squares, projected_square(rows, axis)), np.vstack([axes, axis])
        rows -= np.outer(rows @ axis, axis)
    order = np.argsort(-squares, kind="stable")  # rounding can swap equal variances
    return without_noise(np.sqrt(squares[order])) ** 2, axes[order]


def _climb(rows: NDArray, axis: NDArray, found: NDArray) -> NDArray:
    """Ascend f over the unit vectors at right angles to the axes already ``found``."""
    heading, last = np.zeros_like(axis), axis
    for _ in range(MAX_STEPS):
        # The part of the gradient along w would only lengthen w; the rest turns it.
        full = gradient(rows, axis)
        height = full @ axis / 2
        uphill = _across(found, full - 2 * height * axis)
        if norm(uphill) <= _FLAT * height:
            return axis
        # Keeping some of the last heading (Polak and Ribière) stops the path zigzagging
        # along the ridge that two nearly equal variances make.
        heading = uphill + max(0, uphill @ (uphill - last) / (last @ last)) * heading
        heading -= (heading @ axis) * axis
        axis, last = _best_turn(rows, axis, _unit(heading)), uphill
    warnings.warn(
        f"Gradient ascent did not converge on component {len(found) + 1} in {MAX_STEPS} steps. "
        'Use solver="auto" for an exact answer.',
        RuntimeWarning,
        stacklevel=4,
    )
    return axis


def _best_turn(rows: NDArray, axis: NDArray, towards: NDArray) -> NDArray:
    """Step to the highest point on the way, so that there is no learning rate to tune.

    f(w cos θ + t sin θ) is a sinusoid in 2θ, whose peak has a closed form.
    """
    here, there = rows @ axis, rows @ towards
    angle = np.arctan2(2 * here @ there, here @ here - there @ there) / 2
    return _unit(axis * np.cos(angle) + towards * np.sin(angle))


def _across(axes: NDArray, vector: NDArray) -> NDArray:
    """The part of ``vector`` at right angles to ``axes``."""
    for _ in range(2):  # the second pass removes the rounding errors of the first
        vector = vector - (axes @ vector) @ axes
    return vector


def _unit(vector: NDArray) -> NDArray:
    return vector / norm(vector)
