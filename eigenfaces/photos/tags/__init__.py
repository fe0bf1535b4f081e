"""Face tags: the named regions that photo programs keep in XMP, inside a photo or beside it."""

from eigenfaces.photos.tags.reading import Tag, has_tags, read_tags
from eigenfaces.photos.tags.writing import Written, write_tags

__all__ = ["Tag", "Written", "has_tags", "read_tags", "write_tags"]
