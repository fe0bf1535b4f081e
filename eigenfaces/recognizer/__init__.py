"""Enrolling people and naming their faces: a gallery, a model and a detector put together."""

from eigenfaces.recognizer.engine import Engine, Question
from eigenfaces.recognizer.recognizer import Recognizer

__all__ = ["Engine", "Question", "Recognizer"]
