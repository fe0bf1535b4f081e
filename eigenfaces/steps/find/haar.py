"""Search a photo with a Viola-Jones cascade, whose generous proposals the aligner checks.

A proposal's evidence is added to the aligner's log-odds, and a face is kept if the sum is above 0.
It is 2 ln(windows) − 3, so five windows are even odds; those constants were set by trial.
"""

import math
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from eigenfaces.base.geometry import rescale_points
from eigenfaces.photos import Photo
from eigenfaces.steps.align.aligner import Aligner, untransform
from eigenfaces.steps.align.crop import box_around, halve, points_in_box, shrink, warp
from eigenfaces.steps.find.placed import CONVINCING, PlacedFace, align_face, best_evidence, distinct

_WINDOW = 20  # the cascade's, in pixels
_LARGE = 200_000  # pixels
_DECODED_WHOLE = 500_000  # pixels; the faces of a smaller photo will need all of them anyway
_FACES_ACROSS_QUICKLY = 10
_TILTS, _TURNS = (30, -30), (90, 270, 180)  # degrees anticlockwise


@dataclass(frozen=True)
class Proposal:
    """Rough (5, 2) ``points``, and the detector's own ``evidence`` for a face, as log-odds."""

    points: NDArray
    evidence: float


class Haar(threading.local):
    """OpenCV's bundled Viola-Jones cascade. Each thread gets its own, since it keeps state."""

    def __init__(self) -> None:
        folder = Path(cv2.__file__).parent / "data"
        # Read from memory: on Windows OpenCV cannot open a path with accents.
        text = (folder / "haarcascade_frontalface_alt2.xml").read_text(encoding="utf-8")
        storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        self._cascade = cv2.CascadeClassifier()
        self._cascade.read(storage.getFirstTopLevelNode())

    def __reduce__(self) -> tuple[type, tuple]:
        return Haar, ()

    def propose(self, picture: NDArray) -> list[Proposal]:
        """The places in a grey picture where an upright face may be."""
        # Coarse steps, and a single window is enough: the aligner mends the one and checks the
        # other for less than a finer search would cost.
        windows, scale = [], 1
        while True:
            # Past twice its window OpenCV tries four times as many places, so a large picture is
            # searched an octave at a time.
            large = picture.size > _LARGE
            found = self._cascade.detectMultiScale(
                picture, 1.25, minNeighbors=0, maxSize=(33, 33) if large else (0, 0)
            )
            windows += (scale * np.reshape(found, (-1, 4))).tolist()
            if not large:
                break
            picture, scale = halve(picture), 2 * scale
        return [
            Proposal(points_in_box(*box), 2.0 * float(np.log(votes)) - 3.0)
            for box, votes in _groups(windows)
        ]


def _groups(windows: list[list[float]]) -> Iterator[tuple[NDArray, float]]:
    """Each cluster of similar windows, as its mean and its size."""
    # Sorting undoes the order in which OpenCV's threads happened to finish.
    left = np.reshape(sorted(windows), (-1, 4)).astype(int)
    while len(left):
        # OpenCV keeps only groups of two or more, so each window goes in twice.
        boxes, counts = cv2.groupRectangles(left.tolist() * 2, 1, 0.25)
        before = len(left)
        for box, count in zip(boxes, np.ravel(counts), strict=True):
            yield np.asarray(box), count / 2
            left = left[np.abs(left - box).max(axis=1, initial=0) > 0.5 * box[2]]
        # It also drops a small face that is close beside a large one, so the rest go round again.
        if len(left) == before:
            break


def search(
    haar: Haar, aligner: Aligner, photo: Photo, smallest: float, second_look: bool
) -> list[PlacedFace]:
    """The faces from ``smallest`` pixels wide. The second look is for tilted and turned ones."""
    if math.prod(photo.size) < _DECODED_WHOLE:
        photo.grey()
    looks = _Search(photo, aligner, haar, smallest)
    faces = looks.look()
    return looks.look_again(faces) if second_look and best_evidence(faces) < CONVINCING else faces


class _Search:
    """One photo's search, which shares its reduced copies between looks."""

    def __init__(self, photo: Photo, aligner: Aligner, haar: Haar, smallest: float) -> None:
        self._photo = photo
        self._aligner = aligner
        self._haar = haar
        self._smallest = smallest
        self._copies: dict[float, NDArray] = {}

    def look(self, turn: int = 0, *, quickly: bool = False) -> list[PlacedFace]:
        """The faces that are upright once the photo is turned; ``quickly``, only the large ones."""
        size = self._photo.size
        short, long = sorted(size)
        smallest = max(self._smallest, long / _FACES_ACROSS_QUICKLY if quickly else 0, _WINDOW)
        if short < 0.8 * smallest:
            return []
        proposals = self._propose(turn, smallest, margin=0)
        # A face that fills the frame needs a tiny copy, with room round it.
        proposals += self._propose(turn, max(smallest, 0.4 * short), margin=0.25 * short)

        faces: list[PlacedFace] = []
        for proposal in sorted(proposals, key=lambda proposal: -proposal.evidence):
            box = box_around(proposal.points, size)
            if any(box.same_face(face.box) for face in faces if face.evidence > CONVINCING):
                continue
            points, evidence = align_face(self._aligner, self._photo, proposal.points, give_up=True)
            evidence += proposal.evidence
            if evidence > 0:
                faces.append(PlacedFace(box_around(points, size), points, evidence))
        return distinct(faces)

    def look_again(self, upright: list[PlacedFace]) -> list[PlacedFace]:
        """Try tilts and turns. What they find must be convincing, since each is another chance."""
        looks = {turn: self.look(turn, quickly=True) for turn in _TILTS + _TURNS}
        turn = max(looks, key=lambda turn: best_evidence(looks[turn]))
        if best_evidence(looks[turn]) < CONVINCING:
            return upright
        return distinct(looks[turn] + (upright if turn in _TILTS else self.look(turn)))

    def _propose(self, turn: int, smallest: float, margin: float) -> list[Proposal]:
        """Run the detector on a turned copy just large enough for faces of ``smallest`` pixels."""
        if smallest not in self._copies:
            zoom = _WINDOW / smallest
            self._copies[smallest] = shrink(self._photo.grey(zoom), self._photo.size, zoom)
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
            for found in self._haar.propose(view)
        ]
