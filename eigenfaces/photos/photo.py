"""One photo, from a file or from memory, decoded upright and only as far as it is needed."""

import hashlib
import io
import os
import threading
from abc import ABC, abstractmethod
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from eigenfaces.base.errors import PhotoError
from eigenfaces.photos import formats
from eigenfaces.photos.decoding import check_size, decode, opened, orientation, reading, upright
from eigenfaces.photos.levels import flatten, to_8_bits

PhotoSource: TypeAlias = str | os.PathLike | bytes | Image.Image | NDArray

# A smaller file is read once, so its digest and pixels agree. A larger one is opened for each use.
_KEEP_BYTES = 32 << 20


class Photo(ABC):
    """A picture from `open_photo`. It holds no open file, and threads may share it.

    ``size`` is (width, height), upright and full-size. ``label`` names the photo in messages.
    """

    def __init__(self, header: Image.Image, label: str, path: Path | None = None) -> None:
        self.path = path
        self.label = label
        self._orientation = orientation(header)
        width, height = header.size
        self.size = (height, width) if self._orientation >= 5 else (width, height)
        self._greys: list[NDArray[np.uint8]] = []
        self._digest = ""
        self._lock = threading.Lock()

    @property
    def digest(self) -> str:
        """SHA-256, in hex, of the file's bytes or else of the size and pixels."""
        # Not cached_property, which before Python 3.12 lets one thread hash at a time.
        self._digest = self._digest or self._hash()
        return self._digest

    def grey(self, scale: float = 1.0) -> NDArray[np.uint8]:
        """The whole picture, (height, width) and read-only, at ``scale`` of full size or more.

        Whichever size is cheapest comes back, so read the real scale from the shape.
        """
        scale = min(scale, 1.0)
        width, height = self.size
        with self._lock:
            for grey in self._greys:  # smallest first
                if grey.shape[0] >= height * scale and grey.shape[1] >= width * scale:
                    return grey
            grey = upright(self._pixels("L", scale), self._orientation)
            grey.flags.writeable = False
            self._greys.append(grey)
            return grey

    def colour(self, scale: float) -> NDArray[np.uint8]:
        """Like ``grey``, but (height, width, 3) RGB. Only its grey is kept for later."""
        with self._lock:
            pixels = upright(self._pixels("RGB", min(scale, 1.0)), self._orientation)
            if not self._greys:
                grey: NDArray = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
                grey.flags.writeable = False
                self._greys.append(grey)
            return pixels

    def rgb(self) -> Image.Image:
        """The full-size picture in 8-bit colour, without metadata, for the caller to keep."""
        with self._lock:
            return Image.fromarray(upright(self._pixels("RGB", 1.0), self._orientation))

    @abstractmethod
    def _pixels(self, mode: str, scale: float) -> NDArray[np.uint8]:
        """The picture in "L" or "RGB", not yet turned."""

    @abstractmethod
    def _hash(self) -> str: ...


class _Encoded(Photo):
    """A photo file. ``data`` is its content, or None if that is too large to keep."""

    def __init__(self, data: bytes | None, kind: str, label: str, path: Path | None) -> None:
        self._data, self._kind, self.label, self.path = data, kind, label, path
        with self._open() as stream, opened(stream, kind, label) as header:
            super().__init__(header, label, path)

    def _open(self) -> io.BytesIO | io.BufferedReader:
        if self._data is not None:
            return io.BytesIO(self._data)
        assert self.path
        try:
            return formats.open_file(self.path)
        except OSError as error:
            raise _unreadable(self.label, error) from error

    def _pixels(self, mode: str, scale: float) -> NDArray[np.uint8]:
        with self._open() as stream, opened(stream, self._kind, self.label) as image:
            if self._kind == "JPEG":
                step = next(step for step in (8, 4, 2, 1) if step * scale <= 1)
                image.draft(mode, (max(image.width // step, 1), max(image.height // step, 1)))
            return decode(image, mode)

    def _hash(self) -> str:
        with reading(self.label), self._open() as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()


class _Decoded(Photo):
    """The caller's own picture, which is never changed."""

    def __init__(self, image: Image.Image, label: str) -> None:
        with reading(label):
            check_size(label, *image.size)
            image.load()  # the caller may close its file next
            super().__init__(image, label)
        self._image = image

    def _pixels(self, mode: str, scale: float) -> NDArray[np.uint8]:
        with reading(self.label):
            return np.asarray(flatten(self._image, mode))

    def _hash(self) -> str:
        return hashlib.sha256(b"%d %d " % self.size + self.rgb().tobytes()).hexdigest()


def open_photo(source: PhotoSource | Photo) -> Photo:
    """Check a path, a file's bytes, a Pillow image or an RGB, RGBA or grey array.

    Only the header is parsed, so a damaged file may instead raise its PhotoError on decoding.
    """
    if isinstance(source, Photo):
        return source
    if isinstance(source, str | os.PathLike):
        return _from_file(Path(os.fsdecode(source)))
    if isinstance(source, bytes):
        return _Encoded(source, _identify(source[: formats.HEAD_BYTES], "photo"), "photo", None)
    if isinstance(source, Image.Image):
        return _Decoded(source, "image")
    if isinstance(source, np.ndarray):
        return _from_array(source)
    raise PhotoError(
        f"Expected a path, bytes, a Pillow image or an array, got {type(source).__name__}."
    )


def _from_file(path: Path) -> Photo:
    label = str(path)
    try:
        with formats.open_file(path) as stream:
            kind = _identify(stream.peek(formats.HEAD_BYTES), label, path.suffix)
            size = os.fstat(stream.fileno()).st_size
            data = stream.read(size) if size <= _KEEP_BYTES else None
    except (OSError, ValueError) as error:  # ValueError: a NUL in the path
        raise _unreadable(label, error) from error
    return _Encoded(data, kind, label, path)


def _identify(head: bytes, label: str, suffix: str = "") -> str:
    if not head:
        raise PhotoError(f"{label}: the file is empty.")
    if other := formats.unsupported_format(head, suffix):
        raise PhotoError(f"{label}: {other} files cannot be read. Export it as a JPEG.")
    if kind := formats.photo_format(head):
        return kind
    if suffix == ".icloud":
        raise PhotoError(f"{label}: this stands for a photo in iCloud. Download it first.")
    raise PhotoError(f"{label}: not a photo in a known format, such as JPEG, PNG or HEIC.")


def _unreadable(label: str, error: Exception) -> PhotoError:
    cause = getattr(error, "strerror", None) or str(error)
    return PhotoError(f"{label}: {cause[:1].lower()}{cause[1:]}.")


def _from_array(array: NDArray) -> Photo:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[:, :, 0]
    if array.ndim < 2 or array.shape[2:] not in ((), (3,), (4,)) or array.dtype.kind not in "buif":
        raise PhotoError(
            "array: expected numbers shaped (height, width), (height, width, 3) or "
            f"(height, width, 4), got {array.dtype} shaped {array.shape}."
        )
    check_size("array", array.shape[1], array.shape[0])
    return _Decoded(Image.fromarray(to_8_bits(array)), "array")
