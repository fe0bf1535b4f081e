"""Second looks at the places where a face may be, through small patches cut round them.

The scores were set by trial. ``benchmarks/finding.py --only changed`` shows what they achieve.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from eigenfaces.steps.find.views import View, Views
from eigenfaces.steps.find.yunet import Sighting, YuNet

# A patch is two faces wide. YuNet is sure of a face of 24 pixels, and of its points at 48.
_PROBE, _CLOSE = 48, 96
_A_MOSAIC = 64  # patches
_LEAST = 0.2  # a lower score is no sighting
_LEVEL = 0.87  # a face that scores this much is near enough to level, and is not tilted further
_CONTEXT = 0.12  # of score: what a face gains from being seen with the photo round it
_UPRIGHT_LEAD = 0.04  # of score; most faces are upright, so a turned one must do this much better


def best_turns(
    yunet: YuNet, views: Views, sightings: Sequence[Sighting], turns: Sequence[int], upright: int
) -> list[Sighting]:
    """Each sighting, or a better one from turning it further by one of ``turns``.

    ``upright`` is the turn at which the photo is thought to be the right way up.
    """
    # Only a face on its head can score this well the wrong way up.
    turns_of = [turns if seen.score < _LEVEL or 180 in turns else () for seen in sightings]
    tries = [
        replace(seen, turn=seen.turn + turn)
        for seen, its_turns in zip(sightings, turns_of, strict=True)
        for turn in its_turns
    ]
    probes = iter(_look(yunet, views, tries, _PROBE))
    # With all the photo round it, a face on its head scores nearly as well as the right way up.
    # A patch tells the two apart, so a sighting that is probed as it stands mostly gives way.
    handicap = _CONTEXT if 0 in turns else 0
    best = []
    for seen, its_turns in zip(sightings, turns_of, strict=True):
        options = [seen, *filter(None, islice(probes, len(its_turns)))]
        merits = [
            one.score + _UPRIGHT_LEAD * (round(one.turn - upright) % 360 == 0) for one in options
        ]
        merits[0] -= handicap
        best.append(options[merits.index(max(merits))])
    return best


def look_closely(
    yunet: YuNet, views: Views, sightings: Sequence[Sighting]
) -> list[Sighting | None]:
    """Each sighting again, in all the detail that YuNet can use; None where it is then no face."""
    return _look(yunet, views, sightings, _CLOSE)


def _look(
    yunet: YuNet, views: Views, sightings: Sequence[Sighting], side: int
) -> list[Sighting | None]:
    found: list[Sighting | None] = [None] * len(sightings)
    for first in range(0, len(sightings), _A_MOSAIC):
        patches = [
            views.patch(seen.centre, 2 * seen.side, seen.turn, side, sharp=side == _CLOSE)
            for seen in sightings[first : first + _A_MOSAIC]
        ]
        for row, seen in _in_mosaic(yunet, patches):
            found[first + row] = found[first + row] or seen
    return found


def _in_mosaic(yunet: YuNet, patches: Sequence[View]) -> Iterator[tuple[int, Sighting]]:
    """The faces in the middle of equal squares, best first, each with its square's number.

    Side by side they take one run of the network, which is much quicker than one for each.
    """
    side = len(patches[0][0])
    columns = 2 if side % 32 else 1  # the network pads each side to a multiple of 32
    mosaic = np.zeros((-(-len(patches) // columns) * side, columns * side, 3), np.uint8)
    for number, (pixels, _) in enumerate(patches):
        row, column = divmod(number, columns)
        mosaic[row * side : (row + 1) * side, column * side : (column + 1) * side] = pixels
    for seen in yunet.sight(mosaic, _LEAST):
        (column, x), (row, y) = (divmod(place, side) for place in seen.centre.tolist())
        number = int(row * columns + column)
        central = max(abs(x - side / 2), abs(y - side / 2)) < side / 4 < seen.side
        if central and 0 <= column < columns and 0 <= number < len(patches):
            back = patches[number][1].copy()
            back[:, 2] -= back[:, :2] @ (column * side, row * side)
            yield number, seen.moved(back)
