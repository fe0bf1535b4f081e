"""Detectors: quick, generous proposals of where faces may be.

A proposal's evidence is added to the aligner's log-odds, and a face is kept if the sum is above 0.
For Haar (Viola and Jones, 2001) it is 2 ln(windows) − 3, so five windows are even odds. For YuNet
it is 30 (score − 0.7). Those constants were set by trial, not fitted.
"""

import os
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from eigenfaces.base.errors import EigenfacesError
from eigenfaces.base.paths import yunet_file
from eigenfaces.photos import Photo
from eigenfaces.steps.align.crop import halve, points_in_box, shrink

DETECTORS = ("auto", "haar", "yunet", "none")
_LARGE = 200_000  # pixels
_COLOURLESS = 0.5  # the mean difference of red and blue
_TINY = 24  # pixels of height
# YuNet learnt from colour photos and misses small grey faces, but finds them in sepia.
_SEPIA = np.minimum(np.arange(256)[:, None, None] * [0.8, 0.92, 1.2], 255).astype(np.uint8)


@dataclass(frozen=True)
class Proposal:
    """Rough (5, 2) ``points``, and the detector's own ``evidence`` for a face, as log-odds."""

    points: NDArray
    evidence: float


class Detector(Protocol):
    #: Whether it misses a face that touches the frame.
    needs_room: bool

    def reduce(self, photo: Photo, smallest: float) -> NDArray:
        """The cheapest copy of ``photo`` in which it finds faces from ``smallest`` pixels wide."""

    def propose(self, picture: NDArray) -> list[Proposal]:
        """The places in such a copy where an upright face may be."""


class Haar(threading.local):
    """OpenCV's bundled Viola-Jones cascade. Each thread gets its own, since it keeps state."""

    needs_room = True

    def __init__(self) -> None:
        folder = Path(cv2.__file__).parent / "data"
        # Read from memory: on Windows OpenCV cannot open a path with accents.
        text = (folder / "haarcascade_frontalface_alt2.xml").read_text(encoding="utf-8")
        storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        self._cascade = cv2.CascadeClassifier()
        self._cascade.read(storage.getFirstTopLevelNode())

    def __reduce__(self) -> tuple[type, tuple]:
        return Haar, ()

    def reduce(self, photo: Photo, smallest: float) -> NDArray:
        zoom = 20 / smallest  # the cascade's window
        return shrink(photo.grey(zoom), photo.size, zoom)

    def propose(self, picture: NDArray) -> list[Proposal]:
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


class YuNet(threading.local):
    """The small network of Wu, Peng and Yu (2023). It only finds faces; it never names them."""

    needs_room = False

    def __init__(self, weights: NDArray[np.uint8]) -> None:
        self._weights = weights
        # A network rebuilds its buffers whenever the size changes. Each photo is searched at two
        # sizes, so the tiny one gets a network of its own.
        self._network, self._tiny_network = (
            cv2.FaceDetectorYN.create("onnx", weights, np.empty(0, np.uint8), (32, 32), 0.15)
            for _ in range(2)
        )

    @classmethod
    def from_file(cls) -> "YuNet":
        file = yunet_file()
        try:
            return cls(np.fromfile(file, np.uint8))
        except (OSError, cv2.error) as error:
            cause = "not a YuNet file" if file.is_file() else "YuNet is not there"
            raise EigenfacesError(f"{file}: {cause}. Run `eigenfaces fetch yunet`.") from error

    def __reduce__(self) -> tuple[type, tuple]:
        return YuNet, (self._weights,)

    def reduce(self, photo: Photo, smallest: float) -> NDArray:
        # It is sure of a face of 13 pixels in colour, but in sepia needs about 24.
        zoom = 24 / smallest
        if smallest < max(photo.size) / 12:  # then the copy is large enough for that to matter
            rgb = shrink(photo.colour(13 / smallest), photo.size, 13 / smallest)
            if cv2.absdiff(rgb[::4, ::4, 0], rgb[::4, ::4, 2]).mean() > _COLOURLESS:
                return cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
        else:
            zoom = min(zoom, max(128 / max(photo.size), 16 / smallest))
        return cv2.applyColorMap(shrink(photo.grey(zoom), photo.size, zoom), _SEPIA)

    def propose(self, picture: NDArray) -> list[Proposal]:
        # Given a side of 32 pixels or less, OpenCV returns boxes read from uninitialised memory.
        down, across = (max(64 - side, 0) for side in picture.shape[:2])
        picture = cv2.copyMakeBorder(picture, 0, down, 0, across, cv2.BORDER_REPLICATE)
        network = self._tiny_network if min(picture.shape[:2]) < 96 else self._network
        network.setInputSize(picture.shape[1::-1])
        _, rows = network.detect(picture)
        proposals = []
        for row in () if rows is None else rows.astype(float):
            evidence = 30 * (float(row[14]) - 0.7)
            if row[3] < _TINY:  # its landmarks are then worse than its box, and doubt means little
                proposals.append(Proposal(points_in_box(*row[:4]), max(evidence, -3)))
            elif evidence > -3:
                proposals.append(Proposal(row[4:14].reshape(5, 2), evidence))
        return proposals


def choose_detector(name: str) -> Detector | None:
    """The detector called ``name``, one of ``DETECTORS``; None for "none"."""
    if name not in DETECTORS:
        raise EigenfacesError(f"There is no detector {name!r}. Use one of {', '.join(DETECTORS)}.")
    if name == "none":
        return None
    if name == "yunet" or (name == "auto" and has_yunet()):
        return YuNet.from_file()
    return Haar()


def has_yunet() -> bool:
    """Whether the user has fetched YuNet or named its file."""
    return bool(os.environ.get("EIGENFACES_YUNET")) or yunet_file().is_file()
