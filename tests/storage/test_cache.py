from dataclasses import replace

import numpy as np
import pytest

from eigenfaces.storage import Gallery, VectorCache
from tests.storage.helpers import (
    cache_of,
    crop_of,
    encoder,
    expected_templates,
    face,
    filled,
    templates_of,
)

PEOPLE = {f"person {n}": [2 * n, 2 * n + 1] for n in range(150)}


@pytest.fixture
def gallery(tmp_path):
    return filled(tmp_path / "g", PEOPLE)


def watched(gallery, row):
    """A cache, and a list of the work that its model is asked for."""
    work, model = [], encoder(row)
    spy = replace(
        model,
        describe=lambda crops: work.extend(["describe"] * len(crops)) or model.describe(crops),
        summarise=lambda vectors: work.append("summarise") or model.summarise(vectors),
    )
    return VectorCache(gallery.file, spy), work


def test_loading_works_nothing_out(gallery):
    cache, work = watched(gallery, 0)
    assert templates_of(cache) == expected_templates(PEOPLE)
    assert cache.roster().templates.dtype == np.float32
    assert work == []


def test_enrolling_one_person_works_out_only_their_template(gallery):
    cache, work = watched(gallery, 0)
    gallery.add([face("newcomer", 1000)], cache)
    assert templates_of(cache) == expected_templates(PEOPLE | {"newcomer": [1000]})
    assert work == ["summarise"]


def test_another_model_describes_each_crop_once_and_the_first_is_kept(gallery):
    cache, work = watched(gallery, 1)
    assert templates_of(cache) == expected_templates(PEOPLE, 1)
    assert work.count("describe") == 300

    for row in (0, 1):
        cache, work = watched(Gallery(gallery.path), row)
        assert templates_of(cache) == expected_templates(PEOPLE, row)
        assert work == []


def test_a_face_enrolled_with_one_model_reaches_the_other(gallery):
    cache, work = watched(gallery, 1)
    templates_of(cache)
    work.clear()

    gallery.add([face("person 3", 1000)], cache_of(gallery, 0))

    assert templates_of(cache) == expected_templates(PEOPLE | {"person 3": [6, 7, 1000]}, 1)
    assert work.count("describe") == 1
    (vectors,) = cache.vectors_of([gallery.id_of("person 3")])
    np.testing.assert_array_equal(vectors, [crop_of(one)[1] for one in (6, 7, 1000)])


def test_changes_made_while_faces_are_described_are_not_lost(tmp_path):
    gallery, model = filled(tmp_path / "g", {"Ada": [1, 2], "Bob": [3]}), encoder(1)
    other = Gallery(gallery.path)
    changes = [lambda: other.remove(other.faces("Bob")), lambda: filled(other.path, {"Cy": [4]})]

    def describe(crops):
        while changes:
            changes.pop(0)()
        return model.describe(crops)

    cache = VectorCache(gallery.file, replace(model, describe=describe))

    expected = expected_templates({"Ada": [1, 2], "Cy": [4]}, 1)
    assert templates_of(cache) == templates_of(cache_of(other, 1)) == expected
