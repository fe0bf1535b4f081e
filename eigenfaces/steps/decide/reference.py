"""The reference strangers: people the model never fitted, who stand in for everyone else."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eigenfaces.steps.decide.tail import Tail, fit_tail
from eigenfaces.steps.match.cohort import Profiles, cross_scores


@dataclass(frozen=True, eq=False)
class Reference:
    """The ``tail`` of their scores with one another.

    A model trained on too few people is not ``calibrated``: its tail is of the people it fitted.
    """

    tail: Tail
    calibrated: bool


def unrelated_scores(profiles: Profiles, families: NDArray) -> NDArray:
    """The score of each pair of faces whose (n,) ``families``, or people, differ."""
    return cross_scores(profiles, profiles)[np.triu(families[:, None] != families)]


def fit_reference(profiles: Profiles, people: NDArray, *, unseen: bool) -> Reference:
    """From the profiles of (n,) ``people``; ``unseen`` says that the model fitted none of them."""
    return Reference(fit_tail(unrelated_scores(profiles, people)), unseen)
