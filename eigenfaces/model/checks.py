"""Refuse a model whose parts do not fit together, before it can fail half-way through a job."""

import math
from dataclasses import astuple

import numpy as np

from eigenfaces.model.parts import Model
from eigenfaces.steps.align.aligner import WINDOW
from eigenfaces.steps.align.crop import CROP_SHAPE
from eigenfaces.steps.describe.settings import Settings
from eigenfaces.steps.project.face_space import FACE_SHAPE


def check_model(model: Model) -> None:
    """Raise ValueError, naming the part that is wrong."""
    aligner, space, tail = model.aligner, model.face_space, model.reference.tail
    cohort, pixels = model.cohort, math.prod(FACE_SHAPE)
    sound = {
        "aligner": aligner.zooms.shape == aligner.weights.shape[:1]
        and aligner.weights.shape[2:] == (11,)
        and ((aligner.zooms > 1) & (aligner.zooms < WINDOW)).all(),
        "descriptor": all(
            min(view.window) >= 0
            and max(view.window) <= CROP_SHAPE[0]
            and view.window.top + view.window.height <= CROP_SHAPE[0]
            and view.window.width <= CROP_SHAPE[1]
            and _is_sound(view.settings)
            for view in model.views
        ),
        "cohort": cohort.vectors.shape[1:] == (model.dimensions,)
        and (cohort.corrections is None or cohort.corrections.shape == (len(cohort.vectors), 2)),
        "calibration": tail.scores.shape == tail.log_shares.shape == (len(tail.scores),)
        and len(tail.scores) > 0
        and (np.diff(tail.scores) >= 0).all()
        and (tail.log_shares <= 0).all()
        and 0 < tail.scale < math.inf,
        "face space": space.mean.shape == (pixels,)
        and space.eigenfaces.shape == (*space.variances.shape, pixels)
        and space.variances.ndim == 1
        and 0 < space.total_variance < math.inf,
    }
    for part, is_sound in sound.items():
        if not is_sound:
            raise ValueError(f"its {part} is inconsistent")
    # The remaining shapes are right if a crop gets through.
    with np.errstate(over="raise", invalid="raise"):
        model.vectors(np.zeros((1, *CROP_SHAPE), np.uint8))


def _is_sound(settings: Settings) -> bool:
    """No setting is larger than a crop is high, which also bounds the time that a face takes."""
    divisors = settings.dark_level, settings.energy_floor, settings.cell_spread
    return (
        all(0 <= value <= CROP_SHAPE[0] for value in astuple(settings))
        and min(divisors) > 0
        and settings.near_side < 1
    )
