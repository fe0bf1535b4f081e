"""Labeled Faces in the Wild, funneled (Huang, Ramesh, Berg and Learned-Miller, 2007)."""

import hashlib
import os
import shutil
from pathlib import Path

from eigenfaces.base.errors import DatasetError
from eigenfaces.base.paths import data_folder
from eigenfaces.datasets.download import Progress, Remote, check_sum, download
from eigenfaces.datasets.pairs import Pair, read_pairs
from eigenfaces.datasets.unpacking import filling, unpack

__all__ = ["Pair", "fetch_lfw", "photos_by_person", "read_pairs"]

_SITE = "https://ndownloader.figshare.com/files"
ARCHIVE = Remote(
    "lfw-funneled.tgz",
    f"{_SITE}/5976015",
    "b47c8422c8cded889dc5a13418c4bc2abbda121092b3533a83306f90d900100a",
)
PAIR_LISTS = [
    Remote(
        "pairsDevTrain.txt",
        f"{_SITE}/5976012",
        "1d454dada7dfeca0e7eab6f65dc4e97a6312d44cf142207be28d688be92aabfa",
    ),
    Remote(
        "pairsDevTest.txt",
        f"{_SITE}/5976009",
        "7cb06600ea8b2814ac26e946201cdb304296262aad67d046a16a7ec85d0ff87c",
    ),
    Remote(
        "pairs.txt",
        f"{_SITE}/5976006",
        "ea42330c62c92989f9d7c03237ed5d591365e89b3e649747777b70e692dc1592",
    ),
]
PHOTO_COUNT = 13_233
_PHOTOS = "lfw_funneled"


def fetch_lfw(source: Path | None = None, progress: Progress | None = None) -> Path:
    """The folder that holds lfw_funneled/ and the three pair lists.

    A complete copy of ours or of scikit-learn's is used where it is. ``source`` is the archive,
    the unpacked lfw_funneled/, or a folder with either. Pair lists are taken from beside it, and
    only those that are not there are downloaded.
    """
    home = data_folder() / "lfw_home"
    if source is None:
        theirs = Path(os.environ.get("SCIKIT_LEARN_DATA") or "~/scikit_learn_data").expanduser()
        for copy in (home, theirs / "lfw_home"):
            if _is_complete(copy):
                return copy
    photos = None if source is None else _find_photos(source)
    with filling(home) as new:
        # The small files come first, so that a missing network is found out at once.
        for remote in PAIR_LISTS:
            if photos and (given := photos.parent / remote.name).is_file():
                (new / remote.name).write_bytes(_official_text(given, remote))
            else:
                download(remote, new, progress)
        photos = photos or download(ARCHIVE, new.parent, progress)
        if photos.is_dir():
            _copy_photos(photos, new / _PHOTOS)
        else:
            unpack(photos, new, progress)
    return home


def photos_by_person(home: Path) -> dict[str, list[Path]]:
    """Each person's photos, with people and photos both in order of name."""
    people: dict[str, list[Path]] = {}
    for photo in sorted(_photos(home / _PHOTOS), key=lambda path: path.parts[-2:]):
        people.setdefault(photo.parent.name, []).append(photo)
    if not people:
        raise DatasetError(f"{home / _PHOTOS}: no LFW photos here. Run 'eigenfaces fetch lfw'.")
    return people


def _photos(folder: Path) -> list[Path]:
    return list(folder.glob("*/[!.]*_[0-9][0-9][0-9][0-9].jpg"))  # not macOS's ._ companions


def _is_complete(home: Path) -> bool:
    """scikit-learn unpacks in place, so an interrupted run leaves a copy that only looks whole."""
    try:
        for remote in PAIR_LISTS:
            _official_text(home / remote.name, remote)
        return len(_photos(home / _PHOTOS)) == PHOTO_COUNT
    except (DatasetError, OSError):
        return False


def _find_photos(source: Path) -> Path:
    """The checked archive or photo folder that ``source`` stands for."""
    source = source.absolute()
    inside = (source / name for name in (ARCHIVE.name, _PHOTOS))
    photos = next((path for path in inside if path.exists()), source)
    if not photos.is_dir():
        check_sum(photos, ARCHIVE)
    elif photos.name != _PHOTOS:  # LFW's other versions have the same file names
        raise DatasetError(f"{source}: holds neither {ARCHIVE.name} nor {_PHOTOS}/.")
    elif (count := len(_photos(photos))) != PHOTO_COUNT:
        raise DatasetError(f"{photos}: has {count:,} of LFW's {PHOTO_COUNT:,} photos.")
    return photos


def _copy_photos(source: Path, target: Path) -> None:
    # copytree would bring stray files too, and the permissions of a read-only disc.
    for photo in _photos(source):
        (target / photo.parent.name).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(photo, target / photo.parent.name / photo.name)


def _official_text(file: Path, remote: Remote) -> bytes:
    """A pair list as published, whatever an editor did to its line endings and spacing."""
    read_pairs(file)  # names the line, if one is malformed
    lines = filter(None, map(str.split, file.read_text(encoding="utf-8-sig").splitlines()))
    text = "".join("\t".join(fields) + "\n" for fields in lines).encode()
    if hashlib.sha256(text).hexdigest() != remote.sha256:
        raise DatasetError(
            f"{file}: differs from LFW's own {remote.name}. The right file is at {remote.url}"
        )
    return text
