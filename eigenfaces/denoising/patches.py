"""Clean a picture by PCA of its own small patches, tile by tile (Deledalle et al., 2011).

Patches are whitened first, so the noise has variance 1 along every principal axis.
"""

from itertools import pairwise, product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from eigenfaces.denoising.noise import PATCH, Noise
from eigenfaces.pca import fit_basis

_STANDS_OUT = 3.0  # standard deviations of the noise
_ROUGH_TILE = 160  # pixels; axes fitted to noisy patches need many of them
_TILE = 24
_MOST_TILES_ACROSS = 16
_MOST_PATCHES = 200_000  # beyond this, neighbouring patches are skipped
_WIDEST_STEP = 4
_TAPER = np.outer(*[np.kaiser(PATCH, 2)] * 2).astype(np.float32)


def keep_strong(noisy: NDArray, noise: Noise) -> NDArray:
    """A rough estimate of an (h, w) picture: each patch keeps the weights that stand out."""
    return _filter(noisy, None, noise, _ROUGH_TILE)


def shrink_like(noisy: NDArray, guide: NDArray, noise: Noise) -> NDArray:
    """Shrink each weight by signal / (signal + noise), taking axes and signal from ``guide``."""
    tile = np.clip(max(noisy.shape) // _MOST_TILES_ACROSS, _TILE, _ROUGH_TILE)
    return _filter(noisy, guide, noise, int(tile))


def _filter(noisy: NDArray, guide: NDArray | None, noise: Noise, tile: int) -> NDArray:
    step = min(int(np.sqrt(noisy.size / _MOST_PATCHES)) + 1, _WIDEST_STEP)
    whiten = noise.whitening()
    unwhiten = np.linalg.inv(whiten)
    patches = _patches(noisy, step)
    guides = None if guide is None else _patches(guide, step)
    total, votes = np.zeros((2, *np.add(noisy.shape, 2 * PATCH)), np.float32)

    for down in _spans(len(patches), tile // step):
        strip = np.empty(patches[down].shape, np.float32)
        trust = np.empty(strip.shape[:2], np.float32)
        for across in _spans(patches.shape[1], tile // step):
            rows = patches[down, across].reshape(-1, PATCH**2) @ whiten
            like = None if guides is None else guides[down, across].reshape(rows.shape) @ whiten
            rows, noise_left = _shrink(rows, like)
            strip[:, across] = (rows @ unwhiten).reshape(len(strip), -1, PATCH, PATCH)
            trust[:, across] = 1 / (1 + noise_left.reshape(len(strip), -1))
        # Every pixel lies in many patches. Those that let less noise through count for more.
        for y, x in product(range(PATCH), repeat=2):
            place = np.s_[
                down.start * step + y : down.stop * step + y : step,
                x : patches.shape[1] * step + x : step,
            ]
            vote = _TAPER[y, x] * trust
            total[place] += vote * strip[:, :, y, x]
            votes[place] += vote
    inside = np.s_[PATCH:-PATCH, PATCH:-PATCH]
    return total[inside] / votes[inside]


def _shrink(rows: NDArray, guides: NDArray | None) -> tuple[NDArray, NDArray]:
    """Whitened (n, 64) patches, cleaned, and how much of the noise's variance each still has."""
    basis = fit_basis(rows if guides is None else guides, solver="eigh")
    weights = basis.project(rows)
    if guides is None:
        gains = (np.abs(weights) > _STANDS_OUT).astype(np.float32)
    else:
        signal = basis.project(guides) ** 2
        gains = signal / (signal + 1)
    return basis.reconstruct(weights * gains), np.einsum("nk,nk->n", gains, gains)


def _patches(picture: NDArray, step: int) -> NDArray:
    """A (down, across, 8, 8) view of the picture, mirrored at its edges to cover them as well."""
    return sliding_window_view(np.pad(picture, PATCH, "reflect"), (PATCH, PATCH))[::step, ::step]


def _spans(length: int, size: int) -> list[slice]:
    """Equal parts of about ``size``, so that none is too small for a PCA."""
    edges = np.linspace(0, length, max(round(length / size), 1) + 1).astype(int)
    return [slice(start, stop) for start, stop in pairwise(edges)]
