"""Search a photo with YuNet: one cheap look at all of it, then closer ones where it hints."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from eigenfaces.base.geometry import Box, fit_similarity
from eigenfaces.photos import Photo
from eigenfaces.steps.align.aligner import Aligner
from eigenfaces.steps.align.crop import (
    BOX_SIDE,
    CROP_EYE_DISTANCE,
    MEAN_SHAPE,
    box_around,
    eye_distance,
    square_box,
)
from eigenfaces.steps.find.placed import (
    CONVINCING,
    PlacedFace,
    align_face,
    best_evidence,
    decoded,
    distinct,
    uncovered,
)
from eigenfaces.steps.find.views import View, Views
from eigenfaces.steps.find.yunet import Sighting, YuNet

_HINT, _LIKELY, _STRONG = 0.1, 0.45, 0.8
_PROBED = 0.6
_UPRIGHT_LEAD = 0.1
_PROBE, _CLOSE = 48, 96
_MOSAIC = 8
_TURNS = (90, 180, 270)
LOG = None


def search(
    yunet: YuNet, aligner: Aligner, photo: Photo, smallest: float, second_look: bool
) -> list[PlacedFace]:
    """The faces from about ``smallest`` pixels wide. The second look is for turned ones."""
    return _Search(yunet, aligner, photo, smallest, second_look).run()


def evidence_for(score: float, fit: float, turned: bool) -> float:
    return 25 * (score - 0.75) + 0.3 * min(max(fit, -5), 10) + 1.5 - 2 * turned


class _Search:
    def __init__(
        self, yunet: YuNet, aligner: Aligner, photo: Photo, smallest: float, second_look: bool
    ) -> None:
        self._yunet, self._aligner, self._photo = yunet, aligner, photo
        self._smallest, self._second_look = smallest, second_look
        self._views = Views(photo, smallest)
        self._faces: list[PlacedFace] = []

    def run(self) -> list[PlacedFace]:
        self._sweep(0)
        if self._second_look:
            lost = best_evidence(self._faces) < CONVINCING
            if lost or self._views.size > 400:
                self._follow(self._glance(lost), 0)
            turns = [round(_roll(f.points) / 90) * 90 % 360 for f in self._faces if f.evidence > CONVINCING]
            if turns and (turn := max(sorted(set(turns)), key=turns.count)):
                self._sweep(turn)
        return distinct(self._faces)

    def _sweep(self, turn: int) -> None:
        """Look at the whole photo, turned by ``turn``, and follow up what is seen."""
        likely, hints, area = [], [], 0
        for (tile, back), (start, stop) in self._views.tiles(turn):
            area += tile.shape[0] * tile.shape[1]
            for seen in self._yunet.sight(tile, _HINT):
                if seen.score > _LIKELY:
                    if (start < seen.centre).all() and (seen.centre < stop).all():
                        likely.append(seen.moved(back))
                elif seen.side > 16 or seen.score > 0.25:
                    hints.append((seen, back))
        hints.sort(key=lambda hint: -hint[0].score)
        weak = [seen.moved(back) for seen, back in hints[: 2 + area // 80_000]]
        likely = self._new(sorted(likely, key=lambda seen: -seen.score))
        strong = [seen for seen in likely if seen.score > _STRONG]
        if strong:
            decoded(self._photo, min(s.side for s in strong), 1.15 * BOX_SIDE * CROP_EYE_DISTANCE)
        for seen in strong:
            points, fit = align_face(self._aligner, self._photo, seen.points, give_up=True)
            if fit > CONVINCING:
                self._add(seen, points, fit, turn)
        self._follow(likely + weak, turn)

    def _glance(self, lost: bool) -> list[Sighting]:
        """Large faces at other turns, and one that fills the frame."""
        side = int(np.clip(self._views.size / 5, 96, 1024))
        found = [
            seen.moved(back)
            for pixels, back in self._views.glance(side, _TURNS)
            for seen in self._yunet.sight(pixels, 0.6)
        ]
        found.sort(key=lambda seen: -seen.score)
        if lost:
            size = np.array(self._photo.size)
            found.append(Sighting(size / 2, 0.8 * size.min(), MEAN_SHAPE, 0))
        return found

    def _follow(self, sightings: list[Sighting], turn: int) -> None:
        """Find which way up each might be a face, look closely, and keep those that are."""
        sightings = self._new(sightings)
        turns = (0, *_TURNS) if self._second_look else (0,)
        probes = self._look([replace(s, turn=turn + t) for s in sightings for t in turns], _PROBE)
        best = []
        for row, seen in enumerate(sightings):
            options = [seen, *filter(None, probes[row * len(turns) : (row + 1) * len(turns)])]
            seen = max(options, key=lambda s: s.score + _UPRIGHT_LEAD * _is_near(s.turn, turn))
            if seen.score > _PROBED:
                best.append(replace(seen, turn=_level(seen)))
        for before, seen in zip(best, self._look(best, _CLOSE), strict=True):
            if seen and evidence_for(seen.score, np.inf, False) > 0:
                self._add(seen, *align_face(self._aligner, self._photo, seen.points, give_up=True), turn, before.score)

    def _look(self, sightings: list[Sighting], side: int) -> list[Sighting | None]:
        """What the network makes of a patch round each, twice as wide as the face."""
        found: list[Sighting | None] = [None] * len(sightings)
        for first in range(0, len(sightings), _MOSAIC**2):
            batch = sightings[first : first + _MOSAIC**2]
            patches = [
                self._views.patch(s.centre, 2 * s.side, s.turn, side, sharp=side == _CLOSE)
                for s in batch
            ]
            for row, seen in _in_mosaic(self._yunet, patches):
                found[first + row] = found[first + row] or seen
        return found

    def _new(self, sightings: list[Sighting]) -> list[Sighting]:
        """Those that are neither on a face already found nor on an earlier sighting."""
        known = len(self._faces)
        boxes = [face.box for face in self._faces]
        boxes += [(*(s.centre - s.side / 2), s.side, s.side) for s in sightings]
        return [sightings[row - known] for row in uncovered(boxes) if row >= known]

    def _add(self, seen: Sighting, points: NDArray, fit: float, turn: int, before=None) -> None:
        size = self._photo.size
        turned = abs((seen.turn - turn + 180) % 360 - 180) > 50
        evidence = evidence_for(seen.score, fit, turned)
        misfit = np.linalg.norm(points - seen.points, axis=1).mean() * BOX_SIDE / seen.side
        if fit > 0 or misfit < 0.15:
            box = box_around(points, size)
        else:
            points, box = seen.points, square_box(seen.centre, seen.side, size)
        if LOG is not None:
            LOG.append((*box, seen.score, before or -1, fit, turned, misfit, seen.side, evidence, np.linalg.norm(seen.points[0]-seen.points[1])/seen.side))
        if evidence > 0:
            self._faces.append(PlacedFace(box, points, evidence, eye_distance(points) > 8))


def _in_mosaic(yunet: YuNet, patches: Sequence[View]) -> Iterator[tuple[int, Sighting]]:
    """The faces in the middle of equal squares, best first, each with its square's number.

    Side by side they take one run of the network, which is much quicker than one for each.
    """
    side = len(patches[0][0])
    columns = 2 if side % 32 else 1
    mosaic = np.zeros((-(-len(patches) // columns) * side, columns * side, 3), np.uint8)
    for number, (pixels, _) in enumerate(patches):
        row, column = divmod(number, columns)
        mosaic[row * side : (row + 1) * side, column * side : (column + 1) * side] = pixels
    for seen in yunet.sight(mosaic, 0.4):
        column, row = (seen.centre // side).astype(int).tolist()
        number, corner = row * columns + column, side * np.array([column, row])
        central = np.abs(seen.centre - corner - side / 2).max() < 0.25 * side
        if central and 0 <= column < columns and 0 <= number < len(patches) and seen.side > 0.25 * side:
            back = patches[number][1].copy()
            back[:, 2] -= back[:, :2] @ corner
            yield number, seen.moved(back)


def _roll(points: NDArray) -> float:
    """The turn that stands the face at ``points`` upright, in degrees anticlockwise."""
    cos, sin = fit_similarity(MEAN_SHAPE, points)[:, 0]
    return float(np.degrees(np.arctan2(sin, cos)))


def _level(seen: Sighting) -> float:
    roll = _roll(seen.points)
    return seen.turn if _is_near(roll, seen.turn) else roll


def _is_near(turn: float, other: float) -> bool:
    return abs((turn - other + 180) % 360 - 180) < 10
