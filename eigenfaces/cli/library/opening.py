"""What the library's commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

from eigenfaces.base.errors import GalleryError

if TYPE_CHECKING:
    from eigenfaces.library import Catalogue


def open_library(gallery: Path | None) -> "Catalogue":
    """The library of a gallery that has one. Closing it saves the next command some work."""
    from eigenfaces.library import Catalogue

    catalogue = Catalogue(gallery)
    if not catalogue.index.path.exists():
        raise GalleryError(
            f"There is no library beside {catalogue.gallery.path}. "
            "Start one with: eigenfaces library scan FOLDER"
        )
    return catalogue
