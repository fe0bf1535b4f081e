"""A scan: list the folders, search what is new, drop what is gone, and group the faces.

It saves every second and starts from what the index holds, so one that was killed is simply run
again. Nothing is dropped until the end, when every photo that only moved has been met.
"""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

import numpy as np

from eigenfaces.base.errors import GalleryError
from eigenfaces.base.threads import map_in_order
from eigenfaces.library.following import Follower
from eigenfaces.library.missed import adopt_enrolled
from eigenfaces.library.regrouping import regroup
from eigenfaces.library.results import ScanProgress, ScanReport, Unread
from eigenfaces.library.searching import Reading, Searcher
from eigenfaces.library.survey import Survey, survey, unreachable
from eigenfaces.pipeline import Pipeline
from eigenfaces.storage.index import Search
from eigenfaces.storage.index_changes import File, changing

_SECONDS_A_COMMIT = 1.0
_REST = (
    10  # a live scan searches this many times as long as it took to group, before it groups again
)


class _Stopped(Exception):
    pass


@dataclass
class Scan:
    """One run. ``Catalogue.scan`` explains the settings."""

    follower: Follower
    jobs: int | None = None
    scheduler: str | None = None
    progress: Callable[[ScanProgress], None] | None = None
    stop: Event | None = None
    live: bool = False

    report: ScanReport = field(default_factory=ScanReport)
    _fresh: set[int] = field(default_factory=set)  # photos that this run searched
    _arrived: list[tuple[int, Path]] = field(default_factory=list)  # known photos in new files
    _replaced: set[int] = field(default_factory=set)  # photos whose file now holds another
    _next_grouping: float = 0.0

    def run(
        self, folders: Iterable[Path], detector: str | None, min_face: int | None
    ) -> ScanReport:
        index = self.follower.index
        recorded = index.folders()
        roots = self._roots(folders, recorded, detector, min_face)
        if not roots:
            return self.report
        described = self.follower.described()
        # A bad setting fails here, before it is recorded.
        new = {root: search for root, search in roots.items() if recorded.get(root) != search}
        pipelines = {search: Pipeline(described.model, *search) for search in {*new.values()}}
        with changing(index) as change:
            for root, search in new.items():
                change.set_folder(root, search)
        with suppress(_Stopped):
            self._tell(ScanProgress("listing"))
            if index.state().model != described.fingerprint:
                self._describe_again()
            asked = detector is not None or min_face is not None
            redo = {search: index.searched_otherwise(search) for search in roots.values() if asked}
            found = survey(index, roots, recorded, redo)
            self.report.skipped += found.skipped
            self.report.unreachable += found.unreachable
            done, total = 0, sum(map(len, found.waiting.values()))
            for search, files in found.waiting.items():
                pipeline = pipelines.get(search) or Pipeline(described.model, *search)
                known = index.digests(without=redo.get(search, ()))
                for some in _originals_first(files):
                    self._search(Searcher(pipeline, search, known), some, found, done, total)
                    done += len(some)
            self._finish(found)
            adopt_enrolled(self.follower)
            regroup(self.follower, lambda *count: self._tell(ScanProgress("grouping", *count)))
        with self.follower.current():
            pass
        self.follower.save()
        return self.report

    def _roots(
        self,
        folders: Iterable[Path],
        recorded: dict[Path, Search | None],
        detector: str | None,
        min_face: int | None,
    ) -> dict[Path, Search]:
        """The folders that can be reached, with the settings given or else their earlier ones."""
        scanned = {folder: search for folder, search in recorded.items() if search}
        named = [Path(os.path.realpath(os.path.expanduser(one))) for one in folders]  # noqa: PTH111
        if not (named or scanned):
            raise GalleryError("No folder has been scanned yet. Say which to scan.")
        within = (one for one in scanned if not named or any(f in one.parents for f in named))
        roots = {}
        for root in dict.fromkeys([*named, *within]):
            before = next((scanned[one] for one in (root, *root.parents) if one in scanned), None)
            if os.path.isdir(root):  # noqa: PTH112 (Path.is_dir raises where permission is denied)
                usual = before or Search()
                floor = usual.min_face if min_face is None else min_face
                roots[root] = Search(str(detector or usual.detector), floor)
            elif root in scanned:
                self.report.unreachable.append(unreachable(root, "the folder is not there"))
            else:
                cause = "this is not a folder." if os.path.lexists(root) else "no such folder."
                self.report.unreachable.append(Unread(root, cause))
        return roots

    def _describe_again(self) -> None:
        self.follower.described().describe_again(
            lambda *count: self._tell(ScanProgress("describing", *count)), self.jobs
        )

    def _search(
        self, searcher: Searcher, files: Sequence[File], found: Survey, done: int, total: int
    ) -> None:
        paths = (file.path for file in files)
        readings = map_in_order(
            searcher, paths, jobs=self.jobs, scheduler=self.scheduler, pickles=True
        )
        batch, due = [], time.monotonic() + _SECONDS_A_COMMIT
        self._tell(ScanProgress("searching", done, total))
        with closing(readings):  # type: ignore[type-var]
            for count, read in enumerate(zip(files, readings, strict=True), start=1):
                batch.append(read)
                stopping = self.stop and self.stop.is_set()
                if count == len(files) or stopping or time.monotonic() >= due:
                    self._commit(searcher, batch, found)
                    if self.live and not stopping:
                        self._group_so_far()
                    batch, due = [], time.monotonic() + _SECONDS_A_COMMIT
                self._tell(ScanProgress("searching", done + count, total))

    def _commit(self, searcher: Searcher, batch: list[tuple[File, Reading]], found: Survey) -> None:
        report, model = self.report, searcher.pipeline.model
        faces = [face for _, read in batch if read.photo for face in read.photo.faces]
        vectors = np.array([face.vector for face in faces]).reshape(-1, model.dimensions)
        profiles = iter(model.cohort.profiles(vectors).packed())
        with changing(self.follower.index) as change:
            for file, (digest, seen, error) in batch:
                own = [next(profiles) for _ in seen.faces] if seen else []
                before = found.known.get(os.fsencode(file.path), (0, 0, None))[2]
                photo = change.photo_id(digest, seen.search if seen else None)
                if photo is None and seen:
                    was_here = before or change.photo_id(digest)
                    photo = change.put_photo(seen, own, file, model.fingerprints[0])
                    self._fresh.add(photo)
                    searcher.known.add(digest)
                    report.changed += bool(was_here)
                    report.added += not was_here
                    report.faces += len(own)
                    report.tagged += seen.tagged
                elif photo is None:
                    reason = error or "another command dropped it meanwhile. Scan again."
                    report.skipped.append(Unread(file.path, reason))
                    continue
                elif photo == before:
                    found.unchanged.add(photo)
                else:
                    self._arrived.append((photo, file.path))
                if before and before != photo:
                    self._replaced.add(before)
                change.put_file(file, photo)

    def _group_so_far(self) -> None:
        if (started := time.monotonic()) >= self._next_grouping:
            regroup(self.follower, lambda done, total: self._check_stop())
            self._next_grouping = (now := time.monotonic()) + _REST * (now - started)

    def _finish(self, found: Survey) -> None:
        """Drop what is gone, and tell photos that moved from those that were copied."""
        index, report = self.follower.index, self.report
        with changing(index) as change:
            for folder, paths in found.emptied.items():
                if index.photos_only_at(paths):
                    report.unreachable.append(unreachable(folder, "the folder has no photos now"))
                else:
                    found.gone += paths
            left = self._replaced | {found.known[path][2] for path in found.gone}
            shown, moved = index.photos(photo for photo, _ in self._arrived), set()
            for photo, path in self._arrived:
                if photo in moved or photo not in shown:
                    report.copies += 1
                elif not os.path.lexists(shown[photo].path):  # perhaps in a folder not scanned now
                    change.show_at(photo, path)
                    moved.add(photo)
                elif photo in left:
                    moved.add(photo)
                else:
                    report.copies += 1
            change.drop_files(found.gone)
            report.removed = len(set(change.tidy()) - self._replaced)
        report.moved = len(moved - self._fresh)
        report.unchanged = len(found.unchanged - moved - self._fresh)

    def _tell(self, progress: ScanProgress) -> None:
        if self.progress:
            self.progress(progress)
        self._check_stop()

    def _check_stop(self) -> None:
        if self.stop and self.stop.is_set():
            raise _Stopped


def _originals_first(files: Sequence[File]) -> Iterator[list[File]]:
    """Likely copies wait for a second round, whose workers all know the first one's hashes."""
    rounds: tuple[list[File], list[File]] = [], []
    met = set()
    for file in files:
        rounds[(file.size, file.path.name) in met].append(file)
        met.add((file.size, file.path.name))
    return filter(None, rounds)
