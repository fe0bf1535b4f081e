"""The gallery's people as the library matches them: by their mean, and by each of their looks."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from eigenfaces.model import Model
from eigenfaces.steps.decide.matcher import Matcher
from eigenfaces.steps.decide.tail import Tail
from eigenfaces.steps.match.cohort import Profiles, cross_scores
from eigenfaces.steps.project.projection import unit_length
from eigenfaces.storage import Gallery, VectorCache

# Someone is summed up from a sample of their faces, so that a decision about a person with
# thousands costs no more. The newest are always in it, so that each confirmation counts.
_NEWEST, _OTHERS = 64, 192
# In benchmarks/library_settings.py, 4 passes under one face in a hundred more than 8 does, but it
# lets two wrong confirmations make a look.
_FACES_A_LOOK = 8
_MOST_LOOKS = 4
_ROUNDS = 5


def looks(vectors: NDArray) -> NDArray:
    """The unit mean of someone's (n, d) vectors, and then that of each look, if they have several.

    One mean lies between a child and the adult they became, and is like neither. Looks are found
    by k-means, from slices along the faces' first principal component.
    """
    mean = vectors.mean(axis=0, keepdims=True)
    count = min(len(vectors) // _FACES_A_LOOK, _MOST_LOOKS)
    if count < 2:
        return unit_length(mean)
    centred = vectors - mean
    weights = centred @ centred[np.abs(centred).sum(axis=1).argmax()]
    for _ in range(_ROUNDS):  # power iteration
        weights = centred @ (weights @ centred) / max(np.abs(weights).max(), 1e-9)
    labels = weights.argsort().argsort() * count // len(vectors)
    for _ in range(_ROUNDS):
        members = labels == np.unique(labels)[:, None]
        centres = unit_length(members.astype(np.float32) @ vectors)
        labels = (vectors @ centres.T).argmax(axis=1)
    # A look of one or two faces may be a wrong confirmation, which must not gather more.
    enough = members.sum(axis=1) >= _FACES_A_LOOK // 2
    return np.concatenate([unit_length(mean), centres[enough]])


def best_looks(people: Sequence[NDArray], faces: Profiles, tail: Tail) -> NDArray:
    """(people, faces) scores, given the packed profiles of each person's ``looks``."""
    scores = cross_scores(Profiles.unpacked(np.concatenate(people)), faces)
    if len(scores) == len(people):
        return scores
    best, start = np.empty((len(people), len(faces)), np.float32), 0
    for row, count in zip(best, map(len, people), strict=True):
        # A stranger has a try at each look, so each must be that many times as rare.
        scores[start + 1 : start + count] -= tail.scale * np.log(count)
        scores[start : start + count].max(axis=0, out=row)
        start += count
    return best


class People:
    """People are ids in the gallery. Call ``update`` first, in the same transaction."""

    def __init__(self, gallery: Gallery, model: Model) -> None:
        self._gallery, self._model = gallery, model
        self._cache = VectorCache(gallery.file, model.fingerprints)
        self._samples: dict[int, NDArray] = {}
        self._looks: dict[int, NDArray] = {}
        self._matcher: Matcher | None = None
        self.ids = np.zeros(0, int)

    def update(self, everyone: Collection[int], changed: Collection[int]) -> None:
        """Read the people who are new or ``changed``."""
        self.ids = np.array(sorted(everyone), int)
        for person in everyone:
            if person in changed or person not in self._samples:
                self._samples[person] = sample = self._sample(person)
                self._looks[person] = self._model.cohort.profiles(looks(sample)).packed()
        for person in self._samples.keys() - everyone:
            del self._samples[person], self._looks[person]
        if changed:
            self._matcher = None

    def forget(self) -> None:
        """For when changes may have gone by without an ``update``."""
        self._samples, self._looks, self._matcher = {}, {}, None

    def scores(self, people: Sequence[int] | NDArray, faces: Profiles) -> NDArray:
        """(people, faces) scores, each against the person's mean or their most alike look."""
        own = [self._looks[person] for person in people]
        return best_looks(own, faces, self._model.reference.tail)

    def rates(self, scores: NDArray) -> NDArray:
        """The false-accept rates of faces' best ``scores``, as ``recognize`` gives them."""
        if self._matcher is None:
            samples = [self._samples[person] for person in self.ids]
            self._matcher = self._model.matcher(samples, self._sample(None))
        return self._matcher.rates(scores)

    def _sample(self, person: int | None) -> NDArray:
        stored = self._cache.sample(person, _NEWEST, _OTHERS)
        for face, vector in stored.items():
            if vector is None and (crop := self._gallery.crop(face)) is not None:
                stored[face] = self._model.vectors(crop[None])[0]
        return np.array(list(stored.values()), np.float32).reshape(-1, self._model.dimensions)
