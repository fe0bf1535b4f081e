"""Score faces against enrolled people, or against each other."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eigenfaces.model import Model
from eigenfaces.steps.decide.rates import PhotosOf, Rates, rounded_rate
from eigenfaces.steps.match.cohort import cross_scores, pair_scores
from eigenfaces.steps.project.projection import unit_length

_SHORT_LIST = 32  # people whose photos may vote, beyond one for each vote
_MOST_SCORES = 1 << 25  # held at once


@dataclass(frozen=True)
class Match:
    """``candidates`` are (person, score), the best first."""

    person: int
    score: float
    false_accept_rate: float
    candidates: list[tuple[int, float]]


def template(model: Model, vectors: NDArray) -> NDArray:
    """One person's summary: the profile of the mean of their (photos, d) vectors."""
    return model.cohort.profiles(unit_length(vectors.mean(axis=0, keepdims=True)))[0]


def compare(model: Model, first: NDArray, second: NDArray) -> tuple[NDArray, NDArray]:
    """Scores of pairs of (m, d) vectors, and the share of pairs of strangers that reach each."""
    scores = pair_scores(model.cohort.profiles(first), model.cohort.profiles(second))
    return scores, model.reference.tail.share(scores)


class Matcher:
    """``strangers`` are vectors of people who are not enrolled, from the user's own camera."""

    def __init__(
        self,
        model: Model,
        templates: NDArray,
        photos_of: PhotosOf,
        strangers: NDArray | None = None,
    ) -> None:
        self.model = model
        self.templates = templates
        self.photos_of = photos_of
        self.rates = Rates(model, templates, photos_of, strangers)

    @classmethod
    def from_people(
        cls, model: Model, people: Sequence[NDArray], strangers: NDArray | None = None
    ) -> Self:
        """From each person's (photos, d) vectors."""
        means = unit_length(np.array([vectors.mean(axis=0) for vectors in people]))
        templates = model.cohort.profiles(means)
        return cls(model, templates, lambda rows: [people[row] for row in rows], strangers)

    @property
    def caution(self) -> str | None:
        """What the user should know before trusting the rates, if anything."""
        return self.rates.caution

    def scores(self, vectors: NDArray) -> NDArray:
        """(m, people) scores of (m, d) unit vectors. Higher is more alike."""
        return cross_scores(self.model.cohort.profiles(vectors), self.templates)

    def match(self, vectors: NDArray, *, top: int = 0, neighbors: int | None = None) -> list[Match]:
        """The nearest person to each vector, or the one most of its nearest photos belong to.

        A vote's winner never scores more than the nearest person, so the rate holds for it too.
        """
        matches = []
        step = max(_MOST_SCORES // len(self.templates), 1)
        for batch in np.split(vectors, range(step, len(vectors), step)):
            scores = self.scores(batch)
            people = scores.argmax(axis=1).tolist()
            if neighbors:
                people = [self._vote(v, s, neighbors) for v, s in zip(batch, scores, strict=True)]
            rates = self.rates(scores[np.arange(len(batch)), people])
            for row, person, rate in zip(scores, people, rates, strict=True):
                candidates = [(other, float(row[other])) for other in _best(row, top)]
                matches.append(Match(person, float(row[person]), rounded_rate(rate), candidates))
        return matches

    def _vote(self, vector: NDArray, scores: NDArray, neighbors: int) -> int:
        people = _best(scores, _SHORT_LIST + neighbors)
        photos = self.photos_of(people)
        owners = np.repeat(people, [len(vectors) for vectors in photos])
        nearest = _best(np.concatenate(photos) @ vector, neighbors)
        # A tie goes to whoever was counted first, which is the owner of the nearest photo.
        return Counter(owners[nearest].tolist()).most_common(1)[0][0]


def _best(scores: NDArray, count: int) -> list[int]:
    """Where the ``count`` highest scores are, the highest first."""
    if count == 0:
        return []
    rows = np.flatnonzero(scores >= np.partition(scores, -(k := min(count, len(scores))))[-k])
    return rows[np.argsort(-scores[rows], kind="stable")][:count].tolist()
