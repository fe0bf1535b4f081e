"""The verdicts on one photo's faces. ``recognize``, its picture and its evaluation all ask here."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from numpy.typing import NDArray

from eigenfaces.steps.decide.matcher import Match, Matcher
from eigenfaces.steps.decide.verdict import Claim, Verdict, is_named, verdicts

POOR = "the face is too small, turned or covered to be told from others"
_OUTDONE = "another face in the photo is more like that person"


class Seen(Protocol):
    @property
    def vector(self) -> NDArray: ...
    @property
    def nameable(self) -> bool: ...


class Judgement(NamedTuple):
    """``doubt`` says what, besides its score, kept a face from being named."""

    verdict: Verdict
    false_accept_rate: float
    doubt: str | None


def judge(
    matcher: Matcher, faces: Sequence[Seen], matches: Sequence[Match], allowed: float
) -> list[Judgement]:
    """``matches`` are those of the ``faces``, which share a photo."""

    def pair_rate(one: int, other: int) -> float:
        return matcher.pair_rate(faces[one].vector, faces[other].vector)

    # Nothing is known of how strangers score with a face that is too poor, so any may.
    claims = [
        Claim(match.person, match.score, match.false_accept_rate if face.nameable else 1.0)
        for face, match in zip(faces, matches, strict=True)
    ]
    judgements = []
    for face, claim, verdict in zip(
        faces, claims, verdicts(claims, allowed, pair_rate), strict=True
    ):
        doubt = None
        if verdict is not Verdict.NAMED and is_named(claim.rate, allowed):
            doubt = _OUTDONE
        elif verdict is not Verdict.NAMED and not face.nameable:
            doubt = POOR
        judgements.append(Judgement(verdict, claim.rate, doubt))
    return judgements
