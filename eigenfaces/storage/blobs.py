"""Crops and numbers as bytes. Both carry a checksum, since SQLite notices no damage in a blob."""

import io
import sqlite3

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def pack_crop(crop: NDArray) -> bytes:
    png = io.BytesIO()
    Image.fromarray(crop).save(png, "PNG", compress_level=1)
    return png.getvalue()


def unpack_crop(png: bytes) -> NDArray:
    try:
        Image.open(io.BytesIO(png), formats=["PNG"]).verify()
        return np.asarray(Image.open(io.BytesIO(png), formats=["PNG"]))
    except (OSError, SyntaxError, TypeError, ValueError) as error:
        raise sqlite3.DatabaseError("a stored face is unreadable") from error


def pack_numbers(numbers: NDArray) -> bytes:
    """Little-endian float32, then the sum of those words. A CRC would double the loading time."""
    words = np.ascontiguousarray(numbers, "<f4").view("<u4")
    return words.tobytes() + int(words.sum(dtype=np.uint32)).to_bytes(4, "little")


def unpack_numbers(blob: bytes) -> NDArray:
    if isinstance(blob, bytes) and blob and len(blob) % 4 == 0:
        words = np.frombuffer(blob, "<u4")
        if words[:-1].sum(dtype=np.uint32) == words[-1]:
            return words[:-1].view("<f4")
    raise sqlite3.DatabaseError("stored numbers fail their checksum")
