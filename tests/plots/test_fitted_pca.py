"""The plots of a PCA that the caller fitted."""

import numpy as np
import pytest
from PIL import Image
from sklearn import decomposition
from sklearn.exceptions import NotFittedError

from eigenfaces import PCA, plots
from tests.plots.helpers import PROBE, assert_legible, pictures, texts

pytestmark = pytest.mark.filterwarnings("error")
SHAPE = (6, 9)
ROWS = np.random.default_rng(0).random((40, 54))


@pytest.mark.parametrize("kind", [PCA, decomposition.PCA])
@pytest.mark.parametrize("whiten", [False, True])
def test_the_pictures_are_those_of_the_svd(kind, whiten):
    pca, mean = kind(7, whiten=whiten).fit(ROWS[1:]), ROWS[1:].mean(axis=0)
    _, sizes, axes = np.linalg.svd(ROWS[1:] - mean)
    shares = sizes**2 / np.sum(sizes**2)

    figure = plots.plot_eigenfaces(pca, SHAPE)
    assert texts(figure)[0] == "Your own PCA, of pictures of 9×6 pixels."
    assert texts(figure)[-1] == f"7: {shares[6]:.1%}"
    for picture, row in zip(pictures(figure), [mean, *axes[:7]], strict=True):
        assert picture.shape == SHAPE
        assert abs(np.corrcoef(picture.ravel(), row)[0, 1]) == pytest.approx(1)

    running = plots.plot_spectrum(pca).axes[1].lines[0].get_ydata()
    np.testing.assert_allclose(running, shares[:7].cumsum())

    figure = plots.plot_reconstruction(pca, ROWS[0], SHAPE)
    miss = (ROWS[0] - mean) @ axes[7:].T
    assert texts(figure)[-4:-2] == ["7 eigenfaces", f"error {np.sqrt(miss @ miss / 54):.3f}"]
    assert np.ptp(pictures(figure)[-1]) == pytest.approx(255)  # values from 0 to 1 are not black


def test_a_picture_may_be_a_row_an_array_or_a_file():
    faces = np.array([Image.open(path) for path in sorted(PROBE.parent.iterdir())])
    pca, face = PCA(3).fit(faces.reshape(10, -1)), np.asarray(Image.open(PROBE))
    first, *others = (
        plots.plot_reconstruction(pca, one, face.shape) for one in (face.ravel(), face, PROBE)
    )
    assert_legible(first)
    for other in others:
        np.testing.assert_array_equal(pictures(other), pictures(first))


def test_colour_pictures_stay_in_colour():
    pca = PCA().fit(ROWS)
    for figure in (
        plots.plot_eigenfaces(pca, (3, 6, 3)),
        plots.plot_reconstruction(pca, ROWS[0], (3, 6, 3)),
    ):
        assert {picture.shape for picture in pictures(figure)} == {(3, 6, 3)}
        assert_legible(figure)


@pytest.mark.parametrize("shape", [None, 54, (54,), (6, 8), (-6, -9), (3, 9, 2)])
def test_a_shape_that_does_not_fit_is_explained(shape):
    with pytest.raises(ValueError, match=r"rows of 54 values\. Give the shape"):
        plots.plot_eigenfaces(PCA(2).fit(ROWS), shape)


def test_other_mistakes_are_explained(shipped):
    pca = PCA(2).fit(ROWS)
    with pytest.raises(NotFittedError):
        plots.plot_spectrum(PCA(2))
    with pytest.raises(ValueError, match="is the same"):
        plots.plot_spectrum(PCA(2).fit(np.ones((4, 4))))
    with pytest.raises(ValueError, match=r"shaped \(6, 9\) or a row of 54, got \(9, 6\)"):
        plots.plot_reconstruction(pca, ROWS[0].reshape(9, 6), SHAPE)
    with pytest.raises(ValueError, match="has levels from 0 to 255"):
        plots.plot_reconstruction(pca, PROBE, SHAPE)
    with pytest.raises(ValueError, match="Leave out the shape"):
        plots.plot_eigenfaces(shipped, SHAPE)


def test_a_models_pictures_say_which_pca_they_show(shipped):
    for figure in (plots.plot_eigenfaces(shipped), plots.plot_spectrum(shipped)):
        assert texts(figure)[0].startswith("The model's pixel eigenfaces")
        assert texts(figure)[0].endswith(f"of {shipped.dimensions:,} components.")
