"""Describe an aligned crop as a grid of cells, by its pixels or by its eigen-patches.

A descriptor is one or more views of the crop. Each view's cells are folded down the middle, so a
face and its mirror image get the same features, and are then grouped into blocks.
"""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from eigenfaces.steps.align.crop import CROP_SHAPE
from eigenfaces.steps.filters import patch_weights, pool

DESCRIPTORS = ("patches", "pixels")
CONTRAST_BLUR = 0.55
BLOCKS = (4, 2)  # down and across half a face
_GRID = 12
_RESEMBLANCE = 0.25  # a patch less like a prototype than this does not count towards it
_NEAR_SIDE = 0.6  # how much a turned head's fold favours the side that faces the camera


class Window(NamedTuple):
    """A region centred across the crop, and the size that it is shrunk to."""

    top: int
    width: int
    height: int
    shrunk_width: int
    shrunk_height: int

    @property
    def region(self) -> tuple[slice, slice]:
        left = (CROP_SHAPE[1] - self.width) // 2
        return slice(self.top, self.top + self.height), slice(left, left + self.width)

    def cut(self, crop: NDArray) -> NDArray:
        size = (self.shrunk_width, self.shrunk_height)
        return cv2.resize(crop[self.region], size, interpolation=cv2.INTER_AREA)


@dataclass(frozen=True, eq=False)
class PatchView:
    """How much of each cell looks like each of some typical patches.

    ``filters`` (k, s, s) turn the patch round each pixel into its k PCA weights. ``prototypes``
    (p, k) are unit directions in that space; the second half are the first half's mirror images.
    """

    window: Window
    filters: NDArray
    prototypes: NDArray

    def cells(self, crop: NDArray[np.uint8]) -> NDArray:
        """(p, grid, grid) features."""
        weights = patch_weights(self.window.cut(crop), self.filters, CONTRAST_BLUR)
        likeness = self.prototypes @ weights.reshape(len(weights), -1)
        likeness -= _RESEMBLANCE
        cv2.threshold(likeness, 0, 0, cv2.THRESH_TOZERO, dst=likeness)
        return pool(likeness.reshape(-1, *weights.shape[1:]), _GRID)


@dataclass(frozen=True, eq=False)
class PixelView:
    """The grey levels themselves, as in Turk and Pentland (1991), with their contrast fixed."""

    window: Window

    def cells(self, crop: NDArray[np.uint8]) -> NDArray:
        """(1, height, width) features."""
        levels = self.window.cut(crop).astype(np.float32)[None]
        return (levels - levels.mean()) / (levels.std() + 1)


View = PatchView | PixelView


def mirror(cells: NDArray) -> NDArray:
    """The cells of the mirrored crop, for no more than a permutation."""
    return np.roll(cells[:, :, ::-1], len(cells) // 2, axis=0)


def fold(cells: NDArray, turn: float) -> NDArray:
    """Average (c, rows, columns) cells with their mirror image, as (blocks, features).

    ``turn`` is how far the head is turned to the right, from -1 to 1.
    """
    channels, rows, columns = cells.shape
    own, half = 0.5 + 0.5 * _NEAR_SIDE * turn, np.s_[:, :, : columns // 2]
    folded = own * cells[half] + (1 - own) * mirror(cells)[half]
    down, across = BLOCKS
    blocks = folded.reshape(channels, down, rows // down, across, -1).transpose(1, 3, 0, 2, 4)
    return blocks.reshape(down * across, -1)


def unfold(blocks: NDArray, shape: tuple[int, ...], turn: float) -> NDArray:
    """The transpose of ``fold``: weights on the blocks, as weights on cells of ``shape``."""
    channels, rows, columns = shape
    down, across = BLOCKS
    half = blocks.reshape(down, across, channels, rows // down, -1).transpose(2, 0, 3, 1, 4)
    cells = np.zeros(shape, blocks.dtype)
    cells[:, :, : columns // 2] = half.reshape(channels, rows, -1)
    own = 0.5 + 0.5 * _NEAR_SIDE * turn
    return own * cells + (1 - own) * mirror(cells)


def describe(views: tuple[View, ...], crop: NDArray[np.uint8], turn: float) -> list[NDArray]:
    """One crop's (blocks, features) in each view."""
    return [fold(view.cells(crop), turn) for view in views]
