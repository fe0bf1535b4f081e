import shutil

import pytest
from PIL import Image

from tests.cli.helpers import run
from tests.plots.helpers import PROBE, STRANGER, photos

STARTS = {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF", "gif": b"GIF89a", "html": b"<!doc"}


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_photo(tmp_path, monkeypatch):
    shutil.copy(PROBE, tmp_path / "ada.png")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EIGENFACES_GALLERY", str(tmp_path / "my.gallery"))


def visualize(line, *more, code=0):
    return run("visualize", *line.split(), *more, code=code)


@pytest.mark.parametrize(
    ("line", "suffix"),
    [
        ("eigenfaces", "PNG"),
        ("eigenfaces --patches", "pdf"),
        ("spectrum", "svg"),
        ("reconstruction ada.png", "svg"),
        ("reconstruction ada.png --detector none", "gif"),
        ("match ada.png", "pdf"),
        ("map", "png"),
        ("explore ada.png", "html"),
    ],
)
def test_each_command_writes_the_format_named(tmp_path, model_files, line, suffix):
    run("enroll", *photos("s10"), "--name", "Ada", "--model", model_files["patches"])
    assert visualize(line, "--out", f"new/out.{suffix}").stdout == f"Wrote new/out.{suffix}\n"
    (written,) = (tmp_path / "new").iterdir()
    assert written.read_bytes().startswith(STARTS[suffix.lower()])


def test_the_model_is_the_gallerys_own_and_no_gallery_is_needed(tmp_path, model_files):
    visualize("eigenfaces --patches --out out.svg")
    assert not (tmp_path / "my.gallery").exists()
    run("enroll", PROBE, "--name", "Ada", "--model", model_files["pixels"])
    assert "no patch filters" in visualize("eigenfaces --patches --out out.svg", code=1).stderr


def test_face_chooses_among_several(tmp_path, five_people):
    group = Image.new("L", (300, 150), 60)
    group.paste(Image.open(PROBE), (20, 20))
    group.paste(Image.open(STRANGER), (180, 20))
    group.save("group.png")
    faces = five_people.recognize("group.png")
    assert {face.name for face in faces} == {"s10", None}
    for number, face in enumerate(faces, 1):
        line = f"match group.png --out out.svg --face {number} --gallery"
        visualize(line, five_people.gallery.path)
        assert (b"Named s10" in (tmp_path / "out.svg").read_bytes()) == bool(face.name)


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("spectrum", 2, "--out"),
        ("spectrum --out out.gif --model gone.npz", 2, "must end in .png, .svg or .pdf"),
        ("explore --out out", 2, "must end in .html"),
        ("reconstruction ada.png --out ./ada.png", 2, "overwrite an input"),
        ("reconstruction link.png --out ada.png", 2, "overwrite an input"),
        ("match ada.png --out new/../ada.png", 2, "overwrite an input"),
        ("map --out out.png", 1, "There is no gallery"),
        ("match ada.png --out out.png", 1, "There is no gallery"),
        ("reconstruction gone.png --out out.png", 1, "gone.png"),
        ("reconstruction blank.png --out out.gif", 1, "blank.png: no face found"),
        ("explore ada.png --face 2 --out out.html", 1, "there is no face 2: found 1"),
        ("spectrum --out blank.png/out.png", 1, "blank.png/out.png: cannot be written"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(tmp_path, line, code, message):
    Image.new("L", (200, 200), 128).save("blank.png")
    (tmp_path / "link.png").symlink_to("ada.png")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert message in visualize(line, code=code).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
