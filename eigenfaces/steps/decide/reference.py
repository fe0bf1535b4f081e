"""The reference strangers: people the model never fitted, who stand in for everyone else."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eigenfaces.steps.decide.tail import Tail, fit_tail
from eigenfaces.steps.match.cohort import Profiles, cross_scores

_ANCHOR = 0.05  # the rate at which a gallery is measured: low, yet with enough strangers above it
_ENROLLED = 1e-6  # a rate so low that the stranger must be in the gallery


@dataclass(frozen=True, eq=False)
class Reference:
    """One profile for each stranger, and the ``tail`` of their scores with one another.

    A model trained on too few people has no profiles, and a tail from the people it fitted.
    """

    profiles: Profiles
    tail: Tail

    @property
    def calibrated(self) -> bool:
        return len(self.profiles) > 0

    def chances(self, scores: NDArray) -> float:
        """How many independent tries a stranger in effect has at some people.

        ``scores`` is (strangers, people). It is about one try each, but more at a person with many
        photos, whose mean is a more typical face, and fewer at people who resemble each other.
        """
        best, people = scores.max(axis=1), scores.shape[1]
        # Whoever enrols LFW itself enrols some of these strangers, who then are none.
        best = best[self.tail.share(best) * people > _ENROLLED]
        if len(best) < 1 / _ANCHOR:
            return float(people)
        return float(-np.log1p(-_ANCHOR) / self.tail.share(np.quantile(best, 1 - _ANCHOR)))


def fit_reference(profiles: Profiles, people: NDArray, *, unseen: bool) -> Reference:
    """From the profiles of (n,) ``people``; ``unseen`` says that the model fitted none of them."""
    different = np.triu(people[:, None] != people)
    tail = fit_tail(cross_scores(profiles, profiles)[different])
    return Reference(profiles if unseen else profiles[:0], tail)
