"""Learn filters as the principal components of small patches, and the patches' usual shapes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from eigenfaces.pca import BatchFit
from eigenfaces.steps.describe.descriptors import PatchView, Window, normalised_weights
from eigenfaces.steps.describe.settings import Settings
from eigenfaces.steps.filters import log_levels, parities
from eigenfaces.steps.project.projection import unit_length

_PATCHES_A_PICTURE = 200
_SAMPLE = 1000  # crops, which is plenty


class Recipe(NamedTuple):
    """A view to learn: ``filters`` eigen-patches of ``size`` pixels, and its ``prototypes``."""

    window: Window
    size: int
    filters: int
    prototypes: int
    settings: Settings


_SETTINGS = Settings(dim_level=30.0)
#: The face in fine detail, the face more coarsely, and the eyes and nose at full size.
#: data_scripts/tune.py compares them with others.
RECIPES = (
    Recipe(Window(32, 104, 120, 83, 96), 7, 16, 96, _SETTINGS),
    Recipe(
        Window(32, 104, 120, 56, 65),
        5,
        10,
        96,
        replace(_SETTINGS, contrast_blur=0.3, resemblance=0.5),
    ),
    Recipe(Window(50, 80, 56, 80, 56), 5, 10, 64, _SETTINGS),
)


def learn_views(
    crops: NDArray, rng: Generator, recipes: Sequence[Recipe] = RECIPES
) -> tuple[PatchView, ...]:
    sample = crops[rng.permutation(len(crops))[:_SAMPLE]]
    return tuple(_learn_view(sample, recipe, rng) for recipe in recipes)


def learn_filters(
    pictures: Iterable[NDArray], size: int, count: int, rng: Generator
) -> tuple[NDArray, NDArray]:
    """The (count, size, size) leading eigen-patches and their variances."""
    fit = BatchFit()
    for picture in pictures:
        windows = np.lib.stride_tricks.sliding_window_view(log_levels(picture), (size, size))
        rows, columns = (rng.integers(n, size=_PATCHES_A_PICTURE) for n in windows.shape[:2])
        patches = windows[rows, columns].astype(np.float64)
        patches -= patches.mean(axis=(1, 2), keepdims=True)
        fit.add(np.concatenate([patches, patches[:, :, ::-1]]).reshape(-1, size * size))
    basis = fit.basis(count)
    filters = basis.components.reshape(count, size, size)
    # With every patch's mirror among the data, the components are even or odd up to rounding.
    exact = (filters + parities(filters)[:, None, None] * filters[:, :, ::-1]) / 2
    return exact.astype(np.float32), basis.variances


def _learn_view(crops: NDArray, recipe: Recipe, rng: Generator) -> PatchView:
    window, size, count, prototypes, settings = recipe
    pictures = [window.cut(crop) for crop in crops]
    filters, variances = learn_filters(pictures, size, count, rng)
    # Partly whitened, so that fine detail counts without its noise taking over.
    filters *= ((variances[3] / np.maximum(variances, 1e-6)) ** 0.375)[:, None, None]
    samples = np.concatenate(
        [
            rng.choice(normalised_weights(p, filters, settings).reshape(len(filters), -1).T, 100)
            for p in pictures
        ]
    )
    typical = _cluster(samples, parities(filters), prototypes // 2, rng)
    return PatchView(window, filters, typical, settings)


def _cluster(samples: NDArray, parity: NDArray, pairs: int, rng: Generator) -> NDArray:
    """Spherical k-means whose centres come in mirror pairs: the second half mirrors the first."""
    lengths = np.linalg.norm(samples, axis=1)
    samples = unit_length(samples[lengths >= min(0.5, np.median(lengths))])  # not the flat ones
    centres = rng.choice(samples, pairs)
    for _ in range(25):
        nearest = np.argmax(samples @ np.concatenate([centres, centres * parity]).T, axis=1)
        sums = 1e-3 * centres  # an unused centre stays where it is
        np.add.at(sums, nearest % pairs, np.where(nearest[:, None] < pairs, 1, parity) * samples)
        centres = unit_length(sums)
    return np.concatenate([centres, centres * parity]).astype(np.float32)
