"""Writing photos: whole or not at all, and never over another file in an output folder."""

import hashlib
import io
import os
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from PIL import Image

from eigenfaces.base.errors import PhotoError
from eigenfaces.base.names import file_name
from eigenfaces.base.paths import replacing
from eigenfaces.photos import formats

_WRITERS = {
    ".png": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".webp": "WEBP",
    ".avif": "AVIF",
    ".tif": "TIFF",
    ".tiff": "TIFF",
    ".bmp": "BMP",
    ".gif": "GIF",
    ".pgm": "PPM",
    ".ppm": "PPM",
}
_LOSSLESS = (".png", ".tif", ".tiff", ".bmp", ".gif", ".pbm", ".pgm", ".ppm", ".pnm")


def save_image(image: Image.Image, path: Path) -> None:
    """Write ``image`` in the format that ``path``'s suffix names, replacing any file there."""
    data = _encode(image, path)
    with _writing(path), replacing(path) as scratch:
        scratch.write_bytes(data)


class OutputFolder:
    """Where one run puts its photos. A name in use gets a number: ``IMG_0001 (2).jpg``.

    No file is ever replaced. One left by an earlier run with the very content to be written
    stands for it, so a repeated run adds nothing. Use it from one thread.
    """

    def __init__(self, root: Path) -> None:
        self.root = Path(root)
        self._subfolders: dict[str, Path] = {}
        self._subfolder_names: set[str] = set()
        self._written: dict[tuple[str, str, bytes], str] = {}
        # For each wanted path, the next number to try, and the older files passed, by content.
        self._numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(1))
        self._older: dict[tuple[str, bytes], list[Path]] = {}

    def save(self, image: Image.Image, source: Path) -> Path:
        """Write a picture made from ``source`` under its name, as a JPEG or a PNG."""
        stem, suffix = _split(source)
        if suffix.lower() not in (".jpg", ".jpeg", ".png"):  # not every viewer opens the others
            suffix = ".png" if suffix.lower() in _LOSSLESS else ".jpg"
        wanted = self.root / f"{stem}{suffix}"
        data = _encode(image, wanted)
        with _writing(wanted):
            digest = hashlib.sha256(data).digest()
            return self._add(wanted, source, digest, lambda scratch: scratch.write_bytes(data))

    def copy(self, source: Path, subfolder_name: str) -> Path:
        """Copy ``source``, with its date, into the subfolder for one person."""

        def write(scratch: Path) -> None:
            shutil.copyfile(source, scratch)
            status = source.stat()
            with suppress(OSError):  # some network drives refuse, and the copy is still good
                os.utime(scratch, ns=(status.st_atime_ns, status.st_mtime_ns))

        wanted = self._subfolder(subfolder_name) / "".join(_split(source))
        with _writing(wanted, f"copy {source} there"):
            return self._add(wanted, source, _digest(source), write)

    def _subfolder(self, name: str) -> Path:
        """A folder of the person's own, though "a/b", "a_b" and "A_b" may be one file name."""
        numbers = count(1)
        while name not in self._subfolders:
            folder = self.root / _numbered(file_name(name), next(numbers))
            if folder.name.casefold() in self._subfolder_names:
                continue
            with _writing(folder):
                if folder.is_symlink() or folder.is_file():  # a link may lead out of the root
                    continue
            self._subfolders[name] = folder
            self._subfolder_names.add(folder.name.casefold())
        return self._subfolders[name]

    def _add(
        self, wanted: Path, source: Path, digest: bytes, write: Callable[[Path], object]
    ) -> Path:
        key = str(wanted), os.path.realpath(source), digest
        if key not in self._written:
            self._written[key] = str(self._find_or_write(wanted, digest, write))
        return Path(self._written[key])

    def _find_or_write(self, wanted: Path, digest: bytes, write: Callable[[Path], object]) -> Path:
        if identical := self._older.get((str(wanted), digest)):
            return identical.pop(0)
        wanted.parent.mkdir(parents=True, exist_ok=True)
        while True:
            path = wanted.with_stem(_numbered(wanted.stem, next(self._numbers[str(wanted)])))
            if not os.path.lexists(path):
                with suppress(FileExistsError):  # another process was quicker
                    _create(path, write)
                    return path
            with suppress(OSError):
                if (other := _digest(path)) == digest:
                    return path
                self._older.setdefault((str(wanted), other), []).append(path)


def _create(path: Path, write: Callable[[Path], object]) -> None:
    """Write a new file. Taking the name first is the only way that every file system offers."""
    path.touch(exist_ok=False)
    try:
        with replacing(path) as scratch:
            write(scratch)
    except BaseException:
        path.unlink()
        raise


def _split(source: Path) -> tuple[str, str]:
    """A safe stem, and the suffix if it is a photo's."""
    if formats.is_photo_suffix(source.suffix):
        return file_name(source.stem), source.suffix
    return file_name(source.name), ""


def _numbered(name: str, number: int) -> str:
    return name if number == 1 else f"{name} ({number})"


def _digest(path: Path) -> bytes:
    with formats.open_file(path) as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def _encode(image: Image.Image, path: Path) -> bytes:
    kind = _WRITERS.get(path.suffix.lower())
    if kind is None:
        raise PhotoError(f"{path}: cannot write this format. Use one of {', '.join(_WRITERS)}.")
    options = {"quality": 92} if kind in ("JPEG", "WEBP", "AVIF") else {}
    buffer = io.BytesIO()
    with _writing(path):
        image.save(buffer, kind, **options)
    return buffer.getvalue()


@contextmanager
def _writing(path: Path, action: str = "write it") -> Iterator[None]:
    try:
        yield
    except FileExistsError as error:  # from mkdir
        raise PhotoError(f"{path}: cannot {action} ({error.filename} is not a folder).") from error
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise PhotoError(f"{path}: cannot {action} ({cause}).") from error
