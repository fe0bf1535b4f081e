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
    """Of faces in the same place, keep the likeliest."""
    faces = sorted(faces, key=lambda face: -face.evidence)
    return [faces[row] for row in apart([square(face.box) for face in faces])]


def square(box: Box) -> tuple[float, float, float]:
    """A box's centre and longer side."""
    return *box.centre, max(box.width, box.height)


def apart(squares: list[tuple[float, float, float]]) -> list[int]:
    """The rows of (x, y, side) that are left when each hides the later ones centred near its own.

    Near is within 0.4 of the larger side: a part of a face is no second face, but one that looks
    over its shoulder is.
    """
    if len(squares) < 2:
        return list(range(len(squares)))
    x, y, sides = np.transpose(squares)
    kept, hidden = [], np.zeros(len(squares), bool)
    for row in range(len(squares)):
        if not hidden[row]:
            kept.append(row)
            hidden |= np.hypot(x - x[row], y - y[row]) < 0.4 * np.maximum(sides, sides[row])
    return kept
