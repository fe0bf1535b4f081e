"""Vectors, batches, pickles and scikit-learn."""

import io
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from PIL import Image
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from eigenfaces import EigenfacesError, FaceEmbedder, Recognizer
from tests.recognizer.helpers import PEOPLE, blank, group, photo, photos


def test_faces_need_no_gallery(tmp_path, model):
    recognizer = Recognizer(tmp_path / "g", model=model)
    one, same, other = (recognizer.faces(p)[0] for p in (*photos("s5", (1, 2)), photo("s6", 1)))
    assert np.linalg.norm(one.vector) == pytest.approx(1, abs=1e-5)
    assert one.vector @ same.vector > one.vector @ other.vector
    assert one.points.shape == (5, 2)
    assert (one.points > one.box[:2]).all()
    assert 0.5 < one.confidence <= 1
    assert recognizer.faces(blank()) == []
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_batch_is_in_order_and_a_bad_photo_is_a_result(recognizer, tmp_path, jobs):
    path = photo("s6", 4)
    batch = [str(path), tmp_path / "gone.jpg", blank(), b"no photo", path.read_bytes()]
    results = list(recognizer.recognize_all(iter(batch), jobs=jobs))
    assert [one.status for one in results] == ["ok", "error", "no_face", "error", "ok"]
    assert [one.path for one in results] == [path, tmp_path / "gone.jpg", None, None, None]
    assert results[0].faces[0].nearest == results[4].faces[0].nearest == "s6"
    assert "gone.jpg" in results[1].error
    assert [one.path for one in recognizer.recognize_all(str(path))] == [path]


def test_a_pickled_recognizer_keeps_its_gallery_from_another_folder(gallery, monkeypatch):
    monkeypatch.chdir(gallery.parent)
    recognizer, paths = Recognizer(gallery.name), [photo(one, 4) for one in PEOPLE]
    expected = [recognizer.recognize(path)[0].nearest for path in paths]
    assert len(pickle.dumps(recognizer)) < 20_000  # not the model
    monkeypatch.chdir(gallery.parent.parent)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert [faces[0].nearest for faces in pool.map(recognizer.recognize, paths)] == expected


def test_a_recognizer_in_memory_travels_with_its_people(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recognizer = Recognizer(":memory:")
    for person in PEOPLE[:2]:
        recognizer.enroll(person, photos(person))
        copy = pickle.loads(pickle.dumps(recognizer))
        assert copy.recognize(photo(person, 4))[0].nearest == person
    assert not list(tmp_path.iterdir())


def test_the_embedder_works_in_a_search_and_pickles():
    paths = [path for person in PEOPLE[:3] for path in photos(person, (1, 2))]
    names = [path.parent.name for path in paths]
    pipeline = make_pipeline(FaceEmbedder(), KNeighborsClassifier(1))
    search = GridSearchCV(pipeline, {"faceembedder__detector": ["auto"]}, cv=2).fit(paths, names)
    assert search.best_score_ == 1
    copy = pickle.loads(pickle.dumps(search))
    assert list(copy.predict([photo(person, 4) for person in PEOPLE[:3]])) == list(PEOPLE[:3])
    assert clone(FaceEmbedder(no_face="nan")).no_face == "nan"


def test_the_embedder_gives_the_subjects_vectors_from_any_kind_of_rows(recognizer, model):
    paths = photos("s5", (1, 2))
    expected = [recognizer.faces(path)[0].vector for path in paths]
    stack = np.array([np.asarray(Image.open(io.BytesIO(path.read_bytes()))) for path in paths])
    embedder = FaceEmbedder(model)
    for rows in (paths, stack, np.array(list(map(str, paths)))[:, None]):
        np.testing.assert_allclose(embedder.fit_transform(rows), expected, atol=1e-5)
    assert embedder.transform([]).shape == (0, len(embedder.get_feature_names_out()))
    with pytest.raises(EigenfacesError, match="height, width"):
        embedder.transform(stack.reshape(2, -1))


def test_the_embedder_says_when_a_photo_has_no_face(model, caplog):
    assert not FaceEmbedder(model).transform([blank()]).any()
    assert "Photo 0: no face found" in caplog.text
    assert np.isnan(FaceEmbedder(model, no_face="nan").transform([blank()])).all()
    with pytest.raises(EigenfacesError, match="no face"):
        FaceEmbedder(model, no_face="raise").transform([blank()])
    with pytest.raises(EigenfacesError, match=r"gone\.jpg"):
        FaceEmbedder(model).transform(["gone.jpg"])


def test_a_file_may_be_closed_once_the_next_is_asked_for(recognizer):
    def opened():
        for person in PEOPLE * 2:
            with photo(person, 1).open("rb") as file:
                yield file

    results = recognizer.recognize_all(opened(), jobs=2)
    assert [result.faces[0].name for result in results] == [*PEOPLE * 2]


def test_one_colour_array_is_one_photo(model):
    rgb = np.asarray(Image.open(photo("s5", 1)).convert("RGB"))
    assert FaceEmbedder(model).transform(rgb).shape == (1, model.dimensions)


def test_a_face_can_be_found_in_its_list(recognizer):
    faces = recognizer.faces(group((photo("s5", 1), 1), (photo("s6", 1), 1)))
    assert faces.index(faces[1]) == 1
