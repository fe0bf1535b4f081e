"""Finding the photos in folders, among everything else that collects there."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from eigenfaces.photos import formats

# Thumbnails and deleted files kept by NAS boxes, macOS archives, Windows and fsck.
_SYSTEM_FOLDERS = {
    "@eadir",
    "@recycle",
    "#recycle",
    "#snapshot",
    "__macosx",
    "$recycle.bin",
    "system volume information",
    "lost+found",
}
# What travels with photos, and need not be reported when it cannot be opened.
_COMPANION_SUFFIX = re.compile(r"\.(xmp|aae|json|xml|txt|ini|db|mov|mp4|m4v|avi|mkv|mts)", re.I)


def find_photos(paths: Iterable[Path], exclude: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield each named file, and the photos anywhere under each named folder, lazily.

    Whatever may be a photo but cannot be read comes too, so that `open_photo` reports it.
    The search does not enter the ``exclude`` folders, which need not exist yet.
    """
    excluded = {os.path.realpath(folder) for folder in exclude}
    searched: set[str] = set()
    named: set[tuple[str, str]] = set()
    for path in map(Path, paths):
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where permission is denied)
            for real_folder, photo in _walk(path, excluded, searched):
                if (real_folder, photo.name) not in named:
                    yield photo
        else:
            real_folder = os.path.realpath(path.parent)
            named.add((real_folder, path.name))
            if real_folder not in searched or not _was_found(path):
                yield path


def _walk(root: Path, excluded: set[str], searched: set[str]) -> Iterator[tuple[str, Path]]:
    """Each folder's photos and then its subfolders', with the real path of the folder."""
    real_root = Path(os.path.realpath(root))
    pending = [(root, str(real_root))]  # not recursion, whose depth is limited
    while pending:
        folder, real = pending.pop()
        if real in searched:
            continue
        searched.add(real)
        try:
            files, folders = _listing(folder)
        except OSError:
            yield real, folder
            continue
        for photo in _photos_among(folder, files):
            yield real, photo
        for name in reversed(folders):
            target = os.path.realpath(Path(real, name))
            is_link = target != str(Path(real, name))
            if target not in excluded and not (is_link and _leads_back(Path(target), real_root)):
                pending.append((folder / name, target))


def _leads_back(target: Path, root: Path) -> bool:
    """Whether a link goes above ``root``, or to a folder that is found under its own name."""
    if target.is_relative_to(root):
        return not any(map(_is_clutter, target.relative_to(root).parts))
    return root.is_relative_to(target)


def _listing(folder: Path) -> tuple[list[str], list[str]]:
    """The names of the files and of the folders in ``folder``, in order, without clutter."""
    files: list[str] = []
    folders: list[str] = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if not _is_clutter(entry.name):
                try:
                    is_folder = entry.is_dir()
                except OSError:  # a link that loops, or leads somewhere forbidden
                    is_folder = False
                (folders if is_folder else files).append(entry.name)
    from natsort import natsort_keygen, ns  # slow to import, and one photo needs no listing

    # 2.jpg before 10.jpg. The first sort settles ties, such as a.jpg and A.jpg.
    order = natsort_keygen(alg=ns.IGNORECASE)
    return sorted(sorted(files), key=order), sorted(sorted(folders), key=order)


def _is_clutter(name: str) -> bool:
    if name.startswith("."):
        return not _is_icloud_photo(name)
    name = name.lower()
    return name in _SYSTEM_FOLDERS or name.endswith(".thm")  # a video's thumbnail, in JPEG


def _is_icloud_photo(name: str) -> bool:
    """macOS leaves ".a.jpg.icloud" in place of a photo that it has moved off the disk."""
    return name.endswith(".icloud") and formats.is_photo_suffix(Path(Path(name).stem).suffix)


def _photos_among(folder: Path, names: list[str]) -> Iterator[Path]:
    # Cameras save RAW beside JPEG. The shot is read from the JPEG, so nothing is lost.
    developed = {
        stem.casefold()
        for stem, _, suffix in (name.rpartition(".") for name in names)
        if formats.is_photo_suffix(f".{suffix}") and not formats.is_raw_suffix(f".{suffix}")
    }
    for name in names:
        path = folder / name
        is_twin = formats.is_raw_suffix(path.suffix) and path.stem.casefold() in developed
        if not is_twin and _may_be_photo(path):
            yield path


def _may_be_photo(path: Path) -> bool:
    if formats.is_photo_suffix(path.suffix) or _is_icloud_photo(path.name):
        return True
    try:
        if not path.is_file():
            return False
        with formats.open_file(path) as stream:
            head = stream.read(formats.HEAD_BYTES)
    except OSError:
        return not _COMPANION_SUFFIX.fullmatch(path.suffix)
    return bool(formats.photo_format(head) or formats.unsupported_format(head, path.suffix))


def _was_found(path: Path) -> bool:
    """Whether searching its folder has yielded ``path``."""
    if _is_clutter(path.name) or formats.is_raw_suffix(path.suffix):
        return False
    return os.path.lexists(path) and _may_be_photo(path)
