"""Which of a photo's faces it is a photo of."""

from collections.abc import Sequence

import numpy as np

from eigenfaces.base.geometry import Box

_STANDS_OUT = 1.5


def prominence(box: Box, size: tuple[int, int]) -> float:
    """How likely a face is the photo's subject: its width, marked down away from the centre."""
    offset = np.divide(box.centre, size) - 0.5
    return float(np.sqrt(box.area) * np.exp(-6 * offset @ offset))


def has_subject(boxes: Sequence[Box], size: tuple[int, int]) -> bool:
    """Whether the first of ``boxes`` is alone, or clearly more prominent than the next."""
    if len(boxes) < 2:
        return len(boxes) == 1
    return prominence(boxes[0], size) >= _STANDS_OUT * prominence(boxes[1], size)
