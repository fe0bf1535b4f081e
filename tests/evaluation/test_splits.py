import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import fetch_lfw_people
from sklearn.model_selection import train_test_split

from eigenfaces.base.errors import DatasetError
from eigenfaces.evaluation.splits import by_person, folder_splits, sklearn_split
from tests.evaluation.helpers import EVERYONE, album, fill, lfw_photo
from tests.recognizer.helpers import copy, photo


def names(photos):
    return set(by_person(photos))


@pytest.mark.parametrize("seed", range(8))
def test_seeded_splits_use_each_photo_once_and_never_enrol_a_stranger(tmp_path, seed):
    rng = np.random.default_rng(seed)
    for person, count in zip(EVERYONE, [2, *rng.integers(1, 11, size=1 + seed)], strict=False):
        fill(tmp_path, [person], range(1, count + 1))
    splits = folder_splits(tmp_path)
    assert splits == folder_splits(tmp_path)
    for split in splits:
        used = [path for _, path in split.enrolled + split.known + split.strangers]
        assert sorted(used) == sorted(tmp_path.glob("*/*"))
        assert names(split.known) == names(split.enrolled)
        assert not names(split.strangers) & names(split.enrolled)


def test_people_take_turns_as_strangers(tmp_path):
    splits = folder_splits(fill(tmp_path, EVERYONE[:10], (1, 2)))
    assert sorted(name for split in splits for name in names(split.strangers)) == EVERYONE[:10]


def test_a_strangers_folder_beside_the_people_is_no_person(tmp_path):
    fill(tmp_path, EVERYONE[:3], (1, 2))
    other = copy(photo(EVERYONE[5], 1), tmp_path / "Strangers" / "IMG_1.png")
    (tmp_path / "notes.txt").write_text("no photo")
    for split in folder_splits(tmp_path):
        assert (names(split.enrolled), split.strangers) == (set(EVERYONE[:3]), [("IMG_1", other)])


def test_one_person_can_be_told_from_strangers(tmp_path):
    fill(tmp_path, EVERYONE[:1], (1, 2))
    fill(tmp_path / "strangers", EVERYONE[1:3], (1, 2))
    split = folder_splits(tmp_path)[0]
    assert (names(split.known), names(split.strangers)) == ({EVERYONE[0]}, set(EVERYONE[1:3]))


def test_photos_may_be_named_after_people(tmp_path):
    for person, name in zip(EVERYONE, ("Ada Lovelace", "Alan Turing"), strict=False):
        copy(photo(person, 1), tmp_path / "Enrol" / f"{name}.png")
    probe = copy(photo(EVERYONE[0], 2), tmp_path / "Known" / "Ada Lovelace" / "IMG_2.png")
    (split,) = folder_splits(tmp_path)
    assert (len(split.enrolled), split.known) == (2, [("Ada Lovelace", probe)])


def test_one_persons_own_folder_gets_advice_that_fits_this_command():
    with pytest.raises(DatasetError, match="in a folder named after them") as caught:
        folder_splits(photo(EVERYONE[0], 1).parent)
    assert "--name" not in str(caught.value)


def test_a_photo_in_nobodys_folder_is_left_out(tmp_path, caplog):
    stray = copy(photo(EVERYONE[5], 1), fill(tmp_path, EVERYONE[:2], (1, 2)) / "IMG_7.png")
    assert folder_splits(tmp_path)[0].strangers == []
    assert f"Left out {stray}: it is in no person's folder" in caplog.text
    assert "--name" not in caplog.text


def test_a_copy_of_an_enrolled_photo_is_not_tested(tmp_path, caplog):
    again = copy(photo(EVERYONE[0], 1), album(tmp_path) / "known" / EVERYONE[0] / "again.png")
    (split,) = folder_splits(tmp_path)
    assert len(split.known) == 6
    assert f"Left out {again}: it is a copy of" in caplog.text


def test_a_known_person_who_is_not_enrolled_is_a_stranger(tmp_path, caplog):
    (album(tmp_path) / "enroll" / EVERYONE[0]).rename(tmp_path / "enroll" / "Zoë Smith")
    (tmp_path / "known" / EVERYONE[0]).rename(tmp_path / "known" / "Zoe Smith")
    (split,) = folder_splits(tmp_path)
    assert "Zoe Smith" in names(split.strangers) - names(split.known)
    assert "counts as a stranger. Did you mean 'Zoë Smith'?" in caplog.text


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ({}, "no such folder"),
        ({"enroll": (2, [1])}, "has no known/"),
        ({"known": (2, [1])}, "has no enroll/"),
        ({"enroll": (2, [1]), "known": (2, [1])}, "no new photo"),
        ({"enroll": (2, [1]), "known": (2, [2]), "strangers": (1, [3])}, "also a person to enrol"),
        ({"strangers": (2, [1])}, "only strangers"),
        ({".": (3, [1])}, "Nobody has two different photos"),
        ({".": (1, [1, 2, 3])}, "nobody to mistake them for"),
    ],
)
def test_a_folder_that_cannot_be_evaluated_says_why(tmp_path, layout, message):
    for part, (people, numbers) in layout.items():
        fill(tmp_path / "photos" / part, EVERYONE[:people], numbers)
    with pytest.raises(DatasetError, match=message):
        folder_splits(tmp_path / "photos")


def test_the_scikit_learn_split_is_the_examples_own(tmp_path):
    home = tmp_path / "lfw_home"
    shades = iter(range(256))  # so that each photo is known by its pixels
    for person, count in {"Bo_Z": 72, "Al_Y": 70, "Cy_X": 69}.items():
        lfw_photo(home, person, 1).parent.mkdir(parents=True)
        for number in range(1, count + 1):
            picture = Image.new("RGB", (250, 250), (next(shades),) * 3)
            picture.save(lfw_photo(home, person, number), quality=100)
    for name in ("pairs.txt", "pairsDevTrain.txt", "pairsDevTest.txt"):
        (home / name).touch()
    theirs = fetch_lfw_people(
        data_home=tmp_path, min_faces_per_person=70, resize=0.4, download_if_missing=False
    )
    expected = train_test_split(np.rint(theirs.data[:, 0] * 255), test_size=0.25, random_state=42)

    split = sklearn_split(home)

    for photos, wanted in zip((split.enrolled, split.known), expected, strict=True):
        assert [np.asarray(Image.open(path))[0, 0, 0] for _, path in photos] == wanted.tolist()
