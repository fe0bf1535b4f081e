"""Photos as people have them: reading, finding, drawing on and writing them."""

from eigenfaces.photos.drawing import Label, annotate
from eigenfaces.photos.opening import PhotoSource, open_photo
from eigenfaces.photos.outputs import OutputFolder, find_inputs
from eigenfaces.photos.people import find_people
from eigenfaces.photos.photo import Photo
from eigenfaces.photos.search import find_photos
from eigenfaces.photos.writing import save_image

__all__ = [
    "Label",
    "OutputFolder",
    "Photo",
    "PhotoSource",
    "annotate",
    "find_inputs",
    "find_people",
    "find_photos",
    "open_photo",
    "save_image",
]
