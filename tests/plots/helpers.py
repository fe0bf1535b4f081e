"""Reading back what a figure shows."""

import numpy as np

from eigenfaces.base.paths import BUNDLED_FACES as FACES

PEOPLE = ("s5", "s10", "s11", "s22", "s35")
PROBE = FACES / "s10" / "7.png"
STRANGER = FACES / "s34" / "1.png"


def photos(person, count=3):
    return [FACES / person / f"{number}.png" for number in range(1, count + 1)]


def texts(figure):
    return [text.get_text() for text in figure.texts]


def pictures(figure):
    return [np.asarray(image.get_array()) for axes in figure.axes for image in axes.images]


def assert_legible(figure):
    """Draw it: every text is large enough, on the page and clear of the others."""
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in figure.texts]
    for index, (text, box) in enumerate(zip(figure.texts, boxes, strict=True)):
        assert text.get_size() >= 8
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), text
        assert box.count_overlaps(boxes[:index]) == 0, text
