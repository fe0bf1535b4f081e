"""Taking names from other programs' face tags, and handing ours on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from eigenfaces.base.errors import PhotoError
from eigenfaces.base.geometry import Box
from eigenfaces.base.progress import Progress, quietly
from eigenfaces.library.catalogue import Catalogue
from eigenfaces.library.regions import ADDED, ALREADY, CONFLICT, UNKNOWN
from eigenfaces.library.results import LibraryFace
from eigenfaces.photos import open_photo
from eigenfaces.photos.tags import Tag, read_tags, sidecars, write_tags
from eigenfaces.photos.tags.areas import same_place

REMOVED = "removed"
OUTCOMES = ADDED, ALREADY, CONFLICT, REMOVED

_BATCH = 200  # regions enrolled at a time, so that an import which is stopped keeps its work
_RESCAN = "it has changed or gone since the last scan. Scan again."


@dataclass(frozen=True)
class TagOutcome:
    """What became of one name. ``path`` is the photo of an import, or the sidecar of an export."""

    path: Path
    name: str
    outcome: str


@dataclass
class TagReport:
    """Each tag's outcome, and a message for each file or region that was ``skipped``."""

    tags: list[TagOutcome] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def count(self, outcome: str) -> int:
        """How many tags were "added", "already" there, in "conflict" or "removed"."""
        return sum(tag.outcome == outcome for tag in self.tags)


def import_tags(
    catalogue: Catalogue, dry_run: bool = False, progress: Progress = quietly
) -> TagReport:
    """Enrol the named regions of the library's photos. What the user decided here stands."""
    report, tagged = TagReport(), set(catalogue.tagged())
    # A sidecar may have come since the scan, and a photo that has changed may have gained tags.
    paths = [
        path
        for path in catalogue.files()
        if path in tagged or sidecars.existing(path) or _has_changed(catalogue, path)
    ]
    regions: list[tuple[Path, Box, str]] = []
    for number, path in enumerate(progress(paths, "Importing"), start=1):
        regions += _regions(catalogue, path, report.skipped)
        # A dry run is one batch, since only the batch remembers that a copy's face was named.
        if number == len(paths) or (len(regions) >= _BATCH and not dry_run):
            outcomes = catalogue.name_regions(regions, dry_run=dry_run)
            for (photo, _, name), outcome in zip(regions, outcomes, strict=True):
                if outcome == UNKNOWN:
                    report.skipped.append(f"{photo}: the region of {name} cannot be enrolled.")
                else:
                    report.tags.append(TagOutcome(photo, name, outcome))
            regions = []
    return report


def export_tags(
    catalogue: Catalogue, dry_run: bool = False, progress: Progress = quietly
) -> TagReport:
    """Write the confirmed names into a sidecar beside each of their photos, and each copy."""
    report = TagReport()
    named = {
        face.path
        for person in catalogue.people().items
        for face in catalogue.faces_of(person.name, confirmed=True).items
        if face.photo
    }
    for path in progress(catalogue.files(), "Exporting"):
        photo = catalogue.photo_at(path)
        if photo is None:
            if path in named:
                report.skipped.append(f"{path}: {_RESCAN}")
        elif photo.path in named or sidecars.existing(path):
            try:
                report.tags += _export(catalogue, path, photo.faces, dry_run)
            except PhotoError as error:
                if photo.path in named:  # or else the sidecar is no business of ours
                    report.skipped.append(str(error))
    return report


def _has_changed(catalogue: Catalogue, path: Path) -> bool:
    return catalogue.index.photo_in(path) is None and path.is_file()


def _regions(catalogue: Catalogue, path: Path, skipped: list[str]) -> list[tuple[Path, Box, str]]:
    try:
        tags, problems = read_tags(open_photo(path))
    except PhotoError as error:
        tags, problems = [], [str(error)]
    skipped += problems
    if not tags:
        return []
    if (photo := catalogue.photo_at(path)) is None:
        skipped.append(f"{path}: {_RESCAN}")
        return []
    return [(path, _placed(tag, photo.faces), tag.name) for tag in tags]


def _placed(tag: Tag, faces: Iterable[LibraryFace]) -> Box:
    """Where the standard puts the tag, unless only its upright reading is on a face."""
    for box in (tag.box, tag.box_if_upright):
        if any(same_place(box, face.box) for face in faces):
            return box
    return tag.box


def _export(
    catalogue: Catalogue, path: Path, faces: Iterable[LibraryFace], dry_run: bool
) -> Iterator[TagOutcome]:
    def is_withdrawn(name: str, box: Box) -> bool:
        return catalogue.name_regions([(path, box, name)], dry_run=True) == [CONFLICT]

    confirmed = [(face.name, face.box) for face in faces if face.name and face.confirmed]
    done = write_tags(open_photo(path), confirmed, is_withdrawn=is_withdrawn, dry_run=dry_run)
    names = done.added, done.already, done.conflicts, done.removed
    for outcome, some in zip(OUTCOMES, names, strict=True):
        yield from (TagOutcome(done.sidecar, name, outcome) for name in some)
