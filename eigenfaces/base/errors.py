"""What goes wrong through no fault of the program. Each message says what to do."""


class EigenfacesError(Exception):
    """Base of every error that a user's input, files or request can cause."""


class PhotoError(EigenfacesError):
    """A photo or video cannot be read or written."""


class NoFaceError(EigenfacesError):
    """The job needs a face, and the photo shows none."""


class GalleryError(EigenfacesError):
    """A gallery is missing, damaged or cannot take the change asked for."""


class ModelError(EigenfacesError):
    """A model is missing or damaged, or cannot be trained as asked."""


class DatasetError(EigenfacesError):
    """A data set cannot be fetched, or a folder is not laid out as needed."""
