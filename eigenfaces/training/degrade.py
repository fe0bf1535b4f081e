"""Worse copies of a face, from which the model learns what does not change who it is."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from eigenfaces.base.geometry import fit_similarity
from eigenfaces.steps.align.crop import CROP_POINTS, MEAN_SHAPE, eye_distance, warp
from eigenfaces.training import head

WORN = ("spectacles", "sunglasses", "mask")


def degrade(grey: NDArray[np.uint8], points: NDArray, rng: Generator) -> NDArray[np.uint8]:
    """The face at ``points`` as a poorer camera, light or framing might have shown it."""
    levels = grey.astype(np.float32)
    x, y = _face_coordinates(grey.shape, points)
    if rng.random() < 0.25:
        levels = _plain_background(levels, x, y, rng)
    if rng.random() < 0.6:
        levels = _relight(levels, x, y, rng)
    if rng.random() < 0.5:
        levels = _soften(levels, eye_distance(points), rng)
    if rng.random() < 0.4:
        levels = levels + rng.uniform(1, 8) * rng.standard_normal(grey.shape, np.float32)
    copy = _whole(levels)
    return _frame_tightly(copy, points, rng) if rng.random() < 0.25 else copy


def degrade_crop(crop: NDArray[np.uint8], rng: Generator, kind: str = "camera") -> NDArray:
    """A copy of an aligned crop, a little misaligned, with one ``kind`` of trouble.

    That is "camera", "turned", "shadow", one of ``WORN``, or "worn" for any of those three.
    """
    if kind == "worn":
        kind = str(rng.choice(WORN))
    levels = crop.astype(np.float32)
    if kind in ("sunglasses", "spectacles"):
        levels = head.wear_glasses(levels, rng, dark=kind == "sunglasses")
    elif kind == "mask":
        levels = head.wear_mask(levels, rng)
    elif kind == "shadow":
        azimuth = rng.choice([-1, 1]) * rng.uniform(0.5, 1.5)
        levels = head.cast_shadow(levels, rng, azimuth, ambient=rng.uniform(0.1, 0.6) ** 2)
        levels += rng.uniform(0, 2.5) * rng.standard_normal(crop.shape, np.float32)
    elif kind == "turned":
        levels = head.turn_head(levels, rng)
    moved = CROP_POINTS + rng.normal(0, 1.6 if kind == "camera" else 1.0, CROP_POINTS.shape)
    copy = warp(_whole(levels), fit_similarity(moved, CROP_POINTS), crop.shape)
    return degrade(copy, CROP_POINTS, rng) if kind == "camera" or rng.random() < 0.3 else copy


def _whole(levels: NDArray) -> NDArray[np.uint8]:
    return np.clip(np.rint(levels), 0, 255).astype(np.uint8)


def _face_coordinates(shape: tuple[int, ...], points: NDArray) -> tuple[NDArray, NDArray]:
    """Each pixel's place across and down the face, in eye distances from its centre."""
    rows, columns = np.indices(shape, np.float32, sparse=True)
    (a, b, c), (d, e, f) = fit_similarity(points, MEAN_SHAPE).astype(np.float32)
    return a * columns + (b * rows + c), d * columns + (e * rows + f)


def _plain_background(levels: NDArray, x: NDArray, y: NDArray, rng: Generator) -> NDArray:
    radius = np.hypot(x / rng.uniform(1.1, 1.4), (y + 0.3) / rng.uniform(1.8, 2.3))
    outside = np.clip((radius - 1) * 12, 0, 1)
    return levels + outside * (rng.uniform(10, 245) - levels)


def _relight(levels: NDArray, x: NDArray, y: NDArray, rng: Generator) -> NDArray:
    angle = rng.normal(0, 0.6)
    towards_light = rng.choice([-1, 1]) * (x * float(np.cos(angle)) + y * float(np.sin(angle)))
    lit = np.tanh((towards_light - rng.normal(0, 0.25)) / rng.uniform(0.1, 1.0))
    gain = np.exp(rng.uniform(0, 0.9) * (lit - 0.7))
    return 255 * (levels * gain.astype(np.float32) / 255) ** float(np.exp(rng.normal(0, 0.25)))


def _soften(levels: NDArray, distance: float, rng: Generator) -> NDArray:
    if rng.random() < 0.4:
        across, down = distance * rng.uniform(0.01, 0.05, 2)
        return cv2.GaussianBlur(levels, (0, 0), across, sigmaY=down)
    scale = min(rng.uniform(11, 32) / distance, 1)
    size = np.maximum(np.multiply(levels.shape[::-1], scale), 1).astype(int).tolist()
    return cv2.resize(cv2.resize(levels, size, interpolation=cv2.INTER_AREA), levels.shape[::-1])


def _frame_tightly(grey: NDArray, points: NDArray, rng: Generator) -> NDArray:
    """Cut the picture close round the face and repeat its edges, as a warp does."""
    corners = rng.uniform([[-1.5, -2.3], [1.0, 1.15]], [[-1.0, -1.2], [1.5, 1.7]])
    size = np.array(grey.shape[::-1])
    near, far = corners * eye_distance(points) + points.mean(axis=0)
    left, top = start = np.clip(near, 0, size - 1).astype(int)
    right, bottom = np.clip(far, start + 1, size).astype(int)
    return np.pad(
        grey[top:bottom, left:right], ((top, size[1] - bottom), (left, size[0] - right)), "edge"
    )
