import os
import sys
from collections import Counter
from pathlib import Path

import pytest

from eigenfaces.base.errors import DatasetError
from eigenfaces.photos import find_people
from tests.photos.helpers import make_files


@pytest.fixture
def people(tmp_path, monkeypatch):
    """Count each person's photos, from files and arguments that are separated by "|"."""
    monkeypatch.chdir(tmp_path)

    def count(files, arguments="p", **options):
        make_files(tmp_path, *files.split("|"))
        pairs = find_people([Path(path) for path in arguments.split("|")], **options)
        return Counter(name for name, _ in pairs)

    return count


@pytest.mark.parametrize(
    "files",
    [
        "p/Ada/1.jpg|p/Ada/2.jpg|p/Bob/1.jpg|p/notes.txt=x|p/stray=|p/Eve/clip.mov=x",
        "p/Ada/beach.jpg|p/Ada/party.jpg|p/Bob/Bob.jpg",
        "p/Ada/2019/x.jpg|p/Ada/2020/07/x.jpg|p/Bob/DCIM/100APPLE/x.jpg",
        "p/Ada/Summer 2019/x.jpg|p/Ada/2020-01-02 Rome/x.jpg|p/Bob/edited/x.jpg",
        "p/Ada/holiday/x.jpg|p/Ada/work/x.jpg|p/Bob/school/x.jpg",
        "p/Ada/x.jpg|p/Ada/Paris/x.jpg|p/Bob/x.jpg",
        "p/Ada/Paris/x.jpg|p/Ada/Paris/y.jpg|p/Bob/x.jpg",
        "p/Ada/Paris/ada-1.jpg|p/Ada/Rome/x.jpg|p/Bob/Oslo/Bob.jpg",
        "p/family/Ada/x.jpg|p/family/Ada/2019/x.jpg|p/Bob/x.jpg",
        "p/Class 2019/Ada/x.jpg|p/Class 2020/Ada/x.jpg|p/Class 2020/Bob/x.jpg",
        "p/choir/Ada/x.jpg|p/choir/Ada/y.jpg|p/band/Bob/x.jpg",
        "p/Ada.jpg|p/Ada.png|p/Bob.jpg.jpeg",
        "p/staff/Ada.jpg|p/staff/Bob.jpg|p/family/Ada.jpg",
    ],
)
def test_layouts_of_two_people(people, files):
    assert people(files) == {"Ada": 2, "Bob": 1}


@pytest.mark.parametrize(
    ("files", "arguments", "expected"),
    [
        ("p/Ada/1.jpg|p/Bob/2019/1.jpg|p/Eve/1.jpg", "p/Ada|p/Bob", {"Ada": 1, "Bob": 1}),
        ("p/Ada/1.jpg|p/Bob/1.jpg", "p|p/Ada|p/Bob/1.jpg|p/../p", {"Ada": 1, "Bob": 1}),
        ("Ada/1.jpg|Bob/1.jpg", ".", {"Ada": 1, "Bob": 1}),
        ("a/s1/1.pgm|b/s1/1.pgm|b/s2/1.pgm", "a|b", {"s1": 2, "s2": 1}),
        ("ORL/s1/1.pgm|ORL/s2/1.pgm", "ORL", {"s1": 1, "s2": 1}),
        ("p/1017/1.jpg|p/2019/1.jpg", "p", {"1017": 1, "2019": 1}),
        ("Ada_L/Ada_L_0001.jpg|Ada_L/x.jpg", "Ada_L", {"Ada_L": 2}),
        ("Ada/2019/ada1.jpg", "Ada", {"Ada": 1}),
        ("known/ada.jpg|known/J. Smith|known/李.jpg", "known", {"ada": 1, "J. Smith": 1, "李": 1}),
        ("Byron/Byron Ada.jpg|Byron/Byron Ann.jpg", "Byron", {"Byron Ada": 1, "Byron Ann": 1}),
        ("p/Ada.jpg|p/Bob.jpg", "p/Ada.jpg|p/Bob.jpg", {"Ada": 1, "Bob": 1}),
        ("p/Ada/1.jpg|p/Bob Ray.jpg", "p", {"Ada": 1, "Bob Ray": 1}),
        ("p/Ann Work/beach.jpg|p/May/1.jpg", "p", {"Ann Work": 1, "May": 1}),
        ("p/Ada King/New York.jpg|p/Ada King/Big Sur.jpg", "p", {"Ada King": 2}),
        ("a/Zoe\u0308/1.jpg|b/Zo\u00eb/1.jpg", "a|b", {"Zo\u00eb": 2}),
        # Unreadable and missing files stay in, to be reported when they are opened.
        ("p/Ada/1.jpg|p/0.jpg=", "p|gone", {"Ada": 1, "0": 1, "gone": 1}),
        ("p/Ada.jpg|p/0.jpg=", "p", {"Ada": 1, "0": 1}),
    ],
)
def test_other_layouts(people, files, arguments, expected):
    assert people(files, arguments) == expected


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ("p/notes.txt=x", "p", "Found no photos in p"),
        ("p/IMG_0001.jpg|p/IMG_0002.jpg|p/beach.jpg", "p", "'IMG_0001.jpg' is not.*--name"),
        ("s1/1.pgm", "s1", "'1.pgm' is not.*--name"),
        ("img/img_1.jpg", "img", "--name"),
        ("p/front.jpg|p/selfie.jpg", "p", "--name"),
        ("p/1.jpg|p/2.jpg|p/beach.jpg", "p/1.jpg|p/2.jpg|p/beach.jpg", "--name.*2 more"),
        ("Ada/2019/1.jpg|Ada/2020/1.jpg", "Ada", "'2019' is not.*--name"),
        ("Ada/beach.jpg|Ada/party.jpg", "Ada", "Cannot tell.*'beach'"),
        ("ada/1.jpg|ada/Paris/1.jpg", "ada", "Cannot tell.*'Paris'"),
        ("Ada King/holiday/1.jpg", "Ada King", "Cannot tell.*'holiday'"),
        ("p/Choir/Ada/1.jpg|p/Choir/Eve/1.jpg|p/Bob/1.jpg", "p", "Cannot tell.*Choir.*'Ada'"),
        ("p/choir/Ada King.jpg|p/choir/Bob Ray.jpg", "p", "Cannot tell.*'Ada King'"),
        ("orl/s1/1.pgm|Ada/1.jpg", "orl|Ada", "Cannot tell.*'s1'"),
    ],
)
def test_an_unclear_layout_says_what_to_do(people, files, arguments, message):
    with pytest.raises(DatasetError, match=message):
        people(files, arguments, skip=lambda photo, reason: None)


@pytest.mark.parametrize(
    "files", ["p/Ada/1.jpg|p/Bob/1.jpg|p/party.jpg", "p/Ada.jpg|p/Bob.jpg|p/party 2.jpg"]
)
def test_a_stray_photo_is_never_dropped_silently(people, files):
    with pytest.raises(DatasetError, match=r"party.*no person's folder"):
        people(files)
    skipped = []
    assert people(files, skip=lambda photo, _: skipped.append(photo)) == {"Ada": 1, "Bob": 1}
    assert skipped == [Path(files.split("|")[-1])]


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not text")
def test_only_a_persons_name_must_be_text(people):
    latin = os.fsdecode(b"Zo\xeb")
    reasons = []
    counts = people(f"p/Ada/{latin}.jpg|p/{latin}/1.jpg", skip=lambda _, why: reasons.append(why))
    assert counts == {"Ada": 1}
    assert reasons == [r"The name 'Zo\xeb' is not valid text. Spell it again in UTF-8."]
