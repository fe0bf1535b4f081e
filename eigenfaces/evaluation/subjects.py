"""Read each photo once, and keep a row of numbers for the face that it is a photo of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from numpy.typing import NDArray

from eigenfaces.base.errors import DatasetError
from eigenfaces.base.progress import Progress
from eigenfaces.evaluation.splits import Labelled, Split
from eigenfaces.pipeline import FoundFace, Pipeline
from eigenfaces.steps.decide.judge import POOR


class BareFace(NamedTuple):
    """All that naming needs of a face."""

    vector: NDArray
    nameable: bool


@dataclass(frozen=True)
class Subjects:
    """The first face's vector in each photo that has one, and what is wrong with any photo.

    ``faces`` has the others too, since one of them may take the first one's name.
    """

    vectors: dict[Path, NDArray] = field(default_factory=dict)
    faces: dict[Path, list[BareFace]] = field(default_factory=dict)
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
        if path in self.unclear:
            return "several faces and none stands out"
        return POOR if path in self.faces and not self.faces[path][0].nameable else None

    def usable(self, split: Split) -> Split:
        """Without what ``enroll`` would skip, or the tested photos whose label could be anyone's.

        A tested photo with no face stays, and will count as a failure.
        """

        def tested(photos: Labelled) -> Labelled:
            return [one for one in photos if split.centred or one[1] not in self.unclear]

        enrolled = [one for one in split.enrolled if not self.problem(one[1])]
        return Split(enrolled, tested(split.known), tested(split.strangers))

    def unused(self, splits: Sequence[Split]) -> tuple[dict[Path, str], dict[Path, str]]:
        """The photos that are skipped, and the tested ones with no face, each with the reason.

        Raises if nothing is left to enrol, or nothing to test.
        """
        skipped, failed, usable = {}, {}, list(map(self.usable, splits))
        for split, left in zip(splits, usable, strict=True):
            kept, tested = set(left.photos), {path for _, path in left.known + left.strangers}
            for path in split.photos:
                if path not in kept:
                    skipped[path] = self.problem(path) or ""
                elif path in tested and path not in self.vectors:
                    failed[path] = self.problem(path) or ""
        for part, verb in (("enrolled", "enrol"), ("known", "test")):
            if not any(getattr(left, part) for left in usable):
                _, first = getattr(splits[0], part)[0]
                raise DatasetError(
                    f"None of the photos to {verb} can be used, such as {first}: {skipped[first]}"
                )
        return skipped, failed

    def warnings(self, unused: dict[Path, str]) -> list[str]:
        """For those that could be read. The others are errors."""
        return [f"{path}: {why}" for path, why in unused.items() if path not in self.errors]


def photos_in(splits: Sequence[Split]) -> list[Path]:
    return list(dict.fromkeys(path for split in splits for path in split.photos))


def read_subjects(
    pipeline: Pipeline,
    paths: Sequence[Path],
    keep: Callable[[FoundFace], NDArray],
    jobs: int | None,
    progress: Progress,
) -> Subjects:
    subjects = Subjects()
    scans = pipeline.scan_all(progress(paths, "Reading photos"), jobs=jobs)
    for path, scan in zip(paths, scans, strict=True):
        if scan.error:
            subjects.errors[path] = scan.error
        elif scan.faces:
            subjects.vectors[path] = keep(scan.faces[0])
            subjects.faces[path] = [BareFace(face.vector, face.nameable) for face in scan.faces]
            if not scan.has_subject:
                subjects.unclear.add(path)
    return subjects
