import cv2
import numpy as np
import pytest

from eigenfaces.base.geometry import Box, fit_similarity, transform_points
from eigenfaces.steps.align.crop import (
    CROP_POINTS,
    MEAN_SHAPE,
    box_around,
    cut_crop,
    eye_distance,
    points_in_box,
)
from eigenfaces.steps.find.subject import prominence, stands_out


@pytest.mark.parametrize("seed", range(5))
def test_similarity_is_the_least_squares_fit(seed):
    source, target = np.random.default_rng(seed).normal(0, 50, (2, 5, 2))
    x, y, ones, zeros = *source.T, np.ones(5), np.zeros(5)
    design = np.vstack([np.c_[x, -y, ones, zeros], np.c_[y, x, zeros, ones]])
    a, b, right, down = np.linalg.lstsq(design, target.T.ravel())[0]
    np.testing.assert_allclose(fit_similarity(source, target), [[a, -b, right], [b, a, down]])


def test_overlap_worked_on_paper():
    assert Box(0, 0, 4, 2).overlap(Box(2, 1, 4, 2)) == 2 / 14
    assert Box(0, 0, 4, 2).overlap(Box(5, 3, 4, 2)) == 0


def test_a_box_survives_the_trip_through_points_and_stays_in_the_picture():
    assert box_around(points_in_box(30, 50, 80, 80), (300, 200)) == (30, 50, 80, 80)
    assert box_around(points_in_box(-20, 150, 80, 80), (300, 200)) == (0, 150, 60, 50)


@pytest.mark.parametrize(("eyes", "degrees"), [(30, 0), (44, 25), (130, -40), (400, 180)])
def test_a_crop_puts_marks_on_the_canonical_points(eyes, degrees):
    placing = cv2.getRotationMatrix2D((0, 0), degrees, eyes)
    placing[:, 2] = 2 * eyes + 0.3, 3 * eyes
    points = transform_points(placing, MEAN_SHAPE)
    rows, columns = np.indices((5 * eyes, 4 * eyes))
    marks = sum(
        np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / (eyes / 15) ** 2) for x, y in points
    )

    crop = cut_crop((250 * marks).astype(np.uint8), points)

    assert eye_distance(points) == pytest.approx(eyes)
    rows, columns = np.indices(crop.shape)
    for x, y in CROP_POINTS:
        near = crop * (np.hypot(columns - x, rows - y) < 9)
        centre = np.average(columns, weights=near), np.average(rows, weights=near)
        np.testing.assert_allclose(centre, (x, y), atol=0.2)


def test_fine_detail_of_a_large_face_is_averaged_and_not_aliased():
    stripes = np.tile(np.array([0, 255], np.uint8), (2400, 1200))
    assert cut_crop(stripes, MEAN_SHAPE * 410 + 1200).std() < 15


def test_only_a_large_central_face_stands_out():
    def has_subject(boxes, size):
        return stands_out([prominence(box, size) for box in boxes])

    middle, side, small = Box(400, 200, 200, 200), Box(0, 200, 200, 200), Box(620, 250, 70, 70)
    assert has_subject([middle, side], (1000, 600))
    assert has_subject([middle, small], (1000, 600))
    assert has_subject([side], (1000, 600))
    assert not has_subject([Box(250, 200, 200, 200), Box(560, 200, 180, 180)], (1000, 600))
    assert not has_subject([], (1000, 600))
