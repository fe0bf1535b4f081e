import cv2
import numpy as np
import pytest

from eigenfaces.denoising.noise import Noise, estimate_noise, unclip
from eigenfaces.denoising.patches import keep_strong, shrink_like
from tests.denoising.helpers import face, noisy


@pytest.mark.parametrize("sigma", [5, 15, 50])
def test_white_noise_is_measured(sigma):
    noise = estimate_noise(noisy(face(2), sigma))
    assert noise.sigma == pytest.approx(sigma, rel=0.1)


@pytest.mark.parametrize("level", [15, 240])
def test_clipping_does_not_hide_noise(level):
    picture = noisy(np.full((150, 170), level), 30)
    assert picture.std() < 24
    assert estimate_noise(picture).sigma == pytest.approx(30, rel=0.1)


def test_a_plain_border_does_not_hide_noise():
    framed = np.pad(noisy(face(2), 20), 60, constant_values=128)
    assert estimate_noise(framed).sigma == pytest.approx(20, rel=0.12)


def test_the_edges_of_a_posterised_picture_are_not_noise():
    assert estimate_noise(face(2) // 32 * 32).sigma < 1


def test_grain_wider_than_a_pixel_is_measured():
    grain = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 30, (224, 184)), (0, 0), 0.7)
    noise = estimate_noise(face(2) + grain)
    assert noise.sigma == pytest.approx(grain.std(), rel=0.15)
    assert noise.coarse_sigma > 1.5 * noise.sigma


@pytest.mark.parametrize("level", [0, 10, 128, 230, 255])
def test_unclipping_recovers_the_level_behind_an_average(level):
    average = noisy(np.full(1_000_000, level), 40).mean(keepdims=True)
    assert unclip(average, 40)[0] == level


@pytest.mark.parametrize("shape", [(1, 1), (5, 300), (61, 47), (470, 451)])
def test_without_noise_patches_add_up_to_the_picture(shape):
    picture = np.random.default_rng(2).uniform(0, 255, shape).astype(np.float32)
    noise = Noise.white(0)
    result = shrink_like(picture, keep_strong(picture, noise), noise)
    np.testing.assert_allclose(result, picture, atol=0.5)
