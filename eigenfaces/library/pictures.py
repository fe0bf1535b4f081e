"""The one picture that the index keeps of a face: its aligned crop, in colour, as a JPEG.

The JPEG's grey plane is the crop that the model described. So the same few kilobytes are the
thumbnail, what naming enrols, and what a new model describes, all without the photo.
"""

import io
from contextlib import suppress

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from eigenfaces.base.errors import PhotoError
from eigenfaces.base.geometry import fit_similarity, rescale_points
from eigenfaces.photos import Photo
from eigenfaces.steps.align.crop import CROP_POINTS, CROP_SHAPE, portrait, warp

_QUARTER = CROP_SHAPE[0] // 4, CROP_SHAPE[1] // 4
_QUALITIES = 85, 75, 60, 40, 20
_MOST_BYTES = 6000  # with its profile and its rows, a face then takes under 8 kB


def picture_of(crop: NDArray, photo: Photo | None = None, points: NDArray | None = None) -> bytes:
    """A grey ``crop``, tinted from round its ``points`` in the ``photo`` if there is one."""
    image = Image.fromarray(crop)
    if photo and points is not None:
        # The eye sees colour coarsely, so the reduced copy that the detector used will do.
        with suppress(PhotoError):
            colour = photo.colour(0)
            there = rescale_points(points, np.divide(colour.shape[1::-1], photo.size))
            tint = warp(colour, fit_similarity(there, rescale_points(CROP_POINTS, 0.25)), _QUARTER)
            _, red, blue = cv2.split(cv2.cvtColor(tint, cv2.COLOR_RGB2YCrCb))
            planes = (Image.fromarray(cv2.resize(plane, image.size)) for plane in (blue, red))
            image = Image.merge("YCbCr", (image, *planes))
    for quality in _QUALITIES:
        if len(jpeg := _jpeg(image, quality)) <= _MOST_BYTES:
            break
    return jpeg


def thumbnail_of(picture: bytes) -> bytes:
    """A stored PNG or JPEG crop without its margin, as a JPEG."""
    planes = np.asarray(Image.open(io.BytesIO(picture)).convert("RGB")).transpose(2, 0, 1)
    return _jpeg(Image.fromarray(portrait(planes).transpose(1, 2, 0)), 90)


def _jpeg(image: Image.Image, quality: int) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality, optimize=True)
    return file.getvalue()
