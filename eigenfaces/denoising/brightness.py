"""Clean one face's brightness: eigenfaces for its shape, its own patches for the detail."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from eigenfaces.base.geometry import fit_similarity, rescale_points
from eigenfaces.denoising.noise import Noise
from eigenfaces.denoising.patches import keep_strong, shrink_like
from eigenfaces.pca import Basis
from eigenfaces.steps.align.crop import CROP_EYE_DISTANCE, CROP_POINTS, eye_distance, warp
from eigenfaces.steps.project.face_space import FACE_SHAPE, FACE_WINDOW

_WINDOW_POINTS = CROP_POINTS - [side.start for side in reversed(FACE_WINDOW.region)]
_LARGEST = np.sqrt(2) * CROP_EYE_DISTANCE  # a larger face is nearer the model's size when halved
_SMALLEST_SIDE = 16
_BROAD = 1.5  # pixels
_FADE = 10  # pixels of the window over which a change to it dies away


def clean_brightness(noisy: NDArray, points: NDArray, noise: Noise, basis: Basis) -> NDArray:
    """An (h, w) float32 picture of the face at ``points``, without its noise."""
    rough = keep_strong(noisy, noise)
    if _is_large(noisy, points):
        # Patches leave blotches wider than themselves, so the broad shapes come from the face at
        # half size. Only the broad ones: that copy has lost the detail.
        clean = shrink_like(noisy, rough, noise)
        half, half_points = _halve(noisy, points)
        shapes = clean_brightness(half, half_points, noise.halved(), basis)
        change = _enlarge(shapes - _halve(clean, points)[0], clean)
        return clean + cv2.GaussianBlur(change, (0, 0), _BROAD)

    placing = fit_similarity(points, _WINDOW_POINTS)
    # Enlarging spreads each noisy pixel over several, which adds to the noise in every weight.
    variance = (noise.coarse_sigma * max(CROP_EYE_DISTANCE / eye_distance(points), 1)) ** 2
    weights = basis.project(_window(noisy, placing)) * basis.variances
    weights /= basis.variances + variance
    # Only the part that the eigenfaces span is replaced, so a small model blurs nothing.
    change = (weights - basis.project(_window(rough, placing))) @ basis.components
    return shrink_like(noisy, rough + _put_back(change, placing, noisy), noise)


def truncate(noisy: NDArray, clean: NDArray, points: NDArray, basis: Basis, count: int) -> NDArray:
    """``clean`` with the face rebuilt from the first ``count`` weights of ``noisy``.

    What lies outside the model's window, or is too fine for it, stays as in ``clean``.
    """
    if _is_large(noisy, points):
        half_noisy, half_points = _halve(noisy, points)
        half_clean, _ = _halve(clean, points)
        change = truncate(half_noisy, half_clean, half_points, basis, count) - half_clean
        return clean + _enlarge(change, clean)

    placing = fit_similarity(points, _WINDOW_POINTS)
    first = replace(basis, components=basis.components[:count], variances=basis.variances[:count])
    rebuilt = first.reconstruct(first.project(_window(noisy, placing)))
    return clean + _put_back(rebuilt - _window(clean, placing), placing, clean)


def _is_large(picture: NDArray, points: NDArray) -> bool:
    return eye_distance(points) > _LARGEST and min(picture.shape) >= 2 * _SMALLEST_SIDE


def _halve(picture: NDArray, points: NDArray) -> tuple[NDArray, NDArray]:
    even = np.pad(picture, [(0, side % 2) for side in picture.shape], "reflect")
    half = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return half, rescale_points(points, 0.5)


def _enlarge(half: NDArray, like: NDArray) -> NDArray:
    whole = cv2.resize(half, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    return whole[: like.shape[0], : like.shape[1]]


def _window(picture: NDArray, placing: NDArray) -> NDArray:
    return warp(picture, placing, FACE_SHAPE).ravel()


def _put_back(change: NDArray, placing: NDArray, like: NDArray) -> NDArray:
    """A change to the flattened window, faded at its edges, as a change to the picture."""
    ramps = [np.minimum(np.arange(side), np.arange(side)[::-1]) / _FADE for side in FACE_SHAPE]
    faded = change.reshape(FACE_SHAPE) * np.outer(*(np.minimum(ramp, 1) for ramp in ramps))
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(faded.astype(np.float32), placing, like.shape[::-1], flags=flags)
