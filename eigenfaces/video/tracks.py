"""One face through time: whether a new sighting is the same face, and whose face it is.

Naming every frame would give a stranger as many chances as frames. A track is instead judged by
the mean of its vectors, at a few moments that share one false-accept rate. Checkpoints on the way
spend little, so that a clear face gets its label early, and the end, which knows most, spends the
rest. By the union bound they add up to that rate.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from eigenfaces.pipeline import FoundFace
from eigenfaces.recognizer import Engine, Question
from eigenfaces.steps.decide.verdict import is_likely, is_named, rounded_rate
from eigenfaces.steps.find.finder import PlacedFace
from eigenfaces.steps.project.projection import unit_length
from eigenfaces.video.sources import Frame

# A track is an appearance once it has lasted this long and the detector has found it twice.
_SHORTEST = 0.19  # seconds: 0.2, with room for rounded timestamps
_CHECKPOINT_RATIO = 5  # so they come at 0.2, 1, 5, 25... seconds
_FIRST_SHARE = 1 / 16  # of the rate. Each checkpoint gets half the last one's, so 1/8 in all

# benchmarks/video_settings.py measures the next three.
# A mean of unlike vectors is short, and scaled up it scores strangers high 1 / length⁴ as often.
_POOLING = 4
# Under one pair of different people in 4,000 is this alike. Blurred frames of one face pass 0.6.
_LIKE_RECENT = 0.4
# A dissolve, or one face sliding over another, changes too little at a time to fail that test.
# About one pair of different people in 200 reaches this.
_LIKE_FIRST = 0.1
_MEMORY = 0.8  # the weight of earlier frames in the recent look


def likeness(cosines: NDArray, crowd: NDArray) -> NDArray:
    """0 at ``crowd``, a face's mean cosine with its look-alikes in the cohort, and 1 at itself.

    Plain cosines run higher for children, and on another scale for each model.
    """
    return (cosines - crowd) / (1 - crowd)


@dataclass(frozen=True)
class Appearance:
    """A face that was in view from ``start`` to ``end`` seconds.

    ``name`` is ``nearest``, or None if ``false_accept_rate``, the share of strangers' appearances
    expected to do as well, is above the rate asked for. Without a name, ``suggestion`` is
    ``nearest`` if that is still likely.
    """

    name: str | None
    start: float
    end: float
    nearest: str
    false_accept_rate: float
    suggestion: str | None = None

    @property
    def label(self) -> str:
        """What the table and the copy show: "Ada", "Ada?" or "unknown"."""
        return self.name or (f"{self.suggestion}?" if self.suggestion else "unknown")


class _Mean:
    """The mean of a track's clear sightings. With none, it is its first, and cannot be named."""

    def __init__(self, first: FoundFace) -> None:
        self._first = first
        self._total = np.zeros_like(first.vector)
        self._count = 0

    def add(self, vector: NDArray) -> None:
        self._total += vector
        self._count += 1

    @property
    def face(self) -> FoundFace:
        vector = unit_length(self._total) if self._count else self._first.vector
        return replace(self._first, vector=vector, nameable=self._count > 0)

    @property
    def luck(self) -> float:
        """How many times as often as one photo a stranger's mean scores high."""
        length = np.linalg.norm(self._total) / self._count if self._count else 1
        return float(length**-_POOLING)


class Track:
    """``face`` is the latest sighting, ``missed`` frames ago, and was in view until ``end``.

    ``seen`` is what is known so far, once the track counts as an appearance. A name, once given,
    never changes.
    """

    def __init__(
        self, face: FoundFace, frame: Frame, engine: Engine, false_accept_rate: float
    ) -> None:
        self.seen: Appearance | None = None
        self._engine = engine
        self._allowed = false_accept_rate
        self._start = frame.time
        self._detections = 0
        self._clear = face.nameable
        self._mean = _Mean(face)
        self._company: set[_Mean] = set()
        self._first, self._recent = np.zeros_like(face.vector), face.vector
        self._checkpoint = _SHORTEST
        self._share, self._unspent = _FIRST_SHARE, 1.0
        self.add(face, frame, face)

    def likeness(self, face: FoundFace) -> float:
        """How like this track ``face`` is, up to 1; or 0 if it may be someone else's."""
        cosines = unit_length(np.array([self._recent, self._first])) @ face.vector
        recent, first = likeness(cosines, self._crowd).tolist()
        return recent if recent >= _LIKE_RECENT and first >= _LIKE_FIRST else 0

    @cached_property
    def _crowd(self) -> NDArray:
        return self._engine.pipeline.model.cohort.profiles(self.face.vector[None]).means

    def add(self, face: FoundFace, frame: Frame, detected: FoundFace | PlacedFace | None) -> None:
        """``detected`` is what the detector made of this sighting, if it looked and found it."""
        self.face, self.end, self.missed = face, frame.time + frame.duration, 0
        if detected:
            self._detections += 1
            self._clear = detected.nameable
        if self._clear:
            self._mean.add(face.vector)
        self._recent = _MEMORY * self._recent + (1 - _MEMORY) * face.vector
        if not self.seen:
            self._first = self._first + face.vector

    def check(self, frame: Frame, company: Iterable["Track"]) -> None:
        """Judge the track if a checkpoint is due. ``company`` is who is in ``frame`` with it."""
        self._company.update(track._mean for track in company if track is not self)
        age = (self.end if frame.is_slide else frame.time) - self._start
        if age >= self._checkpoint and (self._detections > 1 or frame.is_slide):
            while self._checkpoint <= age:
                self._checkpoint *= _CHECKPOINT_RATIO
            self._judge(self._share)
            self._share /= 2

    def finish(self) -> Appearance:
        return replace(self._judge(self._unspent), end=round(self.end, 3))

    def _judge(self, share: float) -> Appearance:
        if self.seen and self.seen.name:
            return self.seen
        self._unspent -= share
        # As if all were in one photo, so that a better face beside this one can take the name.
        faces = [mean.face for mean in (self._mean, *self._company)]
        ((match, *_),) = self._engine.identify([faces], Question(self._allowed))
        alone = match.false_accept_rate * self._mean.luck
        nearest, rate = match.nearest, rounded_rate(min(alone / share, 1))
        name = match.name if is_named(rate, self._allowed) else None
        if not name and self.seen and self.seen.false_accept_rate < rate:
            nearest, rate = self.seen.nearest, self.seen.false_accept_rate
        likely = not name and match.label and match.nearest == nearest and is_likely(alone)
        times = round(self._start, 3), round(self.end, 3)
        self.seen = Appearance(name, *times, nearest, rate, nearest if likely else None)
        return self.seen
