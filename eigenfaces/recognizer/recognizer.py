"""The ``Recognizer`` class."""

import logging
import os
import threading
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from eigenfaces.base.errors import EigenfacesError, GalleryError, PhotoError
from eigenfaces.base.geometry import Box
from eigenfaces.base.names import clean_name
from eigenfaces.model import Model
from eigenfaces.photos import Photo, PhotoSource, open_photo
from eigenfaces.pipeline import FoundFace, Pipeline
from eigenfaces.recognizer.enrolling import Enroller, Named
from eigenfaces.recognizer.models import ModelChoice, choose_model
from eigenfaces.recognizer.naming import Namer
from eigenfaces.recognizer.results import (
    Enrolment,
    Face,
    PhotoResult,
    Verification,
    rounded_score,
)
from eigenfaces.steps.decide import check_rate, compare, encoder_of, rounded_rate
from eigenfaces.steps.decide.rates import UNCALIBRATED
from eigenfaces.storage import Gallery, Person, VectorCache

# Faces are matched a few photos at a time, since a matrix product costs little more than a vector
# product. A fixed count keeps the arithmetic, and so the output, the same whoever does the work.
_PHOTOS_PER_MATCH = 16

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Loaded:
    choice: ModelChoice
    pipeline: Pipeline
    cache: VectorCache
    namer: Namer


class Recognizer:
    """Enrols people in a gallery file and names their faces in other photos.

    ``gallery`` defaults to the command line's. ``model`` is a model file or "shipped", and
    defaults to the gallery's own. ``detector`` is "auto", "haar", "yunet" or "none".
    Threads may share one recogniser, and it sees what other processes do to its gallery.
    """

    def __init__(
        self,
        gallery: str | os.PathLike[str] | None = None,
        *,
        model: str | os.PathLike[str] | Model | None = None,
        detector: str = "auto",
    ) -> None:
        self.gallery = Gallery(gallery)
        self._named_model = model
        self._detector = str(detector)
        self._lock = threading.Lock()
        self._loaded: _Loaded | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the memory that the model and the people take. Every change is already saved."""
        self._loaded = None

    def enroll(
        self,
        name: str,
        photos: PhotoSource | Iterable[PhotoSource],
        *,
        box: Sequence[int] | None = None,
        replace: bool = False,
    ) -> Enrolment:
        """Add the subject of each photo, or the face in ``box`` (x, y, width, height), to a person.

        Photos that cannot be used are listed in the result. With ``replace``, the person's
        earlier photo from the same path is dropped.
        """
        name = clean_name(name)
        if isinstance(photos, str | os.PathLike | bytes | Image.Image | np.ndarray | Photo):
            photos = [photos]
        if box is not None and len(box) != 4:
            raise EigenfacesError(f"A box is x, y, width and height, not {tuple(box)}.")
        chosen = None if box is None else Box(*map(int, box))
        return self.enroller(None, replace).sources(name, photos, chosen)

    def recognize(
        self,
        photo: PhotoSource | Photo,
        *,
        false_accept_rate: float = 0.01,
        top: int = 0,
        neighbors: int | None = None,
    ) -> list[Face]:
        """Every face in a photo, its subject first.

        A face is named if at most ``false_accept_rate`` of strangers would score as high. ``top``
        lists that many candidates; ``neighbors`` picks ``nearest`` by a vote of that many photos.
        """
        found = self.pipeline.faces(open_photo(photo))
        vectors, boxes = np.array([face.vector for face in found]), [face.box for face in found]
        return self.identify(
            vectors, boxes, false_accept_rate=false_accept_rate, top=top, neighbors=neighbors
        )

    def verify(
        self,
        first: PhotoSource | Photo,
        second: PhotoSource | Photo,
        *,
        false_accept_rate: float = 0.01,
    ) -> Verification:
        """Whether the subjects of two photos are one person. Nobody need be enrolled."""
        check_rate(false_accept_rate)
        ones, others = (self._faces_to_verify(open_photo(photo)) for photo in (first, second))
        if not (ones and others):
            return Verification(None, None, None)
        scores, rates = compare(self.model, ones[0].vector[None], others[0].vector[None])
        if not self.model.reference.calibrated:
            _log.warning("%s", UNCALIBRATED)
        rate = rounded_rate(rates[0])
        return Verification(rate <= false_accept_rate, rounded_score(scores[0]), rate)

    def people(self) -> list[Person]:
        """Everyone enrolled, in order of name."""
        return self.gallery.people()

    def rename(self, old: str, new: str, *, merge: bool = False) -> None:
        """Give someone another name. If that is taken, ``merge`` makes the two one person."""
        self.gallery.rename(old, new, merge=merge)

    def remove(self, name: str, *, photo: str | os.PathLike[str] | None = None) -> None:
        """Erase a person from the gallery file, or only their face in one photo."""
        self.gallery.id_of(name)
        faces = self.gallery.faces(name)
        if photo is not None:
            # Content decides first, since photos move and cameras reuse names.
            digest = None
            with suppress(PhotoError):
                digest = open_photo(photo).digest
            path = Path(os.path.realpath(photo))
            same_content = [face for face in faces if face.digest == digest]
            faces = same_content or [face for face in faces if face.path == path]
            if not faces:
                raise GalleryError(f"{photo} is not among the photos enrolled for '{name}'.")
        self.gallery.remove(faces)

    @property
    def model(self) -> Model:
        """The model in use. Like ``gallery``, it is a handle to pass to ``eigenfaces.plots``."""
        return self._load().choice.model

    # The rest serves the command line, video and the web page. It is not part of the public API.

    @property
    def pipeline(self) -> Pipeline:
        return self._load().pipeline

    @property
    def namer(self) -> Namer:
        return self._load().namer

    def vectors(self, name: str) -> NDArray:
        """A person's (n, d) vectors, in the order of ``gallery.faces`` and ``gallery.crops``."""
        cache = self._load().cache
        with self.gallery.file.reading():
            return cache.vectors_of([self.gallery.id_of(name)])[0]

    def identify(
        self,
        vectors: NDArray,
        boxes: Sequence[Box],
        *,
        false_accept_rate: float = 0.01,
        top: int = 0,
        neighbors: int | None = None,
    ) -> list[Face]:
        """Name faces that are already described: (m, d) unit ``vectors``, found in ``boxes``."""
        _check_request(false_accept_rate, top, neighbors)
        return self.namer.name(vectors, boxes, false_accept_rate, top, neighbors)

    def recognize_all(
        self,
        paths: Iterable[Path],
        *,
        false_accept_rate: float = 0.01,
        top: int = 0,
        neighbors: int | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> Generator[PhotoResult, None, None]:
        """Recognise any number of files in parallel, lazily and in order."""
        self.namer.current()  # a gallery that will not do should fail before any photo is read
        scans = self.pipeline.scan_all(paths, jobs=jobs, scheduler=scheduler)
        while batch := list(islice(scans, _PHOTOS_PER_MATCH)):
            found = [face for scan in batch for face in scan.faces]
            vectors, boxes = np.array([face.vector for face in found]), [face.box for face in found]
            named = self.identify(
                vectors, boxes, false_accept_rate=false_accept_rate, top=top, neighbors=neighbors
            )
            faces = iter(named)
            for scan in batch:
                assert scan.path is not None
                yield PhotoResult(scan.path, tuple(islice(faces, len(scan.faces))), scan.error)

    def enroll_all(
        self,
        photos: Iterable[Named],
        *,
        face: int | None = None,
        replace: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> Iterator[tuple[str | None, Enrolment]]:
        """Enrol (name, file) pairs in parallel, saving as it goes. A name of None is a stranger."""
        named = [(name if name is None else clean_name(name), path) for name, path in photos]
        return self.enroller(face, replace).files(named, jobs, scheduler)

    def _faces_to_verify(self, photo: Photo) -> list[FoundFace]:
        faces = self.pipeline.faces(photo)
        if not faces:
            _log.info("%s: no face found", photo.label)
        elif len(faces) > 1:
            _log.info("%s: %d faces; compared the subject, face 1", photo.label, len(faces))
        return faces

    def enroller(self, face: int | None, replace: bool) -> Enroller:
        loaded = self._load()
        return Enroller(self.gallery, loaded.cache, loaded.pipeline, loaded.choice, face, replace)

    def _load(self) -> _Loaded:
        # On first need, so that people can be listed and erased even if their model is gone.
        if loaded := self._loaded:
            return loaded
        with self._lock:
            if self._loaded is None:
                choice = choose_model(self._named_model, self.gallery)
                cache = VectorCache(self.gallery.file, encoder_of(choice.model))
                pipeline = Pipeline(choice.model, self._detector)
                namer = Namer(self.gallery, choice.model, cache)
                self._loaded = _Loaded(choice, pipeline, cache, namer)
            return self._loaded


def _check_request(false_accept_rate: float, top: int, neighbors: int | None) -> None:
    check_rate(false_accept_rate)
    if top < 0:
        raise EigenfacesError(f"top cannot be negative, and is {top}.")
    if neighbors is not None and neighbors < 1:
        raise EigenfacesError(f"neighbors must be at least 1, not {neighbors}.")
