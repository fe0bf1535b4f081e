"""The gallery: one SQLite file of people and their faces. It stores, and decides nothing."""

from eigenfaces.gallery.cache import VectorCache
from eigenfaces.gallery.records import (
    Encoder,
    ModelRecord,
    NewFace,
    Person,
    Receipt,
    Roster,
    StoredFace,
)
from eigenfaces.gallery.store import Gallery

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
