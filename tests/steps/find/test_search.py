"""The kinds of face and picture that the default detector must cope with."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter

from eigenfaces import Box, EigenfacesError
from eigenfaces.model import load_model
from eigenfaces.photos import open_photo
from eigenfaces.steps.align.crop import eye_distance
from eigenfaces.steps.find import views
from eigenfaces.steps.find.detection import choose_detector
from eigenfaces.steps.find.finder import FaceFinder, PlacedFace, crop_face
from tests.hard_cases import FACE_COUNTS
from tests.recognizer.helpers import FACES, PEOPLE, photo

_FACE_WIDTH = 90  # of the box in one of the demo's photos, roughly


@pytest.fixture(scope="module")
def aligner():
    return load_model().aligner


@pytest.fixture(scope="module")
def finder(aligner):
    return FaceFinder(aligner, choose_detector("auto"))


def scene(size, *faces):
    """A colour picture of (person, width, centre) faces, each with an optional turn."""
    picture = Image.new("L", size, 45)
    for person, width, (x, y), *turn in faces:
        head = Image.open(photo(person, 1))
        head = head.resize([round(side * width / _FACE_WIDTH) for side in head.size])
        head = head.rotate(sum(turn), Image.Resampling.BICUBIC, expand=True, fillcolor=45)
        picture.paste(head, (x - head.width // 2, y - head.height // 2))
    tints = (picture.point(lambda level, gain=gain: level * gain) for gain in (1.1, 0.85, 0.7))
    return Image.merge("RGB", list(tints))


def holds(face, centre):
    return face.box.shared_area(Box(*centre, 1, 1)) == 1


def likeness(first, second):
    """The correlation of the middles of two crops, which needs no model."""
    return np.corrcoef(first[60:140, 45:115].ravel(), second[60:140, 45:115].ravel())[0, 1]


@pytest.mark.parametrize(("name", "count"), FACE_COUNTS)
def test_a_hard_case_gives_the_portraits_own_crop(finder, shared, name, count):
    portrait = open_photo(shared / "photos/reference.jpg")
    expected = crop_face(portrait, finder.find(portrait)[0].points)
    hard = open_photo(shared / "hard-cases" / name)
    faces = finder.find(hard)
    assert len(faces) == count
    for face in faces:
        assert face.nameable
        assert likeness(crop_face(hard, face.points), expected) > 0.9


def test_the_masked_portrait_is_one_face(finder, shared):
    (face,) = finder.find(open_photo(shared / "hard-cases/mask.jpg"))
    assert holds(face, (140, 120))


def test_every_tight_grey_crop_has_one_clear_subject(finder):
    for path in sorted(FACES.glob("*/[147].png")):
        (face,) = finder.find(open_photo(path))
        assert face.nameable and face.confidence > 0.9, path


@pytest.mark.parametrize("degrees", [35, -35, 90, 180, 270])
def test_a_turned_face_is_stood_upright_beside_an_upright_one(finder, degrees):
    picture = open_photo(
        scene((640, 400), ("s5", 110, (150, 200)), ("s5", 110, (450, 200), degrees))
    )
    first, second = (crop_face(picture, face.points) for face in finder.find(picture))
    assert likeness(first, second) > 0.9


def test_one_large_face_reveals_the_small_ones_of_a_sideways_photo(finder):
    small = [(person, 30, (400 + 70 * n, 100), 90) for n, person in enumerate(PEOPLE[:4])]
    faces = finder.find(open_photo(scene((720, 400), ("s12", 120, (150, 200), 90), *small)))
    assert len(faces) == 5
    assert all(face.points[0, 1] > face.points[1, 1] for face in faces)  # one eye above the other


@pytest.mark.parametrize("person", PEOPLE[:3])
def test_a_dark_or_masked_face_is_found_where_it_is(finder, person):
    picture = scene((300, 300), (person, 110, (150, 150)))
    (plain,) = finder.find(open_photo(picture))
    dark = picture.point(lambda level: level // 10)
    (x, y), eyes = plain.points[3:].mean(axis=0), eye_distance(plain.points)
    mask = (x - 0.9 * eyes, y - 0.7 * eyes, x + 0.9 * eyes, y + 0.7 * eyes)
    ImageDraw.Draw(picture).ellipse(mask, (150, 190, 225))
    for changed in (dark, picture):
        (face,) = finder.find(open_photo(changed))
        assert np.abs(face.points[:2] - plain.points[:2]).max() < 0.25 * eyes


def test_a_face_far_out_of_focus_is_found_but_is_not_nameable(finder):
    picture = scene((300, 300), ("s5", 110, (150, 150))).filter(ImageFilter.GaussianBlur(7))
    assert [face.nameable for face in finder.find(open_photo(picture))] == [False]


def test_small_faces_are_found_once_all_along_a_panorama(finder):
    """They are so close together that some lie on each seam between tiles."""
    centres = [(x, 150) for x in range(100, 12_000, 130)]
    faces = finder.find(open_photo(scene((12_100, 300), *(("s5", 70, at) for at in centres))))
    assert len(faces) == len(centres)
    assert all(any(holds(face, centre) for face in faces) for centre in centres)


@pytest.mark.parametrize("level", [20, 45, 128])
def test_small_lit_faces_are_found_on_a_dim_and_empty_stage(finder, shared, level):
    portrait = open_photo(shared / "photos/reference.jpg")
    zoom = 60 / finder.find(portrait)[0].box.width
    small = portrait.rgb().resize([round(zoom * side) for side in portrait.size])
    picture = Image.new("RGB", (4000, 2000), (level,) * 3)
    for number in range(6):
        picture.paste(small, (400 + 601 * number, 400 + 903 * (number % 2)))
    assert len(finder.find(open_photo(picture))) == 6


@pytest.mark.parametrize("width", [150, 700, 2400])
def test_a_face_of_any_size_is_found_on_a_seam(finder, width):
    (face,) = finder.find(open_photo(scene((8000, 2600), ("s6", width, (4000, 1300)))))
    assert face.box.width == pytest.approx(width, rel=0.2)


@given(st.integers(1, 70_000))
def test_tiles_are_small_and_cover_every_pixel(length):
    spans = views._spans(length)
    assert (spans[0][0], spans[-1][1]) == (0, length)
    assert all(0 < stop - start <= views.TILE for start, stop in spans)
    assert all(spans[n][1] - spans[n + 1][0] == views.OVERLAP for n in range(len(spans) - 1))


def test_min_face_finds_smaller_faces_or_leaves_them_out(aligner):
    picture = open_photo(scene((4000, 400), ("s5", 200, (500, 200)), ("s12", 26, (900, 200))))
    counts = [
        len(FaceFinder(aligner, choose_detector("auto"), least).find(picture))
        for least in (20, None, 150, 300)
    ]
    assert counts == [2, 1, 1, 0]
    with pytest.raises(EigenfacesError, match="10 pixels or more, not 9"):
        FaceFinder(aligner, None, 9)


def test_a_tiny_face_is_reported_but_is_neither_nameable_nor_a_rival(aligner):
    finder = FaceFinder(aligner, choose_detector("auto"), 10)
    picture = open_photo(scene((300, 200), ("s5", 70, (60, 100)), ("s12", 19, (150, 100))))
    faces = finder.find(picture)
    assert [face.nameable for face in faces] == [True, False]
    assert finder.subject(faces, picture.size)


def test_only_a_clear_face_stops_another_from_being_the_subject():
    left, right = (PlacedFace(Box(x, 80, 90, 90), np.zeros((5, 2)), 8) for x in (50, 160))
    doubtful = PlacedFace(right.box, right.points, 1)
    assert (left.confidence, doubtful.confidence) == pytest.approx(1 / (1 + np.exp([-8, -1])))
    assert not FaceFinder.subject([left, right], (300, 250))
    assert FaceFinder.subject([left, doubtful], (300, 250))
    assert not FaceFinder.subject([], (300, 250))


@pytest.mark.parametrize(("side", "degrees"), list(product((70, 120, 260), (0, 180))))
def test_a_tight_or_loose_box_gives_the_face_in_it(finder, side, degrees):
    picture = scene((700, 400), ("s6", 130, (200, 200)), ("s5", 110, (450, 200), degrees))
    picture = open_photo(picture)
    (found,) = (face for face in finder.find(picture) if holds(face, (450, 200)))
    face = finder.place(picture, Box(450 - side // 2, 200 - side // 2, side, side))
    assert face.confidence > 0.9
    assert np.abs(face.points - found.points).max() < 0.05 * eye_distance(found.points)


@pytest.mark.parametrize("detector", ["auto", "haar"])
@pytest.mark.parametrize("box", [Box(290, 150, 100, 100), Box(0, 0, 1, 1), Box(499, 0, 1, 400)])
def test_a_box_beside_a_face_is_said_to_hold_none(aligner, detector, box):
    finder = FaceFinder(aligner, choose_detector(detector))
    picture = open_photo(scene((500, 400), ("s5", 110, (230, 200))))
    assert finder.at(picture, box) is None
    face = finder.place(picture, box)
    assert (face.box, face.nameable) == (box, False)
    assert face.confidence < 0.5
