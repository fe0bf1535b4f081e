"""Names for vectors, from a gallery that others may be changing."""

import logging
import threading
from collections.abc import Sequence

from numpy.typing import NDArray

from eigenfaces.base.geometry import Box
from eigenfaces.model import Model
from eigenfaces.recognizer.results import Candidate, Face, rounded_score
from eigenfaces.steps.decide import Matcher, load_matcher
from eigenfaces.storage import Gallery, Roster, VectorCache

_log = logging.getLogger(__name__)


class Namer:
    """Keeps a matcher in step with a gallery."""

    def __init__(self, gallery: Gallery, model: Model, cache: VectorCache) -> None:
        self._gallery = gallery
        self._model = model
        self._cache = cache
        self._lock = threading.Lock()
        self._loaded: tuple[Roster, Matcher] | None = None
        self._cautions: set[str] = set()

    def current(self) -> tuple[Roster, Matcher]:
        """The gallery's people as they are now, and a matcher whose rows they are."""
        with self._lock:
            self._catch_up()
            with self._gallery.file.reading():
                return self._load()

    def name(
        self,
        vectors: NDArray,
        boxes: Sequence[Box],
        false_accept_rate: float,
        top: int,
        neighbors: int | None,
    ) -> list[Face]:
        with self._lock:
            self._catch_up()
            # One transaction, so that nobody is removed between being scored and being looked up.
            with self._gallery.file.reading():
                roster, matcher = self._load()
                matches = matcher.match(vectors, top=top, neighbors=neighbors) if boxes else []
        faces = []
        for box, match in zip(boxes, matches, strict=True):
            nearest, rate = roster.names[match.person], match.false_accept_rate
            name = nearest if rate <= false_accept_rate else None
            candidates = tuple(
                Candidate(roster.names[row], rounded_score(score))
                for row, score in match.candidates
            )
            faces.append(Face(box, name, nearest, rounded_score(match.score), rate, candidates))
        return faces

    def _is_stale(self) -> bool:
        return self._loaded is None or self._loaded[0].revision != self._gallery.revision()

    def _catch_up(self) -> None:
        if self._is_stale():
            self._loaded = None  # before its successor loads, so that memory holds one matrix
            self._cache.catch_up()

    def _load(self) -> tuple[Roster, Matcher]:
        if self._loaded is not None and not self._is_stale():
            return self._loaded
        self._gallery.require_people()
        roster, matcher = load_matcher(self._model, self._cache)
        if matcher.caution and matcher.caution not in self._cautions:
            _log.warning("%s", matcher.caution)
            self._cautions.add(matcher.caution)
        self._loaded = roster, matcher
        return self._loaded
