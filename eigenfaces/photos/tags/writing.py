"""Adding names to a photo's sidecar, as MWG regions. The photo itself is only read."""

import os
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from eigenfaces.base.errors import PhotoError
from eigenfaces.base.geometry import Box
from eigenfaces.base.names import terminal_text
from eigenfaces.base.paths import explaining, replacing
from eigenfaces.photos.photo import Photo
from eigenfaces.photos.tags import regions, sidecars, xmp
from eigenfaces.photos.tags.areas import Area, same_place
from eigenfaces.photos.tags.reading import orientation_of
from eigenfaces.photos.tags.xmp import Element

_TOOL = "eigenfaces"  # marks the regions that a later export may correct
_EMPTY = (
    '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>'  # the same in every XMP packet
    '<x:xmpmeta xmlns:x="{x}">\n<rdf:RDF xmlns:rdf="{rdf}">\n</rdf:RDF>\n</x:xmpmeta>'
    '<?xpacket end="w"?>'
).format_map(xmp.NAMESPACES)


class Written(NamedTuple):
    """The names ``added`` to and ``removed`` from a sidecar, and those it had ``already``.

    ``conflicts`` are our names for faces that another program has named otherwise.
    """

    sidecar: Path
    added: list[str]
    removed: list[str]
    already: list[str]
    conflicts: list[str]


class _Present(NamedTuple):
    name: str
    box: Box
    box_if_upright: Box
    element: Element


def write_tags(
    photo: Photo,
    faces: Sequence[tuple[str, Box]],
    *,
    is_withdrawn: Callable[[str, Box], bool] = lambda name, box: False,
    dry_run: bool = False,
) -> Written:
    """Give each (name, upright box) a region, and keep all else that the sidecar has.

    A region written here earlier is removed if its face now has another name, or ``is_withdrawn``.
    """
    assert photo.path
    done = Written(sidecars.to_write(photo.path), [], [], [], [])
    label = str(done.sidecar)
    old = sidecars.read(done.sidecar) if os.path.lexists(done.sidecar) else b""
    rdf = xmp.parse(old or _EMPTY.encode(), label)
    present = _present(rdf, photo, label)

    wanted = []
    for name, box in faces:
        same = (one for one in present if one.name == name)
        if kept := [o for o in same if same_place(box, o.box) or same_place(box, o.box_if_upright)]:
            present.remove(kept[0])
            done.already.append(name)
        else:
            wanted.append((name, box))
    for one in [one for one in present if _is_ours(one.element)]:
        if any(same_place(box, one.box) for _, box in wanted) or is_withdrawn(one.name, one.box):
            one.element.getparent().remove(one.element)
            present.remove(one)
            done.removed.append(one.name)
    for name, box in wanted:
        near = (one for one in present if same_place(box, one.box))
        other = max(near, key=lambda one: box.overlap(one.box), default=None)
        if other and other.name:
            done.conflicts.append(name)
            continue
        try:
            if other:
                present.remove(other)
                _set_name(other.element, name)
            else:
                _add_region(rdf, photo, name, box, is_new=not old)
        except ValueError as error:  # XML has no way to spell most control codes
            raise PhotoError(f"{label}: XMP cannot hold '{terminal_text(name)}'.") from error
        done.added.append(name)

    if done.added or done.removed:
        if old and not os.access(done.sidecar, os.W_OK):
            raise PhotoError(f"{label}: cannot be written (it is read-only).")
        if not dry_run:
            with explaining(done.sidecar, PhotoError), replacing(done.sidecar) as scratch:
                scratch.write_bytes(xmp.serialise(rdf))
    return done


def _present(rdf: Element, photo: Photo, label: str) -> list[_Present]:
    return [
        _Present(
            unicodedata.normalize("NFC", name),
            area.upright(orientation_of(photo)).box(photo.size),
            area.box(photo.size),
            element,
        )
        for name, area, element in regions.mwg(rdf, label)
        if area
    ]


def _is_ours(region: Element) -> bool:
    return xmp.text(xmp.child(region, "Extensions"), "CreatorTool") == _TOOL


def _set_name(region: Element, name: str) -> None:
    fields, key = xmp.fields(region), xmp.qualified("mwg-rs:Name")
    if key in fields.attrib:
        fields.set(key, name)
        return
    for blank in fields.findall(key):
        fields.remove(blank)
    xmp.add(fields, "mwg-rs:Name", name)


def _add_region(rdf: Element, photo: Photo, name: str, box: Box, is_new: bool) -> None:
    area = Area.of(box, photo.size).stored(orientation_of(photo))
    numbers = {f"stArea:{key}": f"{value:.6f}" for key, value in area._asdict().items()}
    region = {
        "mwg-rs:Area": {**numbers, "stArea:unit": "normalized"},
        "mwg-rs:Name": name,
        "mwg-rs:Type": "Face",
        "mwg-rs:Extensions": {"xmp:CreatorTool": _TOOL},
    }
    xmp.add(_region_bag(rdf, photo, is_new), "rdf:li", region)


def _region_bag(rdf: Element, photo: Photo, is_new: bool) -> Element:
    """The array of regions, with whatever of its surroundings is missing."""
    if (structure := regions.mwg_list(rdf)) is None:
        about = xmp.qualified("rdf:about")  # every description must give the same
        subject = next((part.get(about) for part in rdf.iterfind(f"*[@{about}]")), "")
        description = xmp.add(rdf, "rdf:Description")
        description.set(about, subject)
        orientation = orientation_of(photo)
        if is_new:  # so that the sidecar can be understood by itself
            xmp.add(description, "tiff:Orientation", str(orientation))
        width, height = photo.size[:: -1 if orientation >= 5 else 1]
        size = {"stDim:w": str(width), "stDim:h": str(height), "stDim:unit": "pixel"}
        structure = xmp.add(description, "mwg-rs:Regions", {"mwg-rs:AppliedToDimensions": size})
    if (array := xmp.child(structure, "RegionList")) is None:
        array = xmp.add(xmp.fields(structure), "mwg-rs:RegionList")
    bag = array.find("*")
    return xmp.add(array, "rdf:Bag") if bag is None else bag
