"""A face that has been found, and how the aligner and the crop get their pixels for it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eigenfaces.base.geometry import Box, rescale_points
from eigenfaces.photos import Photo
from eigenfaces.steps.align.aligner import WORKING_EYE_DISTANCE, Aligner
from eigenfaces.steps.align.crop import CROP_EYE_DISTANCE, cut_crop, eye_distance

CONVINCING = 4.0  # log-odds, or 98%


@dataclass(frozen=True)
class PlacedFace:
    """A face's box and (5, 2) points in the upright, full-size photo.

    ``evidence`` is the log-odds that it is a face. It is not ``nameable`` if it is too small,
    turned or covered to be told from others.
    """

    box: Box
    points: NDArray
    evidence: float
    nameable: bool = True

    @property
    def confidence(self) -> float:
        """The evidence as a chance, from 0 to 1: 1 / (1 + exp(−evidence))."""
        return 0.5 + 0.5 * math.tanh(self.evidence / 2)


def crop_face(photo: Photo, points: NDArray) -> NDArray[np.uint8]:
    """The aligned crop of the face at ``points``."""
    grey, scale = decoded(photo, eye_distance(points), CROP_EYE_DISTANCE)
    return cut_crop(grey, rescale_points(points, scale))


def align_face(
    aligner: Aligner, photo: Photo, start: NDArray, *, give_up: bool = False
) -> tuple[NDArray, float]:
    """``Aligner.align``, in pixels of the full-size photo."""
    grey, scale = decoded(photo, eye_distance(start), WORKING_EYE_DISTANCE)
    points, evidence = aligner.align(grey, rescale_points(start, scale), give_up=give_up)
    return rescale_points(points, 1 / scale), evidence


def decoded(photo: Photo, length: float, pixels: float) -> tuple[NDArray[np.uint8], NDArray]:
    """The photo, large enough that ``length`` in it spans ``pixels``, and its (x, y) scale."""
    grey = photo.grey(min(pixels / max(length, 1), 1))
    return grey, np.divide(grey.shape[::-1], photo.size)


def best_evidence(faces: list[PlacedFace]) -> float:
    return max((face.evidence for face in faces), default=-math.inf)


def distinct(faces: list[PlacedFace]) -> list[PlacedFace]:
    """Of faces that mostly cover one another, keep the likeliest."""
    faces = sorted(faces, key=lambda face: -face.evidence)
    return [faces[row] for row in uncovered([face.box for face in faces])]


def uncovered(boxes: list) -> list[int]:
    """The rows of (x, y, width, height) left when each hides the later ones that it half shares.

    The half is of the smaller box, so a part of a face is no second face.
    """
    if len(boxes) < 2:
        return list(range(len(boxes)))
    starts, sizes = np.hsplit(np.array(boxes, float), 2)
    stops, areas = starts + sizes, sizes.prod(axis=1)
    kept, hidden = [], np.zeros(len(boxes), bool)
    for row in range(len(boxes)):
        if not hidden[row]:
            kept.append(row)
            shared = np.maximum(np.minimum(stops, stops[row]) - np.maximum(starts, starts[row]), 0)
            hidden |= shared[:, 0] * shared[:, 1] >= 0.5 * np.minimum(areas, areas[row])
    return kept
