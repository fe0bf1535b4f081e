"""Look for mistakes in a gallery by matching it against itself."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eigenfaces.steps.decide.matcher import Matcher
from eigenfaces.steps.match.cohort import cross_scores, pair_scores
from eigenfaces.steps.project.projection import unit_length

_NO_BETTER_THAN_STRANGERS = 0.05  # the share of them that score as well against one person
_SOMEONE_ELSE = 0.01  # the default rate, so `recognize` would give the photo the other name
# Pairs of different people expected to be reported in a whole gallery, were one side of each a
# single photo. Two means of several photos score higher, so the true number is a few times this.
_FALSE_ALARMS = 0.02
_BATCH = 256


@dataclass(frozen=True)
class OddPhoto:
    """A person's ``photo``-th face is unlike their others, or ``like`` another person instead."""

    person: int
    photo: int
    like: int | None


def odd_photos(matcher: Matcher) -> Iterator[OddPhoto]:
    """Score each photo against the rest of its person, as if it had not been enrolled."""
    profiles, everyone = matcher.model.cohort.profiles, len(matcher.templates)
    for person in range(everyone):
        (vectors,) = matcher.photos_of([person])
        if len(vectors) < 2:
            continue
        photos = profiles(vectors)
        own = pair_scores(photos, profiles(unit_length(vectors.sum(axis=0) - vectors)))
        others = cross_scores(photos, matcher.templates)
        others[:, person] = -np.inf
        rival = others.max(axis=1)
        unlike = matcher.rates.of_pairs(own) > _NO_BETTER_THAN_STRANGERS
        # When the rest of a person matches too, it is the names that are doubled, not the photo.
        misfiled = (matcher.rates(rival) < _SOMEONE_ELSE) & (rival > own)
        misfiled &= matcher.rates(own) > _SOMEONE_ELSE
        for photo in np.flatnonzero(unlike | misfiled).tolist():
            yield OddPhoto(person, photo, int(others[photo].argmax()) if misfiled[photo] else None)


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
