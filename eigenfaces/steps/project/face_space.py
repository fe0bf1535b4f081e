"""The classic face space: eigenfaces of the crop's pixels, for pictures and for denoising."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from eigenfaces.pca import Basis
from eigenfaces.steps.describe.descriptors import Window

FACE_WINDOW = Window(top=36, width=88, height=112, shrunk_width=88, shrunk_height=112)
FACE_SHAPE = (FACE_WINDOW.height, FACE_WINDOW.width)


@dataclass(frozen=True, eq=False)
class FaceSpace:
    """A PCA of grey levels from 0 to 255 in ``FACE_WINDOW``, each face flattened row by row.

    ``eigenfaces`` (k, pixels) may be at any scale, as when rounded to 8 bits for storage.
    """

    mean: NDArray
    eigenfaces: NDArray
    variances: NDArray
    total_variance: float

    @cached_property
    def basis(self) -> Basis:
        """Built when first needed, since recognising never needs it."""
        components = self.eigenfaces.astype(np.float32)
        components /= np.linalg.norm(components, axis=1, keepdims=True)
        return Basis(self.mean, components, self.variances, self.total_variance)


def face_pixels(crops: NDArray[np.uint8]) -> NDArray:
    """The rows that the face space works on: (..., pixels) float32 from (..., height, width)."""
    window = crops[(..., *FACE_WINDOW.region)]
    return window.reshape(*crops.shape[:-2], -1).astype(np.float32)
