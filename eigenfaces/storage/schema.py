"""The gallery's tables, as numbered migrations. Change them only by appending a migration."""

from eigenfaces.base.advice import Advice
from eigenfaces.storage.database import Schema

PEOPLE_PER_BLOCK = 64

MIGRATIONS: list[list[str]] = [
    [
        """CREATE TABLE gallery (
            revision BLOB NOT NULL,
            model_path BLOB,
            model_fingerprint TEXT
        )""",
        "INSERT INTO gallery (revision) VALUES (randomblob(16))",
        "CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE)",
        """CREATE TABLE faces (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            person INTEGER REFERENCES people,
            digest TEXT NOT NULL,
            x INTEGER NOT NULL,
            y INTEGER NOT NULL,
            width INTEGER NOT NULL,
            height INTEGER NOT NULL,
            path BLOB
        )""",
        "CREATE INDEX faces_by_person ON faces (person)",
        "CREATE INDEX faces_by_digest ON faces (digest)",
        "CREATE INDEX faces_by_path ON faces (path)",
        """CREATE TABLE crops (
            face INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE,
            png BLOB NOT NULL
        )""",
        "CREATE TABLE models (id INTEGER PRIMARY KEY, fingerprint TEXT NOT NULL)",
        """CREATE TABLE vectors (
            face INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
            model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
            numbers BLOB NOT NULL,
            PRIMARY KEY (face, model)
        )""",
        """CREATE TABLE templates (
            block INTEGER NOT NULL,
            model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
            numbers BLOB NOT NULL,
            PRIMARY KEY (block, model)
        )""",
    ],
]

GALLERY = Schema(
    "gallery",
    int.from_bytes(b"EigF"),
    MIGRATIONS,
    if_foreign=Advice.OTHER_GALLERY,
    if_damaged="Restore a backup, or enrol into a new file.",
)
