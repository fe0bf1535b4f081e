"""Find a face's five points from a rough start, and judge whether it is a face at all.

A cascade of linear regressions (Xiong and De la Torre, 2013), on eigen-patch responses where they
use SIFT. Each stage looks through a window placed by the points so far and says where in that
window the points really are.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from eigenfaces.base.geometry import fit_similarity, transform_points
from eigenfaces.steps.align.crop import CROP_POINTS, MEAN_SHAPE, surroundings, warp
from eigenfaces.steps.filters import patch_weights, pool

WINDOW = 60
WORKING_EYE_DISTANCE = 26
_GRID = 14
_HOPELESS = -7.0  # log-odds below which later stages are not worth running


@dataclass(frozen=True)
class Aligner:
    """``filters`` is (k, s, s). Each stage has an eye distance in the window, in ``zooms``, and a
    (features + 1, 11) matrix in ``weights``: ten coordinates and the log-odds of a face.
    """

    filters: NDArray
    zooms: NDArray
    weights: NDArray

    def align(
        self, grey: NDArray[np.uint8], start: NDArray, *, give_up: bool = False
    ) -> tuple[NDArray, float]:
        """Return the (5, 2) points of the face near ``start``, and the log-odds that it is one.

        With ``give_up``, stop at the first stage that is sure there is none.
        """
        region, into_region = surroundings(grey, start, WORKING_EYE_DISTANCE)
        points = transform_points(into_region, start)
        for stage in range(len(self.zooms)):
            points, evidence = self._step(stage, region, points)
            if give_up and evidence < _HOPELESS:
                break
        return untransform(into_region, points), evidence

    def turn(self, crop: NDArray[np.uint8]) -> float:
        """How far an aligned head is turned to the picture's right, from -1 to 1."""
        region, into_region = surroundings(crop, CROP_POINTS, WORKING_EYE_DISTANCE)
        points, _ = self._step(-1, region, transform_points(into_region, CROP_POINTS))
        # The nose stands out from the face, so it moves further than the eyes and mouth.
        lead = points[2, 0] - points[[0, 1, 3, 4], 0].mean()
        return float(np.tanh(5 * lead / WORKING_EYE_DISTANCE))

    def _step(self, stage: int, region: NDArray, points: NDArray) -> tuple[NDArray, float]:
        zoom, weights = self.zooms[stage], self.weights[stage]
        cells, into_window = look(region, points, self.filters, zoom)
        answer = cells.ravel() @ weights[:-1] + weights[-1]
        moved = window_points(zoom) + answer[:10].reshape(5, 2)
        return untransform(into_window, moved), float(answer[10])


def window_points(zoom: float) -> NDArray:
    """The mean shape, centred in the window with its eyes ``zoom`` pixels apart."""
    return MEAN_SHAPE * zoom + (WINDOW - 1) / 2


def look(
    region: NDArray, points: NDArray, filters: NDArray, zoom: float
) -> tuple[NDArray, NDArray]:
    """The cells that a stage sees at ``points``, and the transform into its window.

    The cells are (2k, grid, grid): each filter's positive part, then each one's negative part.
    """
    into_window = fit_similarity(points, window_points(zoom))
    weights = patch_weights(warp(region, into_window, (WINDOW, WINDOW)), filters, blur=1.5)
    size = np.abs(weights)
    return pool(np.concatenate([size + weights, size - weights]), _GRID), into_window


def untransform(transform: NDArray, points: NDArray) -> NDArray:
    """The points that ``transform`` takes to ``points``."""
    return transform_points(cv2.invertAffineTransform(transform), points)
