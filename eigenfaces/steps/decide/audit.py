"""Look for mistakes in a gallery by matching it against itself."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from eigenfaces.steps.decide.matcher import Matcher
from eigenfaces.steps.decide.verdict import is_named
from eigenfaces.steps.match.cohort import cross_scores, pair_scores
from eigenfaces.steps.project.projection import unit_length

_NO_BETTER_THAN_STRANGERS = 0.05  # the share of them that score as well against one person
# Pairs of different people expected to be reported in a whole gallery, were one side of each a
# single photo. Two means of several photos score higher, so the true number is a few times this.
_FALSE_ALARMS = 0.02
_BATCH = 256


def odd_photos(matcher: Matcher, person: int, vectors: NDArray) -> Iterator[tuple[int, int | None]]:
    """Which of a person's photos are unlike the rest, each with whom it is like, if anyone.

    Each is scored as if it had not been enrolled.
    """
    if len(vectors) < 2:
        return
    photos = matcher.cohort.profiles(vectors)
    own = pair_scores(photos, matcher.cohort.profiles(unit_length(vectors.sum(axis=0) - vectors)))
    others = cross_scores(photos, matcher.templates)
    others[:, person] = -np.inf
    rival = others.max(axis=1)
    unlike = matcher.rates.of_pairs(own) > _NO_BETTER_THAN_STRANGERS
    for photo, (theirs, ours) in enumerate(matcher.rates(np.column_stack([rival, own]))):
        # When the rest of a person matches too, it is the names that are doubled, not the photo.
        if is_named(theirs) and not is_named(ours):
            yield photo, int(others[photo].argmax())
        elif unlike[photo]:
            yield photo, None


def look_alikes(matcher: Matcher) -> Iterator[tuple[int, int]]:
    """Pairs of people who are more alike than any two different people here should be."""
    templates = matcher.templates
    allowed = min(2 * _FALSE_ALARMS / len(templates), 0.002)
    for start in range(0, len(templates), _BATCH):
        scores = cross_scores(templates[start : start + _BATCH], templates[start:])
        scores[np.tril_indices(len(scores))] = -np.inf
        for row in np.flatnonzero(matcher.rates(scores.max(axis=1)) < allowed).tolist():
            for column in np.flatnonzero(matcher.rates(scores[row]) < allowed).tolist():
                yield start + row, start + column
