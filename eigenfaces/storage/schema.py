"""The tables, as numbered migrations. Change them only by appending a migration."""

import sqlite3

APPLICATION_ID = int.from_bytes(b"EigF")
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


def migrate(db: sqlite3.Connection) -> None:
    """Bring a new or older file up to date, wholly or not at all."""
    # Nearly all of a gallery is large blobs, which load faster from large pages.
    db.execute("PRAGMA page_size = 16384")
    db.execute("BEGIN IMMEDIATE")
    # Read under the lock: another process may just have done the work.
    (done,) = db.execute("PRAGMA user_version").fetchone()
    for version, statements in enumerate(MIGRATIONS[done:], start=done + 1):
        for statement in statements:
            db.execute(statement)
        db.execute(f"PRAGMA user_version = {version}")
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute("COMMIT")
