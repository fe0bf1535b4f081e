"""Files from real cameras and published test suites, against OpenCV's decoders where it has one."""

import json

import cv2
import numpy as np
import pillow_heif
import pytest

from eigenfaces import Recognizer
from eigenfaces.base.errors import PhotoError
from eigenfaces.photos import find_photos, open_photo
from tests.photos.helpers import difference, luma

pytestmark = pytest.mark.filterwarnings("error")


def test_every_way_of_saving_one_portrait(shared):
    folder = shared / "photos"
    reference = cv2.imread(str(folder / "reference.jpg"))[..., ::-1]
    cases = json.loads((folder / "cases.json").read_text())
    assert set(find_photos([folder])) == {folder / case["file"] for case in cases}
    for case in cases:
        if case["expect"] == "error":
            with pytest.raises(PhotoError, match=case["file"].split("/")[-1]):
                open_photo(folder / case["file"]).grey(0.1)
            continue
        photo = open_photo(folder / case["file"])
        assert photo.grey().shape[::-1] == photo.rgb().size == photo.size
        if case["expect"] == "same":
            assert photo.size == (384 * case["scale"], 512 * case["scale"]), case
            seen = np.s_[:]
            if "transparent" in case["file"]:
                seen = cv2.imread(str(folder / case["file"]), cv2.IMREAD_UNCHANGED)[..., 3] > 0
                assert (photo.grey()[~seen] == 255).all()
            for grey in photo.grey(), luma(np.asarray(photo.rgb())):
                grey = cv2.resize(grey, (384, 512), interpolation=cv2.INTER_AREA)
                assert difference(grey[seen], luma(reference)[seen]) < 3, case


def test_png_suite(shared):
    files = list(find_photos([shared / "formats" / "pngsuite"]))
    assert len(files) == 161
    for file in files:
        levels = cv2.imread(str(file), cv2.IMREAD_UNCHANGED)
        levels = np.atleast_3d(levels / np.iinfo(levels.dtype).max)
        alpha = levels[..., 3:] if levels.shape[2] == 4 else 1
        expected = 255 * (1 - alpha * (1 - levels[..., 2::-1] * np.ones(3)))
        photo = open_photo(file)
        assert np.abs(np.asarray(photo.rgb()) - expected).max() < 2, file.name
        assert np.abs(photo.grey() - luma(expected)).max() < 2, file.name


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_examples(shared, orientation):
    file = shared / "formats" / "exif-orientation" / f"Portrait_{orientation}.jpg"
    photo = open_photo(file)
    assert photo.size == (1200, 1800)
    assert difference(photo.grey(), cv2.imread(str(file), cv2.IMREAD_GRAYSCALE)) < 0.5


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("arrow.heic", (3024, 4032)),
        ("L_exif_xmp_iptc.heic", (64, 64)),
        ("zPug_3.heic", (64, 64)),
        ("RGB_10__29x100.heif", (29, 100)),
    ],
)
def test_heic_examples(shared, name, size):
    # OpenCV reads no HEIC. This is the same decoder, but at full depth and without Pillow.
    file = shared / "formats" / "heic" / name
    decoded = pillow_heif.open_heif(file, convert_hdr_to_8bit=False)  # owns the array's memory
    levels = np.asarray(decoded)
    levels = levels[::7, ::7] / np.iinfo(levels.dtype).max * 255
    photo = open_photo(file)
    assert photo.size == size
    assert difference(photo.grey()[::7, ::7], luma(levels) if levels.ndim == 3 else levels) < 1


@pytest.mark.parametrize(
    ("name", "needs"),
    [("no-end-marker.jpg", "PIL"), ("raw-only.dng", "rawpy"), ("portrait.jxl", "pylibjxl")],
)
def test_hard_files_are_read_and_named(shared, tmp_path, name, needs):
    pytest.importorskip(needs)
    recognizer = Recognizer(tmp_path / "a.gallery")
    recognizer.enroll("Ada", [shared / "photos" / "reference.jpg"])
    assert [face.name for face in recognizer.recognize(shared / "hard-cases" / name)] == ["Ada"]
