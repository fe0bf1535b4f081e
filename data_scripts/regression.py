"""The last linear map, by principal component regression on the teacher's vectors.

With X the block weights and a column of ones, Y the targets and D the examples' weights:

    map = (XᵀDX + rI)⁻¹ XᵀDY        r = ridge × the mean of XᵀDX's diagonal

Both products are sums over examples, so a fold's own can be taken away to fit without it.
"""

from dataclasses import dataclass

import numpy as np
from crops import Faces
from numpy.typing import NDArray
from scipy.linalg import solve
from splices import Splices
from weights import FOLDS, Bank

from eigenfaces.pca import fit_basis
from eigenfaces.steps.project.projection import unit_length
from eigenfaces.training.projection import person_means

AXES = 100  # the teacher's 128 numbers span hardly more


@dataclass(frozen=True)
class Recipe:
    """tune.py compares each of these with its neighbours."""

    ridge: float = 0.015
    copy_weight: float = 0.25
    splice_weight: float = 0.8
    own_share: float = 0.5
    """A target is this much of a face's own vector, and the rest its person's mean."""
    power: float = 0.4
    """Each of the targets' principal axes is given its deviation to this power."""


@dataclass(frozen=True)
class LinearMap:
    matrix: NDArray
    offset: NDArray

    def __call__(self, weights: NDArray) -> NDArray:
        return unit_length(np.asarray(weights, np.float32) @ self.matrix.T + self.offset)


class Regression:
    """Holds each fold's products, apart for photos, copies and splices."""

    def __init__(self, faces: Faces, bank: Bank, splices: Splices) -> None:
        rows, folds = bank.rows[: bank.fitted], bank.folds(faces)
        people = np.unique(faces.people[rows], return_inverse=True)[1]
        # Each face's own vector and its person's mean, side by side, to be mixed later.
        own = faces.taught[rows]
        self._targets = targets = np.hstack([own, person_means(own, people)[people]])
        self._products = []
        for fold in range(FOLDS):
            inside, spliced = np.flatnonzero(folds == fold), splices.folds == fold
            copies = np.concatenate(bank.weights[1:, inside])
            self._products.append(
                [
                    _products(bank.weights[0, inside], targets[inside]),
                    _products(copies, np.tile(targets[inside], (len(bank.weights) - 1, 1))),
                    _products(splices.weights[spliced], np.tile(splices.taught[spliced], 2)),
                ]
            )
        self._totals = [sum(kind) for kind in zip(*self._products, strict=True)]

    def fit(self, recipe: Recipe, without: int | None = None) -> LinearMap:
        """The map from every example, or ``without`` one fold's. All have the same axes."""
        shares = 1, recipe.copy_weight, recipe.splice_weight
        products = sum(share * total for share, total in zip(shares, self._totals, strict=True))
        if without is not None:
            for share, own in zip(shares, self._products[without], strict=True):
                products -= share * own
        xx, xy = np.hsplit(products, [len(products)])
        weights = np.arange(len(xx) - 1)  # the ones get no ridge
        xx[weights, weights] += recipe.ridge * xx[weights, weights].mean()

        def mixed(pairs: NDArray) -> NDArray:
            own, mean = np.hsplit(pairs, 2)
            return recipe.own_share * own + (1 - recipe.own_share) * mean

        basis = fit_basis(mixed(self._targets), AXES)
        axes = basis.components * np.sqrt(basis.variances[:, None]) ** (recipe.power - 1)
        rows = axes @ solve(xx, mixed(xy), assume_a="pos", check_finite=False).T
        return LinearMap(rows[:, :-1], rows[:, -1] - axes @ basis.mean)


def _products(weights: NDArray, targets: NDArray) -> NDArray:
    """[XᵀX, XᵀY]."""
    x = np.pad(weights.astype(np.float32), ((0, 0), (0, 1)), constant_values=1)
    return np.hstack([x.T @ x, x.T @ targets])
