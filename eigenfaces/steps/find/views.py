"""What YuNet is shown of a photo: the whole in tiles, small turned copies, and single patches."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from eigenfaces.photos import Photo
from eigenfaces.steps.align.crop import cut_out, halve
from eigenfaces.steps.find.placed import decoded

# The side to which the smallest face is shrunk. From here up YuNet gives most faces a fair score.
_SEEN, _SEEN_IN_SEPIA = 12.8, 18
# A large photo's face may be a speck in an empty scene, and then needs more. 15 is a quarter of 60,
# which is a size that JPEG decodes to.
_SEEN_IN_LARGE, _LARGE = 15, 2000  # the second is the longer side
_COLOURLESS, _SKIN = 0.5, 30  # differences of red and blue: a grey picture's mean, and a face's
_BROWN = 1.2  # red over blue
_ONE_TINT = 5  # levels off the line: up to 5 in a brown JPEG, and over 11 in colour photos
# YuNet learnt from colour photos and misses small grey faces, but finds them in sepia.
_SEPIA = np.minimum(np.arange(256)[:, None, None] * [1.2, 0.92, 0.8], 255).astype(np.uint8)
_COVARIANCE = cv2.COVAR_NORMAL | cv2.COVAR_ROWS | cv2.COVAR_SCALE
_DIM, _MOST_GAIN = 160, 8  # a picture is brightened until its highlights reach this level
_NEARBY = 63  # in fours of pixels; a narrower halo round a small lit face hides it from YuNet

TILE = 1024  # the network needs about 100 bytes a pixel
OVERLAP = 128
_MARGIN = 48
_GLANCE, _LEAST_GLANCE = 5, 96  # a glance is a fifth of the first look across, or 96 pixels
_LARGEST_COPY = 256  # pixels a side; YuNet learnt faces of up to about 300

#: Pixels, and the (2, 3) transform from them to the full-size photo.
View = tuple[NDArray[np.uint8], NDArray]


class Views:
    """One photo, decoded just large enough to find faces from ``smallest`` pixels wide."""

    def __init__(self, photo: Photo, smallest: float) -> None:
        self._photo = photo
        zoom = min((_SEEN_IN_LARGE if max(photo.size) > _LARGE else _SEEN) / smallest, 1)
        source = photo.grey(_SEEN_IN_SEPIA / smallest) if photo.monochrome else photo.colour(zoom)
        step = max(source.shape) // 40 + 1
        sample = np.ascontiguousarray(source[::step, ::step])
        if source.ndim == 2 or _is_monochrome(source, sample):
            source, zoom = photo.grey(zoom), min(_SEEN_IN_SEPIA / smallest, 1)
        self._halvings = [source]
        self._side = max(photo.size) * zoom
        self.is_small = self._side <= _LARGEST_COPY  # so a glance would cost as much again
        self._copies = [self._resized(zoom)]
        while max(self._copies[-1].shape) > _LARGEST_COPY and min(self._copies[-1].shape[:2]) > 48:
            self._copies.append(halve(halve(self._copies[-1])))
        self._is_dim = _highlight(sample) < _DIM

    def tiles(self, turn: int = 0) -> Iterator[tuple[View, NDArray]]:
        """The whole photo at each fourth of a size, turned by a multiple of 90°.

        Each tile comes with the (2, 2) corners of the part for which it answers.
        """
        for copy in self._copies:
            copy, back = self._turned(copy, turn)
            for (left, right), (top, bottom) in product(*map(_spans, copy.shape[1::-1])):
                tile = self._shown(copy[top:bottom, left:right])
                corners = np.array([[left, top], [right, bottom]])
                # Faces near an edge inside the photo are whole in the next tile.
                inner = corners != [(0, 0), copy.shape[1::-1]]
                own = corners - corners[0] + np.where(inner, 1, -1) * [[_MARGIN], [-_MARGIN]]
                yield (tile, back @ [[1, 0, left], [0, 1, top], [0, 0, 1]]), own

    def glance(self, turns: Sequence[int]) -> list[View]:
        """The whole photo at each of ``turns``, too small to show any but large faces."""
        side = min(max(self._side / _GLANCE, _LEAST_GLANCE), TILE / 2)
        zoom = min(side / math.sqrt(math.prod(self._photo.size)), 1)
        small = self._resized(zoom)
        return [self._turned(self._shown(small), turn) for turn in turns]

    def patch(self, centre: NDArray, span: float, turn: float, side: int, sharp: bool) -> View:
        """A square of ``span`` pixels, turned about its centre and resized to ``side``.

        If it must be ``sharp``, the photo may be decoded again, larger.
        """
        source = self._at_least(side / span)
        if sharp and source.shape[1] < min(0.6 * side / span, 1) * self._photo.size[0]:
            source, _ = decoded(self._photo, span, 2.5 * side)  # enough for the crop as well
        middle = (side - 1) / 2
        back = cv2.getRotationMatrix2D((middle, middle), -turn, span / side)
        back[:, 2] += centre - middle
        scale = np.divide(source.shape[1::-1], self._photo.size)[:, None]
        into_source = back * scale
        into_source[:, 2:] += (scale - 1) / 2
        pixels = _sample(source, into_source, side)
        face = slice(side // 4, -side // 4, 2)
        if (gain := min(_DIM / _highlight(pixels[face, face]), _MOST_GAIN)) > 1:
            pixels = cv2.convertScaleAbs(pixels, alpha=gain)
        return _in_colour(pixels), back

    def _shown(self, pixels: NDArray) -> NDArray[np.uint8]:
        return _in_colour(_brightened(pixels) if self._is_dim else pixels)

    def _resized(self, zoom: float) -> NDArray:
        width, height = (max(round(side * zoom), 1) for side in self._photo.size)
        return cv2.resize(self._at_least(zoom), (width, height))  # by less than two, so no aliasing

    def _at_least(self, zoom: float) -> NDArray:
        """The smallest halving of the decoded photo that is ``zoom`` times full size, or more."""
        width, level = 2 * zoom * self._photo.size[0], 0
        while (copy := self._halvings[level]).shape[1] >= width and min(copy.shape[:2]) > 3:
            level += 1
            if level == len(self._halvings):
                self._halvings.append(halve(copy))
        return copy

    def _turned(self, copy: NDArray, turn: int) -> View:
        scale = np.divide(self._photo.size, copy.shape[1::-1])
        back = np.column_stack([np.diag(scale), (scale - 1) / 2])
        for _ in range(turn // 90 % 4):
            # What a quarter turn puts at (x, y) was at (width − 1 − y, x).
            back = back @ [[0, -1, copy.shape[1] - 1], [1, 0, 0], [0, 0, 1]]
            copy = cv2.rotate(copy, cv2.ROTATE_90_COUNTERCLOCKWISE)
        return copy, back


def _sample(source: NDArray, into_source: NDArray, side: int) -> NDArray:
    """A square of ``source``, cut out first since OpenCV warps no picture past 32,767 a side."""
    reach = side * np.abs(into_source[0, :2]).sum() / 2 + 2
    region, corner = cut_out(source, into_source @ (side / 2, side / 2, 1), reach + 1)
    into_source[:, 2] -= corner
    return cv2.warpAffine(
        region, into_source, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    )


def _spans(length: int) -> list[tuple[int, int]]:
    """The fewest equal tiles that cover ``length`` and share ``OVERLAP`` with the next."""
    count = max(-(-(length - OVERLAP) // (TILE - OVERLAP)), 1)
    starts = [number * (length - OVERLAP) // count for number in range(count + 1)]
    return [(starts[number], starts[number + 1] + OVERLAP) for number in range(count)]


def _is_monochrome(source: NDArray, sample: NDArray) -> bool:
    """Whether a picture is grey or a brown print: its colours then lie along one line."""
    scatter, mean = cv2.calcCovarMatrix(sample.reshape(-1, 3), np.empty(0), _COVARIANCE)
    red, _, blue = mean[0]
    if red < _BROWN * blue:  # a drab scene is near a line too, but its faces have their colour
        # The sample may fall between the small faces of an otherwise grey scene.
        return bool(_tints(sample).mean() < _COLOURLESS and _tints(source[::4, ::4]).max() < _SKIN)
    return bool(np.linalg.eigvalsh(scatter)[1] < _ONE_TINT**2)


def _tints(rgb: NDArray) -> NDArray:
    return cv2.absdiff(rgb[..., 0], rgb[..., 2])


def _highlight(sample: NDArray) -> float:
    """The level of a picture's bright parts, not counting a lamp or two."""
    levels = sample.ravel()
    rank = len(levels) * 49 // 50
    return max(float(np.partition(levels, rank)[rank]), 1)


def _brightened(pixels: NDArray) -> NDArray:
    """Raise each part of a dim picture until the brightest level near it is ``_DIM``.

    One gain for the whole would burn out a lit face on a dark stage.
    """
    coarse = pixels[::4, ::4] if pixels.ndim == 2 else cv2.max(*cv2.split(pixels[::4, ::4])[:2])
    nearby = cv2.blur(cv2.dilate(coarse, np.ones((_NEARBY, _NEARBY))), (_NEARBY, _NEARBY))
    sixteenths = (16 * np.clip(_DIM / np.maximum(nearby, 1), 1, _MOST_GAIN)).astype(np.uint8)
    gain = cv2.resize(sixteenths, pixels.shape[1::-1])
    return cv2.multiply(pixels, gain if pixels.ndim == 2 else cv2.merge([gain] * 3), scale=1 / 16)


def _in_colour(pixels: NDArray) -> NDArray:
    return pixels if pixels.ndim == 3 else cv2.applyColorMap(pixels, _SEPIA)
