"""The face regions in an XMP packet, in the Metadata Working Group's schema and Microsoft's."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from eigenfaces.base.errors import PhotoError
from eigenfaces.photos.tags import xmp
from eigenfaces.photos.tags.areas import Area
from eigenfaces.photos.tags.xmp import Element

_MOST_REGIONS = 2_000  # in one list; each is compared with every other
_PLACEHOLDERS = ("unknown", "ignored", "ffffffffffffffff")  # the last is Picasa's "ignored"


class Region(NamedTuple):
    """``name`` is "" for a face not yet named, and ``area`` None if it is not a rectangle."""

    name: str
    area: Area | None
    element: Element


def mwg_list(rdf: Element) -> Element | None:
    """The ``mwg-rs:Regions`` structure."""
    return rdf.find(f"*/{xmp.qualified('mwg-rs:Regions')}")


def mwg(rdf: Element, label: str) -> Iterator[Region]:
    """MWG gives each region's centre. Pets, bar codes and points of focus are left out."""
    regions = mwg_list(rdf)
    size = xmp.child(regions, "AppliedToDimensions")
    for element in _limited(xmp.child(regions, "RegionList"), label):
        if xmp.text(element, "Type").casefold() in ("face", ""):
            given = xmp.child(element, "Area")
            area = _area([xmp.text(given, key) for key in "xywh"])
            if area and xmp.text(given, "unit") == "pixel":
                whole = _area([xmp.text(size, key) for key in "whwh"])
                area = whole and Area(*(a / b for a, b in zip(area, whole, strict=True)))
            yield Region(_name(xmp.text(element, "Name")), area, element)


def microsoft(rdf: Element, label: str) -> Iterator[Region]:
    """Microsoft gives "left, top, width, height", or nothing for someone merely present."""
    for element in _limited(xmp.child(rdf.find("*/{*}RegionInfo"), "Regions"), label):
        if rectangle := xmp.text(element, "Rectangle"):
            if area := _area(rectangle.split(",")):
                area = area._replace(x=area.x + area.w / 2, y=area.y + area.h / 2)
            yield Region(_name(xmp.text(element, "PersonDisplayName")), area, element)


def _limited(array: Element | None, label: str) -> list[Element]:
    if len(elements := xmp.items(array)) > _MOST_REGIONS:
        raise PhotoError(f"{label}: its XMP is too large; the limit is {_MOST_REGIONS:,} regions.")
    return elements


def _name(text: str) -> str:
    return "" if text.casefold() in _PLACEHOLDERS else text


def _area(numbers: list[str]) -> Area | None:
    try:
        area = Area(*map(float, numbers))
    except (ValueError, TypeError):
        return None
    return area if all(map(math.isfinite, area)) and area.w > 0 and area.h > 0 else None
