"""Vectors and templates, kept under the fingerprint of the model that made them.

One rule keeps the cache right, whoever writes with whichever model: a change to a person deletes
their block of templates for every model. Whatever is missing is worked out again from the crops.
"""

import logging
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from eigenfaces.base.errors import GalleryError
from eigenfaces.storage.blobs import pack_numbers, unpack_crop, unpack_numbers
from eigenfaces.storage.file import GalleryFile
from eigenfaces.storage.records import Encoder, Roster
from eigenfaces.storage.schema import PEOPLE_PER_BLOCK

_MODELS_KEPT = 3
_CROPS_AT_ONCE = 32
_MODEL = "(SELECT id FROM models WHERE fingerprint = ?)"

_log = logging.getLogger(__name__)


def invalidate(db: sqlite3.Connection, person: int) -> None:
    """Drop every template that may have been made from this person's faces."""
    db.execute("DELETE FROM templates WHERE block = ?", (person // PEOPLE_PER_BLOCK,))


class VectorCache:
    """A gallery as one model sees it. People are ids here, and None stands for the strangers."""

    def __init__(self, file: GalleryFile, encoder: Encoder) -> None:
        self._file = file
        self._encoder = encoder
        self._fingerprint = encoder.fingerprint
        # What the file lacks and may be unable to take, by face and its photo's digest.
        self._unsaved: dict[tuple[int, str], NDArray] = {}

    def roster(self) -> Roster:
        """Everyone's templates, in one float32 matrix."""
        with self._file.reading() as db:
            (revision,) = db.execute("SELECT revision FROM gallery").fetchone()
            people = db.execute("SELECT id, name FROM people ORDER BY id").fetchall()
            ids, names = [row[0] for row in people], [row[1] for row in people]
            templates, start = np.empty((0, 0), np.float32), 0
            for block, group in groupby(ids, lambda person: person // PEOPLE_PER_BLOCK):
                members = list(group)
                rows = self._stored_block(db, block, len(members))
                if rows is None:
                    rows = self._summarise(members, {})
                if start == 0:
                    templates = np.empty((len(ids), rows.shape[1]), np.float32)
                templates[start : start + len(rows)] = rows
                start += len(rows)
            (strangers,) = self.vectors_of([None])
        return Roster(revision, ids, names, templates, strangers if len(strangers) else None)

    def vectors_of(self, people: Iterable[int | None]) -> list[NDArray]:
        """Each person's (n, d) vectors, in the order in which their faces were enrolled."""
        with self._file.reading() as db:
            return [self._vectors(db, person) for person in people]

    def catch_up(self) -> None:
        """Work out and save what the file lacks for this model, without keeping others waiting."""
        with self._file.reading() as db:
            blocks = db.execute(
                f"SELECT id / {PEOPLE_PER_BLOCK} FROM people EXCEPT "
                f"SELECT block FROM templates WHERE model = {_MODEL}",
                (self._fingerprint,),
            ).fetchall()
            groups = {block: self._members(db, block) for (block,) in blocks}
            known = db.execute(f"SELECT {_MODEL}", (self._fingerprint,)).fetchone() != (None,)
            if self._lacking(db, [None]):
                groups[None] = []
        if groups and not known and not self._unsaved:
            _log.warning("Working out the gallery's faces again for this model.")
        for block, members in groups.items():
            people: Sequence[int | None] = members or [None]
            with self._file.reading() as db:
                lacking = self._lacking(db, people)
            self._describe(lacking)
            # A read-only or full gallery is still good for recognising, from memory.
            with suppress(GalleryError):
                self._save(block, people)

    def store(self, db: sqlite3.Connection, face: int, vector: NDArray) -> None:
        """Keep a face's vector, within the caller's transaction."""
        row = (face, self._register(db), pack_numbers(vector))
        db.execute("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)", row)

    def templates_beside(self, db: sqlite3.Connection, block: int) -> dict[int, NDArray]:
        """A block's stored templates by person, to spare ``rebuild`` those who do not change."""
        members = self._members(db, block)
        rows = self._stored_block(db, block, len(members))
        return {} if rows is None else dict(zip(members, rows, strict=True))

    def rebuild(self, db: sqlite3.Connection, block: int, unchanged: Mapping[int, NDArray]) -> None:
        """Store a block again, unless that means describing faces while the file is locked."""
        members = self._members(db, block)
        if members and not self._lacking(db, (one for one in members if one not in unchanged)):
            row = (block, self._register(db), pack_numbers(self._summarise(members, unchanged)))
            db.execute("INSERT OR REPLACE INTO templates VALUES (?, ?, ?)", row)

    def _save(self, block: int | None, people: Sequence[int | None]) -> None:
        with self._file.writing() as db:
            # Asked again, because faces may have come and gone since they were described.
            saved = [key for key in self._lacking(db, people) if key in self._unsaved]
            for key in saved:
                self.store(db, key[0], self._unsaved[key])
            if block is not None:
                self.rebuild(db, block, {})
        for key in saved:
            self._unsaved.pop(key, None)

    def _register(self, db: sqlite3.Connection) -> int:
        (model,) = db.execute(f"SELECT {_MODEL}", (self._fingerprint,)).fetchone()
        if model is None:
            insert = "INSERT INTO models (fingerprint) VALUES (?)"
            model = db.execute(insert, (self._fingerprint,)).lastrowid or 0
            db.execute("DELETE FROM models WHERE id <= ?", (model - _MODELS_KEPT,))
        return model

    def _members(self, db: sqlite3.Connection, block: int) -> list[int]:
        first = block * PEOPLE_PER_BLOCK
        query = "SELECT id FROM people WHERE id >= ? AND id < ? ORDER BY id"
        return [person for (person,) in db.execute(query, (first, first + PEOPLE_PER_BLOCK))]

    def _stored_block(self, db: sqlite3.Connection, block: int, people: int) -> NDArray | None:
        query = f"SELECT numbers FROM templates WHERE block = ? AND model = {_MODEL}"
        row = db.execute(query, (block, self._fingerprint)).fetchone()
        if row is None:
            return None
        numbers = unpack_numbers(row[0])
        if people == 0 or len(numbers) % people:
            raise sqlite3.DatabaseError("its templates do not fit its people")
        return numbers.reshape(people, -1)

    def _summarise(self, people: list[int], unchanged: Mapping[int, NDArray]) -> NDArray:
        rows = dict(unchanged)
        for person in people:
            if person not in rows:
                (vectors,) = self.vectors_of([person])
                rows[person] = self._encoder.summarise(vectors)
        return np.array([rows[person] for person in people], np.float32)

    def _vectors(self, db: sqlite3.Connection, person: int | None) -> NDArray:
        rows = db.execute(
            f"SELECT id, digest, numbers FROM faces LEFT JOIN vectors ON face = id "
            f"AND model = {_MODEL} WHERE person IS ? ORDER BY id",
            (self._fingerprint, person),
        ).fetchall()
        if not rows and person is not None:
            raise sqlite3.DatabaseError("someone in it has no face")
        described = self._describe([row[:2] for row in rows if row[2] is None])
        vectors = [described[row[0]] if row[2] is None else unpack_numbers(row[2]) for row in rows]
        return np.array(vectors, np.float32)

    def _lacking(
        self, db: sqlite3.Connection, people: Iterable[int | None]
    ) -> list[tuple[int, str]]:
        query = (
            "SELECT id, digest FROM faces WHERE person IS ? AND NOT EXISTS "
            f"(SELECT 1 FROM vectors WHERE face = faces.id AND model = {_MODEL})"
        )
        return [row for one in people for row in db.execute(query, (one, self._fingerprint))]

    def _describe(self, faces: list[tuple[int, str]]) -> dict[int, NDArray]:
        """The vectors of those ``faces`` that still exist, from memory or from their crops."""
        held = {key: self._unsaved.get(key) for key in faces}
        vectors = {key[0]: vector for key, vector in held.items() if vector is not None}
        wanted = [key for key in faces if key[0] not in vectors]
        for start in range(0, len(wanted), _CROPS_AT_ONCE):
            with self._file.reading() as db:
                query = "SELECT png FROM faces LEFT JOIN crops ON face = id WHERE id = ?"
                crops = {
                    key: unpack_crop(png)
                    for key in wanted[start : start + _CROPS_AT_ONCE]
                    for (png,) in db.execute(query, key[:1])
                }
            if crops:
                described = self._encoder.describe(np.stack(list(crops.values())))
                for key, vector in zip(crops, described, strict=True):
                    self._unsaved[key] = vectors[key[0]] = vector
        return vectors
