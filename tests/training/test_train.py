import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from eigenfaces import EigenfacesError, Recognizer
from eigenfaces.base.paths import shipped_file
from eigenfaces.model import load_model
from eigenfaces.training.described import Described
from eigenfaces.training.people import MANIFEST, split_people
from eigenfaces.training.projection import fit_projection
from eigenfaces.training.train import train
from tests.cli.helpers import run, run_json
from tests.recognizer.helpers import PEOPLE, blank, copy, photo, photos


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for person in PEOPLE[:4]:
        for path in photos(person):
            copy(path, tmp_path / "people" / person / path.name)
    return tmp_path / "people"


@pytest.mark.parametrize("descriptor", ["patches", "pixels"])
def test_a_small_folder_gives_a_working_model_that_says_it_is_uncalibrated(folder, descriptor):
    result = run("train", folder, "--out", "m.npz", "--descriptor", descriptor, "--components", 7)
    assert "too few people to calibrate" in result.stderr
    pair = photos("s5", (1, 2))
    assert "too few people to calibrate" in run("verify", *pair, "--model", "m.npz").stderr
    model = load_model("m.npz")
    assert model.dimensions == 7
    np.testing.assert_array_equal(model.aligner.weights, load_model().aligner.weights)

    recognizer = Recognizer("gallery", model="m.npz")
    for person in PEOPLE[:4]:
        recognizer.enroll(person, photos(person))
    assert [recognizer.recognize(photo(p, 5))[0].nearest for p in PEOPLE[:4]] == list(PEOPLE[:4])


def test_training_is_repeatable_and_goes_on_past_bad_photos(folder):
    options = "--descriptor", "pixels", "--components", "0.9", "--solver", "svd"
    run("train", folder, "--out", "a.npz", *options, "--jobs", 1)
    (folder / "s5/broken.jpg").write_text("no photo")
    blank().save(folder / "s6/wall.png")
    (record,) = run_json("train", folder, "--out", "b.npz", *options, code=1)
    assert (record["photos"], record["skipped"]) == (12, 2)
    assert 1 < record["components"] < 11
    first, second = load_model("a.npz"), load_model("b.npz")
    np.testing.assert_allclose(first.projection.matrix, second.projection.matrix, atol=1e-4)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["people", "--components", "50"], 1, "at least 51 photos"),
        (["people", "--components", "0"], 2, "a count such as"),
        (["people", "--components", "1.5"], 2, "a count such as"),
        (["people/s5"], 1, "has no folder per person"),
        (["nowhere"], 1, "nowhere"),
        (["people", "--out", "people/s5/1.png"], 1, "is not a model"),
    ],
)
def test_an_impossible_request_says_what_is_missing(folder, arguments, code, message):
    assert message in run("train", "--out", "m.npz", *arguments, code=code).stderr
    assert [path.name for path in folder.parent.iterdir()] == ["people"]


def test_train_says_which_pca_it_means_and_that_one_component_is_useless(folder):
    result = run("train", folder, "--out", "m.npz", "--descriptor", "pixels", "--components", 1)
    assert "1 recognition component " in result.stdout
    assert "11 pixel eigenfaces" in " ".join(result.stdout.split())
    assert "evaluate components" in result.stderr


def test_an_archive_that_is_no_model_is_left_alone(folder):
    with zipfile.ZipFile("photos.zip", "w") as archive:
        archive.writestr("a.jpg", "precious")
    assert "is not a model" in run("train", folder, "--out", "photos.zip", code=1).stderr
    assert zipfile.ZipFile("photos.zip").read("a.jpg") == b"precious"


def test_one_person_is_too_few():
    with pytest.raises(EigenfacesError, match="at least 2 people"):
        train({"s5": photos("s5", range(1, 11))})


def test_the_projection_ignores_what_varies_within_people():
    rng = np.random.default_rng(0)
    nuisance = np.linalg.qr(rng.normal(size=(40, 5)))[0].T

    def faces(people):
        rows = rng.normal(size=(people, 1, 40)) + 20 * rng.normal(size=(people, 4, 5)) @ nuisance
        return (rows + 0.3 * rng.normal(size=rows.shape)).reshape(-1, 2, 20).astype(np.float32)

    def nearest_is_the_same_person(vectors):
        cosines = vectors @ vectors.T - 9 * np.eye(len(vectors))
        return np.mean(cosines.argmax(axis=1) // 4 == np.arange(len(vectors)) // 4)

    projection = fit_projection(Described([faces(200)[None]]), np.arange(800) // 4)
    unseen = faces(50)
    raw = unseen.reshape(-1, 40)
    assert nearest_is_the_same_person(raw / np.linalg.norm(raw, axis=1, keepdims=True)) < 0.1
    assert nearest_is_the_same_person(projection.vectors([unseen])) > 0.95


def test_those_kept_for_calibration_have_the_fewest_photos_and_are_never_fitted():
    everyone = {f"person {number}": [None] * (1 + number % 3) for number in range(600)}
    split = split_people(everyone, seed=0)
    assert sorted(split.fitted + split.calibration) == sorted(everyone)
    assert [len(everyone[name]) for name in split.calibration] == [1] * 150


def test_the_shipped_model_knows_only_development_training_people(shared):
    words = (shared / "lfw-protocols/peopleDevTrain.txt").read_text().split()
    allowed = {
        name for name, count in zip(words[1::2], words[2::2], strict=True) if int(count) < 70
    }
    manifest = json.loads(shipped_file(MANIFEST).read_bytes())
    assert sorted(manifest["fitted"] + manifest["calibration"]) == sorted(allowed)
    parts = [line.split() for line in (shared / "more-faces/parts.tsv").read_text().splitlines()]
    aside = json.loads((Path(__file__).parents[2] / "data_scripts/validation.json").read_bytes())
    assert manifest["calibration"] == aside["lfw"]
    for name in ("cfp", "fiw", "fgnet"):
        families = {person.split("_")[0] for person in manifest[name]}
        assert families <= {key for own, key, part in parts if (own, part) == (name, "train")}
        assert len(families) > 20
        assert families.isdisjoint(aside[name])
