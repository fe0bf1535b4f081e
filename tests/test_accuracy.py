"""The shipped model on faces it has never seen. docs/ has the figures; these are floors."""

import numpy as np
import pytest

from eigenfaces.model import load_model
from eigenfaces.photos import find_people, find_photos
from eigenfaces.pipeline import Pipeline
from eigenfaces.training.train import train


def orl_photos(shared):
    folders = sorted((shared / "faces/orl").glob("s*"))
    return {folder.name: [folder / f"{n}.pgm" for n in range(1, 11)] for folder in folders}


def orl_vectors(model, shared):
    paths = [path for ten in orl_photos(shared).values() for path in ten]
    vectors = [scan.faces[0].vector for scan in Pipeline(model, "haar").scan_all(paths)]
    return np.reshape(vectors, (40, 10, -1))


def outcomes(model, enrolled, known, strangers=()):
    """Shares nearest, named right and wrongly named, where ``known[i]`` are person i's photos."""
    matcher = model.matcher(enrolled)
    matches = [(i, match) for i, vectors in enumerate(known) for match in matcher.match(vectors)]
    nearest = np.array([match.person == i for i, match in matches])
    named = np.array([match.false_accept_rate <= 0.01 for _, match in matches])
    wrong = [m.false_accept_rate <= 0.01 for v in strangers for m in matcher.match(v)]
    return nearest.mean(), (nearest & named).mean(), np.mean(wrong or 0)


@pytest.fixture(scope="module")
def model():
    return load_model()


@pytest.fixture(scope="module")
def orl(model, shared):
    return orl_vectors(model, shared)


def test_album(model, shared):
    pipeline, album = Pipeline(model, "haar"), shared / "faces/album"

    def subjects(paths):
        return np.array([scan.faces[0].vector for scan in pipeline.scan_all(paths) if scan.faces])

    names = list(dict(find_people([album / "enroll"])))
    enrolled, known = (
        [subjects(find_photos([album / part / name])) for name in names]
        for part in ("enroll", "known")
    )
    found = sum(map(len, known)) / 459
    nearest, right, wrong = outcomes(
        model, enrolled, known, [subjects(find_photos([album / "strangers"]))]
    )
    assert nearest * found >= 0.95
    assert right * found >= 0.82
    assert wrong <= 0.02


def test_orl_nearest(model, orl):
    assert outcomes(model, orl[:, :5], orl[:, 5:])[0] >= 0.97
    assert outcomes(model, orl[:, :1], orl[:, 1:])[0] >= 0.95


@pytest.mark.parametrize(("size", "allowed"), [(3, 0.05), (10, 0.03), (20, 0.03)])
def test_orl_strangers_share_the_camera_and_stay_unknown(model, orl, size, allowed):
    rng = np.random.default_rng(size)
    splits = [rng.permutation(orl) for _ in range(20)]
    results = [outcomes(model, s[:size, :5], s[:size, 5:], s[size:]) for s in splits]
    _, right, wrong = np.mean(results, axis=0)
    assert right >= 0.85
    assert wrong <= allowed


def test_classic_eigenfaces_on_orl(shared):
    first_five = {name: paths[:5] for name, paths in orl_photos(shared).items()}
    model = train(first_five, descriptor="pixels", detector="haar").model
    vectors = orl_vectors(model, shared)
    assert outcomes(model, vectors[:, :5], vectors[:, 5:])[0] >= 0.9
