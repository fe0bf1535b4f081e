import pytest

from eigenfaces.base.errors import PhotoError
from eigenfaces.photos import open_photo
from eigenfaces.photos.tags import read_tags, write_tags
from tests.photos.helpers import STORED
from tests.photos.tags.helpers import (
    FACE,
    OTHER,
    exiftool,
    make_photo,
    metadata,
    needs_exiftool,
    packet,
    region,
    stored_edges,
)

NAME = 'Zoë <b> & "山"'


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def names(photo):
    return [tag.name for tag in read_tags(photo)[0]]


@needs_exiftool
def test_exiftool_reads_what_is_written_under_every_orientation(tmp_path):
    cases = [(orientation, "JPEG") for orientation in STORED] + [(6, "HEIF"), (8, "TIFF")]
    photos = [make_photo(tmp_path / f"{turn}.{kind}", turn, kind) for turn, kind in cases]
    before = contents(tmp_path)
    sidecars = [write_tags(open_photo(photo), [(NAME, FACE)]).sidecar for photo in photos]
    assert before.items() < contents(tmp_path).items()
    for (orientation, _), found in zip(cases, metadata(*sidecars), strict=True):
        assert (found["Validate"], found["Orientation"]) == ("0 0 0", orientation)
        width, height = (64, 96) if orientation >= 5 else (96, 64)
        assert found["RegionInfo"]["AppliedToDimensions"] == {
            "W": width,
            "H": height,
            "Unit": "pixel",
        }
        (one,) = found["RegionInfo"]["RegionList"]
        assert (one["Name"], one["Type"], one["Area"]["Unit"]) == (NAME, "Face", "normalized")
        x, y, w, h = (one["Area"][key] for key in "XYWH")
        expected = stored_edges(FACE, orientation)
        assert (x - w / 2, y - h / 2, w, h) == pytest.approx(expected, abs=1e-5)


@needs_exiftool
def test_all_else_in_a_sidecar_is_kept_and_a_second_time_adds_nothing(tmp_path):
    photos = [make_photo(tmp_path / name) for name in ("a.jpg", "b.jpg")]
    sidecars = tmp_path / "a.xmp", tmp_path / "b.jpg.xmp"
    attributes = 'xmp:Rating="4" xmp:Label="two&#xA;lines"'
    regions = region("Bob", OTHER), "<!-- mine -->", region("Rex", kind="Pet")
    sidecars[0].write_text(packet(*regions, attributes=attributes), "utf-8-sig")
    exiftool(["-Subject=beach", "-Subject=2019", "-Description=Łódź", sidecars[1]])
    before = metadata(*sidecars)

    assert tuple(write_tags(open_photo(p), [("Ada", FACE)]).sidecar for p in photos) == sidecars
    after = metadata(*sidecars)
    assert after[0]["RegionInfo"]["RegionList"].pop()["Name"] == "Ada"
    assert after[1].pop("RegionInfo")["RegionList"][0]["Name"] == "Ada"
    assert after == before
    assert "<!-- mine -->" in sidecars[0].read_text("utf-8")

    written = contents(tmp_path)
    assert [write_tags(open_photo(p), [("Ada", FACE)]).already for p in photos] == [["Ada"]] * 2
    assert contents(tmp_path) == written


def test_another_programs_name_stays_and_its_unnamed_face_is_named(tmp_path):
    photo = open_photo(make_photo(tmp_path / "a.jpg"))
    (tmp_path / "a.xmp").write_text(packet(region("Eve"), region("", OTHER)))
    done = write_tags(photo, [("Ada", FACE), ("Bob", OTHER)], is_withdrawn=lambda *_: True)
    assert (done.added, done.conflicts) == (["Bob"], ["Ada"])
    assert names(photo) == ["Eve", "Bob"]
    assert (tmp_path / "a.xmp").read_text().count("<rdf:li") == 2


def test_our_own_regions_follow_corrections(tmp_path):
    photo = open_photo(make_photo(tmp_path / "a.jpg", 6))
    write_tags(photo, [("Ada", FACE), ("Bob", OTHER)])
    assert write_tags(photo, [("Ada Lovelace", FACE)]).removed == ["Ada"]
    assert names(photo) == ["Bob", "Ada Lovelace"]
    write_tags(photo, [], is_withdrawn=lambda name, box: (name, box) == ("Bob", OTHER))
    assert names(photo) == ["Ada Lovelace"]


def test_a_shared_sidecar_is_left_to_the_raw_file(tmp_path):
    (tmp_path / "a.CR2").touch()
    (tmp_path / "a.xmp").write_text(packet())
    photo = open_photo(make_photo(tmp_path / "a.jpg"))
    assert write_tags(photo, [("Ada", FACE)]).sidecar.name == "a.jpg.xmp"
    assert (tmp_path / "a.xmp").read_text() == packet()


def test_nothing_is_written_on_a_dry_run_or_over_what_is_not_xmp(tmp_path):
    photo = open_photo(make_photo(tmp_path / "a.jpg"))
    assert write_tags(photo, [("Ada", FACE)], dry_run=True).added == ["Ada"]
    with pytest.raises(PhotoError, match="cannot hold"):
        write_tags(photo, [("A\x1bda", FACE)])
    assert list(contents(tmp_path)) == ["a.jpg"]
    (tmp_path / "a.jpg.xmp").write_text("my notes")
    with pytest.raises(PhotoError, match=r"a\.jpg\.xmp: its XMP is malformed"):
        write_tags(photo, [("Ada", FACE)])
    assert (tmp_path / "a.jpg.xmp").read_text() == "my notes"
