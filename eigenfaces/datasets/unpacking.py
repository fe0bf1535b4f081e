"""Filling a folder all at once or not at all."""

import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from eigenfaces.base.errors import DatasetError
from eigenfaces.base.scratch import prefix, sweep
from eigenfaces.datasets.download import Progress


@contextmanager
def filling(home: Path) -> Iterator[Path]:
    """Yield an empty folder whose entries move into ``home`` only if the block succeeds.

    They replace their namesakes; anything else the user keeps in ``home`` stays. The yielded
    folder's parent is scratch space, which is deleted either way.
    """
    existed = home.exists()
    try:
        home.mkdir(parents=True, exist_ok=True)
        sweep(home)
        with tempfile.TemporaryDirectory(prefix=prefix(), dir=home) as scratch:
            new = Path(scratch, "new")
            new.mkdir()
            yield new
            for entry in sorted(new.iterdir()):
                with suppress(FileNotFoundError):
                    (home / entry.name).rename(Path(scratch, f"old-{entry.name}"))
                entry.rename(home / entry.name)
    except OSError as error:
        raise DatasetError(
            f"Cannot fill {home}: {error}. To keep data somewhere else, set EIGENFACES_DATA."
        ) from error
    finally:
        if not existed:
            with suppress(OSError):
                home.rmdir()  # succeeds only if nothing came


def unpack(archive: Path, folder: Path, progress: Progress | None = None) -> None:
    """Write out a tar archive's plain files. Links, and paths that leave ``folder``, are errors."""
    size = archive.stat().st_size
    try:
        with archive.open("rb") as raw, tarfile.open(fileobj=raw) as tar:
            # Before Python 3.11.4 there is no filter, and the archive's checksum is the guard.
            tar.extraction_filter = getattr(tarfile, "data_filter", None)
            for member in tar:
                if not (member.isfile() or member.isdir()):
                    raise tarfile.SpecialFileError(member)
                tar.extract(member, folder)
                if progress:
                    progress(f"Unpacking {archive.name}", raw.tell(), size)
    except tarfile.FilterError as error:
        raise DatasetError(
            f"{archive}: refused, because {member.name!r} is not a plain file "
            "inside the archive's folder."
        ) from error
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise DatasetError(f"{archive}: not a tar archive, or a damaged one.") from error
