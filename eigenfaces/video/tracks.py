"""One face through time: whether a new sighting is the same face, and whose face it is.

Naming every frame would give a stranger as many chances as frames. A track is instead judged by
the mean of its vectors, at checkpoints that share one false-accept rate: each spends half of what
is left, and the end of the track spends the rest. By the union bound they add up to that rate.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from eigenfaces.pipeline import FoundFace
from eigenfaces.recognizer import Engine, Question
from eigenfaces.steps.decide.verdict import is_named, rounded_rate
from eigenfaces.steps.project.projection import unit_length

# A track is an appearance once it has lasted this long and the detector has found it twice.
_SHORTEST = 0.19  # seconds: 0.2, with room for rounded timestamps
_CHECKPOINT_RATIO = 5  # so they come at 0.2, 1, 5, 25... seconds
# A mean is less noisy than one photo's vector, and strangers' means score high this much oftener.
_POOLING = 2.0

# Cosines. One pair of different people in 10,000 reaches 0.33; blurred frames of one face, 0.7.
_LIKE_RECENT = 0.5
# A dissolve, or one face sliding over another, changes too little at a time to fail that test.
_LIKE_FIRST = 0.25
_MEMORY = 0.8  # the weight of earlier frames in the recent look


@dataclass(frozen=True)
class Appearance:
    """A face that was in view from ``start`` to ``end`` seconds.

    ``name`` is ``nearest``, or None if ``false_accept_rate``, the share of strangers' appearances
    expected to do as well, is above the rate asked for.
    """

    name: str | None
    start: float
    end: float
    nearest: str
    false_accept_rate: float


class Track:
    """``face`` is the latest sighting, at time ``last``, which was ``missed`` frames ago."""

    def __init__(
        self, face: FoundFace, time: float, engine: Engine, false_accept_rate: float
    ) -> None:
        self.face = face
        self.start = self.last = time
        self.missed = 0
        self.confirmed = False
        self._engine = engine
        self._allowed = false_accept_rate
        self._detections = 1
        self._total = self._first = self._recent = face.vector
        self._checkpoint = _SHORTEST
        self._unspent = 1.0
        self._nearest, self._rate = "", math.inf

    @property
    def name(self) -> str | None:
        """Once given, it never changes."""
        return self._nearest if is_named(self._rate, self._allowed) else None

    def likeness(self, face: FoundFace) -> float:
        """How like this track ``face`` is, up to 1; or 0 if it may be someone else's."""
        recent, first = (unit_length(np.array([self._recent, self._first])) @ face.vector).tolist()
        return recent if recent >= _LIKE_RECENT and first >= _LIKE_FIRST else 0

    def add(self, face: FoundFace, time: float, detected: bool) -> None:
        self.face, self.last, self.missed = face, time, 0
        self._detections += detected
        self._total = self._total + face.vector
        self._recent = _MEMORY * self._recent + (1 - _MEMORY) * face.vector
        if not self.confirmed:
            self._first = self._total
        if self._detections > 1 and time - self.start >= self._checkpoint:
            self.confirmed = True
            while self._checkpoint <= time - self.start:
                self._checkpoint *= _CHECKPOINT_RATIO
            self._judge(self._unspent / 2)

    def finish(self, frame_time: float) -> Appearance:
        """End a confirmed track, whose last frame was on view for ``frame_time`` seconds."""
        self._judge(self._unspent)
        start, end = round(self.start, 3), round(self.last + frame_time, 3)
        return Appearance(self.name, start, end, self._nearest, self._rate)

    def _judge(self, share: float) -> None:
        if self.name:
            return
        self._unspent -= share
        mean = replace(self.face, vector=unit_length(self._total))
        ((match,),) = self._engine.identify([[mean]], Question())
        rate = rounded_rate(min(match.false_accept_rate * _POOLING / share, 1))
        if rate <= self._rate:
            self._nearest, self._rate = match.nearest, rate
