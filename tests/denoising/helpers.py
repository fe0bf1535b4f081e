"""Noisy pictures whose truth is known."""

import numpy as np
from PIL import Image

from tests.recognizer.helpers import photo


def face(scale=1.0, person="s6"):
    with Image.open(photo(person, 1)) as image:
        size = (round(92 * scale), round(112 * scale))
        return np.array(image.resize(size, Image.Resampling.BICUBIC))


def scene(*people, width=330):
    """Faces in a row from the left of a plain grey picture."""
    picture = np.full((170, width), 60, np.uint8)
    for place, person in enumerate(people or ["s6"]):
        picture[30:142, 30 + 170 * place : 122 + 170 * place] = face(person=person)
    return picture


def tinted(grey):
    return np.rint(grey[:, :, None] * [1.0, 0.8, 0.6]).astype(np.uint8)


def to_bytes(levels):
    return np.rint(levels).clip(0, 255).astype(np.uint8)


def noisy(picture, sigma):
    return to_bytes(np.random.default_rng(1).normal(picture, sigma))


def inside(box):
    return np.s_[box.y : box.y + box.height, box.x : box.x + box.width]


def psnr(picture, truth, region=...):
    errors = np.asarray(picture, float)[region] - truth[region]
    return 10 * np.log10(255**2 / max(np.mean(errors**2), 1e-6))
