"""A rough average head, with which a flat crop can be turned, lit from the side or dressed.

Places are in eye distances from the centre of the five points, as in ``MEAN_SHAPE``. The sizes
were drawn by eye over the mean face. They need only be plausible, since they make training copies.
"""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from eigenfaces.base.geometry import fit_similarity
from eigenfaces.steps.align.crop import CROP_EYE_DISTANCE, CROP_POINTS, CROP_SHAPE, MEAN_SHAPE

_CENTRE = CROP_POINTS.mean(axis=0)
_ROWS, _COLUMNS = np.indices(CROP_SHAPE, np.float32)
_X = (_COLUMNS - float(_CENTRE[0])) / CROP_EYE_DISTANCE
_Y = (_ROWS - float(_CENTRE[1])) / CROP_EYE_DISTANCE
_EYE_LEVEL = float(MEAN_SHAPE[0, 1])


def turn_head(levels: NDArray, rng: Generator) -> NDArray:
    """Turn and nod the head: each pixel moves by its depth times the sine of the angle."""
    angles = rng.normal(0, (0.25, 0.14))
    moves = [CROP_EYE_DISTANCE * float(np.sin(angle)) * _depth() for angle in angles]
    # The five points move too, and the aligner would bring them back to their places.
    columns, rows = np.rint(CROP_POINTS).astype(int).T
    moved = CROP_POINTS + np.column_stack([move[rows, columns] for move in moves])
    (a, b, c), (d, e, f) = fit_similarity(CROP_POINTS, moved).tolist()
    x, y = a * _COLUMNS + b * _ROWS + c - moves[0], d * _COLUMNS + e * _ROWS + f - moves[1]
    return cv2.remap(levels, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def cast_shadow(levels: NDArray, rng: Generator, azimuth: float, ambient: float) -> NDArray:
    """Light the head with one lamp ``azimuth`` radians to the side, and ``ambient`` light."""
    elevation = float(rng.normal(0.15, 0.3))
    across, up, ahead = np.sin(abs(azimuth)), np.sin(elevation), max(np.cos(azimuth), 0.05)
    depth = _depth() * CROP_EYE_DISTANCE
    down_slope, across_slope = np.gradient(depth)
    # Lambert's law: the cosine between the lamp, on the left, and the surface's normal.
    facing = float(across) * across_slope + float(up) * down_slope + float(ahead)
    lit = np.maximum(facing, 0) / np.sqrt(1 + across_slope**2 + down_slope**2)
    # A pixel is hidden if anything to its left, such as the nose, rises above the ray to it.
    height = depth + _COLUMNS * float(ahead / max(across, 0.05))
    lit *= np.maximum.accumulate(height, axis=1) < height + 1
    lit = cv2.GaussianBlur(lit, (0, 0), rng.uniform(1, 4))
    return levels * (ambient + rng.uniform(0.9, 1.4) * lit[:, :: 1 if azimuth > 0 else -1])


def wear_glasses(levels: NDArray, rng: Generator, *, dark: bool) -> NDArray:
    """Draw spectacles, from round to nearly square, with clear or ``dark`` lenses."""
    width, height = rng.uniform((0.33, 0.2), (0.47, 0.36)).tolist()
    x, y = np.abs(_X), _Y - _EYE_LEVEL - rng.uniform(-0.02, 0.1)
    power = rng.uniform(2, 5)
    radius = (np.abs((x - 0.52) / width) ** power + np.abs(y / height) ** power) ** (1 / power)
    rim = rng.uniform(0.015, 0.07)
    bar = (np.abs(y + rng.uniform(0.2, 0.7) * height) < rim / 1.5) & (x < 1.15) & (radius > 1)
    if dark:
        tint = rng.uniform(0, 40) + rng.uniform(0, 0.3) ** 2 * 3 * levels
        levels = _paint(levels, radius < 1, tint)
    frame = rng.uniform(0, 70) if rng.random() < 0.75 else rng.uniform(70, 220)
    return _paint(levels, (np.abs(radius - 1) * height < rim / 2) | bar, frame)


def wear_mask(levels: NDArray, rng: Generator) -> NDArray:
    """Draw a cloth from the nose to the chin."""
    top = rng.uniform(-0.3, 0.0) + rng.uniform(0.05, 0.25) * np.abs(_X)
    inside = (top < _Y) & (np.hypot(_X / rng.uniform(0.95, 1.15), _Y / rng.uniform(1.2, 1.4)) < 1)
    folds = rng.uniform(0, 0.08) * np.sin(rng.uniform(10, 30) * _Y) - rng.uniform(0, 0.3) * _X**2
    return _paint(levels, inside, rng.uniform(20, 240) * (1 + folds))


def _paint(levels: NDArray, where: NDArray, paint: NDArray | float) -> NDArray:
    cover = cv2.GaussianBlur(where.astype(np.float32), (0, 0), 0.7)
    return levels + cover * (paint - levels)


@cache
def _depth() -> NDArray:
    """How far each pixel stands out: a dome for the skull, with a nose and two eye sockets."""

    def bump(x: float, y: float, width: float, height: float) -> NDArray:
        return np.exp(-(((np.abs(_X) - x) / width) ** 2) - ((_Y - y) / height) ** 2)

    dome = np.sqrt(np.maximum(1 - (_X / 1.25) ** 2 - ((_Y + 0.3) / 2.0) ** 2, 0))
    nose = 0.28 * bump(0, 0, 0.2, 0.2) + 0.15 * bump(0, -0.3, 0.15, 0.3)
    return cv2.GaussianBlur(dome + nose - 0.1 * bump(0.48, _EYE_LEVEL, 0.28, 0.17), (0, 0), 2)
