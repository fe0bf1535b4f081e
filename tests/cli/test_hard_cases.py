"""Photos that are easy to get wrong, through the commands and with the default settings."""

import pytest

from tests.cli.helpers import run, run_json
from tests.hard_cases import FACE_COUNTS
from tests.recognizer.helpers import group, photo


@pytest.fixture(scope="module")
def ada(shared, tmp_path_factory):
    gallery = tmp_path_factory.mktemp("ada") / "ada.gallery"
    run("enroll", shared / "photos/reference.jpg", "--name", "Ada", "--gallery", gallery)
    return gallery


@pytest.mark.parametrize(("file", "count"), FACE_COUNTS)
def test_every_face_is_found_and_named(shared, ada, file, count):
    (result,) = run_json("recognize", shared / "hard-cases" / file, "--gallery", ada)
    assert [face["name"] for face in result["faces"]] == ["Ada"] * count


def test_a_masked_face_is_one_unknown_face(shared, ada):
    (result,) = run_json("recognize", shared / "hard-cases/mask.jpg", "--gallery", ada)
    assert [face["name"] for face in result["faces"]] == [None]


def test_a_face_too_small_to_name_is_reported_as_unknown(here):
    group((photo("s5", 1), 1), (photo("s12", 1), 0.21)).save("two.png")
    (result,) = run_json("recognize", "two.png", "--min-face", 10)
    large, tiny = result["faces"]
    assert large["name"] == "s5" and large["confidence"] > 0.99
    assert (tiny["name"], tiny["suggestion"], tiny["false_accept_rate"]) == (None, None, 1)


def test_min_face_leaves_smaller_faces_out(here):
    group((photo("s5", 4), 2), (photo("s12", 4), 0.7)).save("two.png")
    counts = [
        len(run_json("recognize", "two.png", "--min-face", least)[0]["faces"])
        for least in (30, 120, 280)
    ]
    assert counts == [2, 1, 0]
    assert "no face found" in run("enroll", "two.png", "--name", "Bo", "--min-face", 280).stderr
    run("recognize", "two.png", "--min-face", 9, code=2)
