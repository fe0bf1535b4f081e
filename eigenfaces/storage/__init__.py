"""The gallery: one SQLite file of people and their faces. It stores, and decides nothing."""

from eigenfaces.storage.cache import VectorCache
from eigenfaces.storage.records import (
    Encoder,
    ModelRecord,
    NewFace,
    Person,
    Receipt,
    Roster,
    StoredFace,
)
from eigenfaces.storage.store import Gallery

__all__ = [
    "Encoder",
    "Gallery",
    "ModelRecord",
    "NewFace",
    "Person",
    "Receipt",
    "Roster",
    "StoredFace",
    "VectorCache",
]
