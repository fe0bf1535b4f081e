import os
import random

import pytest

from eigenfaces.photos import open_photo
from eigenfaces.photos.tags import has_tags, read_tags
from tests.photos.helpers import STORED, needs_posix
from tests.photos.tags.helpers import (
    FACE,
    OTHER,
    exiftool,
    make_photo,
    needs_exiftool,
    packet,
    region,
    stored_edges,
)


def read(path):
    tags, problems = read_tags(open_photo(path))
    assert problems == []
    return [(tag.name, tag.box) for tag in tags]


def tagging(schema, orientation):
    left, top, w, h = stored_edges(FACE, orientation)
    if schema == "mwg":
        area = f"X={left + w / 2},Y={top + h / 2},W={w},H={h},Unit=normalized"
        return f"-XMP-mwg-rs:RegionInfo={{RegionList=[{{Area={{{area}}},Name=Zoë 山,Type=Face}}]}}"
    rectangle = f"{left}|, {top}|, {w}|, {h}"
    return f"-XMP-MP:RegionInfoMP={{Regions=[{{PersonDisplayName=Zoë 山,Rectangle={rectangle}}}]}}"


@needs_exiftool
def test_what_exiftool_writes_in_every_place_and_orientation(tmp_path):
    photos, commands = [], []
    for orientation in STORED:
        for schema in ("mwg", "microsoft"):
            for place in (".jpg", ".jpg.xmp", ".xmp"):
                photos.append(make_photo(tmp_path / f"{len(photos)}.jpg", orientation))
                commands.append([tagging(schema, orientation), photos[-1].with_suffix(place)])
    for kind in ("PNG", "TIFF", "WEBP", "HEIF", "AVIF"):
        photos.append(make_photo(tmp_path / f"a.{kind}", 6, kind))
        commands.append([tagging("mwg", 6), photos[-1]])
    # Too much for one JPEG segment, so the regions go in a second packet.
    photos.append(make_photo(tmp_path / "large.jpg"))
    long_region = tagging("mwg", 1).replace("Type=Face", f"Type=Face,Description={'x' * 150_000}")
    exiftool(*commands, [long_region, photos[-1]])
    assert {photo: read(photo) for photo in photos} == {p: [("Zoë 山", FACE)] for p in photos}


def test_published_samples(shared):
    photos = list((shared / "formats" / "face-regions").glob("*.jpg"))
    assert len(photos) == 4
    for photo in photos:  # their Microsoft regions were not turned with the pixels
        assert [(name, box.centre) for name, box in read(photo)] == [
            ("Marie Curie", pytest.approx((0.368 * 840, 0.308 * 700), abs=1)),
            ("Pierre Curie", pytest.approx((0.688 * 840, 0.239 * 700), abs=1)),
        ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_named_faces_count(tmp_path, encoding):
    photo = make_photo(tmp_path / "a.jpg")
    assert not has_tags(open_photo(photo))
    others = region(""), region("Rex", kind="Pet"), region("ffffffffffffffff")
    (tmp_path / "a.XMP").write_text(packet(*others), encoding)
    assert not has_tags(open_photo(photo))
    (tmp_path / "a.XMP").write_text(packet(*others, region(" Zoe\u0308 &amp; co")), encoding)
    assert read(photo) == [("Zoë & co", FACE)]
    assert has_tags(open_photo(photo))


def test_a_sidecar_corrects_the_photos_own_tags(tmp_path):
    embedded = packet(region("Wrong"), region("Bob", OTHER))
    photo = make_photo(tmp_path / "a.jpg", xmp=embedded.encode() + b"\0")
    (tmp_path / "a.jpg.xmp").write_text(packet(region()))
    assert read(photo) == [("Ada", FACE), ("Bob", OTHER)]


def test_a_sidecar_that_two_photos_could_share(tmp_path):
    jpeg, png = make_photo(tmp_path / "a.jpg"), make_photo(tmp_path / "a.png", kind="PNG")
    (tmp_path / "a.xmp").write_text(packet(region()))
    tags, (problem,) = read_tags(open_photo(jpeg))
    assert not tags and "a.jpg or a.png" in problem
    meant = 'photoshop:SidecarForExtension="PNG"'
    (tmp_path / "a.xmp").write_text(packet(region(), attributes=meant))
    assert (read(jpeg), read(png)) == ([], [("Ada", FACE)])


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
BAD = {
    "cut short": (packet(region())[:-30], "malformed"),
    "not XMP": ("<html/>", "no rdf:RDF"),
    "entities": (
        f'<!DOCTYPE x [<!ENTITY e0 "x">{ENTITIES}]>' + packet(region("&e9;")),
        "malformed",
    ),
    "doctype": ("<!DOCTYPE x>" + packet(region()), "DOCTYPE"),
    "deep": ("<a>" * 9999 + "</a>" * 9999, "malformed"),
    "many tags": (packet("<a/>" * 500_000), "too large"),
    "many regions": (packet(region() * 2001), "too large"),
    "no number": (packet(region().replace('a:w="', 'a:w="x')), "no rectangle"),
    "outside": (packet(region().replace('a:x="', 'a:x="9')), "no rectangle"),
    "long name": (packet(region("a" * 300)), "over 255"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_sidecar_is_named_and_the_rest_is_read(tmp_path, case):
    photo = make_photo(tmp_path / "a.jpg", xmp=packet(region("Bob", OTHER)).encode())
    (tmp_path / "a.xmp").write_text(BAD[case][0])
    tags, (problem,) = read_tags(open_photo(photo))
    assert [tag.name for tag in tags] == ["Bob"]
    assert problem.startswith(f"{tmp_path / 'a.xmp'}: ") and BAD[case][1] in problem


@needs_posix
def test_a_huge_sidecar_or_a_pipe_is_refused(tmp_path):
    (tmp_path / "a.jpg.xmp").touch()
    os.truncate(tmp_path / "a.jpg.xmp", 1 << 30)
    os.mkfifo(tmp_path / "a.xmp")
    huge, pipe = read_tags(open_photo(make_photo(tmp_path / "a.jpg")))[1]
    assert "16 MB" in huge and "not a file" in pipe


def test_mutated_xmp_gives_boxes_in_the_photo_or_a_message(tmp_path):
    photo, rng = open_photo(make_photo(tmp_path / "a.jpg", 6)), random.Random(0)
    text, outcomes = packet(region(), region("Bob", OTHER)), set()
    for _ in range(300):
        at = rng.randrange(len(text))
        junk = rng.choice(["", "-", "e308", "nan", "<", "<!--x-->", "<?x y?>", "\0", "9"])
        (tmp_path / "a.xmp").write_text(text[:at] + junk + text[at + rng.randrange(3) :])
        tags, problems = read_tags(photo)
        outcomes.add(bool(problems))
        assert all(0 <= x < x + w <= 96 and 0 <= y < y + h <= 64 for _, (x, y, w, h), _ in tags)
    assert outcomes == {False, True}
