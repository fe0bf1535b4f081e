"""Photos as people have them: reading, finding, drawing on and writing them."""

from eigenfaces.images.photo import Photo, PhotoSource, open_photo

__all__ = ["Photo", "PhotoSource", "open_photo"]
