"""Everything that training learns, and what it makes of a crop."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenfaces.steps.align.aligner import Aligner
from eigenfaces.steps.align.crop import CROP_SHAPE
from eigenfaces.steps.decide.reference import Reference
from eigenfaces.steps.describe.descriptors import View, describe, fold, unfold
from eigenfaces.steps.filters import pooling_weights
from eigenfaces.steps.match.cohort import Cohort
from eigenfaces.steps.project.face_space import FaceSpace
from eigenfaces.steps.project.projection import Projection


@dataclass(frozen=True)
class Explanation:
    """A cosine taken apart: ``shares``, one for each pixel of the crop, plus ``constant``."""

    shares: NDArray
    constant: float


@dataclass(frozen=True, eq=False)
class Model:
    """``fingerprint`` identifies a saved model; vectors compare only under the same one."""

    aligner: Aligner
    views: tuple[View, ...]
    projection: Projection
    cohort: Cohort
    reference: Reference
    face_space: FaceSpace
    metadata: dict[str, Any]
    fingerprint: str = ""

    @property
    def dimensions(self) -> int:
        return len(self.projection.matrix)

    def describe(self, crops: NDArray[np.uint8]) -> NDArray:
        """(n, dimensions) unit vectors of (n, height, width) aligned crops."""
        vectors = np.empty((len(crops), self.dimensions), np.float32)
        # One at a time, so that a face's vector never depends, by rounding, on its company.
        for vector, crop in zip(vectors, crops, strict=True):
            features = describe(self.views, crop, self.aligner.turn(crop))
            vector[:] = self.projection.vectors([view[None] for view in features])[0]
        return vectors

    def explain(self, crop: NDArray[np.uint8], other: NDArray) -> Explanation:
        """Which regions of ``crop`` raise or lower its cosine with the unit vector ``other``.

        Each cell's share is what it adds by differing from the average face's cell. The constant
        is what the average face itself would score.
        """
        turn = self.aligner.turn(crop)
        cells = [view.cells(crop) for view in self.views]
        length = np.linalg.norm(self.projection.linear([fold(c, turn)[None] for c in cells]))
        pulls = self.projection.pull_back(other / length)
        shares = np.zeros(CROP_SHAPE)
        for view, own, pull, bases in zip(
            self.views, cells, pulls, self.projection.blocks, strict=True
        ):
            average = 2 * unfold(bases.means, own.shape, turn=0)
            by_cell = (unfold(pull, own.shape, turn) * (own - average)).sum(axis=0)
            down = pooling_weights(view.window.height, by_cell.shape[0])
            across = pooling_weights(view.window.width, by_cell.shape[1])
            shares[view.window.region] += down.T @ by_cell @ across
        return Explanation(shares, float(self.projection.offset @ other / length))
