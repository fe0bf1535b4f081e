"""Hidden files for work in progress, named so that those of a killed process can be cleared."""

import os
import platform
import re
import secrets
import shutil
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

_MACHINE = f"{zlib.crc32(os.fsencode(platform.node())):08x}"  # a drive may be shared
_NAME = re.compile(r"\.eigenfaces-([0-9a-f]{8})-([0-9]{1,9})-")
_DAY = 24 * 60 * 60


def prefix() -> str:
    """How the names of this process's scratch files and folders begin."""
    return f".eigenfaces-{_MACHINE}-{os.getpid()}-"


@contextmanager
def scratch_file(folder: Path, suffix: str = "") -> Iterator[tuple[Path, Callable[[], None]]]:
    """Yield a new file in ``folder``, and what to call once it is written, before moving it.

    If it is still there at the end, it is deleted.
    """
    folder.mkdir(parents=True, exist_ok=True)
    sweep(folder)
    scratch = folder / f"{prefix()}{secrets.token_hex(4)}{suffix}"
    try:
        with scratch.open("xb") as held:  # Windows lets no sweep delete an open file

            def finish() -> None:
                os.fsync(held.fileno())
                held.close()

            yield scratch, finish
    finally:
        scratch.unlink(missing_ok=True)


@lru_cache(maxsize=4096)  # once for each folder, since one may take 100,000 copies
def sweep(folder: Path) -> None:
    """Delete the scratch files and folders that ended processes left in ``folder``."""
    for path in folder.glob(".eigenfaces-*"):
        with suppress(OSError):
            if (name := _NAME.match(path.name)) and _is_abandoned(path, name[1], int(name[2])):
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def _is_abandoned(path: Path, machine: str, process: int) -> bool:
    if machine == _MACHINE and os.name == "posix":
        try:
            os.kill(process, 0)  # signal 0 only asks whether it is there
        except ProcessLookupError:
            return True
        return False
    return (machine == _MACHINE and path.is_file()) or time.time() - path.lstat().st_ctime > _DAY
