"""Photos as people have them: reading, finding, drawing on and writing them."""

from eigenfaces.images.drawing import Label, annotate
from eigenfaces.images.people import find_people
from eigenfaces.images.photo import Photo, PhotoSource, open_photo
from eigenfaces.images.search import find_photos
from eigenfaces.images.writing import OutputFolder, save_image

__all__ = [
    "Label",
    "OutputFolder",
    "Photo",
    "PhotoSource",
    "annotate",
    "find_people",
    "find_photos",
    "open_photo",
    "save_image",
]
