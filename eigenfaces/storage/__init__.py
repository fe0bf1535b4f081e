"""The gallery: one SQLite file of people and their faces. It stores, and decides nothing."""

from eigenfaces.storage.cache import VectorCache
from eigenfaces.storage.records import ModelRecord, NewFace, Person, Receipt, StoredFace
from eigenfaces.storage.store import Gallery

__all__ = ["Gallery", "ModelRecord", "NewFace", "Person", "Receipt", "StoredFace", "VectorCache"]
