"""Fit the projection: PCA of each block, whitening within people, and PCA between them.

For each view, with x a face's block weights and w their number:
    W = (S + rI)^(−1/2)   S is the covariance of one person's photos, and r = _RIDGE × tr(S) / w
    A = diag(g) V W       V, λ are the PCA of people's whitened means; g² ∝ λ / (λ + _SHRINK)
V W is Fisher's discriminant (Belhumeur, Hespanha and Kriegman, 1997), with a ridge and with gains
in place of a cut-off. A last PCA joins the views' Ax. The constants were set by trial.
"""

import numpy as np
from numpy.typing import NDArray

from eigenfaces.base.progress import Progress, quietly
from eigenfaces.pca import BatchFit, fit_basis
from eigenfaces.steps.match.cohort import SMALLEST_COHORT, Cohort
from eigenfaces.steps.project.projection import Projection
from eigenfaces.training.described import Described, fit_blocks

DIMENSIONS = 1024
_BLOCK_COMPONENTS = 160
_RIDGE = 0.025  # of the mean within-person variance
_COPY_WEIGHT = 0.5  # what degraded copies count for, beside real photos of one person
_SHRINK = 1.5  # the between-person variance at which an axis counts half
_LARGEST_COHORT = 3000


def fit_projection(
    faces: Described,
    people: NDArray,
    components: int | float | None = None,
    *,
    solver: str = "auto",
    progress: Progress = quietly,
) -> Projection:
    """Fit to faces labelled by (n,) ``people``. ``components`` and ``solver`` are the last PCA's.

    Each view is whitened alone. There are too few photos to learn how one person's views vary
    together, and trying to costs a point of accuracy.
    """
    people = np.unique(people, return_inverse=True)[1]
    blocks, maps, summaries = [], [], []
    for features in progress(faces.views, "Fitting the projection"):
        blocks.append(fit_blocks(features, _BLOCK_COMPONENTS))
        weights = np.stack([blocks[-1].project(version) for version in features])
        summaries.append(_summarise(weights[0], people))
        maps.append(_discriminate(weights, people, summaries[-1]))

    rows = np.concatenate([s @ m.T for s, m in zip(summaries, maps, strict=True)], axis=1)
    last = fit_basis(rows, components or min(DIMENSIONS, *rows[1:].shape), solver=solver)
    parts = np.split(last.components, np.cumsum([len(m) for m in maps])[:-1], axis=1)
    matrix = np.concatenate([part @ m for part, m in zip(parts, maps, strict=True)], axis=1)
    return Projection(tuple(blocks), matrix, -last.components @ last.mean)


def fit_cohort(projection: Projection, faces: Described, people: NDArray) -> Cohort:
    """One face of each person, or none if they are too few to say what is usual."""
    rows = np.unique(people, return_index=True)[1][:_LARGEST_COHORT]
    if len(rows) < SMALLEST_COHORT:
        return Cohort(np.empty((0, len(projection.matrix)), np.float32))
    return Cohort(projection.vectors([view[0, rows] for view in faces.views]))


def person_means(rows: NDArray, people: NDArray) -> NDArray:
    sums = np.zeros((people.max() + 1, rows.shape[1]), np.float32)
    np.add.at(sums, people, rows)
    return sums / np.bincount(people)[:, None].astype(np.float32)


def _summarise(weights: NDArray, people: NDArray) -> NDArray:
    """The rows whose PCA shows how people differ: each person's mean."""
    means = person_means(weights, people)
    if len(means) > 2 * DIMENSIONS:
        return means
    # A few means span too few directions to describe anyone else, so the photos lend theirs.
    return means[people] + 0.3 * (weights - means[people])


def _discriminate(weights: NDArray, people: NDArray, summary: NDArray) -> NDArray:
    """The (k, w) map of one view's (versions, n, w) weights to axes that tell people apart."""
    whitening = _whiten_within(weights, people)
    between = fit_basis(summary @ whitening, min(DIMENSIONS, len(summary) - 1, len(whitening)))
    # An axis on which people hardly differ carries mostly noise, so it is turned down.
    kept = between.variances / (between.variances + _SHRINK)
    gains = np.sqrt(kept / max(kept @ between.variances, 1e-12))  # and every view counts the same
    return (gains[:, None] * between.components) @ whitening


def _whiten_within(weights: NDArray, people: NDArray) -> NDArray:
    """The symmetric matrix after which one person's photos vary equally in every direction."""
    originals, copies = weights[0], weights[1:]
    photos = np.bincount(people)[people]
    share = photos**-0.5  # or a few much-photographed people would decide it all
    several = photos > 1
    deviations = (originals - person_means(originals, people)[people])[several]
    groups = [(deviations, share[several] / (share @ (1 - 1 / photos) or 1))]
    groups += [
        (copy - originals, _COPY_WEIGHT * share / share.sum() / len(copies)) for copy in copies
    ]

    fit = BatchFit()
    for rows, shares in groups:
        if len(rows):
            # PCA would take out the mean deviation, which is wanted; alternate signs cancel it.
            signed = np.sqrt(shares) * (-1) ** np.arange(len(rows))
            fit.add(rows * signed[:, None].astype(np.float32))
    within = fit.basis()
    width = originals.shape[1]
    # With fewer photos than directions, most variances are underestimates or zero.
    ridge = _RIDGE * max(4 * width / len(people), 1) * within.total_variance / width
    plain = (ridge * (fit.count - 1) or 1.0) ** -0.5
    gains = (within.variances * (fit.count - 1) + plain**-2) ** -0.5
    matrix = (within.components.T * (gains - plain)) @ within.components
    return (matrix + plain * np.eye(width)).astype(np.float32)
