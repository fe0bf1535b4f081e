"""Each face's nearest person, with the false-accept rate of that match. People are row numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eigenfaces.steps.decide.rates import Rates
from eigenfaces.steps.decide.verdict import rounded_rate
from eigenfaces.steps.match.cohort import Cohort, Profiles, cross_scores
from eigenfaces.steps.match.people import best

_MOST_SCORES = 1 << 25  # held at once


@dataclass(frozen=True)
class Match:
    """``candidates`` are (person, score), the best first."""

    person: int
    score: float
    false_accept_rate: float
    candidates: list[tuple[int, float]]


@dataclass(frozen=True, eq=False)
class Matcher:
    """A template for each person, and the ``rates`` of scores against them."""

    cohort: Cohort
    templates: Profiles
    rates: Rates

    def scores(self, vectors: NDArray) -> NDArray:
        """(m, people) scores of (m, d) unit vectors. Higher is more alike."""
        return cross_scores(self.cohort.profiles(vectors), self.templates)

    def pair_rate(self, first: NDArray, second: NDArray) -> float:
        """The share of pairs of different people here who are as alike as two unit vectors."""
        one, other = (self.cohort.profiles(vector[None]) for vector in (first, second))
        return float(self.rates.of_pairs(cross_scores(one, other)[0])[0])

    def match(self, vectors: NDArray, *, top: int = 0, chosen: Sequence[int] = ()) -> list[Match]:
        """The nearest person to each vector, or else the one ``chosen`` for it by a vote.

        A vote's winner never scores more than the nearest person, so the rate holds for it too.
        """
        matches = []
        step = max(_MOST_SCORES // len(self.templates), 1)
        for start in range(0, len(vectors), step):
            scores = self.scores(vectors[start : start + step])
            people = chosen[start : start + step] or scores.argmax(axis=1).tolist()
            rates = self.rates(scores[np.arange(len(scores)), people])
            for row, person, rate in zip(scores, people, rates, strict=True):
                candidates = [(other, float(row[other])) for other in best(row, top)]
                matches.append(Match(person, float(row[person]), rounded_rate(rate), candidates))
        return matches
