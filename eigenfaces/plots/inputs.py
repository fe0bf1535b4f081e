"""What the plots draw from: one face of a photo, and a gallery as one model sees it."""

from eigenfaces.base.errors import NoFaceError
from eigenfaces.model import Model
from eigenfaces.photos import PhotoSource, open_photo
from eigenfaces.pipeline import FoundFace, Pipeline
from eigenfaces.steps.decide import encoder_of
from eigenfaces.storage import Gallery, VectorCache


def find_face(
    model: Model, source: PhotoSource, face: int = 1, detector: str = "auto"
) -> FoundFace:
    """The photo's face of that number, counting from 1 with the subject first."""
    photo = open_photo(source)
    faces = Pipeline(model, detector).faces(photo)
    if not faces:
        raise NoFaceError(
            f"{photo.label}: no face found. If the picture is one face, try --detector none."
        )
    if not 1 <= face <= len(faces):
        raise NoFaceError(f"{photo.label}: there is no face {face}: found {len(faces)}.")
    return faces[face - 1]


def vectors_in(gallery: Gallery, model: Model) -> VectorCache:
    """The vectors of a gallery, which must have someone in it."""
    gallery.require_people()
    cache = VectorCache(gallery.file, encoder_of(model))
    cache.catch_up()
    return cache
