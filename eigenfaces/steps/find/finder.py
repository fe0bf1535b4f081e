"""Find every face in a photo: where to look, and which proposals to believe."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from eigenfaces.base.geometry import Box, rescale_points
from eigenfaces.photos import Photo
from eigenfaces.steps.align.aligner import WORKING_EYE_DISTANCE, Aligner, untransform
from eigenfaces.steps.align.crop import (
    CROP_EYE_DISTANCE,
    box_around,
    cut_crop,
    eye_distance,
    points_in_box,
    warp,
)
from eigenfaces.steps.find.detection import Detector, Proposal
from eigenfaces.steps.find.subject import prominence

_SMALLEST_FACE = 40  # pixels; a smaller face cannot be told from others
_FACES_ACROSS = 66  # or this many to the longer side, which is 60 pixels in 12 megapixels
_FACES_ACROSS_QUICKLY = 10
_TILTS, _TURNS = (30, -30), (90, 270, 180)  # degrees anticlockwise
_CONVINCING = 4.0  # log-odds
_DECODED_WHOLE = 500_000  # pixels; the faces of a smaller photo will need all of them anyway


@dataclass(frozen=True)
class PlacedFace:
    """A face's box and (5, 2) points in the upright, full-size photo, and its log-odds."""

    box: Box
    points: NDArray
    evidence: float


class FaceFinder:
    """Without a detector, each picture is taken to be one face."""

    def __init__(self, aligner: Aligner, detector: Detector | None) -> None:
        self._aligner = aligner
        self._detector = detector

    def find(self, photo: Photo, *, second_look: bool = True) -> list[PlacedFace]:
        """Every face, the most prominent first. The second look is for tilted and turned ones."""
        if math.prod(photo.size) < _DECODED_WHOLE:
            photo.grey()
        if self._detector is None:
            return [self.place(photo, Box(0, 0, *photo.size), zooms=(1.0, 0.75, 0.55, 0.4))]
        search = _Search(photo, self._aligner, self._detector)
        faces = search.look()
        if second_look and _best(faces) < _CONVINCING:
            faces = search.look_again(faces)
        return sorted(faces, key=lambda face: -prominence(face.box, photo.size))

    def place(self, photo: Photo, box: Box, zooms: Sequence[float] = (1.0, 0.75)) -> PlacedFace:
        """The face that is said to be in ``box``, tried at several sizes of the box's."""
        x, y = box.centre
        sides = [zoom * min(box.width, box.height) for zoom in zooms]
        starts = [points_in_box(x - side / 2, y - side / 2, side, side) for side in sides]
        fits = [_align(self._aligner, photo, start) for start in starts]
        points, evidence = max(fits, key=lambda fit: fit[1])
        # What the aligner makes of something that is no face to it is worse than no aligning.
        return PlacedFace(box, points if evidence > -_CONVINCING else starts[0], evidence)


class _Search:
    """One photo's search, which shares its reduced copies between looks."""

    def __init__(self, photo: Photo, aligner: Aligner, detector: Detector) -> None:
        self._photo = photo
        self._aligner = aligner
        self._detector = detector
        self._copies: dict[float, NDArray] = {}

    def look(self, turn: int = 0, *, quickly: bool = False) -> list[PlacedFace]:
        """The faces that are upright once the photo is turned; ``quickly``, only the large ones."""
        size = self._photo.size
        short, long = sorted(size)
        across = _FACES_ACROSS_QUICKLY if quickly else _FACES_ACROSS
        smallest = max(min(_SMALLEST_FACE, short / 2.5), long / across, 20)
        if short < 0.8 * smallest:
            return []
        proposals = self._propose(turn, smallest, margin=0)
        if self._detector.needs_room or not quickly:
            # A face that fills the frame needs a tiny copy, with room round it.
            proposals += self._propose(turn, max(smallest, 0.4 * short), margin=0.25 * short)

        faces: list[PlacedFace] = []
        for proposal in sorted(proposals, key=lambda proposal: -proposal.evidence):
            box = box_around(proposal.points, size)
            if any(box.same_face(face.box) for face in faces if face.evidence > _CONVINCING):
                continue
            points, evidence = _align(self._aligner, self._photo, proposal.points, give_up=True)
            evidence += proposal.evidence
            if evidence > 0:
                faces.append(PlacedFace(box_around(points, size), points, evidence))
        return _distinct(faces)

    def look_again(self, upright: list[PlacedFace]) -> list[PlacedFace]:
        """Try tilts and turns. What they find must be convincing, since each is another chance."""
        looks = {turn: self.look(turn, quickly=True) for turn in _TILTS + _TURNS}
        turn = max(looks, key=lambda turn: _best(looks[turn]))
        if _best(looks[turn]) < _CONVINCING:
            return upright
        return _distinct(looks[turn] + (upright if turn in _TILTS else self.look(turn)))

    def _propose(self, turn: int, smallest: float, margin: float) -> list[Proposal]:
        """Run the detector on a turned copy just large enough for faces of ``smallest`` pixels."""
        if smallest not in self._copies:
            self._copies[smallest] = self._detector.reduce(self._photo, smallest)
        view = self._copies[smallest]
        size = np.array(view.shape[1::-1])
        back = self._photo.size / size
        into_view = cv2.getRotationMatrix2D(((size - 1) / 2).tolist(), turn, 1)
        if turn or margin:
            view_size = (size[::-1] if turn % 180 == 90 else size) + 2 * round(margin / back[0])
            into_view[:, 2] += (view_size - size) / 2
            view = warp(view, into_view, (int(view_size[1]), int(view_size[0])))
        return [
            Proposal(rescale_points(untransform(into_view, found.points), back), found.evidence)
            for found in self._detector.propose(view)
        ]


def crop_face(photo: Photo, points: NDArray) -> NDArray[np.uint8]:
    """The aligned crop of the face at ``points``."""
    grey, scale = _decoded(photo, points, CROP_EYE_DISTANCE)
    return cut_crop(grey, rescale_points(points, scale))


def _decoded(photo: Photo, points: NDArray, eyes: float) -> tuple[NDArray[np.uint8], NDArray]:
    """The photo, large enough that this face's eyes are ``eyes`` apart, and its (x, y) scale."""
    grey = photo.grey(min(eyes / max(eye_distance(points), 1), 1))
    return grey, np.divide(grey.shape[::-1], photo.size)


def _align(
    aligner: Aligner, photo: Photo, start: NDArray, give_up: bool = False
) -> tuple[NDArray, float]:
    grey, scale = _decoded(photo, start, WORKING_EYE_DISTANCE)
    points, evidence = aligner.align(grey, rescale_points(start, scale), give_up=give_up)
    return rescale_points(points, 1 / scale), evidence


def _best(faces: list[PlacedFace]) -> float:
    return max((face.evidence for face in faces), default=-np.inf)


def _distinct(faces: list[PlacedFace]) -> list[PlacedFace]:
    """Of faces that mostly cover one another, keep the likeliest."""
    kept: list[PlacedFace] = []
    for face in sorted(faces, key=lambda face: -face.evidence):
        if not any(face.box.same_face(other.box) for other in kept):
            kept.append(face)
    return kept
