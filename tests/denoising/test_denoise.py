import io
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from eigenfaces.base.errors import EigenfacesError
from eigenfaces.denoising import denoise
from eigenfaces.denoising.brightness import truncate
from eigenfaces.steps.align.crop import CROP_POINTS, CROP_SHAPE
from eigenfaces.steps.project.face_space import FACE_SHAPE, FACE_WINDOW
from tests.denoising.helpers import face, inside, noisy, psnr, scene, tinted, to_bytes


@pytest.mark.parametrize("sigma", [15, 50])
def test_beats_non_local_means_at_its_best(model, sigma):
    truth = scene()
    photo = noisy(truth, sigma)
    result = denoise(photo, model)
    box = inside(result.faces[0].box)
    theirs = max(
        psnr(cv2.fastNlMeansDenoising(photo, None, strength * sigma), truth, box)
        for strength in (0.6, 0.8, 1.0, 1.2)
    )
    assert psnr(result.after, truth, box) > theirs + 1
    assert result.faces[0].sigma == pytest.approx(sigma, rel=0.1)


def test_every_face_is_cleaned_and_the_rest_untouched(model):
    truth = scene("s6", "s10", width=500)
    photo = noisy(truth, 20)
    result = denoise(photo, model)
    assert len(result.faces) == 2
    for box in (inside(found.box) for found in result.faces):
        assert psnr(result.after, truth, box) > psnr(photo, truth, box) + 6
    np.testing.assert_array_equal(np.asarray(result.after)[:, 370:], photo[:, 370:])
    np.testing.assert_array_equal(result.before, photo)


def test_the_noise_fades_in_without_a_seam(model):
    truth = scene()
    after = np.asarray(denoise(noisy(truth, 20), model).after)
    left_by_column = (after.astype(float) - truth)[60:120, 125:].std(axis=0)
    assert left_by_column[:3].mean() < 5 and left_by_column[-50:].mean() > 18
    assert np.count_nonzero((left_by_column > 5) & (left_by_column < 15)) >= 6


@pytest.mark.parametrize("truth", [scene(), tinted(scene()), face(4)], ids=["grey", "rgb", "large"])
def test_a_clean_photo_is_almost_unchanged(model, truth):
    result = denoise(truth, model)
    assert psnr(result.after, truth, inside(result.faces[0].box)) > 40


@pytest.mark.parametrize("components", [None, 200])
def test_a_large_face_keeps_detail_too_fine_for_the_model(model, components):
    truth = face(5).astype(float)
    patch = np.s_[330:390, 120:180]
    stripes = np.tile(12 * np.cos(np.arange(60) * np.pi / 2), (60, 1))
    truth[patch] += stripes
    after = np.asarray(denoise(noisy(truth, 15), model, components=components).after)
    assert np.sum(after[patch] * stripes) / np.sum(stripes**2) > 0.7


def test_colour_is_cleaned_and_kept(model):
    truth = tinted(scene())
    photo = noisy(truth, 25)
    result = denoise(photo, model)
    box = inside(result.faces[0].box)
    assert psnr(result.after, truth, box) > psnr(photo, truth, box) + 9
    colour = np.asarray(result.after)[box].mean(axis=(0, 1))
    np.testing.assert_allclose(colour, truth[box].mean(axis=(0, 1)), atol=1)


def test_shadows_are_not_lifted_by_clipped_noise(model):
    truth = np.pad(face(), 40, constant_values=5)
    photo = noisy(truth, 40)
    after = np.asarray(denoise(photo, model, detector="none").after)
    assert photo[:30].mean() > 17
    assert after[:30].mean() == pytest.approx(5, abs=2)


def test_noise_that_went_through_jpeg_is_cleaned(model):
    truth, file = face(2), io.BytesIO()
    Image.fromarray(noisy(truth, 12)).save(file, "JPEG", quality=70)
    result = denoise(file.getvalue(), model, detector="none")
    assert psnr(result.after, truth) > psnr(result.before, truth) + 4


@pytest.mark.parametrize("truth", [face(), tinted(face())], ids=["grey", "rgb"])
def test_sigma_is_that_of_each_channel(model, truth):
    photo = noisy(truth, 20)
    results = {s: denoise(photo, model, detector="none", sigma=s).after for s in (0, 13, 20, 30)}
    assert max(results, key=lambda sigma: psnr(results[sigma], truth)) == 20
    assert psnr(results[0], photo) > 50


def test_components_give_the_classic_reconstruction(model):
    basis, count = model.face_space.basis, 20
    crop = cv2.resize(face(), CROP_SHAPE[::-1]).astype(np.float32)
    axes = basis.components[:count].T
    expected = basis.mean + axes @ axes.T @ (crop[FACE_WINDOW.region].ravel() - basis.mean)
    rebuilt = truncate(crop, crop, CROP_POINTS, basis, count)[FACE_WINDOW.region]
    middle = np.s_[10:-10, 10:-10]
    np.testing.assert_allclose(rebuilt[middle], expected.reshape(FACE_SHAPE)[middle], atol=0.05)


def test_more_components_come_closer(model):
    truth = scene()
    errors = [psnr(denoise(truth, model, components=n).after, truth) for n in (3, 30, 300)]
    assert errors[0] + 1 < errors[1] < errors[2] - 1


def test_a_small_model_blurs_nothing_and_knows_its_size(model):
    space = model.face_space
    few = replace(space, eigenfaces=space.eigenfaces[:5], variances=space.variances[:5])
    small, truth = replace(model, face_space=few), scene()
    full, poor = (psnr(denoise(noisy(truth, 20), m).after, truth) for m in (model, small))
    assert poor > full - 0.2
    with pytest.raises(EigenfacesError, match="the model has 5 eigenfaces"):
        denoise(truth, small, components=6)


@pytest.mark.parametrize("shape", [(1, 1), (3, 200), (9, 9, 3), (64, 50, 3)])
@pytest.mark.parametrize("level", [0, 77, 255])
def test_plain_and_tiny_pictures_come_back_as_they_were(model, shape, level):
    picture = to_bytes(np.full(shape, level))
    np.testing.assert_array_equal(denoise(picture, model, detector="none").after, picture)
