"""The aligned crop: the frame in which every face is stored and described.

Its geometry is part of the gallery format, so it never changes.
"""

from collections.abc import Callable, Iterator, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from eigenfaces.base.geometry import Box, fit_similarity, rescale_points, transform_points

#: Eyes, nose tip and mouth corners of the average face, from the picture's left, in eye distances.
MEAN_SHAPE = np.array([[-0.5, -0.519], [0.5, -0.519], [0, 0.049], [-0.43, 0.494], [0.43, 0.494]])
CROP_SHAPE = (192, 160)
CROP_EYE_DISTANCE = 44
CROP_POINTS = MEAN_SHAPE * CROP_EYE_DISTANCE + (79.5, 100)
_MARGIN = 16

# A face's box is the square that a Haar detector draws on average: its side, and its centre
# relative to the five points', in eye distances.
BOX_SIDE = 2.6
_BOX_CENTRE = np.array([[0, -0.215]])


def portrait(crop: NDArray) -> NDArray:
    """A crop without its margin, for showing."""
    return crop[..., _MARGIN:-_MARGIN, _MARGIN:-_MARGIN]


def eye_distance(points: NDArray) -> float:
    """A face's size in pixels. All five points count, so a turned head does not seem smaller."""
    return float(np.hypot(*fit_similarity(MEAN_SHAPE, points)[0, :2]))


def points_in_box(x: float, y: float, width: float, height: float) -> NDArray:
    """Where the five points usually are in an upright face's box."""
    scale = np.sqrt(width * height) / BOX_SIDE
    return (MEAN_SHAPE - _BOX_CENTRE) * scale + (x + width / 2, y + height / 2)


def box_around(points: NDArray, size: tuple[int, int]) -> Box:
    """The box of the face at ``points``, cut to a picture of ``size`` (width, height)."""
    placing = fit_similarity(MEAN_SHAPE, points)
    centre = transform_points(placing, _BOX_CENTRE)[0]
    return square_box(centre, np.hypot(*placing[0, :2]) * BOX_SIDE, size)


def square_box(centre: NDArray, side: float, size: tuple[int, int]) -> Box:
    """A square about ``centre``, cut to a picture of ``size`` (width, height)."""
    (left, right), (top, bottom) = _spans(centre, side / 2, size, round)
    return Box(left, top, right - left, bottom - top)


def _spans(
    centre: NDArray, reach: float, size: Sequence[int], whole: Callable[[float], int]
) -> Iterator[tuple[int, int]]:
    """Across and then down, the pixels within ``reach`` of ``centre``: one at least."""
    for middle, length in zip(centre.tolist(), size, strict=True):
        start = min(max(whole(middle - reach), 0), length - 1)
        yield start, min(max(whole(middle + reach), start + 1), length)


def cut_out(picture: NDArray, centre: NDArray, reach: float) -> tuple[NDArray, NDArray]:
    """The part of ``picture`` within ``reach`` of ``centre`` each way, and its (x, y) corner."""
    (left, right), (top, bottom) = _spans(centre, reach, picture.shape[1::-1], int)
    return picture[top:bottom, left:right], np.array([left, top])


def warp(grey: NDArray, transform: NDArray, shape: tuple[int, int]) -> NDArray:
    """Move ``grey`` by a (2, 3) transform into a picture of ``shape``, repeating its edges."""
    return cv2.warpAffine(grey, transform, shape[::-1], borderMode=cv2.BORDER_REPLICATE)


def halve(picture: NDArray) -> NDArray:
    """Average each 2×2 block, dropping an odd row or column."""
    height, width = (side // 2 for side in picture.shape[:2])
    return cv2.resize(picture[: 2 * height, : 2 * width], (width, height))


def shrink(picture: NDArray, size: tuple[int, int], zoom: float) -> NDArray:
    """Average ``picture``, a copy of a photo of ``size``, down to ``zoom`` times that size."""
    width, height = (max(round(side * zoom), 1) for side in size)
    # Averaging by any ratio but two is slow, so a large picture is halved and then interpolated.
    while min(picture.shape[:2]) >= 400:
        if picture.shape[1] < 2 * width:
            return cv2.resize(picture, (width, height))
        picture = halve(picture)
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)


def surroundings(grey: NDArray, points: NDArray, eyes: float) -> tuple[NDArray, NDArray]:
    """The region round a face, shrunk until its eyes are at most ``eyes`` pixels apart.

    Returns it with the (2, 3) transform from ``grey``. A warp samples single pixels, so a large
    face must be averaged down first or its fine detail aliases.
    """
    distance = eye_distance(points)
    region, start = cut_out(grey, points.mean(axis=0), 3 * distance)
    scale = np.ones(2)
    if distance > eyes:
        size = region.shape[::-1]
        width, height = (max(round(side * eyes / distance), 1) for side in size)
        region = cv2.resize(region, (width, height), interpolation=cv2.INTER_AREA)
        scale = np.divide((width, height), size)
    return region, np.column_stack([np.diag(scale), rescale_points(-start, scale)])


def cut_crop(grey: NDArray[np.uint8], points: NDArray) -> NDArray[np.uint8]:
    """The ``CROP_SHAPE`` crop of the face at ``points``."""
    region, into_region = surroundings(grey, points, 1.25 * CROP_EYE_DISTANCE)
    placing = fit_similarity(transform_points(into_region, points), CROP_POINTS)
    return warp(region, placing, CROP_SHAPE)
