"""Where files live, and how one is replaced safely."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import platformdirs

_PACKAGE = Path(str(files("eigenfaces")))
BUNDLED_FACES = _PACKAGE / "datasets" / "orl"
YUNET_FILE = "face_detection_yunet_2023mar.onnx"


def default_gallery() -> Path:
    """The gallery used when none is named."""
    named = os.environ.get("EIGENFACES_GALLERY")
    return Path(named or platformdirs.user_data_path("eigenfaces") / "default.gallery").expanduser()


def data_folder() -> Path:
    """Where fetched data sets are kept."""
    named = os.environ.get("EIGENFACES_DATA")
    return Path(named or platformdirs.user_cache_path("eigenfaces")).expanduser()


def yunet_file() -> Path:
    """Where the YuNet detector is, if the user has it."""
    return Path(os.environ.get("EIGENFACES_YUNET") or data_folder() / YUNET_FILE).expanduser()


def shipped_file(name: str) -> Path:
    """A model file that is installed with the package."""
    return _PACKAGE / "model" / "shipped" / name


def same_file(first: Path, second: Path) -> bool:
    """Whether writing one would replace the other. Neither need exist."""
    # Resolved first, since "new/../a.png" is "a.png" as soon as its folder has been made.
    first, second = (Path(os.path.realpath(path)) for path in (first, second))
    return first.samefile(second) if first.exists() and second.exists() else first == second


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with ``path``'s suffix, which becomes ``path`` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{secrets.token_hex(6)}{path.suffix}")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
