"""Enrolling people and naming their faces: a gallery, a model and a detector put together."""

from eigenfaces.recognizer.recognizer import Recognizer
from eigenfaces.recognizer.results import (
    Candidate,
    Enrolment,
    Face,
    PhotoResult,
    Skipped,
    Verification,
)
from eigenfaces.storage import Person

__all__ = [
    "Candidate",
    "Enrolment",
    "Face",
    "Person",
    "PhotoResult",
    "Recognizer",
    "Skipped",
    "Verification",
]
