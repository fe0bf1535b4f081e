"""Search a photo with YuNet: one cheap look at all of it, then closer ones where that hints.

The scores and sizes were set by trial. ``benchmarks/finding.py`` shows what they achieve.
"""

import math
from collections import Counter

import numpy as np

from eigenfaces.photos import Photo
from eigenfaces.steps.align.aligner import Aligner
from eigenfaces.steps.align.crop import BOX_SIDE, CROP_EYE_DISTANCE, points_in_box
from eigenfaces.steps.find import belief
from eigenfaces.steps.find.closer import best_turns, look_closely
from eigenfaces.steps.find.placed import (
    CONVINCING,
    PlacedFace,
    align_face,
    apart,
    decoded,
    distinct,
    square,
)
from eigenfaces.steps.find.views import Views
from eigenfaces.steps.find.yunet import Sighting, YuNet

# YuNet's scores. Clear upright faces get about 0.9; on their side or head, mostly 0.1 to 0.5.
_HINT = 0.1  # the best few of these are looked at again
_LIKELY = 0.35  # all of these are
_WORTH_TILTING = 0.3
_WORTH_A_CLOSE_LOOK = 0.5
_STRONG = 0.8  # the aligner is asked at once
_LOST = 0.4  # what a sighting counts for when a close look loses it
_LUCK = 0.25  # taken off the best score of several tries
_ASKEW = 0.15  # taken off a turned sighting, which is a hand more often than an upright one is
_PIXELS_A_HINT = 80_000  # so that trying hints adds about a tenth to the first look
_CHEAP = 500_000  # pixels; a smaller photo that leaves a doubt is swept again, at full size
_HINT_SIDE = 16  # pixels as seen; a smaller face that is turned leaves no hint

_TURNS, _TILTS = (90, 180, 270), (-40, 40)  # degrees anticlockwise; YuNet copes with about 25
_TINY = 12  # pixels; a smaller sighting is as often a blot as a face


def search(
    yunet: YuNet, aligner: Aligner, photo: Photo, smallest: float, second_look: bool
) -> list[PlacedFace]:
    """The faces from about ``smallest`` pixels wide. The second look is for turned ones."""
    looks = _Search(yunet, aligner, photo, smallest, second_look)
    looks.sweep(0)
    if second_look:
        looks.glance()
        if turn := looks.commonest_turn():  # the whole photo is on its side or head
            looks.unsettle()
            looks.sweep(turn)
    return distinct(looks.faces)


class _Search:
    def __init__(
        self, yunet: YuNet, aligner: Aligner, photo: Photo, smallest: float, second_look: bool
    ) -> None:
        self._yunet, self._aligner, self._photo = yunet, aligner, photo
        self._views = Views(photo, smallest)
        self._is_cheap = math.prod(photo.size) < _CHEAP
        self._may_enlarge = second_look and self._is_cheap and smallest > _TINY
        self._turns = _TURNS if second_look else ()
        self._tilts = _TILTS if second_look else ()
        self._clear_turns: Counter[int] = Counter()  # how many clear faces stand each way up
        self._settled: list[tuple[PlacedFace, bool]] = []  # each with whether it is clear
        self.faces: list[PlacedFace] = []

    def sweep(self, turn: int) -> None:
        """Look at the whole photo, turned by ``turn``, and follow up what is seen."""
        likely, hints, area = [], [], 0
        for (tile, back), (start, stop) in self._views.tiles(turn):
            area += tile.shape[0] * tile.shape[1]
            for seen in self._yunet.sight(tile, _HINT):
                if seen.score < _LIKELY:
                    hints.append((seen, back))
                elif (start < seen.centre).all() and (seen.centre < stop).all():
                    likely.append(seen.moved(back))
        likely = self._new(sorted(likely, key=lambda seen: -seen.score))
        doubtful = self._take_the_clear(likely)
        if doubtful and self._may_enlarge:
            self._views, self._may_enlarge = Views(self._photo, _TINY), False
            self.sweep(turn)
            return
        hints.sort(key=lambda hint: -hint[0].score)
        count = 1 + area // _PIXELS_A_HINT
        large = [hint for hint in hints if hint[0].side > _HINT_SIDE][:count]
        doubtful += [seen.moved(back) for seen, back in large]
        if not self._is_cheap:  # a face of the smallest size, alone in its scene, scores faintly
            small = [hint for hint in hints if hint[0].side <= _HINT_SIDE][:count]
            specks = [seen.moved(back) for seen, back in small]
            probes = best_turns(self._yunet, self._views, specks, (0,), turn)
            doubtful += [s for s, p in zip(specks, probes, strict=True) if p.score > _WORTH_TILTING]
        self._follow(doubtful, turn)

    def glance(self) -> None:
        """Look for large turned faces that left no hint, and for one that fills the frame."""
        if self._clear_turns and self._views.is_small:
            return
        found = [
            seen.moved(back)
            for pixels, back in self._views.glance(_TURNS)
            for seen in self._yunet.sight(pixels, _WORTH_A_CLOSE_LOOK)
        ]
        found.sort(key=lambda seen: -seen.score)
        if not self._clear_turns:
            centre, side = np.divide(self._photo.size, 2), 0.8 * min(self._photo.size)
            left, top = centre - side / 2
            found.append(Sighting(centre, side, points_in_box(left, top, side, side), 0))
        self._follow(found, 0)

    def commonest_turn(self) -> int:
        """The quarter turn that stands most of the clear faces upright."""
        return max((0, *_TURNS), key=lambda turn: self._clear_turns[turn])

    def unsettle(self) -> None:
        """Let the faces that are not clear be found again: they may be the wrong way up."""
        self._settled = [(face, clear) for face, clear in self._settled if clear]

    def _take_the_clear(self, sightings: list[Sighting]) -> list[Sighting]:
        """Keep the faces of which YuNet and the aligner are both sure. Returns the rest."""
        if sides := [seen.side for seen in sightings if seen.score > _STRONG]:
            # One decoding, with a little to spare, then serves every face's points and crop.
            decoded(self._photo, min(sides), 1.15 * BOX_SIDE * CROP_EYE_DISTANCE)
        rest = []
        for seen in sightings:
            if seen.score <= _STRONG or not self._take(seen, seen.score, seen.score, CONVINCING):
                rest.append(seen)
        return rest

    def _follow(self, sightings: list[Sighting], upright: int) -> None:
        """Find which way up each might be a face, look closely, and keep those that are."""
        firsts = best = self._new(sightings)
        for turns, worth in ((0, *self._turns), _WORTH_TILTING), (self._tilts, _WORTH_A_CLOSE_LOOK):
            best = best_turns(self._yunet, self._views, best, turns, upright)
            firsts = [first for first, seen in zip(firsts, best, strict=True) if seen.score > worth]
            best = [seen for seen in best if seen.score > worth]
        closes = look_closely(self._yunet, self._views, best)
        for first, seen, close in zip(firsts, best, closes, strict=True):
            rough = max(first.score, seen.score - _LUCK)
            rough -= _ASKEW * (round(seen.turn - upright) % 360 != 0)
            if close and close.score > seen.score - _LUCK:
                self._take(close, rough, close.score)
            else:  # a blurred face is plainer from afar
                self._take(seen, rough, _LOST)

    def _take(self, seen: Sighting, rough: float, close: float, least_fit: float = -np.inf) -> bool:
        """Align a sighting, and keep it if it is likelier a face than not."""
        if seen.side < _TINY or belief.evidence(rough, close, np.inf) <= 0:
            return False
        points, fit = align_face(self._aligner, self._photo, seen.points, give_up=True)
        evidence = belief.evidence(rough, close, fit)
        if evidence <= 0 or fit < least_fit:
            return False
        self.faces.append(belief.placed(seen, points, fit, evidence, self._photo.size))
        self._settled.append((self.faces[-1], fit > CONVINCING))
        if fit > CONVINCING:
            self._clear_turns[round(seen.turn / 90) % 4 * 90] += 1
        return True

    def _new(self, sightings: list[Sighting]) -> list[Sighting]:
        """Those that are neither on a face already found nor on an earlier sighting."""
        squares = [square(face.box) for face, _ in self._settled]
        known = len(squares)
        squares += [(seen.centre[0], seen.centre[1], seen.side) for seen in sightings]
        return [sightings[row - known] for row in apart(squares) if row >= known]
