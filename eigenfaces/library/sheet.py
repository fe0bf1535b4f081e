"""Draw groups with their IDs, so that they can be named from a terminal."""

import io
from collections.abc import Callable, Sequence

from PIL import Image, ImageDraw, ImageFont

from eigenfaces.base.names import counted
from eigenfaces.library.results import Group, LibraryFace
from eigenfaces.photos.fonts import usual_file

MOST_GROUPS = 100
_ACROSS = 12
_TYPICAL = 8  # the rest of a long row is the least typical faces, where a mistake would be
_FACE = 96, 120
_LABEL, _GAP, _CAPTION = 170, 6, 18
_INK, _FAINT, _RULE = "#1b2430", "#5b6675", "#d9dee5"


def draw_sheet(groups: Sequence[Group], thumbnail: Callable[[str], bytes]) -> Image.Image:
    """A row for each of the first ``MOST_GROUPS``, with an ID beside it and under each face."""
    groups = groups[:MOST_GROUPS]
    across = min(max((group.size for group in groups), default=1), _ACROSS)
    step, height = _FACE[0] + _GAP, _FACE[1] + _CAPTION + 2 * _GAP
    sheet = Image.new("RGB", (_LABEL + across * step + _GAP, max(len(groups), 1) * height), "white")
    draw = ImageDraw.Draw(sheet)
    large, small = ImageFont.truetype(usual_file(), 21), ImageFont.truetype(usual_file(), 12)
    if not groups:
        draw.text((2 * _GAP, height // 2), "No groups", _FAINT, large, "lm")
    for row, group in enumerate(groups):
        top = row * height + _GAP
        draw.text((2 * _GAP, top + 40), group.id, _INK, large)
        draw.text((2 * _GAP, top + 70), counted(group.size, "face"), _FAINT, small)
        for column, face in enumerate(_shown(group.faces)):
            left = _LABEL + column * step
            sheet.paste(Image.open(io.BytesIO(thumbnail(face.id))).resize(_FACE), (left, top))
            draw.text((left + _FACE[0] // 2, top + _FACE[1] + 3), face.id, _FAINT, small, "ma")
        draw.line((0, top + height - _GAP - 1, sheet.width, top + height - _GAP - 1), _RULE)
    return sheet


def _shown(faces: Sequence[LibraryFace]) -> list[LibraryFace]:
    return [*faces[:_TYPICAL], *faces[_TYPICAL:][_TYPICAL - _ACROSS :]]
