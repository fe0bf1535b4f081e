"""A photo as it should be written back: grey or colour, with its transparency and profile."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from eigenfaces.photos import Photo, PhotoSource, formats
from eigenfaces.photos.decoding import opened, orientation, reading, upright

_GAP = 0.01  # of the width, between before and after


@dataclass(frozen=True)
class Picture:
    """Upright 8-bit ``pixels``, (h, w, 1) or (h, w, 3), and what goes with them."""

    pixels: NDArray[np.uint8]
    alpha: NDArray[np.uint8] | None
    profile: bytes | None

    def image(self) -> Image.Image:
        layers = self.pixels if self.alpha is None else np.dstack([self.pixels, self.alpha])
        image = Image.fromarray(layers[:, :, 0] if layers.shape[2] == 1 else layers)
        return with_profile(image, self.profile)


def read_picture(source: PhotoSource, photo: Photo) -> Picture:
    """``photo``, opened from ``source``, with what recognising has no use for."""
    if isinstance(source, Image.Image):
        with reading(photo.label):
            return _picture(source, photo)
    if isinstance(source, np.ndarray):
        if source.shape[2:] == (4,) and source.dtype == np.uint8:
            return _picture(Image.fromarray(source), photo)
        return Picture(_pixels(photo, grey=source.shape[2:] in ((), (1,))), None, None)
    with io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb") as stream:
        kind = formats.photo_format(stream.read(formats.HEAD_BYTES)) or "image"
        with opened(stream, kind, photo.label) as image:
            return _picture(image, photo)


def with_profile(image: Image.Image, profile: bytes | None) -> Image.Image:
    """``image``, which will now be saved with the ICC ``profile`` in any format that holds one."""
    if profile:
        image.info["icc_profile"] = profile
        image.encoderinfo = {"icc_profile": profile}  # JPEG and WebP look only here
    return image


def side_by_side(before: Image.Image, after: Image.Image) -> Image.Image:
    """Two pictures of one size and mode, left and right, at full size."""
    shift = before.width + max(round(_GAP * before.width), 2)
    pair = Image.new(before.mode, (shift + after.width, before.height), "white")
    pair.paste(before, (0, 0))
    pair.paste(after, (shift, 0))
    return with_profile(pair, before.info.get("icc_profile"))


def _picture(image: Image.Image, photo: Photo) -> Picture:
    grey = Image.getmodebase(image.mode) == "L" and image.mode not in ("P", "PA")
    profile = image.info.get("icc_profile")
    if not isinstance(profile, bytes) or profile[16:20] != (b"GRAY" if grey else b"RGB "):
        profile = None  # one for CMYK no longer describes the pixels
    # Pillow would clip a deeper picture on the way to 8 bits.
    if not image.has_transparency_data or image.mode.startswith(("I", "F")):
        return Picture(_pixels(photo, grey), None, profile)
    turn = orientation(image)
    layers = upright(np.asarray(image.convert("LA" if grey else "RGBA")), turn)
    return Picture(layers[:, :, :-1], layers[:, :, -1], profile)


def _pixels(photo: Photo, grey: bool) -> NDArray[np.uint8]:
    return photo.grey()[:, :, None] if grey else np.asarray(photo.rgb())
