import os
from pathlib import Path

import pytest

from tests.cli.helpers import run, run_csv, run_json
from tests.recognizer.helpers import FACES, PEOPLE, STRANGER, blank, copy, photo


def listed():
    (listing,) = run_json("gallery", "list")
    return {person["name"]: person["photos"] for person in listing["people"]}


def test_a_folder_per_person_is_enrolled_once(here, enrolled_by_command):
    assert listed() == dict.fromkeys(PEOPLE, 3)
    (again,) = run_json("enroll", enrolled_by_command / "people")
    assert (again["added"], again["already_enrolled"], again["skipped"]) == (0, 18, [])


def test_a_flat_folder_names_people_by_file(here):
    copy(photo(STRANGER, 1), here / "flat/Ada Lovelace.png")
    copy(photo("s26", 1), here / "flat/Alan Turing.png")
    lines = run("enroll", "flat").stdout.splitlines()
    assert lines[1].split() == ["Ada", "Lovelace", "1", "0", "0"]
    assert lines[-1].startswith("Added 2 photos of 2 people to ")


def test_no_face_is_a_result_but_an_unreadable_photo_fails(here):
    blank().save("blank.png")
    (result,) = run_json("enroll", "blank.png", "--name", "Ada")
    assert result["skipped"] == [{"path": "blank.png", "reason": "no face found"}]

    result = run("enroll", "gone.jpg", photo(STRANGER, 1), "--name", "Ada", code=1)
    assert result.stderr.count("gone.jpg") == 1
    assert listed()["Ada"] == 1


def test_strangers_are_never_people_and_can_be_erased(here):
    copy(photo("s26", 1), here / "all/Ada/1.png")
    copy(photo(STRANGER, 1), here / "all/visitors/1.png")
    (result,) = run_json("enroll", "all", "--strangers", "all/visitors")
    assert (result["added"], result["strangers_added"]) == (1, 1)
    assert run_csv("enroll", "--strangers", FACES / STRANGER)[0]["added"] == "9"

    assert set(listed()) == {"Ada", *PEOPLE}
    assert run_json("gallery", "list")[0]["strangers"] == 10
    assert run_json("recognize", photo(STRANGER, 1))[0]["faces"][0]["name"] is None
    assert run_json("gallery", "remove", "--strangers")[0]["removed"] == 10
    assert run_json("gallery", "list")[0]["strangers"] == 0


def test_people_are_renamed_merged_and_removed(here):
    run("gallery", "rename", "s5", "Ada Lovelace")
    assert "--merge" in run("gallery", "rename", "s6", "s10", code=1).stderr
    run("gallery", "rename", "s6", "s10", "--merge")
    assert "2 left" in run("gallery", "remove", "s11", "--photo", photo("s11", 2)).stdout
    assert listed() == {"Ada Lovelace": 3, "s10": 6, "s11": 2, "s12": 3, "s16": 3}
    assert run_json("recognize", photo("s6", 1))[0]["faces"][0]["nearest"] == "s10"

    assert "Did you mean 'Ada Lovelace'?" in run("gallery", "remove", "ada", code=1).stderr
    run("gallery", "remove", "Ada Lovelace")
    assert b"Lovelace" not in Path(os.environ["EIGENFACES_GALLERY"]).read_bytes()


def test_no_command_but_enroll_creates_a_gallery(here):
    for command in (
        ["list"],
        ["remove", "Ada"],
        ["remove", "--strangers"],
        ["rename", "Ada", "Bea"],
    ):
        assert "no gallery" in run("gallery", *command, "--gallery", "~new.gallery", code=1).stderr
    assert list(here.iterdir()) == []


def test_a_photo_given_as_the_gallery_is_left_alone(here):
    path = copy(photo("s5", 1), here / "a.png")
    result = run("enroll", path, "--name", "Ada", "--gallery", path, code=1)
    assert result.stderr.startswith("Error: a.png is not a gallery")
    assert path.read_bytes() == photo("s5", 1).read_bytes()


def test_a_photo_that_is_nobodys_is_skipped_and_the_rest_enrolled(here):
    copy(photo("s35", 1), here / "people/s35/1.png")
    copy(photo("s35", 2), here / "people/IMG_0001.png")
    (record,) = run_json("enroll", "people")
    assert record["added"] == 1
    assert [one["path"] for one in record["skipped"]] == [str(here / "people/IMG_0001.png")]


@pytest.mark.parametrize(
    "given", [["all"], ["all/2019/01", "all/2019/06 Holiday"], ["all/2020"], ["mixed"], ["events"]]
)
def test_an_unsorted_archive_is_sent_to_the_library(here, given):
    months = "all/2019/01", "all/2019/06 Holiday", "all/2020"
    others = "mixed/2019/01", "mixed/Phone dump", "events/2019-06-14 Wedding", "events/Rome"
    for number, folder in enumerate(months + others, 1):
        copy(photo(STRANGER, number), here / folder / f"IMG_{number}.png")
    before = run_json("gallery", "list")
    message = run("enroll", *given, code=1).stderr
    assert "library scan" in message
    assert "*" not in message
    assert run_json("gallery", "list") == before
