"""Transactions on a gallery file, and what its failures mean to a user.

Each transaction has its own connection. That costs a fraction of a millisecond, and in return
nothing is held open, any thread may call, and a file that was replaced is simply read afresh.
The journal is SQLite's rollback journal: a write-ahead log cannot be read from a read-only
folder, and would keep erased faces.
"""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from eigenfaces.base.errors import GalleryError
from eigenfaces.storage.schema import APPLICATION_ID, MIGRATIONS, migrate

_PATIENCE_SECONDS = 120
# Checking every page takes time in proportion to the file, which one photo must not.
_LARGEST_CHECKED_BYTES = 32_000_000

_FOREIGN = "is not a gallery. Name another file with --gallery."
_CAUSES = {
    sqlite3.SQLITE_NOTADB: "is not a gallery, or is damaged. Name another file with --gallery.",
    sqlite3.SQLITE_BUSY: "is held by another program. Try again when that has finished.",
    sqlite3.SQLITE_READONLY: "is read-only, or its folder is, so it cannot be changed.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check its permissions and its folder's.",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. What was saved before is kept.",
    sqlite3.SQLITE_IOERR: "met a disk error; is the disk full? What was saved before is kept.",
}


class GalleryFile:
    """A gallery's file. Transactions nest: an inner one is part of the outer one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._location = path.absolute()
        self._lock = threading.RLock()
        self._open: sqlite3.Connection | None = None
        self._checked = False

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """One consistent view. A file that does not exist reads as empty, and is not created."""
        return self._transaction(write=False)

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """Changes that are saved together or not at all. Creates the file if need be."""
        return self._transaction(write=True)

    def compact(self) -> None:
        """Rewrite the file from its live rows alone."""
        with self._lock, self._explained(), closing(self._connect(write=True)) as db:
            db.execute("VACUUM")

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[sqlite3.Connection]:
        with self._lock:
            if self._open is not None:
                yield self._open
                return
            # Closing without a commit rolls back.
            with self._explained(), closing(self._connect(write)) as db:
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                self._open = db
                try:
                    yield db
                finally:
                    self._open = None
                db.execute("COMMIT")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            damaged = f"is damaged ({error}). Restore a backup, or enrol into a new file."
            raise GalleryError(f"{self.path} {_CAUSES.get(code, damaged)}") from error

    def _connect(self, write: bool) -> sqlite3.Connection:
        size = self._size(create=write)
        if size == 0 and not write:
            return _empty_gallery()
        if size and self._is_foreign():
            raise GalleryError(f"{self.path} {_FOREIGN}")
        db = self._sqlite("mode=rw")  # SQLite falls back on reading if it may not write
        try:
            if _pragma(db, "page_count") and _pragma(db, "application_id") != APPLICATION_ID:
                raise GalleryError(f"{self.path} {_FOREIGN}")
            version = _pragma(db, "user_version")
            if version > len(MIGRATIONS):
                raise GalleryError(
                    f"{self.path} was written by a newer version of eigenfaces (gallery format "
                    f"{version}; this version reads up to {len(MIGRATIONS)}). Upgrade eigenfaces."
                )
            if version == 0 and not write:  # its creation was interrupted
                db.close()
                return _empty_gallery()
            if not self._checked and size <= _LARGEST_CHECKED_BYTES:
                _check_integrity(db, version)
                self._checked = True
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA secure_delete = ON")
            if version < len(MIGRATIONS):
                migrate(db)
        except BaseException:
            db.close()
            raise
        return db

    def _size(self, create: bool) -> int:
        """The file's length, 0 if there is none. A new or empty one is made its owner's alone."""
        location = self._location
        try:
            if create and not location.exists():
                location.parent.mkdir(parents=True, exist_ok=True)
                location.touch(0o600)
            if not location.exists():
                return 0
            if not location.is_file():
                raise GalleryError(f"{self.path} {_FOREIGN}")
            size = location.stat().st_size
            if create and size == 0:
                location.chmod(0o600)
            return size
        except OSError as error:
            raise GalleryError(f"Cannot use {self.path} as a gallery: {error.strerror}.") from error

    def _is_foreign(self) -> bool:
        # Merely opening another program's database can change it, by replaying its log, so look
        # without locks or recovery first. One of ours may look broken that way in mid-commit.
        with suppress(sqlite3.DatabaseError), closing(self._sqlite("immutable=1")) as db:
            return _pragma(db, "application_id") != APPLICATION_ID
        return False

    def _sqlite(self, options: str) -> sqlite3.Connection:
        uri = f"{self._location.as_uri()}?{options}"
        return sqlite3.connect(uri, timeout=_PATIENCE_SECONDS, isolation_level=None, uri=True)


def _pragma(db: sqlite3.Connection, name: str) -> Any:
    return db.execute(f"PRAGMA {name}").fetchone()[0]


def _check_integrity(db: sqlite3.Connection, version: int) -> None:
    if _pragma(db, "integrity_check(1)") != "ok":
        raise sqlite3.DatabaseError("it fails SQLite's integrity check")
    if version == len(MIGRATIONS):
        with closing(_empty_gallery()) as new:
            if not _definitions(new) <= _definitions(db):
                raise sqlite3.DatabaseError("its tables are not a gallery's")


def _definitions(db: sqlite3.Connection) -> set[tuple[str]]:
    return set(db.execute("SELECT sql FROM sqlite_master"))


def _empty_gallery() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None)
    migrate(db)
    return db
