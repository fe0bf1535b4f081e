"""Brightness and colour, taken apart and put together again."""

import cv2
import numpy as np
from numpy.typing import NDArray

from eigenfaces.denoising.noise import estimate_noise

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)  # ITU-R BT.601, as Pillow and JPEG use
#: The share of the channels' noise that brightness has if each channel's is independent.
INDEPENDENT_SHARE = float(np.linalg.norm(_LUMA))

_WIDTH = 0.65  # pixels of smoothing for each square root of the noise
_WIDEST = 2.0
_EDGE = 1.0  # brightness that varies by this many σ of the colour noise counts as an edge
_INVISIBLE = 2.0  # grey levels of colour noise that are not worth any blur


def brightness(pixels: NDArray) -> NDArray:
    """The float32 (h, w) brightness of (h, w, 1) grey or (h, w, 3) RGB pixels."""
    levels = pixels.astype(np.float32)
    return levels[:, :, 0] if pixels.shape[2] == 1 else cv2.cvtColor(levels, cv2.COLOR_RGB2GRAY)


def smooth_tint(tint: NDArray, clean: NDArray, zoom: float, strength: float) -> NDArray:
    """Smooth a channel's difference from the brightness, more the noisier it is.

    The smoothing stops at the edges in the ``clean`` brightness, so that lips do not bleed into
    teeth: it is the guided filter of He, Sun and Tang (2010). ``zoom`` is the face's size over
    the model's, and ``strength`` multiplies the noise that is measured.
    """
    sigma = strength * estimate_noise(tint, clipped=False).coarse_sigma
    if sigma <= _INVISIBLE:
        return tint
    width = _WIDTH * np.sqrt((sigma - _INVISIBLE) * zoom)
    # A wide blur gives much the same on a smaller copy, in far less time and memory.
    step = max(int(width / _WIDEST), 1)
    size = clean.shape[::-1]
    small = [-(-side // step) for side in size]
    light, tint = (cv2.resize(p, small, interpolation=cv2.INTER_AREA) for p in (clean, tint))

    def blur(picture: NDArray) -> NDArray:
        return cv2.GaussianBlur(picture, (0, 0), width / step)

    mean, mean_tint = blur(light), blur(tint)
    slope = blur(light * tint) - mean * mean_tint
    slope /= blur(light * light) - mean * mean + (_EDGE * sigma) ** 2
    return cv2.resize(blur(slope), size) * clean + cv2.resize(blur(mean_tint - slope * mean), size)
