import json
import os
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from eigenfaces import Recognizer
from eigenfaces.base.errors import ModelError
from eigenfaces.model import load_model, save_model
from eigenfaces.model.file import FORMAT_VERSION
from tests.recognizer.helpers import PEOPLE, photo, photos

FIXTURES = Path(__file__).parent / "fixtures"
SMALL = FIXTURES / "version-1-patches.npz"
EXPECTED = SMALL.with_suffix(".expected.npz")


def rewritten(folder, **changes):
    with np.load(SMALL) as file:
        np.savez(folder / "changed.npz", **{**file, **changes})
    return folder / "changed.npz"


def header(**changes):
    with np.load(SMALL) as file:
        text = json.dumps(json.loads(file["header"].tobytes()) | changes)
    return np.frombuffer(text.encode(), np.uint8)


@pytest.mark.parametrize("descriptor", ["patches", "pixels"])
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_model_of_every_version_gives_the_vectors_it_always_did(version, descriptor, tmp_path):
    path = FIXTURES / f"version-{version}-{descriptor}.npz"
    with np.load(path.with_suffix(".expected.npz")) as expected:
        vector = load_model(path).vectors(expected["crop"][None])[0]
        np.testing.assert_allclose(vector, expected["vector"], atol=5e-3)
    recognizer = Recognizer(tmp_path / "gallery", model=path)
    for person in PEOPLE[:3]:
        recognizer.enroll(person, photos(person))
    assert recognizer.recognize(photo(PEOPLE[1], 5))[0].nearest == PEOPLE[1]


@pytest.mark.parametrize("change", [{"resemblance": 0.4}, {"dark_level": 20}, {"dim_level": 90}])
def test_a_setting_is_read_from_the_file_and_changes_the_fingerprint(tmp_path, change):
    model = load_model(FIXTURES / "version-2-patches.npz")
    views = tuple(replace(v, settings=replace(v.settings, **change)) for v in model.views)
    save_model(replace(model, views=views), tmp_path / "changed.npz")
    changed, crop = load_model(tmp_path / "changed.npz"), np.load(EXPECTED)["crop"][None]
    assert [view.settings for view in changed.views] == [view.settings for view in views]
    assert not np.allclose(changed.vectors(crop), model.vectors(crop), atol=1e-3)
    assert changed.fingerprints[0] != model.fingerprints[0]


@pytest.mark.parametrize("change", [{"grid": 10**6}, {"cell_spread": 0}, {"blocks_down": 5}])
def test_an_impossible_setting_is_refused(tmp_path, change):
    model = load_model(SMALL)
    views = tuple(replace(v, settings=replace(v.settings, **change)) for v in model.views)
    save_model(replace(model, views=views), tmp_path / "changed.npz")
    with pytest.raises(ModelError, match=r"changed\.npz: not an eigenfaces model"):
        load_model(tmp_path / "changed.npz")


def test_the_fingerprint_follows_what_makes_vectors_and_templates(tmp_path):
    def fingerprint(**changes):
        return load_model(rewritten(tmp_path, **changes)).fingerprints[0]

    with np.load(SMALL) as file:
        for name in ("offset", "view0_means", "aligner_weights"):
            assert fingerprint(**{name: file[name] + 1}) != fingerprint()
        same = fingerprint(header=header(metadata={"seed": 9}), mean_face=file["mean_face"] + 1)
    assert same == fingerprint() == load_model(SMALL).fingerprints[0]


def test_the_fingerprint_that_the_first_release_recorded_is_recognised():
    assert "3eff29c44d02eeb0ea6ffbba11bbbbc2" in load_model(SMALL).fingerprints


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    model, path = load_model(SMALL), tmp_path / "model"
    save_model(model, path)
    before = path.read_bytes()

    def full(_):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ModelError, match="No space"):
        save_model(replace(model, metadata={}), path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == before
    np.testing.assert_allclose(load_model(path).projection.matrix, model.projection.matrix, 1e-5)


def test_a_newer_model_says_so(tmp_path):
    with pytest.raises(ModelError, match=r"changed\.npz: made by a newer version"):
        load_model(rewritten(tmp_path, header=header(format_version=FORMAT_VERSION + 1)))


def test_a_pickle_inside_is_refused_without_running(tmp_path):
    class Marker:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    with pytest.raises(ModelError, match="not an eigenfaces model"):
        load_model(rewritten(tmp_path, offset=np.array([Marker()])))
    assert not (tmp_path / "ran").exists()


def test_an_archive_that_unpacks_too_large_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("eigenfaces.model.file._LARGEST", 2_000_000)
    with zipfile.ZipFile(tmp_path / "big.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("matrix.npy", bytes(3_000_000))
    with pytest.raises(ModelError, match="at most 2 MB"):
        load_model(tmp_path / "big.npz")


@pytest.mark.parametrize("seed", range(40))
def test_mutated_bytes_give_the_same_model_or_our_error(tmp_path, seed):
    rng, data = np.random.default_rng(seed), bytearray(SMALL.read_bytes())
    place = rng.choice([rng.integers(len(data)), rng.integers(400), -rng.integers(1, 2500)])
    data[place : place + rng.integers(8) or None] = rng.bytes(int(rng.integers(8)))
    (tmp_path / "model.npz").write_bytes(data)
    with suppress(ModelError):
        matrix = load_model(tmp_path / "model.npz").projection.matrix
        np.testing.assert_array_equal(matrix, load_model(SMALL).projection.matrix)


def test_a_misshapen_array_gives_a_working_model_or_our_error(tmp_path):
    crop, refused = np.full((1, 192, 160), 100, np.uint8), 0
    with np.load(SMALL) as file:
        arrays = dict(file)
    for name, array in arrays.items():
        for wrong in (array[:-1], array[None], np.full(array.shape, np.nan)):
            try:
                model = load_model(rewritten(tmp_path, **{name: wrong}))
            except ModelError:
                refused += 1
            else:
                profiles = model.cohort.profiles(model.vectors(crop))
                assert np.isfinite(model.reference.tail.share(profiles.packed())).all(), name
                assert model.face_space.basis.components.shape[1] == 88 * 112, name
    assert refused > 2 * len(arrays)
