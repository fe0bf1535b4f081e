"""Whether a face is named. Photos, videos, plots and reports all ask here."""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import NamedTuple

from eigenfaces.base.errors import EigenfacesError

DEFAULT_RATE = 0.01
#: A suggestion costs a glance to turn down, so this share of strangers may be given one.
#: On the validation people it recovers about half of the faces that were not named.
SUGGESTION_RATE = 0.1
# Two faces of one photo share a name only if this few pairs of different people are as alike.
_ONE_PERSON_RATE = 1e-4


class Verdict(Enum):
    NAMED = "named"
    SUGGESTED = "suggested"
    UNKNOWN = "unknown"


class Claim(NamedTuple):
    """A face's nearest person, its score, and the share of strangers who would score as high."""

    person: int
    score: float
    rate: float


def is_named(rate: float, allowed: float = DEFAULT_RATE) -> bool:
    """Whether a match that ``rate`` of strangers would equal is good enough."""
    return rate <= allowed


def is_likely(rate: float) -> bool:
    """Whether a match that is not named is still worth offering."""
    return rate <= SUGGESTION_RATE


def verdicts(
    claims: Sequence[Claim], allowed: float, pair_rate: Callable[[int, int], float]
) -> list[Verdict]:
    """For the faces of one photo, in which a person is seldom twice.

    A name goes to the face that scores best. Another face gets it too only if the two are clearly
    one person, as in a mirror or a collage: ``pair_rate`` of their places in ``claims`` says how
    many pairs of different people are as alike. Otherwise it falls back by one verdict.
    """
    results = [Verdict.UNKNOWN] * len(claims)
    holders: dict[int, list[int]] = {}
    for face in sorted(range(len(claims)), key=lambda face: -claims[face].score):
        person, _, rate = claims[face]
        named = is_named(rate, allowed)
        if not (named or is_likely(rate)):
            continue
        others = holders.setdefault(person, [])
        if others and all(pair_rate(face, other) > _ONE_PERSON_RATE for other in others):
            if named and is_likely(rate):
                results[face] = Verdict.SUGGESTED
        elif named:
            results[face] = Verdict.NAMED
            others.append(face)
        else:
            results[face] = Verdict.SUGGESTED
    return results


def check_rate(rate: float) -> None:
    if not 0 < rate <= 1:
        raise EigenfacesError(f"false_accept_rate must be above 0 and at most 1, not {rate}.")


def rounded_rate(rate: float) -> float:
    """Three significant figures, never 0. Decisions use this value, so they agree with it."""
    return float(f"{max(float(rate), 1e-30):.3g}")


def rounded_score(score: float) -> float:
    return round(float(score), 3)
