"""The first stage of a scan: which files are new, changed or gone. No photo is opened."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from eigenfaces.library.results import Unread
from eigenfaces.photos.search import photos_by_folder
from eigenfaces.storage.index import Index, Search
from eigenfaces.storage.index_changes import File, inside

_IF_GONE = "Nothing was dropped. If it is gone for good, forget the folder."


@dataclass
class Survey:
    """``known`` is what the index says of each file: its size, time changed, and photo."""

    known: dict[bytes, tuple[int, int, int]]
    #: The files that must be read, by how they are to be searched.
    waiting: dict[Search, list[File]] = field(default_factory=dict)
    #: The photos whose files are as they were.
    unchanged: set[int] = field(default_factory=set)
    gone: list[bytes] = field(default_factory=list)
    #: Folders that held photos and now hold none, as the mount point of an unplugged disk would.
    emptied: dict[Path, list[bytes]] = field(default_factory=dict)
    skipped: list[Unread] = field(default_factory=list)
    unreachable: list[Unread] = field(default_factory=list)


def survey(
    index: Index,
    roots: Mapping[Path, Search],
    others: Iterable[Path],
    redo: Mapping[Search, set[int]],
) -> Survey:
    """Look through ``roots``, but not the ``others`` in them, which are separate or forgotten.

    The photos in ``redo`` count as changed where they are to be searched in that way.
    """
    found = Survey(index.files())
    unseen = dict(found.known)
    for root, search in roots.items():
        beyond = [other for other in {*roots, *others} if root in other.parents]
        closed = [*map(inside, beyond)]
        met = _walk(found, unseen, root, search, closed, redo.get(search, set()))
        prefix, kept = inside(root), tuple(closed)
        missing = [path for path in unseen if path.startswith(prefix) and not path.startswith(kept)]
        if met or any(other in roots for other in beyond):
            found.gone += _not_behind_dead_links(missing, root)
        elif missing:
            found.emptied[root] = missing
    return found


def unreachable(folder: Path, cause: str) -> Unread:
    return Unread(folder, f"{cause}. Is its disk unplugged? {_IF_GONE}")


def _walk(
    found: Survey,
    unseen: dict[bytes, tuple[int, int, int]],
    root: Path,
    search: Search,
    closed: list[bytes],
    redo: set[int],
) -> int:
    """Returns how many files it met, and adds the folders it cannot list to ``closed``."""
    met, beyond, waiting = 0, tuple(closed), []
    for folder, names in photos_by_folder(root):
        prefix = inside(folder)
        if prefix.startswith(beyond):
            continue
        if names is None:
            closed.append(prefix)
            if folder == root:
                found.unreachable.append(unreachable(root, "the folder cannot be read"))
            else:
                found.skipped.append(Unread(folder, "the folder cannot be read."))
            continue
        met += len(names)
        # Plain bytes, since making a Path for each file would take longer than all the rest.
        for name in names:
            path = prefix + os.fsencode(name)
            before = unseen.pop(path, None)
            try:
                status = os.stat(path)  # noqa: PTH116
            except OSError as error:
                found.skipped.append(Unread(folder / name, f"{error.strerror}.".lower()))
                continue
            now = status.st_size, status.st_mtime_ns
            if before and before[:2] == now and before[2] not in redo:
                found.unchanged.add(before[2])
            else:
                waiting.append(File(folder / name, *now))
    if waiting:
        found.waiting.setdefault(search, []).extend(
            sorted(waiting, key=lambda file: str(file.path))
        )
    return met


def _not_behind_dead_links(missing: list[bytes], root: Path) -> list[bytes]:
    """A link that leads nowhere may lead to a disk that is unplugged."""
    folders = {os.path.dirname(path) for path in missing}  # noqa: PTH120
    above = {one for folder in folders for one in Path(os.fsdecode(folder), "_").parents}
    links = (one for one in above if root in one.parents and os.path.islink(one))  # noqa: PTH114
    dead = tuple(inside(link) for link in links if not os.path.exists(link))  # noqa: PTH110
    return [path for path in missing if not path.startswith(dead)]
