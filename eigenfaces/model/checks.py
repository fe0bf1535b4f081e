"""Refuse a model whose parts do not fit together, before it can fail half-way through a job."""

import math

import numpy as np

from eigenfaces.model.parts import Model
from eigenfaces.steps.align.aligner import WINDOW
from eigenfaces.steps.align.crop import CROP_SHAPE
from eigenfaces.steps.project.face_space import FACE_SHAPE


def check_model(model: Model) -> None:
    """Raise ValueError, naming the part that is wrong."""
    aligner, space, tail = model.aligner, model.face_space, model.reference.tail
    profiles, pixels = model.reference.profiles, math.prod(FACE_SHAPE)
    sound = {
        "aligner": aligner.zooms.shape == aligner.weights.shape[:1]
        and aligner.weights.shape[2:] == (11,)
        and ((aligner.zooms > 1) & (aligner.zooms < WINDOW)).all(),
        "descriptor": all(
            min(view.window) >= 0
            and max(view.window) <= CROP_SHAPE[0]
            and view.window.top + view.window.height <= CROP_SHAPE[0]
            and view.window.width <= CROP_SHAPE[1]
            for view in model.views
        ),
        "cohort": model.cohort.vectors.shape[1:] == (model.dimensions,),
        "calibration": profiles.vectors.shape[1:] == (model.dimensions,)
        and (profiles.spreads > 0).all()
        and tail.scores.shape == tail.log_shares.shape == (len(tail.scores),)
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
