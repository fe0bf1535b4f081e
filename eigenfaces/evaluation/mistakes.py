"""The worst mistakes of an evaluation, each with the faces that explain it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from eigenfaces.evaluation.attempts import Attempt
from eigenfaces.evaluation.identify import Identification, Round
from eigenfaces.evaluation.pairs import PairResults
from eigenfaces.evaluation.summary import Result

T = TypeVar("T")

_OF_EACH_KIND = 6


@dataclass(frozen=True)
class Shown:
    photo: Path
    role: str
    person: str


@dataclass(frozen=True)
class Mistake:
    verdict: str
    score: float
    faces: list[Shown]


def worst_mistakes(result: Result) -> dict[str, list[Mistake]]:
    """A few of each kind that occurred, the most confident first, by a title for the kind."""
    kinds = _of_photos(result) if isinstance(result, Identification) else _of_pairs(result)
    return {title: mistakes for title, mistakes in kinds.items() if mistakes}


def _of_photos(result: Identification) -> dict[str, list[Mistake]]:
    scored = [(a, one) for one in result.rounds for a in one.attempts if a.nearest is not None]
    scored.sort(key=lambda item: -item[0].score)

    def worst(is_kind: Callable[[Attempt], bool], order: int = 1) -> list[Mistake]:
        found = (item for item in scored[::order] if is_kind(item[0]))
        return [_explain(result, *item) for item in _first(found, lambda item: item[0].photo)]

    return {
        "Nearest to the wrong person": worst(lambda a: a.known and not a.right),
        "Strangers given a name": worst(lambda a: not a.known and a.named),
        "Nearest to the right person, but left unknown": worst(
            lambda a: a.right and not a.named, order=-1
        ),
    }


def _explain(result: Identification, attempt: Attempt, split: Round) -> Mistake:
    vectors = result.subjects.vectors
    faces = [Shown(attempt.photo, "Photo of" if attempt.known else "Stranger", attempt.person)]
    rivals = {attempt.nearest: "Nearest"}
    if attempt.known:
        rivals.setdefault(attempt.person, "Should be")
    for name, role in rivals.items():
        if name is not None and name in split.people:
            closest = max(split.people[name], key=lambda p: vectors[p] @ vectors[attempt.photo])
            faces.append(Shown(closest, role, name))
    return Mistake("Named" if attempt.named else "Left unknown", attempt.score, faces)


def _of_pairs(result: PairResults) -> dict[str, list[Mistake]]:
    wrong = [
        (fold.pairs[row], float(fold.scores[row]))
        for fold in result.folds
        for row in np.flatnonzero(~fold.right & ~np.isnan(fold.scores))
    ]
    wrong.sort(key=lambda item: item[1])

    def worst(same: bool) -> list[Mistake]:
        found = (item for item in wrong[:: 1 if same else -1] if item[0].same == same)
        return [
            Mistake(
                "Rejected" if same else "Accepted",
                score,
                [
                    Shown(result.folder / photo, "Photo of", name)
                    for photo, name in zip((pair.first, pair.second), pair.people, strict=True)
                ],
            )
            for pair, score in _first(found, lambda item: item[0])
        ]

    return {"Two people taken for one": worst(False), "One person taken for two": worst(True)}


def _first(items: Iterable[T], key: Callable[[T], object]) -> Iterator[T]:
    """The first few with different keys, since repeated splits repeat their mistakes."""
    firsts: dict[object, T] = {}
    for item in items:
        firsts.setdefault(key(item), item)
    return islice(firsts.values(), _OF_EACH_KIND)
