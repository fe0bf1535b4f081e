"""Driving Pillow's decoders: only those for photos, quietly, and within our pixel limit."""

import re
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from eigenfaces.base.errors import PhotoError
from eigenfaces.photos.levels import flatten, to_8_bits

MAX_PIXELS = 250_000_000
MAX_SIDE = 65_535  # JPEG's own limit. Each row costs memory, however short it is.
_LIMIT = (
    f"the limit is {MAX_PIXELS // 10**6} megapixels and {MAX_SIDE} a side. Save a smaller copy."
)

_PILLOW_NAMES = {"PNM": "PPM", "JPEG 2000": "JPEG2000"}
_PILLOW_LIMIT = 178_956_970  # twice its default MAX_IMAGE_PIXELS, above which it refuses
_IGNORE_PILLOW = ("ignore", None, Warning, re.compile(r"PIL\.|pillow_heif"), 0)
_limit_lock = threading.Lock()


@contextmanager
def reading(label: str, kind: str = "image") -> Iterator[None]:
    """Silence Pillow's warnings, and turn any failure into a PhotoError about ``label``."""
    # warnings.catch_warnings is not thread-safe. Adding and removing one entry is.
    filters: list = warnings.filters  # type: ignore[assignment]
    filters.insert(0, _IGNORE_PILLOW)
    try:
        yield
    except PhotoError:
        raise
    except Image.DecompressionBombError as error:
        raise PhotoError(f"{label}: the picture is too large; {_LIMIT}") from error
    except MemoryError as error:
        raise PhotoError(f"{label}: there is not enough memory to read it.") from error
    except UnidentifiedImageError as error:
        raise PhotoError(f"{label}: the {kind} header is damaged or cut short.") from error
    except Exception as error:  # decoders raise nearly every type on damaged data
        detail = " ".join(str(error).split()) or type(error).__name__
        raise PhotoError(f"{label}: the {kind} data is damaged or cut short ({detail}).") from error
    finally:
        if _IGNORE_PILLOW in filters:
            filters.remove(_IGNORE_PILLOW)


def check_size(label: str, width: int, height: int) -> None:
    """Refuse a picture with no pixels, or too many."""
    if not width or not height:
        raise PhotoError(f"{label}: the picture has no pixels.")
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise PhotoError(f"{label}: {width} x {height} pixels is too large; {_LIMIT}")


@contextmanager
def opened(stream: IO[bytes], kind: str, label: str) -> Iterator[ImageFile.ImageFile]:
    """The picture in ``stream``, not yet decoded, for use inside the block."""
    with reading(label, kind), ExitStack() as stack:
        try:
            image = _open(stream, kind)
        except Image.DecompressionBombError:
            image = None
        if image is None or image.width * image.height > _PILLOW_LIMIT:
            # Pillow's limit is a global, so it is raised for one such picture at a time.
            stack.enter_context(_limit_lock)
            stack.callback(setattr, Image, "MAX_IMAGE_PIXELS", Image.MAX_IMAGE_PIXELS)
            Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2
            image = _open(stream, kind)
        check_size(label, *image.size)
        yield image


def _open(stream: IO[bytes], kind: str) -> ImageFile.ImageFile:
    stream.seek(0)
    if kind == "HEIF":  # Image.open would need it registered in the whole host program
        from pillow_heif import HeifImageFile

        return HeifImageFile(stream)
    return Image.open(stream, formats=[_PILLOW_NAMES.get(kind, kind)])


def orientation(image: Image.Image) -> int:
    """The EXIF orientation, 1 to 8, that is left to apply once ``image`` is decoded."""
    if image.format == "TIFF":  # Pillow turns these itself
        return 1
    try:
        if image.format == "PNG" and "exif" not in image.info:
            _find_late_exif(image)
        # PNG's own getexif would decode the picture.
        value = Image.Image.getexif(image).get(ExifTags.Base.Orientation)
        return int(value) if value is not None and value in range(1, 9) else 1
    except Exception:  # damaged metadata is no reason to lose the picture
        return 1


def _find_late_exif(image: Image.Image) -> None:
    """Some programs put a PNG's EXIF after the pixels, where Pillow does not look at first."""
    stream = getattr(image, "fp", None)
    position = 8
    while stream:
        stream.seek(position)
        length, name = struct.unpack(">I4s", stream.read(8))
        if name == b"eXIf":
            image.info["exif"] = stream.read(min(length, 1 << 20))
        if name in (b"eXIf", b"IEND") or not name.isalpha():
            return
        position += length + 12


def upright(pixels: NDArray, orientation: int) -> NDArray:
    """Apply an EXIF orientation. benchmarks/decoding.py sets this beside exif_transpose."""
    if orientation >= 5:
        pixels = cv2.transpose(pixels)
    flip = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}.get(orientation)  # 1 mirrors, 0 upends, -1 both
    return pixels if flip is None else cv2.flip(pixels, flip)


def decode(image: ImageFile.ImageFile, mode: str) -> NDArray[np.uint8]:
    """All of ``image`` in "L" or "RGB", so that a file cut short fails here."""
    if image.tile and image.tile[0].codec_name == "ppm":
        return np.asarray(flatten(_decode_pnm(image), mode))
    size = image.size
    image.info.pop("xmp", None)  # or Pillow would turn a TIFF in a way its header did not tell
    image.load()
    if image.size != size:
        raise ValueError("the header gives another size")
    return np.asarray(flatten(image, mode))


def _decode_pnm(image: ImageFile.ImageFile) -> Image.Image:
    """Pillow scales an unusual white level pixel by pixel in Python, at seconds a megapixel."""
    _, _, offset, arguments = image.tile[0]
    assert image.fp and isinstance(arguments, tuple)
    white = arguments[-1]
    sample = np.dtype(">u2" if white > 255 else "u1")
    shape = (image.height, image.width, 3) if image.mode == "RGB" else (image.height, image.width)
    image.fp.seek(offset)
    data = image.fp.read(int(np.prod(shape)) * sample.itemsize)
    return Image.fromarray(to_8_bits(np.frombuffer(data, sample).reshape(shape), white))
