"""A heat map laid over a face. It needs no matplotlib, so the web page can use it."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from eigenfaces.faces.crop import portrait

# Blue and vermilion from the Okabe-Ito palette stay apart in every common colour blindness.
RAISED, LOWERED = "#0072b2", "#d55e00"
_STRONGEST_TINT = 0.85  # the features must show through


def heat_picture(
    crop: NDArray[np.uint8], shares: NDArray, peak: float | None = None
) -> Image.Image:
    """The crop without its margin, blue where ``shares`` are positive and orange where negative.

    ``shares`` has the crop's shape. The tint is full at ``peak``, by default the largest share;
    give one ``peak`` to maps that will be compared.
    """
    peak = peak or float(np.abs(shares).max()) or 1.0
    return Image.fromarray(tint(portrait(crop), portrait(shares) / peak))


def tint(grey: NDArray, heat: NDArray) -> NDArray[np.uint8]:
    """RGB from grey levels and a heat from -1 to 1, both (height, width)."""
    pale = 90 + grey[..., None] * (165 / 255)  # so that a tint shows on dark hair too
    colour = np.where(heat[..., None] > 0, ImageColor.getrgb(RAISED), ImageColor.getrgb(LOWERED))
    strength = _STRONGEST_TINT * np.abs(heat[..., None]).clip(max=1)
    return np.rint(pale + strength * (colour - pale)).astype(np.uint8)
