"""Working out whose photos are whose from the way they are laid out in folders."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from eigenfaces.errors import DatasetError, EigenfacesError, PhotoError
from eigenfaces.images import clues, formats
from eigenfaces.images.photo import open_photo
from eigenfaces.images.search import find_photos
from eigenfaces.names import clean_name, terminal_text

_Claims = Iterator[tuple[str | None, Path]]  # None: nothing says whose photo it is
_NO_NAME = "it is in no person's folder, and its file name is not a name. Move it, or use --name."


@dataclass
class _Folder:
    """A folder with photos somewhere under it."""

    path: Path
    photos: list[Path] = field(default_factory=list)
    folders: dict[str, "_Folder"] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return _absolute(self.path).name

    def all_photos(self) -> Iterator[Path]:
        yield from self.photos
        for folder in self.folders.values():
            yield from folder.all_photos()

    def possible_people(self) -> list["_Folder"]:
        """The subfolders, less those that only sort photos: "2019", "2019/07", "edited"."""
        dated = clues.is_dated(self.name)
        return [
            folder
            for name, folder in self.folders.items()
            if not (clues.is_dated(name) or clues.is_generic(name) or (dated and name.isdigit()))
        ]

    def has_own_photos(self) -> bool:
        """Whether a photo under it repeats its name."""
        name = self.name
        return any(clues.is_named_after(photo.stem, name) for photo in self.all_photos())


def find_people(
    paths: Sequence[Path], skip: Callable[[Path, str], None] | None = None
) -> list[tuple[str, Path]]:
    """(name, photo) pairs, from a folder per person or from files such as ``Ada Lovelace.jpg``.

    A layout that can be read in two ways is a DatasetError. So is a stray photo that is nobody's,
    unless ``skip`` is given, which is then told the photo and the reason.
    Unreadable photos are included, so that `open_photo` reports them.
    """
    found: list[tuple[str, Path]] = []
    strays: list[tuple[Path, str]] = []
    for name, photo in _claims([Path(path) for path in paths]):
        if name is None and _opens(photo):
            strays.append((photo, _NO_NAME))
            continue
        try:
            found.append((clean_name(_stem(photo) if name is None else name), photo))
        except EigenfacesError as error:
            strays.append((photo, str(error)))
    if strays and not (skip and found):
        others = f" {len(strays) - 1} more cannot be named either." if strays[1:] else ""
        raise DatasetError(f"{strays[0][0]}: {strays[0][1]}{others}")
    if not found:
        raise DatasetError(
            f"Found no photos in {', '.join(map(str, paths))}. "
            "Expected a folder for each person, such as photos/Ada/1.jpg."
        )
    if skip:
        for photo, reason in strays:
            skip(photo, reason)
    return found


def _claims(paths: list[Path]) -> _Claims:
    roots: dict[Path, _Folder] = {}
    files: dict[Path, Path] = {}
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where permission is denied)
            files.setdefault(_absolute(path), path)
        elif (root := _read_tree(path)).photos or root.folders:
            roots.setdefault(_absolute(path), root)
    # What lies inside another argument is found through that one.
    folders = [root for key, root in roots.items() if roots.keys().isdisjoint(key.parents)]
    loose = [
        file
        for key, file in files.items()
        if roots.keys().isdisjoint(key.parents) or not os.path.lexists(file)
    ]
    if len(folders) == 1:
        yield from _collection(folders[0])
    else:
        yield from _side_by_side(folders, named=True)
    yield from _by_file_name(loose, beside_folders=bool(folders))


def _absolute(path: Path) -> Path:
    """Without "." and "..". Links are not followed: their own names are the ones chosen."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def _read_tree(path: Path) -> _Folder:
    root = _Folder(path)
    for photo in find_photos([path]):
        folder = root
        for part in photo.relative_to(path).parts[:-1]:
            folder = folder.folders.setdefault(part, _Folder(folder.path / part))
        folder.photos.append(photo)
    return root


def _collection(folder: _Folder) -> _Claims:
    """A folder that should hold several people, but may turn out to be one person's."""
    inner = list(folder.folders.values())
    if folder.possible_people() or any(map(_holds_people, inner)):
        yield from _by_file_name(folder.photos, beside_folders=True)
        yield from _side_by_side(inner, named=False)
    elif folder.has_own_photos() and _is_person(folder):
        yield from _one_person(folder)
    elif not inner and _mostly_names(folder.photos):
        yield from _by_file_name(folder.photos, beside_folders=False)
    else:
        raise DatasetError(
            f"{folder.path} has no folder per person, and file names such as "
            f"'{terminal_text(_example(folder))}' are not people's names. If the photos are all "
            "of one person, add --name NAME. Otherwise put each person's in a folder of their own."
        )


def _side_by_side(folders: list[_Folder], *, named: bool) -> _Claims:
    """Folders at one level. ``named`` ones are the user's own arguments."""
    people = [_is_person(folder) for folder in folders]
    beside_a_person = any(people)
    for folder, is_person in zip(folders, people, strict=True):
        if is_person is None and not named and beside_a_person:
            is_person = True
        elif is_person is None and named and not beside_a_person:
            is_person = False
        if is_person is None:
            inner = folder.possible_people()[0].name
            raise DatasetError(
                f"Cannot tell whether {folder.path} is one person's folder or holds several people "
                f"('{terminal_text(inner)}' may be a name). Give that folder by itself: with "
                "--name NAME if it is one person's, and without if it is not."
            )
        yield from _one_person(folder) if is_person else _collection(folder)


def _is_person(folder: _Folder) -> bool | None:
    """True for one person's folder, False for one of several people, None if it may be either."""
    name, inner = folder.name, folder.possible_people()
    if not inner:
        return not (_holds_named_files(folder) or any(map(_holds_people, folder.folders.values())))
    if _holds_people(folder):
        return False
    if folder.has_own_photos() or (name[:1].isupper() and all(sub.name.islower() for sub in inner)):
        return True  # "Ada/holiday/ada.jpg", "Ada/holiday"
    if name.islower() and all(sub.name[:1].isupper() for sub in inner) and not folder.photos:
        return False  # "choir/Ada"
    return True if folder.photos or clues.is_full_name(name) else None


def _holds_people(folder: _Folder) -> bool:
    """Whether ``folder`` is plainly for several people: "family/Ada", "x/Ada/ada-1.jpg"."""
    inner = folder.possible_people()
    if clues.is_group(folder.name) and not folder.has_own_photos():
        return bool(inner) or _holds_named_files(folder)
    # "Ada/Paris/Paris 1.jpg" is as likely as "Choir/Ada/Ada 1.jpg", unless most folders agree.
    return len(inner) > 1 and not folder.photos and all(sub.has_own_photos() for sub in inner)


def _holds_named_files(folder: _Folder) -> bool:
    """Whether ``folder`` is a flat one of people, such as "staff/Ada Lovelace.jpg"."""
    if folder.folders or folder.has_own_photos():
        return False
    return clues.is_group(folder.name) and _mostly_names(folder.photos)


def _one_person(folder: _Folder) -> _Claims:
    name = folder.name
    stems = {_stem(photo) for photo in folder.all_photos()}
    if len(stems) > 1 and all(map(clues.is_full_name, stems)) and not folder.has_own_photos():
        raise DatasetError(
            f"Cannot tell whether {folder.path} is one person's folder or has a file for each "
            f"person ('{terminal_text(min(stems))}' may be a name). Give that folder by itself: "
            "with --name NAME if it is one person's, and without if it is not."
        )
    for photo in folder.all_photos():
        yield name, photo


def _by_file_name(photos: list[Path], *, beside_folders: bool) -> _Claims:
    # Beside people's folders, "party.jpg" is more likely a stray photo than someone's name.
    is_name = clues.is_full_name if beside_folders else clues.may_be_name
    for photo in photos:
        yield (_stem(photo) if is_name(_stem(photo)) else None), photo


def _mostly_names(photos: list[Path]) -> bool:
    unnamed = [photo for photo in photos if not clues.may_be_name(_stem(photo))]
    named = len(photos) - len(unnamed)
    # Unreadable files are no evidence, but only a few are worth opening to find out.
    return len(unnamed) < named or (
        len(unnamed) <= 10 and sum(map(_opens, unnamed)) < max(named, 1)
    )


def _example(folder: _Folder) -> str:
    photos = list(folder.all_photos())
    return next((p for p in photos if not clues.may_be_name(_stem(p))), photos[0]).name


def _stem(photo: Path) -> str:
    """The file's name without a photo's suffix: "J. Smith" has none, and "Ada.jpg.png" two."""
    while formats.is_photo_suffix(photo.suffix):
        photo = Path(photo.stem)
    return photo.name


def _opens(photo: Path) -> bool:
    try:
        open_photo(photo)
    except PhotoError:
        return False
    return True
