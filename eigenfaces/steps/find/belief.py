"""From YuNet's scores and the aligner's verdict: is it a face, where, and can it be named?

``benchmarks/finding.py --tune`` prints the table for the threshold and the first look's share, and
``benchmarks/hard_faces.py --tune`` that for the limits on naming. The rest were set by trial.
"""

import numpy as np
from numpy.typing import NDArray

from eigenfaces.steps.align.crop import box_around, square_box
from eigenfaces.steps.find.placed import CONVINCING, PlacedFace
from eigenfaces.steps.find.yunet import Sighting

_EVEN_ODDS = 0.68  # the score at which a face is reported
_SLOPE = 20  # log-odds for a unit of score
_ROUGH_SHARE = 0.65  # the first look sees more of the surroundings, so it counts for more
_FIT_SHARE, _BEST_FIT = 0.15, 15  # the aligner knows only clear faces, so it can only add belief

_AGREEMENT = 0.06  # of a face's side: within this the aligner's points and YuNet's are the same
_NAMEABLE_SIDE = 20  # pixels


def evidence(rough: float, close: float, fit: float) -> float:
    """The log-odds of a face, from YuNet's two scores and the aligner's own log-odds, ``fit``."""
    if fit > CONVINCING:  # the first look was then poor only for the face's size or turn
        rough = max(rough, close)
    score = _ROUGH_SHARE * rough + (1 - _ROUGH_SHARE) * close
    return _SLOPE * (score - _EVEN_ODDS) + _FIT_SHARE * min(max(fit, 0), _BEST_FIT)


def placed(
    seen: Sighting, aligned: NDArray, fit: float, log_odds: float, size: tuple[int, int]
) -> PlacedFace:
    """The face at the ``aligned`` points, or at YuNet's where the aligner has lost its way."""
    if fit > 0 or np.linalg.norm(aligned - seen.points, axis=1).mean() < _AGREEMENT * seen.side:
        points, box = aligned, box_around(aligned, size)
    else:
        points, box = seen.points, square_box(seen.centre, seen.side, size)
    # What is no face to the aligner is covered, blurred or in profile, and such faces look alike.
    return PlacedFace(box, points, log_odds, bool(seen.side >= _NAMEABLE_SIDE and fit > 0))
