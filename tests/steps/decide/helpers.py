"""A world of synthetic people, in which the true rates can be counted."""

from functools import cache

import numpy as np

from eigenfaces.model import Model
from eigenfaces.steps.decide.reference import fit_reference
from eigenfaces.steps.match.cohort import Cohort
from eigenfaces.steps.project.projection import unit_length

WIDTH = 96


def people(count, photos, rng, *, noise=1.0, camera=0.0):
    """(count, photos, WIDTH) vectors. ``camera`` is the size of a part that all of them share."""
    shared = camera * np.random.default_rng(99).normal(size=WIDTH)
    own = rng.normal(size=(count, 1, WIDTH)) + noise * rng.normal(size=(count, photos, WIDTH))
    return unit_length(own + shared).astype(np.float32)


@cache
def model():
    """As much of a model as matching needs."""
    rng = np.random.default_rng(0)
    cohort = Cohort(people(800, 1, rng)[:, 0])
    profiles = cohort.profiles(people(1000, 1, rng)[:, 0])
    reference = fit_reference(profiles, np.arange(1000), unseen=True)
    return Model(None, (), None, cohort, reference, None, {})


def share_named(matcher, vectors, rate=0.01):
    scores = matcher.scores(vectors.reshape(-1, WIDTH))
    return np.mean(matcher.rates(scores.max(axis=1)) <= rate)
