"""The false-accept rate of a score against one gallery."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from eigenfaces.base.advice import Advice
from eigenfaces.steps.decide import camera
from eigenfaces.steps.decide.reference import Reference
from eigenfaces.steps.match.cohort import Cohort, Profiles, cross_scores

# A gallery is judged by samples of these sizes, so a large one costs no more than a small one.
_TEMPLATES = 1000
_PEOPLE = 64
_PHOTOS = 4
_STRANGERS = 200

# Rates are overstated by these factors, since a thousand strangers measure a gallery only roughly.
_MARGIN = 1.3
_SMALL_GALLERY_MARGIN = 1.7

UNCALIBRATED = (
    "This model was trained on too few people to calibrate, so more strangers may be named than "
    f"the false-accept rate says. {Advice.UNCALIBRATED}"
)
_STRICT = (
    "These photos are unusually alike, as if from one camera, and there are too few people to tell "
    f"how strangers will score, so naming is stricter than usual. {Advice.ENROL_MORE}"
)
_UNTESTED = (
    "There are too few people to tell how alike strangers look to your camera. If everyone is "
    f"photographed in one place, more of them may be named than the rate says. {Advice.ENROL_MORE}"
)


class Rates:
    """``caution`` says why the rates should be doubted, if they should.

    ``photos`` are the vectors of the ``sampled_people``; ``strangers``, of the user's own.
    """

    def __init__(
        self,
        cohort: Cohort,
        reference: Reference,
        templates: Profiles,
        photos: Sequence[NDArray],
        strangers: NDArray | None = None,
    ) -> None:
        self._tail = tail = reference.tail
        self._chances = float(len(templates))
        if reference.calibrated:
            sample = templates[_evenly(len(templates), _TEMPLATES)]
            chances = reference.chances(cross_scores(reference.profiles, sample))
            self._chances *= chances / len(sample)

        photos = [vectors[_evenly(len(vectors), _PHOTOS)] for vectors in photos]
        sampled = cohort.profiles(np.concatenate(photos))
        ends = np.cumsum([0, *map(len, photos)])
        rows = [slice(start, end) for start, end in pairwise(ends)]
        people = [sampled[own] for own in rows]
        evidence = [camera.between_people(sampled, rows)]
        if strangers is not None and len(strangers):
            others = cohort.profiles(strangers[_evenly(len(strangers), _STRANGERS)])
            evidence.append(camera.against_strangers(people, others))
        self._corrections = {camera.measure(pairs, tail) for pairs in evidence}

        small = max(map(len, evidence)) < camera.ENOUGH_PAIRS
        self._chances *= _SMALL_GALLERY_MARGIN if small else _MARGIN
        self.caution = None
        if small:
            self._corrections.add(camera.guess(people, tail))
            self.caution = _UNTESTED if self._corrections == {camera.Correction()} else _STRICT
        if not reference.calibrated:
            self.caution = UNCALIBRATED

    def __call__(self, scores: NDArray) -> NDArray:
        """The share of strangers whose best score in the gallery would reach each of ``scores``."""
        # One minus the chance of failing every try, in a form that keeps tiny rates' digits.
        return -np.expm1(self._chances * np.log1p(-np.minimum(self.of_pairs(scores), 1 - 1e-9)))

    def of_pairs(self, scores: NDArray) -> NDArray:
        """The share of strangers who would reach each of ``scores`` against one person."""
        undone = [correction.undo(scores, self._tail) for correction in self._corrections]
        return self._tail.share(np.min([scores, *undone], axis=0))


def sampled_people(count: int) -> list[int]:
    """Whose photos ``Rates`` needs, of ``count`` people."""
    return _evenly(count, _PEOPLE).tolist()


def _evenly(count: int, most: int) -> NDArray:
    """At most ``most`` of ``count`` indices, evenly spaced."""
    taken = min(count, most)
    return np.arange(taken) * count // taken
