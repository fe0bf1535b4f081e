"""The features of training faces and of their degraded copies, and the PCA of each block."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eigenfaces.base.progress import Progress, quietly
from eigenfaces.base.threads import map_in_order
from eigenfaces.pca import BatchFit
from eigenfaces.steps.align.aligner import Aligner
from eigenfaces.steps.describe.descriptors import View, describe
from eigenfaces.steps.project.projection import BlockBases
from eigenfaces.training.degrade import degrade_crop


@dataclass(frozen=True)
class Described:
    """Training faces: for each view, (1 + copies, n, blocks, f) features, the originals first."""

    views: list[NDArray]

    def take(self, rows: NDArray) -> "Described":
        return Described([view[:, rows] for view in self.views])

    def originals(self) -> list[NDArray]:
        return [view[0] for view in self.views]


def describe_faces(
    views: tuple[View, ...],
    aligner: Aligner,
    crops: Sequence[NDArray] | NDArray,
    copies: Sequence[str] = (),
    *,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = quietly,
) -> Described:
    """Describe each crop, and a degraded copy of each kind in ``copies``, in half precision."""

    def describe_one(row: int) -> list[list[NDArray]]:
        rng = np.random.default_rng([seed, row])
        versions = [crops[row], *(degrade_crop(crops[row], rng, kind) for kind in copies)]
        return [describe(views, crop, aligner.turn(crop)) for crop in versions]

    shapes = [features.shape for features in describe(views, crops[0], 0)]
    described = [np.empty((1 + len(copies), len(crops), *shape), np.float16) for shape in shapes]
    rows = progress(range(len(crops)), "Describing faces")
    for row, versions in enumerate(map_in_order(describe_one, rows, jobs=jobs)):
        for view, features in zip(described, zip(*versions, strict=True), strict=True):
            view[:, row] = features
    return Described(described)


def fit_blocks(features: NDArray, components: int) -> BlockBases:
    """A PCA of each block of one view's (versions, n, blocks, f) features."""
    versions, count, blocks, width = features.shape
    bases = []
    for block in range(blocks):
        fit = BatchFit()  # one version at a time is in single precision, not all of them
        for version in features:
            fit.add(version[:, block].astype(np.float32))
        bases.append(fit.basis(min(components, versions * count - 1, width)))
    return BlockBases(np.stack([b.mean for b in bases]), np.stack([b.components for b in bases]))
