"""Pictures and folders made on the spot."""

import io
import os
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs pipes, links or any file name")
# From the EXIF standard: what a camera stores for an upright picture.
STORED = {
    1: lambda a: a,
    2: lambda a: a[:, ::-1],
    3: lambda a: a[::-1, ::-1],
    4: lambda a: a[::-1],
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a),
    7: lambda a: a[::-1, ::-1].swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


def scene(width=96, height=64):
    """Smooth RGB levels, unlike any turn or mirror of themselves."""
    y, x = np.mgrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    return (np.dstack([x, 0.7 * y + 0.3 * x, 1 - 0.8 * x * y]) * 255).round().astype(np.uint8)


def luma(rgb):
    return rgb[..., :3] @ np.array([0.299, 0.587, 0.114])


def difference(first, second):
    first, second = np.asarray(first, float), np.asarray(second, float)
    assert first.shape == second.shape
    return np.abs(first - second).mean()


def encode(picture, kind, **options):
    image = Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture
    buffer = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(buffer, **options)
    else:
        image.save(buffer, kind, **options)
    return buffer.getvalue()


def exif(orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    return tags.tobytes()


def png_chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def make_files(root, *names):
    """A photo for each name, or with "name=text" that text. Returns the paths."""
    paths = []
    for entry in names:
        name, has_text, text = entry.partition("=")
        paths.append(root / name)
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        paths[-1].write_bytes(text.encode() if has_text else encode(scene(8, 6), "JPEG"))
    return paths
