"""Which of a photo's faces it is a photo of."""

from collections.abc import Sequence

import numpy as np

from eigenfaces.base.geometry import Box
from eigenfaces.steps.find.placed import CONVINCING, PlacedFace

_STANDS_OUT = 1.5


def prominence(box: Box, size: tuple[int, int]) -> float:
    """How likely a face is the photo's subject: its width, marked down away from the centre."""
    offset = np.divide(box.centre, size) - 0.5
    return float(np.sqrt(box.area) * np.exp(-6 * offset @ offset))


def standing(face: PlacedFace, size: tuple[int, int]) -> float:
    """A face's prominence, halved if it is doubtful or cannot be named."""
    clear = face.nameable and face.evidence > CONVINCING
    return prominence(face.box, size) * (1 if clear else 0.5)


def stands_out(ranked: Sequence[float]) -> bool:
    """Whether there is a first, and it is well ahead of any second."""
    return len(ranked) == 1 or (len(ranked) > 1 and ranked[0] >= _STANDS_OUT * ranked[1])
