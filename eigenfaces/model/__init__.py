"""The trained model, and the file that holds it."""

from eigenfaces.model.file import load_model, save_model
from eigenfaces.model.parts import Explanation, Model

__all__ = ["Explanation", "Model", "load_model", "save_model"]
