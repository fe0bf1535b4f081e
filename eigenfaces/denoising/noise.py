"""How much noise a picture has, frequency by frequency, and what clipping does to it."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.fft import dct
from scipy.special import ndtr

PATCH = 8

_STEPS = np.arange(PATCH)
_WAVES = np.kron(*[dct(np.eye(PATCH), axis=0, norm="ortho")] * 2).astype(np.float32)
_FREQUENCIES = np.hypot(_STEPS[:, None], _STEPS).ravel()
# Below the first edge, even a flat patch holds more picture than noise.
_BAND_EDGES = (2.5, 4.2, 5.7, 7.2)
_BANDS = np.digitize(_FREQUENCIES, _BAND_EDGES)
_FLAT_SHARE = 0.08
_STEEPEST = 2.0
_MOST_PATCHES = 30_000
_LEAST = 0.01  # a variance far below rounding's, so that nothing is divided by zero
_LEVELS = np.arange(256.0)
_FINE = 16  # entries of a look-up table for each grey level


@dataclass(frozen=True)
class Noise:
    """``spectrum`` is the noise's variance in each of a patch's 64 cosine waves, before clipping.

    Camera and JPEG noise is stronger in the slow waves than in the fast ones.
    """

    spectrum: NDArray

    @classmethod
    def white(cls, sigma: float) -> "Noise":
        return cls(np.full(PATCH * PATCH, max(sigma**2, _LEAST)))

    @property
    def sigma(self) -> float:
        """The standard deviation of one pixel."""
        return float(np.sqrt(self.spectrum.mean()))

    @property
    def coarse_sigma(self) -> float:
        """That of the white noise that would disturb broad shapes as much."""
        return float(np.sqrt(self.spectrum[0]))

    def halved(self) -> "Noise":
        """What is left when the picture is averaged down to half its size."""
        return Noise.white(self.coarse_sigma / 2)

    def whitening(self) -> NDArray:
        """The (64, 64) matrix after which a flattened patch's noise is white, with variance 1."""
        return (_WAVES.T / np.sqrt(self.spectrum)).astype(np.float32)


def estimate_noise(channel: NDArray, *, clipped: bool = True) -> Noise:
    """Measure each band of frequencies in the patches that are flattest in the other bands.

    Choosing by the band itself would pick the patches where the noise happens to be low
    (Ponomarenko et al., 2007). ``clipped`` says that ``channel`` was cut off at 0 and 255.
    """
    if min(channel.shape) < PATCH:
        return Noise.white(0)
    patches = _telling_patches(channel)
    squares = (patches.astype(np.float32) @ _WAVES.T) ** 2
    noise = _in_flat_patches(squares)
    for _ in range(3 if clipped else 0):
        kept = _surviving_variance(patches.mean(axis=1), noise.sigma)
        usable = kept >= min(0.7, np.median(kept))
        noise = _in_flat_patches(squares[usable] / kept[usable, None])
    return noise


def _telling_patches(channel: NDArray) -> NDArray:
    """An (n, 64) sample of the patches, without those that reach into a plain surround."""
    step = int(np.sqrt(channel.size / _MOST_PATCHES)) | 1  # odd, to drift across JPEG's blocks
    patches = sliding_window_view(channel, (PATCH, PATCH))[::step, ::step]
    plain = ((np.ptp(patches, axis=2) == 0) | (np.ptp(patches, axis=3) == 0)).any(axis=2)
    # A border or a burnt-out sky hides the noise. A plain middle shows that there is none.
    middle = tuple(slice(side // 3, side - side // 3) for side in plain.shape)
    if plain[middle].mean() > _FLAT_SHARE:
        return patches.reshape(-1, PATCH**2)
    return patches[~plain].reshape(-1, PATCH**2)


def _in_flat_patches(squares: NDArray) -> Noise:
    bands = range(len(_BAND_EDGES) + 1)
    members = np.stack([(band == _BANDS) & (_FREQUENCIES > 0) for band in bands], axis=1)
    energies = squares @ (members / members.sum(axis=0)).astype(np.float32)
    count = max(int(_FLAT_SHARE * len(energies)), 1)
    variances = np.zeros(len(bands))
    for band in bands:
        flattest = np.argpartition(energies.sum(axis=1) - energies[:, band], count - 1)[:count]
        variances[band] = energies[flattest, band].mean()
    variances = np.maximum(variances, _LEAST)
    # The slowest band's measure is only an upper limit, so carry on the trend of the next two.
    rise = np.clip(variances[1] / variances[2], 1, _STEEPEST)
    variances[0] = min(variances[0], variances[1] * rise)
    return Noise(variances[_BANDS])


def _surviving_variance(means: NDArray, sigma: float) -> NDArray:
    """The share of the noise's variance that clipping leaves where the picture has ``means``."""
    mean, variance = _clipped_moments(sigma)
    return np.interp(means, mean, variance / sigma**2).astype(np.float32)


def unclip(means: NDArray, sigma: float) -> NDArray[np.uint8]:
    """The true levels that average ``means`` once noise is added and cut off at 0 and 255.

    Without this, cleaned shadows are too light and highlights too dark.
    """
    averages, _ = _clipped_moments(max(sigma, _LEAST))
    table = np.interp(np.arange(255 * _FINE + 1) / _FINE, averages, _LEVELS)
    return np.rint(table).astype(np.uint8)[np.rint(means.clip(0, 255) * _FINE).astype(np.uint16)]


def _clipped_moments(sigma: float) -> tuple[NDArray, NDArray]:
    """The mean and variance of each grey level with Gaussian noise, clipped."""
    low, high = -_LEVELS / sigma, (255 - _LEVELS) / sigma
    below, above = ndtr(low), ndtr(-high)
    at_low, at_high = np.exp(-0.5 * np.square([low, high])) / np.sqrt(2 * np.pi)
    first = low * below + high * above + at_low - at_high
    second = low**2 * below + high**2 * above + 1 - below - above + low * at_low - high * at_high
    return _LEVELS + sigma * first, sigma**2 * (second - first**2)
