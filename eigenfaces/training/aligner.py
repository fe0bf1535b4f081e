"""Fit the aligner to landmarks placed by YuNet, and its face check to Haar's mistakes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from eigenfaces.base.geometry import fit_similarity, rescale_points, transform_points
from eigenfaces.base.progress import Progress
from eigenfaces.steps.align.aligner import (
    WINDOW,
    WORKING_EYE_DISTANCE,
    Aligner,
    look,
    untransform,
    window_points,
)
from eigenfaces.steps.align.crop import MEAN_SHAPE, eye_distance, surroundings, warp
from eigenfaces.steps.filters import parities
from eigenfaces.steps.find.haar import Haar
from eigenfaces.training.degrade import degrade
from eigenfaces.training.patches import learn_filters

_ZOOMS = (14.0, 18.0, 22.0, 24.0, 24.0)  # a wide view first, to catch a poor start
_STARTS_A_FACE = 8
_RIDGE = 0.1  # of the mean eigenvalue
_CHECK_SCALE = 0.3**0.5
_MIRRORED_POINTS = [1, 0, 2, 4, 3]


@dataclass(frozen=True)
class LabelledPhoto:
    """A small grey picture and the (n, 5, 2) points of its faces, the subject's first."""

    grey: NDArray
    faces: NDArray


@dataclass
class _Trial:
    """One run of the cascade. ``truth`` is None where there is no face."""

    region: NDArray[np.uint8]
    points: NDArray
    truth: NDArray | None


def fit_aligner(photos: Sequence[LabelledPhoto], rng: Generator, progress: Progress) -> Aligner:
    """Fit each stage to what the stages before it leave of the error."""
    haar = Haar()
    trials = [
        trial for photo in progress(photos, "Drawing starts") for trial in _trials(photo, haar, rng)
    ]
    windows = (
        warp(trial.region, fit_similarity(trial.truth, window_points(20)), (WINDOW, WINDOW))
        for trial in trials[::20]
        if trial.truth is not None
    )
    filters, _ = learn_filters(windows, size=5, count=6, rng=rng)
    weights = [
        _fit_stage(trials, filters, zoom) for zoom in progress(_ZOOMS, "Fitting the aligner")
    ]
    return Aligner(filters, np.array(_ZOOMS), np.array(weights, np.float32))


def _trials(photo: LabelledPhoto, haar: Haar, rng: Generator) -> Iterator[_Trial]:
    def trial(grey: NDArray, start: NDArray, truth: NDArray | None, *, clean: bool) -> _Trial:
        region, into_region = surroundings(grey, start, WORKING_EYE_DISTANCE)
        start = transform_points(into_region, start)
        if truth is not None:
            truth = transform_points(into_region, truth)
        if not clean:
            region = degrade(region, start if truth is None else truth, rng)
            if rng.random() < 0.2:  # so that a photo brought for denoising can be aligned
                noise = rng.normal(0, rng.uniform(5, 30), region.shape)
                region = np.clip(region + noise, 0, 255).astype(np.uint8)
        return _Trial(region.copy(), start, truth)

    subject = photo.faces[0]
    for index in range(_STARTS_A_FACE - 1):
        yield trial(photo.grey, _perturbed(subject, rng), subject, clean=index % 2 == 0)

    scale = 20 / eye_distance(subject)
    for start in _haar_starts(haar, photo.grey, scale):
        distances = [_misfit(start, face) for face in photo.faces]
        if distances[0] < 0.5:
            yield trial(photo.grey, start, subject, clean=True)
        elif min(distances) > 1.0:
            yield trial(photo.grey, start, None, clean=rng.random() < 0.7)

    # On its side or head, nothing in a photo is an upright face: not even the face.
    turned = np.ascontiguousarray(np.rot90(photo.grey, int(rng.integers(1, 4))))
    centred = MEAN_SHAPE * eye_distance(subject) + np.divide(turned.shape[::-1], 2)
    for start in [*_haar_starts(haar, turned, 2 * scale), _perturbed(centred, rng)]:
        yield trial(turned, start, None, clean=rng.random() < 0.7)


def _haar_starts(haar: Haar, grey: NDArray, scale: float) -> list[NDArray]:
    small: NDArray = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return [rescale_points(proposal.points, 1 / scale) for proposal in haar.propose(small)]


def _perturbed(points: NDArray, rng: Generator) -> NDArray:
    """The mean shape on a face, off by as much as a detector's box on a tilted head."""
    scale, angle = np.exp(rng.normal(0, 0.13)), rng.normal(0, 0.22)
    cos, sin = scale * np.cos(angle), scale * np.sin(angle)
    moved = MEAN_SHAPE @ [[cos, sin], [-sin, cos]] + rng.normal(0, 0.16, 2)
    return transform_points(fit_similarity(MEAN_SHAPE, points), moved)


def _misfit(points: NDArray, truth: NDArray) -> float:
    """The mean distance between matching points, in eye distances."""
    return float(np.linalg.norm(points - truth, axis=1).mean() / eye_distance(truth))


def _fit_stage(trials: list[_Trial], filters: NDArray, zoom: float) -> NDArray:
    """Fit one stage's (features + 1, 11) weights, and move every trial's points by them."""
    shape = look(trials[0].region, trials[0].points, filters, zoom)[0].shape
    features = np.empty((len(trials), np.prod(shape)), np.float32)
    transforms = np.empty((len(trials), 2, 3))
    targets = np.zeros((len(trials), 10), np.float32)
    for row, trial in enumerate(trials):
        cells, transforms[row] = look(trial.region, trial.points, filters, zoom)
        features[row] = cells.ravel()
        if trial.truth is not None:
            targets[row] = np.ravel(
                transform_points(transforms[row], trial.truth) - window_points(zoom)
            )
    is_face = np.array([trial.truth is not None for trial in trials])
    # A start that has wandered off its face would drag the fit, and is no example of a face.
    on_face = is_face & (np.abs(targets).mean(axis=1) < 0.5 * zoom)

    mirror = mirror_order(shape, filters)
    mean = features.mean(axis=0, dtype=np.float64)
    mean = ((mean + mean[mirror]) / 2).astype(np.float32)
    features -= mean
    moves = _symmetric_ridge(features[on_face], targets[on_face], mirror)
    judged = on_face | ~is_face
    check = _symmetric_check(features[judged], is_face[judged], mirror)
    weights = np.column_stack([moves, check])
    answers = features @ moves[:-1].astype(np.float32) + moves[-1]
    for trial, transform, answer in zip(trials, transforms, answers, strict=True):
        trial.points = untransform(transform, window_points(zoom) + answer.reshape(5, 2))
    weights[-1] -= mean @ weights[:-1]
    return weights


def mirror_order(shape: tuple[int, ...], filters: NDArray) -> NDArray:
    """The permutation of a window's features that gives its mirror image's.

    A mirror reverses the columns and negates the odd filters, which swaps their two parts.
    """
    count = len(filters)
    positive = np.arange(count) + count * (parities(filters) < 0)
    channels = np.concatenate([positive, (positive + count) % (2 * count)])
    return np.arange(np.prod(shape)).reshape(shape)[channels, :, ::-1].ravel()


def _symmetric_ridge(features: NDArray, targets: NDArray, mirror: NDArray) -> NDArray:
    """Ridge regression on the rows and their mirror images; the last row is the intercept.

    A mirror only permutes the features, so its sums are the same sums permuted.
    """
    count, width = features.shape
    scatter = np.empty((width + 1, width + 1))
    scatter[:-1, :-1] = features.T @ features
    scatter[-1] = scatter[:, -1] = np.append(features.sum(axis=0), count)
    cross = np.vstack([features.T @ targets, targets.sum(axis=0)])
    order = np.append(mirror, width)
    scatter = scatter + scatter[np.ix_(order, order)]
    cross = cross + (cross[order].reshape(-1, 5, 2)[:, _MIRRORED_POINTS] * (-1, 1)).reshape(-1, 10)
    scatter[np.diag_indices(width)] += _RIDGE * np.trace(scatter[:-1, :-1]) / width
    return np.linalg.solve(scatter, cross)


def _symmetric_check(features: NDArray, is_face: NDArray, mirror: NDArray) -> NDArray:
    """Logistic regression that gives a window and its mirror image the same log-odds."""
    half = np.flatnonzero(np.arange(len(mirror)) < mirror)
    folded = np.take(features, half, axis=1) + np.take(features, mirror[half], axis=1)
    # Shrinking the features strengthens the penalty, whose own argument differs between versions.
    folded *= _CHECK_SCALE
    fitted = LogisticRegression(max_iter=300, tol=1e-4).fit(folded, is_face)
    weights = np.empty(len(mirror) + 1)
    weights[half] = weights[mirror[half]] = _CHECK_SCALE * fitted.coef_[0]
    weights[-1] = fitted.intercept_[0]
    return weights
