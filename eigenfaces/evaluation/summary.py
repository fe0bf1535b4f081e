"""An evaluation's figures and method in words, for the terminal and the report alike."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from eigenfaces.evaluation.identify import Identification
from eigenfaces.evaluation.lfw import VIEW_1_RATE
from eigenfaces.evaluation.metrics import Share
from eigenfaces.evaluation.pairs import PairResults
from eigenfaces.steps.decide.verdict import DEFAULT_RATE

Result: TypeAlias = Identification | PairResults

RANKS = 20
INTERVAL_NOTE = (
    "Intervals are 95%, from resampling people: they say what to expect of other people "
    "photographed like these, and are wide when there are few."
)
_CENTRE_NOTE = (
    "Where no face is found, the centre of the picture is taken, which is where LFW puts the face. "
    "A pair with an unreadable photo counts as wrong."
)
_VIEW_1_NOTE = (
    f"The threshold is the score that {VIEW_1_RATE:.0%} of pairs of the model's reference "
    "strangers reach. That rate was fixed beforehand, not tuned on these pairs."
)
_VIEW_2_NOTE = (
    "For each fold, the projection and the cohort are fitted to the people of eight other folds, "
    "and the threshold is set on the ninth. The aligner and the patch filters and prototypes, "
    "which learn no names, stay fixed, and the shipped ones have seen photos of many of these "
    'people. The closest LFW protocol is "unrestricted, label-free outside data".'
)


@dataclass(frozen=True)
class Figure:
    """``key`` names it in JSON and CSV. ``share`` is None if these photos cannot measure it."""

    key: str
    label: str
    share: Share | None


@dataclass(frozen=True)
class Summary:
    """``details`` are further JSON fields."""

    headline: str
    figures: list[Figure]
    notes: list[str]
    details: dict[str, Any]

    def record(self) -> dict[str, Any]:
        shares = {figure.key: figure.share for figure in self.figures}
        return {
            **{key: share and share.value for key, share in shares.items()},
            "intervals": {key: share and [share.low, share.high] for key, share in shares.items()},
            "counts": {key: share and [share.count, share.total] for key, share in shares.items()},
            **self.details,
        }


def summarise(result: Result) -> Summary:
    return _of_photos(result) if isinstance(result, Identification) else _of_pairs(result)


def _of_photos(result: Identification) -> Summary:
    attempts, limit = result.attempts, f"{100 * result.false_accept_rate:g}%"
    rank1, right, strangers = attempts.rank1, attempts.named_right, attempts.strangers_named
    many = result.people > 5
    figures = [
        Figure("rank1", "Right person nearest", rank1),
        Figure("rank5", "Among the five nearest", attempts.among_nearest(5) if many else None),
        Figure("named_right", "Named right", right),
        Figure("named_wrong", "Given a wrong name", attempts.named_wrong),
        Figure("strangers_named", "Strangers named", strangers),
        Figure(
            "named_right_at_1_percent",
            "Named right if 1% of strangers are",
            attempts.named_right_at(DEFAULT_RATE),
        ),
        Figure("no_face", "No face, or unreadable", attempts.no_face),
    ]
    people = f"{result.people:,} {'person' if result.people == 1 else 'people'}"
    headline = (
        f"With {people} enrolled, the right person is nearest in {rank1.value:.1%} of their other "
        f"photos. At a false-accept rate of {limit}, {right.value:.1%} are named right"
        + (f" and {strangers.value:.1%} of strangers are given a name." if strangers else ".")
    )
    details = {
        "people": result.people,
        "splits": len(result.rounds),
        "false_accept_rate": result.false_accept_rate,
        "rank_curve": attempts.rank_curve(min(result.people, RANKS)).tolist(),
        "skipped": [{"path": path, "reason": why} for path, why in result.skipped.items()],
        "failed": [{"path": path, "reason": why} for path, why in result.failed.items()],
    }
    return Summary(headline, figures, _photo_notes(result), details)


def _photo_notes(result: Identification) -> list[str]:
    notes = []
    if len(result.rounds) > 1:
        notes.append(
            f"The photos were split at random {len(result.rounds)} times, and a photo counts once "
            "for each split that tests it."
        )
    strangers = len({one.photo for one in result.attempts.strangers})
    if not strangers:
        notes.append("There were no strangers' faces, so how often they are named is not measured.")
    elif strangers < 1 / DEFAULT_RATE:
        notes.append("Fewer than 100 photos of strangers are too few to measure a rate of 1%.")
    if result.skipped:
        skipped = f"{len(result.skipped):,} of the photos to enrol"
        notes.append(f"Skipped {skipped}, as enroll would, for want of one clear face.")
    if result.failed:
        notes.append(
            "A known person's photo with no face counts as a miss. A stranger's is left out of the "
            "share of strangers named."
        )
    return notes


def _of_pairs(result: PairResults) -> Summary:
    accuracy, error = result.accuracy, result.standard_error
    figures = [
        Figure("accuracy", "Pairs decided right", accuracy),
        Figure("true_accepts", "One person, accepted", result.true_accepts),
        Figure("false_accepts", "Two people, accepted", result.false_accepts),
        Figure("no_face", "Pairs with a face not found", result.no_face),
    ]
    headline = f"Of {accuracy.total:,} pairs of photos, {accuracy.value:.2%} are decided right"
    if error is None:
        details: dict[str, Any] = {"threshold": result.folds[0].threshold}
        return Summary(f"{headline}.", figures, [_VIEW_1_NOTE, _CENTRE_NOTE], details)
    headline += f": the mean of {len(result.folds)} folds, with a standard error of {error:.2%}."
    details = {"standard_error": error, "folds": result.fold_accuracies}
    return Summary(headline, figures, [_VIEW_2_NOTE, _CENTRE_NOTE], details)
