import numpy as np
import pytest
from scipy import signal
from sklearn.decomposition import PCA

from eigenfaces.model import load_model
from eigenfaces.pipeline import Pipeline
from eigenfaces.steps.align.aligner import look
from eigenfaces.steps.align.crop import MEAN_SHAPE
from eigenfaces.steps.describe.descriptors import PixelView, fold, left_share, mirror, unfold
from eigenfaces.steps.describe.settings import Settings
from eigenfaces.steps.filters import log_levels, pool, respond
from eigenfaces.steps.project.face_space import FACE_WINDOW
from eigenfaces.training.aligner import mirror_order
from eigenfaces.training.patches import learn_filters
from tests.recognizer.helpers import PEOPLE, photo


@pytest.fixture(scope="module")
def model():
    return load_model()


@pytest.fixture(scope="module")
def crops(model):
    return np.array([Pipeline(model).scan(photo(person, 2)).faces[0].crop for person in PEOPLE])


def test_the_filter_bank_is_a_correlation():
    rng = np.random.default_rng(0)
    levels, filters = rng.random((13, 21), np.float32), rng.random((3, 5, 5), np.float32)
    expected = [signal.correlate2d(levels, one, mode="valid") for one in filters]
    np.testing.assert_allclose(respond(levels, filters), expected, rtol=1e-5)


def test_pooling_averages_and_takes_the_root():
    np.testing.assert_allclose(pool(np.full((2, 31, 17), 9, np.float32), 4), 3, rtol=1e-6)


def test_filters_span_the_principal_components_of_patches(crops):
    windows = np.lib.stride_tricks.sliding_window_view(log_levels(crops[0]), (5, 5))
    patches = np.concatenate([windows, windows[..., ::-1]]).reshape(-1, 25)
    expected = PCA(5).fit(patches - patches.mean(axis=1, keepdims=True)).components_
    filters, _ = learn_filters([crops[0]] * 200, 5, 5, np.random.default_rng(0))
    assert np.linalg.svd(filters.reshape(5, 25) @ expected.T, compute_uv=False).min() > 0.99


def test_permuting_cells_equals_describing_the_mirror_image(model, crops):
    for view in (*model.views, PixelView(FACE_WINDOW, Settings())):
        flipped = view.cells(np.ascontiguousarray(crops[0, :, ::-1]))
        np.testing.assert_allclose(mirror(view.cells(crops[0])), flipped, atol=0.02)


def test_permuting_the_aligners_features_equals_mirroring_its_window(model, crops):
    points, filters = MEAN_SHAPE * 20 + (79.5, 99.5), model.aligner.filters
    cells, _ = look(crops[0], points, filters, 20)
    flipped, _ = look(np.ascontiguousarray(crops[0, :, ::-1]), points, filters, 20)
    permuted = cells.ravel()[mirror_order(cells.shape, filters)]
    np.testing.assert_allclose(permuted, flipped.ravel(), atol=1e-3)


@pytest.mark.parametrize("left", [0.2, 0.5, 1])
def test_unfold_is_the_transpose_of_fold(left):
    rng, settings = np.random.default_rng(1), Settings()
    cells, weights = rng.random((6, 8, 12)), rng.random((8, 36))
    expected = np.vdot(fold(cells, left, settings), weights)
    assert np.vdot(cells, unfold(weights, cells.shape, left, settings)) == pytest.approx(expected)


def test_a_side_in_deep_shadow_hardly_counts(crops):
    half_black = crops[0] * (np.arange(160) < 80).astype(np.uint8)
    settings = Settings(dim_level=30)
    assert left_share(half_black, 0, settings) > 0.99
    assert left_share(half_black[:, ::-1], 0, settings) < 0.01
    assert left_share(crops[0], 0, settings) == pytest.approx(0.5, abs=0.02)
    assert left_share(half_black, 0, Settings()) == 0.5


def test_dimmer_light_changes_a_vector_far_less_than_another_person(model, crops):
    cosines = model.vectors(crops) @ model.vectors(crops // 2).T
    assert cosines.diagonal().min() > 0.9
    assert cosines[~np.eye(len(crops), dtype=bool)].max() < 0.5
