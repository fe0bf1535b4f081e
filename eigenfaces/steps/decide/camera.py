"""Allow for photos from one camera and room, in which even strangers resemble each other.

The enrolled people are strangers to one another, so their scores show how strangers score here.
We take those to have the reference strangers' shape, but moved up and stretched.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from eigenfaces.steps.decide.tail import Tail
from eigenfaces.steps.decide.verdict import DEFAULT_RATE
from eigenfaces.steps.match.cohort import Profiles, cross_scores

ENOUGH_PAIRS = 28  # eight people

# These three are in standard deviations of the reference strangers' scores.
_ONE_SITTING = 7.5  # few of one person's photos from different days score this high
_OUTLIER = 3.5
_LARGEST_GUESS = 3.0


@dataclass(frozen=True)
class Correction:
    """Strangers here score ``shift`` more than the reference's, and spread ``stretch`` as wide."""

    shift: float = 0.0
    stretch: float = 1.0

    def undo(self, scores: NDArray, tail: Tail) -> NDArray:
        """What ``scores`` would have been among the reference strangers."""
        return tail.centre + (scores - tail.centre - self.shift) / self.stretch


def between_people(photos: Profiles, rows: Sequence[slice]) -> list[NDArray]:
    """For each pair of people, given as their ``rows`` of ``photos``, all their photos' scores."""
    scores = cross_scores(photos, photos)
    return [scores[first, second] for first, second in combinations(rows, 2)]


def against_strangers(people: Sequence[Profiles], strangers: Profiles) -> list[NDArray]:
    """For each person and each stranger's profile, the scores of that person's photos."""
    return [scores for photos in people for scores in cross_scores(strangers, photos)]


def measure(pairs: Sequence[NDArray], tail: Tail) -> Correction:
    """The correction that pairs of different people call for, erring on the strict side."""
    if len(pairs) < 3:  # with fewer, one person under two names could not be told from a camera
        return Correction()
    sizes = [pair.size for pair in pairs]
    scores = (np.concatenate([pair.ravel() for pair in pairs]) - tail.centre) / tail.spread
    owner = np.repeat(np.arange(len(pairs)), sizes)
    levels = np.bincount(owner, scores) / sizes

    # A pair far above the rest is one person under two names; a lone score, a misfiled photo.
    centre = np.median(levels)
    limit = centre + _OUTLIER * (max(1.48 * np.median(np.abs(levels - centre)), 1))
    distinct = levels < min(limit, _ONE_SITTING)
    kept = distinct[owner] & (scores < limit + 1)
    count = int(distinct.sum())
    if count < 2 or not kept.any():
        return Correction()
    shift, stretch = float(scores[kept].mean()), float(scores[kept].std())

    error = count**-0.5
    if max(shift, stretch - 1) < 0.15 + 1.2 * error:  # as varied photos often are, by chance
        return Correction()
    stretch = max(stretch, 1) * (1 + 0.7 * error)
    if count < ENOUGH_PAIRS:
        shift = min(shift, _LARGEST_GUESS)
    return Correction((max(shift, 0) + error * stretch) * tail.spread, stretch)


def guess(people: Sequence[Profiles], tail: Tail) -> Correction:
    """A strict guess for a gallery too small to measure, if its photos look like one sitting.

    Such people score far above the usual threshold, so moving it halfway to them costs little.
    """
    own = [
        np.median(cross_scores(photos, photos)[np.triu_indices(len(photos), 1)])
        for photos in people
        if len(photos) > 1
    ]
    if not own or (typical := float(np.median(own))) < tail.centre + _ONE_SITTING * tail.spread:
        return Correction()
    halfway = (typical - tail.score_at(DEFAULT_RATE)) / 2
    return Correction(min(halfway, _LARGEST_GUESS * tail.spread))
