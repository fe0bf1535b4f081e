"""The inner object: what ``Recognizer``, the commands, video and the page all work through."""

import os
import threading
from collections.abc import Generator, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eigenfaces.base.errors import EigenfacesError
from eigenfaces.model import Model
from eigenfaces.model.choice import ModelChoice, choose_model
from eigenfaces.model.enrolled import Enrolled
from eigenfaces.pipeline import FoundFace, Pipeline
from eigenfaces.recognizer.enrolling import Enroller
from eigenfaces.recognizer.results import Candidate, Face, PhotoResult
from eigenfaces.steps.decide.matcher import Match
from eigenfaces.steps.decide.verdict import DEFAULT_RATE, check_rate, is_named, rounded_score
from eigenfaces.storage import Gallery

# Faces are matched a few photos at a time, since a matrix product costs little more than a vector
# product. A fixed count keeps the arithmetic, and so the output, the same whoever does the work.
_PHOTOS_PER_MATCH = 16


class Question(NamedTuple):
    """What is asked of each face. ``Recognizer.recognize`` explains the fields."""

    false_accept_rate: float = DEFAULT_RATE
    top: int = 0
    neighbors: int | None = None

    def check(self) -> None:
        check_rate(self.false_accept_rate)
        if self.top < 0:
            raise EigenfacesError(f"top cannot be negative, and is {self.top}.")
        if self.neighbors is not None and self.neighbors < 1:
            raise EigenfacesError(f"neighbors must be at least 1, not {self.neighbors}.")


class Engine:
    """A gallery, a model and a detector, with ``Recognizer``'s arguments. Threads may share one."""

    def __init__(
        self,
        gallery: str | os.PathLike[str] | None = None,
        *,
        model: str | os.PathLike[str] | Model | None = None,
        detector: str = "auto",
    ) -> None:
        self.gallery = Gallery(gallery)
        self._named_model, self._detector = model, str(detector)
        self._lock = threading.Lock()
        self._loaded: tuple[Pipeline, Enrolled, ModelChoice] | None = None

    def close(self) -> None:
        self._loaded = None

    @property
    def pipeline(self) -> Pipeline:
        return self._load()[0]

    @property
    def enrolled(self) -> Enrolled:
        return self._load()[1]

    def names(self) -> list[str]:
        """Everyone enrolled. Raises now if the gallery or the model will not do for recognising."""
        self.gallery.require_people()
        with self.enrolled.current():
            return list(self.gallery.names().values())

    def enroller(self, face: int | None = None, replace: bool = False) -> Enroller:
        return Enroller(*self._load(), face, replace)

    def identify(self, photos: Sequence[Sequence[FoundFace]], asked: Question) -> list[list[Face]]:
        """Name the faces that were found in each of some photos."""
        asked.check()
        enrolled = self.enrolled

        def answer(face: FoundFace, match: Match) -> Face:
            nearest, rate = enrolled.name(match.person), match.false_accept_rate
            name = nearest if is_named(rate, asked.false_accept_rate) else None
            others = (Candidate(enrolled.name(r), rounded_score(s)) for r, s in match.candidates)
            return Face(face.box, name, nearest, rounded_score(match.score), rate, tuple(others))

        vectors = np.array([face.vector for faces in photos for face in faces])
        with enrolled.current():  # so that nobody is removed between being scored and looked up
            matches = iter(enrolled.match(vectors, asked.top, asked.neighbors))
            return [[answer(face, next(matches)) for face in faces] for faces in photos]

    def recognize_all(
        self,
        paths: Iterable[Path],
        asked: Question,
        *,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> Generator[PhotoResult, None, None]:
        """Recognise any number of files in parallel, lazily and in order."""
        self.identify([], asked)  # what will not do should fail before any photo is read
        scans = self.pipeline.scan_all(paths, jobs=jobs, scheduler=scheduler)
        while batch := list(islice(scans, _PHOTOS_PER_MATCH)):
            named = self.identify([scan.faces for scan in batch], asked)
            for scan, faces in zip(batch, named, strict=True):
                assert scan.path is not None
                yield PhotoResult(scan.path, tuple(faces), scan.error)

    def _load(self) -> tuple[Pipeline, Enrolled, ModelChoice]:
        # On first need, so that people can be listed and erased even if their model is gone.
        if loaded := self._loaded:
            return loaded
        with self._lock:
            if self._loaded is None:
                choice = choose_model(self._named_model, self.gallery)
                pipeline = Pipeline(choice.model, self._detector)
                self._loaded = pipeline, Enrolled(self.gallery, choice.model), choice
            return self._loaded
