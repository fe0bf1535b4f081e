"""Enrol and recognise as the commands do, in memory, and keep every score."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from eigenfaces.base.errors import DatasetError
from eigenfaces.base.progress import Progress, quietly
from eigenfaces.evaluation.attempts import Attempt, Attempts
from eigenfaces.evaluation.metrics import rank_of
from eigenfaces.evaluation.splits import Split, by_person
from eigenfaces.pipeline import Pipeline
from eigenfaces.steps.decide.verdict import DEFAULT_RATE, is_named, rounded_score


@dataclass(frozen=True)
class Subjects:
    """The first face's vector in each photo that has one, and what is wrong with any photo."""

    vectors: dict[Path, NDArray] = field(default_factory=dict)
    unclear: set[Path] = field(default_factory=set)
    errors: dict[Path, str] = field(default_factory=dict)

    def status(self, path: Path) -> str:
        """As ``recognize`` words it."""
        return "ok" if path in self.vectors else "error" if path in self.errors else "no_face"

    def problem(self, path: Path) -> str | None:
        """Why ``enroll`` would skip the photo, if it would."""
        if path in self.errors:
            return self.errors[path].removeprefix(f"{path}: ")
        if path not in self.vectors:
            return "no face found"
        return "several faces and none stands out" if path in self.unclear else None


@dataclass(frozen=True)
class Round:
    """One split's outcome. Each attempt has a row of ``scores`` against ``people``, or of NaN."""

    people: dict[str, list[Path]]
    attempts: list[Attempt]
    scores: NDArray
    caution: str | None


@dataclass(frozen=True)
class Identification:
    """``skipped`` photos could not be enrolled; ``failed`` ones gave no face to recognise."""

    pipeline: Pipeline
    false_accept_rate: float
    subjects: Subjects
    rounds: list[Round]
    attempts: Attempts
    skipped: dict[Path, str]
    failed: dict[Path, str]

    @property
    def people(self) -> int:
        """How many were enrolled at once."""
        return max(len(one.people) for one in self.rounds)

    @property
    def errors(self) -> list[str]:
        return list(self.subjects.errors.values())

    @property
    def cautions(self) -> list[str]:
        return sorted({one.caution for one in self.rounds if one.caution})

    @property
    def warnings(self) -> list[str]:
        """The cautions, and each readable photo that was of no use."""
        unused = (self.failed | self.skipped).items()
        readable = [f"{path}: {why}" for path, why in unused if path not in self.subjects.errors]
        return readable + self.cautions

    def score_rows(self) -> Iterator[dict[str, object]]:
        """Each attempt against each enrolled person, or one row with no score if it failed."""
        for number, one in enumerate(self.rounds, 1):
            for attempt, scores in zip(one.attempts, one.scores, strict=True):
                status = self.subjects.status(attempt.photo)
                rivals = zip(one.people, scores.tolist(), strict=True)
                for name, score in rivals if attempt.nearest else [(None, None)]:
                    yield {
                        "split": number,
                        "path": attempt.photo,
                        "person": attempt.person,
                        "stranger": not attempt.known,
                        "status": status,
                        "enrolled": name,
                        "score": score and rounded_score(score),
                        "named": attempt.named and name == attempt.nearest,
                    }


def identify(
    pipeline: Pipeline,
    splits: Sequence[Split],
    false_accept_rate: float = DEFAULT_RATE,
    *,
    jobs: int | None = None,
    progress: Progress = quietly,
) -> Identification:
    """Each photo is read once, however many splits it is in."""
    enrolled = dict.fromkeys(path for split in splits for _, path in split.enrolled)
    probes = dict.fromkeys(path for split in splits for _, path in split.known + split.strangers)
    subjects = _read(pipeline, list(enrolled | probes), jobs, progress)
    rounds = [_round(pipeline, subjects, split, false_accept_rate) for split in splits]
    if not any(one.people for one in rounds):
        first = next(iter(enrolled))
        raise DatasetError(
            f"None of the photos to enrol can be used, such as {first}: {subjects.problem(first)}"
        )
    problems = {path: why for path in enrolled | probes if (why := subjects.problem(path))}
    return Identification(
        pipeline,
        false_accept_rate,
        subjects,
        rounds,
        Attempts([attempt for one in rounds for attempt in one.attempts]),
        skipped={path: why for path, why in problems.items() if path in enrolled},
        failed={p: why for p, why in problems.items() if p in probes and p not in subjects.vectors},
    )


def _read(pipeline: Pipeline, paths: list[Path], jobs: int | None, progress: Progress) -> Subjects:
    subjects = Subjects()
    scans = pipeline.scan_all(progress(paths, "Reading photos"), jobs=jobs)
    for path, scan in zip(paths, scans, strict=True):
        if scan.error:
            subjects.errors[path] = scan.error
        elif scan.faces:
            subjects.vectors[path] = scan.faces[0].vector
            if not scan.has_subject:
                subjects.unclear.add(path)
    return subjects


def _round(pipeline: Pipeline, subjects: Subjects, split: Split, limit: float) -> Round:
    people = by_person([photo for photo in split.enrolled if not subjects.problem(photo[1])])
    probes = [(*photo, True) for photo in split.known] + [(*p, False) for p in split.strangers]
    attempts = [Attempt(path, name, known) for name, path, known in probes]
    scores = np.full((len(probes), len(people)), np.nan, np.float32)
    rows = [row for row, attempt in enumerate(attempts) if attempt.photo in subjects.vectors]
    if not (people and rows):
        return Round(people, attempts, scores, None)

    matcher = pipeline.model.matcher(
        [np.array([subjects.vectors[p] for p in own]) for own in people.values()]
    )
    vectors = np.array([subjects.vectors[attempts[row].photo] for row in rows])
    scores[rows] = matcher.scores(vectors)
    names, columns = list(people), {name: column for column, name in enumerate(people)}
    for row, match in zip(rows, matcher.match(vectors), strict=True):
        name, path, known = probes[row]
        rank = rank_of(scores[row], columns[name]) if name in columns else np.inf
        named = is_named(match.false_accept_rate, limit)
        attempts[row] = Attempt(path, name, known, names[match.person], match.score, named, rank)
    return Round(people, attempts, scores, matcher.rates.caution)
