"""Pairs and galleries drawn from the validation people, on which settings are compared."""

from dataclasses import dataclass

import numpy as np
from calibration import CHILD
from crops import Faces
from face_sets import age
from numpy.typing import NDArray

from eigenfaces.steps.decide.reference import unrelated_scores
from eigenfaces.steps.decide.resemblance import Evidence, Margins, allowance, gather
from eigenfaces.steps.decide.tail import Tail
from eigenfaces.steps.match.cohort import Cohort, Profiles, cross_scores
from eigenfaces.steps.match.people import templates
from eigenfaces.steps.project.projection import unit_length
from eigenfaces.training.projection import person_means

GROUPS = ("lfw", "cfp", "fiw", "children")
_TESTED = 4  # photos of each enrolled person
_STRANGERS = 300


@dataclass(frozen=True)
class Trial:
    """One gallery: each tested photo's best score and whether it is right, and the strangers'.

    ``with_twin`` is ``evidence`` once the first person is also enrolled under another name.
    """

    evidence: Evidence
    with_twin: Evidence
    known: NDArray
    right: NDArray
    strangers: NDArray


class Validation:
    """The validation faces at ``rows``. Methods take a vector for each of them."""

    def __init__(self, faces: Faces, rows: NDArray) -> None:
        photos = [faces.photos[row] for row in rows]
        young = [photo.set == "fgnet" and age(photo.path) < CHILD for photo in photos]
        self.groups = np.where(young, "children", [photo.set for photo in photos])
        self.people, self.families = faces.people[rows], faces.families[rows]

    def pairs(self, profiles: Profiles, group: str) -> tuple[NDArray, NDArray]:
        """The scores of a group's pairs: of one person, and of unrelated people."""
        rows = np.flatnonzero(self.groups == group)
        same = np.triu(self.people[rows, None] == self.people[rows], 1)
        own = profiles[rows]
        return cross_scores(own, own)[same], unrelated_scores(own, self.families[rows])

    def passed(self, profiles: Profiles) -> NDArray:
        """For each group, the share of one person's pairs above its 1% and 0.1%, averaged."""
        pairs = [self.pairs(profiles, group) for group in GROUPS]
        return np.array([np.mean(g[:, None] > np.quantile(d, [0.99, 0.999])) for g, d in pairs])

    def galleries(
        self, vectors: NDArray, cohort: Cohort, group: str, size: int, shots: int, room: float = 0
    ) -> list[Trial]:
        """``size`` unrelated people, or with 0 a whole family, from ``shots`` photos each.

        With ``room``, one sitting is imitated: each face is moved halfway to its person's mean, and
        then all of a trial's faces that far along one real change of photo.
        """
        rng, rows = np.random.default_rng(0), np.flatnonzero(self.groups == group)
        families: dict[int, list[NDArray]] = {}
        for person in np.unique(self.people[rows]):
            if len(own := rows[self.people[rows] == person]) > shots:
                families.setdefault(self.families[own[0]], []).append(own)
        chosen = [members for members in families.values() if len(members) > 2] * 6
        if size:
            one_each = [max(members, key=len) for members in families.values()]
            draws = (rng.permutation(len(one_each))[:size] for _ in range(max(12, 300 // size)))
            chosen = [[one_each[index] for index in draw] for draw in draws]
        trials, owners = [], np.unique(self.people, return_inverse=True)[1]
        faces = unit_length(vectors + person_means(vectors, owners)[owners]) if room else vectors
        for people in chosen:
            first, *rest = rng.permutation(people[0])
            change = vectors[first] - vectors[rest].mean(axis=0)
            moved = unit_length(faces + room * unit_length(change))
            people = [rng.permutation(own) for own in people]
            others = rows[~np.isin(self.families[rows], [self.families[own[0]] for own in people])]
            enrolled = [moved[own[:shots]] for own in people]
            means = templates(cohort, enrolled)
            evidence = [
                gather(cohort, templates(cohort, photos), photos, vectors[:0])
                for photos in (enrolled, [*enrolled, moved[people[0][-shots:]]])
            ]
            tested = [own[shots:][:_TESTED] for own in people]
            known, strangers = (
                cross_scores(cohort.profiles(moved[some]), means)
                for some in (np.concatenate(tested), rng.permutation(others)[:_STRANGERS])
            )
            right = known.argmax(axis=1) == np.repeat(range(len(people)), list(map(len, tested)))
            trials.append(Trial(*evidence, known.max(axis=1), right, strangers.max(axis=1)))
        return trials


def outcomes(trials: list[Trial], tail: Tail, margins: Margins, rate: float = 0.01) -> NDArray:
    """The shares named right, named wrong, and of strangers named."""
    right, wrong, strangers = [], [], []
    for trial in trials:
        bar = threshold(trial.evidence, tail, margins, rate)
        right.append((trial.known > bar) & trial.right)
        wrong.append((trial.known > bar) & ~trial.right)
        strangers.append(trial.strangers > bar)
    return np.array([np.concatenate(part).mean() for part in (right, wrong, strangers)])


def threshold(evidence: Evidence, tail: Tail, margins: Margins, rate: float = 0.01) -> float:
    """The score from which ``Rates`` gives at most ``rate``."""
    share = 1 - (1 - rate) ** (1 / len(evidence.least))
    return tail.score_at(share) + allowance(tail, evidence, margins)
