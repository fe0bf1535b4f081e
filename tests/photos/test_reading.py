import hashlib
import io
import os
import struct
import subprocess
import sys
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from types import SimpleNamespace
from unittest.mock import patch

import cv2
import numpy as np
import pytest
from PIL import Image

from eigenfaces.base.errors import PhotoError
from eigenfaces.photos import open_photo
from tests.photos.helpers import STORED, difference, encode, exif, luma, png_chunk, scene

pytestmark = pytest.mark.filterwarnings("error")

KINDS = ["JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF", "GIF", "BMP", "PPM", "JPEG2000"]
GREY = luma(scene()).round().astype(np.uint8)


def assert_shows(source, rgb, tolerance=4):
    photo = open_photo(source)
    if rgb.ndim == 2:
        rgb = np.dstack([rgb] * 3)
    assert photo.size == rgb.shape[1::-1]
    assert photo.grey().dtype == np.uint8
    assert difference(photo.grey(), luma(rgb)) < tolerance
    assert difference(photo.rgb(), rgb) < tolerance


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["photo.jpg", "photo", "photo.txt"])
def test_a_format_is_known_by_its_content(tmp_path, kind, name):
    (tmp_path / name).write_bytes(encode(scene(), kind))
    assert_shows(tmp_path / name, scene())


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", STORED)
def test_orientation_is_applied_once(kind, orientation):
    data = encode(STORED[orientation](scene()), kind, exif=exif(orientation))
    assert_shows(data, scene())
    if kind != "HEIF":
        with Image.open(io.BytesIO(data)) as image:
            assert_shows(image, scene())


def test_png_exif_may_follow_the_pixels():
    data = encode(STORED[6](scene()), "PNG")
    assert_shows(data[:-12] + png_chunk(b"eXIf", exif(6)[6:]) + data[-12:], scene())


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("tags", [b"Exif\0\0junk", exif(6)[:18], exif(0), exif(9)])
def test_damaged_exif_is_ignored(kind, tags):
    assert_shows(encode(scene(), kind, exif=tags), scene())


@pytest.mark.parametrize(
    ("levels", "kind"),
    [
        (GREY.astype(np.uint16) * 257, "PNG"),
        (GREY.astype(np.uint16) * 257, "TIFF"),
        ((GREY.astype(np.uint16) * 257).astype(">u2"), "TIFF"),
        (GREY.astype(np.uint16) * 257, "PPM"),
        (GREY.astype(np.float32) / 255, "TIFF"),
        (GREY.astype(np.float32) / 255, "PPM"),
        (GREY.astype(np.float32), "TIFF"),
        (GREY.astype(np.int32), "TIFF"),
    ],
)
def test_deep_levels_are_scaled(levels, kind):
    assert_shows(encode(levels, kind), GREY, 0.01)
    assert_shows(levels, GREY, 0.01)


@pytest.mark.parametrize("white", [100, 255, 1023, 4095, 65535])
@pytest.mark.parametrize(("magic", "picture"), [(2, GREY), (5, GREY), (3, scene()), (6, scene())])
def test_pnm_white_level(white, magic, picture):
    levels = (picture / 255 * white).round().astype(">u2" if white > 255 else "u1")
    body = levels.tobytes() if magic > 3 else " ".join(map(str, levels.flat)).encode()
    assert_shows(b"P%d\n# made here\n96 64\n%d\n" % (magic, white) + body, picture, 1)


def test_a_dark_16_bit_photo_stays_dark():
    assert open_photo(b"P5 2 1 65535\n\0\0\0\xff").grey().tolist() == [[0, 1]]


def test_16_bit_tiff_where_zero_is_white():
    data = encode(65535 - GREY.astype(np.uint16) * 257, "TIFF")
    black_is_zero = struct.pack("<HHIH", 262, 3, 1, 1)
    assert_shows(data.replace(black_is_zero, struct.pack("<HHIH", 262, 3, 1, 0)), GREY, 0.01)


@pytest.mark.parametrize(("mode", "kind"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("LAB", "TIFF")])
def test_print_colours(mode, kind):
    assert_shows(encode(Image.fromarray(scene()).convert(mode), kind), scene())


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "WEBP", "AVIF", "HEIF", None])
def test_transparency_is_laid_on_white(kind):
    alpha = np.tile(np.repeat(np.uint8([0, 128, 255]), 32), (64, 1))[..., None]
    rgba = np.dstack([scene(), alpha])
    assert_shows(encode(rgba, kind) if kind else rgba, 255 - (255 - scene()) * (alpha / 255))


@pytest.mark.parametrize(("kind", "step"), [("PNG", np.uint8(1)), ("PNG", np.uint16(257))])
def test_one_transparent_level(kind, step):
    data = encode(np.uint8([[10, 20]]) * step, kind, transparency=10 * int(step))
    assert open_photo(data).grey().tolist() == [[255, 20]]


@pytest.mark.parametrize("kind", ["MPO", "GIF", "TIFF", "PNG", "WEBP"])
def test_the_first_frame_is_the_photo(kind):
    second = Image.fromarray(255 - scene())
    assert_shows(encode(scene(), kind, save_all=True, append_images=[second]), scene())


@pytest.mark.parametrize(("scale", "step"), [(2, 1), (0.51, 1), (0.5, 2), (0.2, 4), (0.01, 8)])
@pytest.mark.parametrize("orientation", [1, 6])
def test_a_jpeg_is_decoded_no_larger_than_needed(scale, step, orientation):
    data = encode(STORED[orientation](scene(203, 150)), "JPEG", exif=exif(orientation))
    flag = getattr(cv2, f"IMREAD_REDUCED_GRAYSCALE_{step}", cv2.IMREAD_GRAYSCALE)
    assert (
        difference(open_photo(data).grey(scale), cv2.imdecode(np.frombuffer(data, "u1"), flag)) < 1
    )


def test_a_large_enough_decode_is_reused_and_cannot_be_changed():
    photo = open_photo(encode(scene(), "JPEG"))
    half = photo.grey(0.5)
    assert photo.grey(0.1) is half
    assert photo.grey().shape == (64, 96)
    assert photo.grey(0.5) is half
    assert not half.flags.writeable


@pytest.mark.parametrize("kind", ["PNG", "HEIF", "TIFF"])
def test_a_format_with_no_reduced_decode_is_decoded_once(kind):
    photo = open_photo(encode(scene(), kind))
    with patch.object(photo, "_pixels", wraps=photo._pixels) as decoder:
        assert photo.grey(0.1).shape == photo.colour(0.2).shape[:2] == photo.grey().shape
        assert difference(photo.rgb(), scene()) < 4
    assert decoder.call_count == 1


def test_a_large_picture_is_whole_and_its_colour_is_halved():
    picture = cv2.resize(scene(), (2001, 1203))
    photo = open_photo(encode(picture, "BMP"))
    half = photo.colour(0.3)
    assert difference(half, cv2.resize(picture, (1000, 602), interpolation=cv2.INTER_AREA)) < 1
    assert photo.colour(0) is half
    assert np.array_equal(photo.colour(0.6), picture)
    assert np.abs(photo.grey(0.1) - luma(picture)).max() < 1


def test_an_open_file_is_read_from_its_start_and_left_open(tmp_path):
    path = tmp_path / "a.jpg"
    path.write_bytes(encode(scene(), "JPEG"))
    with path.open("rb") as stream:
        assert_shows(stream, scene())
        again = open_photo(stream)
        assert (again.label, again.digest) == (str(path), open_photo(path).digest)
    with pytest.raises(PhotoError, match="closed"):
        open_photo(stream)
    with path.open() as text, pytest.raises(PhotoError, match="'rb'"):
        open_photo(text)
    assert_shows(SimpleNamespace(read=io.BytesIO(path.read_bytes()).read), scene())  # as a pipe


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF"])
@pytest.mark.parametrize(
    ("original", "expected"),
    [
        ("2019:07:04 12:30:05", datetime(2019, 7, 4, 12, 30, 5)),
        ("2019-07-04T12:30:05+02:00", datetime(2019, 7, 4, 12, 30, 5)),
        ("0000:00:00 00:00:00", datetime(2024, 1, 2, 3, 4, 5)),
        ("    :  :     :  :  ", datetime(2024, 1, 2, 3, 4, 5)),
    ],
)
def test_the_date_taken(kind, original, expected):
    tags = Image.Exif()
    tags[0x0132], tags[0x8769] = "2024:01:02 03:04:05", {0x9003: original}
    assert open_photo(encode(scene(16, 16), kind, exif=tags.tobytes())).taken == expected


def test_no_exif_gives_no_date():
    damaged = encode(scene(), "JPEG", exif=b"Exif\0\0junk")
    assert {open_photo(one).taken for one in (scene(), encode(scene(), "PNG"), damaged)} == {None}


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
def test_a_jpeg_may_lack_its_end_marker_but_no_more(options):
    noise = np.random.default_rng(0).integers(0, 256, (64, 96, 3), np.uint8)
    data = encode(noise, "JPEG", **options)
    photo, whole = open_photo(data[:-2]), open_photo(data)
    for scale in (0.1, 1):
        assert np.array_equal(photo.colour(scale), whole.colour(scale))
    lengths = [len(data) - 60, len(data) // 2]
    if "restart_marker_rows" in options:
        lengths.append(data.rindex(b"\xff\xd2"))  # where a decoder could stop unnoticed
    for length in lengths:
        with pytest.raises(PhotoError, match="cut short"):
            open_photo(data[:length]).grey(0.1)


@pytest.mark.parametrize("place", [33, -12])  # before the pixels, and after
@pytest.mark.parametrize("megabytes", [2, 20])
def test_a_png_may_have_a_large_profile_or_xmp(place, megabytes):
    bulk = (bytes(16) + b"RGB ").ljust(megabytes << 20)
    packed = zlib.compress(bulk, 1)
    data = encode(STORED[6](scene()), "PNG", exif=exif(6))
    with_profile, with_xmp = (
        data[:place] + png_chunk(name, start + packed) + data[place:]
        for name, start in ((b"iCCP", b"a\0\0"), (b"iTXt", b"XML:com.adobe.xmp\0\1\0\0\0"))
    )
    assert_shows(with_profile, scene(), 0.5)
    assert_shows(with_xmp, scene(), 0.5)
    assert (open_photo(with_profile).profile == bulk) == (megabytes < 16)


def test_digests(tmp_path):
    data = encode(scene(), "PNG")
    (tmp_path / "a").write_bytes(data)
    assert open_photo(tmp_path / "a").digest == hashlib.sha256(data).hexdigest()
    assert open_photo(data).digest == hashlib.sha256(data).hexdigest()
    assert open_photo(scene()).digest == open_photo(Image.fromarray(scene())).digest
    assert open_photo(scene()).digest != open_photo(scene().reshape(96, 64, 3)).digest


def test_the_callers_image_is_left_alone():
    image = Image.fromarray(scene())
    image.info["comment"] = "mine"
    open_photo(image).rgb().paste("red", (0, 0, 9, 9))
    assert difference(image, scene()) == 0
    assert image.info == {"comment": "mine"}


def test_a_large_file_is_read_from_disk_when_needed(tmp_path):
    path = tmp_path / "motion.jpg"
    path.write_bytes(encode(scene(), "JPEG"))
    os.truncate(path, 40 << 20)  # phones append a video to the photo
    assert_shows(path, scene())
    photo = open_photo(path)
    path.unlink()
    with pytest.raises(PhotoError, match=r"motion\.jpg"):
        photo.grey()


def test_threads_agree_and_leave_pillow_as_it_was():
    files = [encode(scene(), kind) for kind in KINDS]
    expected = [open_photo(data).grey() for data in files]
    before = Image.MAX_IMAGE_PIXELS, list(warnings.filters)
    one = open_photo(files[0])
    with ThreadPoolExecutor(4) as pool:
        greys = list(pool.map(lambda source: open_photo(source).grey(), files * 10 + [one] * 10))
    assert all(map(np.array_equal, greys, expected * 10 + expected[:1] * 10))
    assert before == (Image.MAX_IMAGE_PIXELS, warnings.filters)


def test_a_jpeg_needs_no_heavy_import(tmp_path):
    (tmp_path / "a.jpg").write_bytes(encode(scene(), "JPEG"))
    code = (
        "import sys; from eigenfaces.photos import *; from eigenfaces.base.geometry import Box;"
        "annotate(open_photo(sys.argv[1]).rgb(), [Label(Box(1, 1, 9, 9), 'Ada', True)]);"
        "assert not {'pillow_heif', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "a.jpg"], check=True)


def test_a_reduced_colour_copy_is_upright_and_serves_for_grey(tmp_path):
    picture = Image.new("RGB", (160, 80), "blue")
    picture.paste("red", (0, 0, 80, 80))
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise, which puts the left on top
    picture.save(tmp_path / "turned.jpg", exif=exif)
    photo = open_photo(tmp_path / "turned.jpg")
    colour = photo.colour(0.25)
    assert colour.shape == (40, 20, 3)
    np.testing.assert_allclose(colour[[5, -5], 10], [(255, 0, 0), (0, 0, 255)], atol=4)
    np.testing.assert_allclose(photo.grey(0.1)[[5, -5], 10], [76, 29], atol=3)
