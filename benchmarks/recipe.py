"""What each step of the recipe adds. Every row is fitted to the shipped model's people.

    python benchmarks/recipe.py [--album ../shared/faces/album]

Needs LFW. The aligner and the patch filters are the shipped model's.
"""

import argparse
from pathlib import Path

import numpy as np
from tables import heading, row

from eigenfaces.base.progress import quietly
from eigenfaces.datasets import fetch_lfw
from eigenfaces.model import load_model
from eigenfaces.photos import find_people, find_photos
from eigenfaces.pipeline import Pipeline
from eigenfaces.steps.align.crop import CROP_SHAPE
from eigenfaces.steps.describe.descriptors import PixelView
from eigenfaces.steps.match.cohort import Cohort, cross_scores
from eigenfaces.steps.project.face_space import FACE_WINDOW, face_pixels
from eigenfaces.steps.project.projection import unit_length
from eigenfaces.training.degrade import degrade_crop
from eigenfaces.training.faces import read_crops
from eigenfaces.training.people import lfw_training_photos, split_people
from eigenfaces.training.projection import describe_faces, fit_projection

model = load_model()
pipeline = Pipeline(model, "haar")
NO_COHORT = Cohort(np.empty((0, 0)))


def album_crops(paths):
    """A photo with no face gets a blank crop, which is never named right but by luck."""
    blank = np.zeros(CROP_SHAPE, np.uint8)
    return np.array([s.faces[0].crop if s.faces else blank for s in pipeline.scan_all(paths)])


def figures(vectors, cohort, names):
    """Nearest, and named right at the threshold that names 1% of these strangers."""
    enrolled, known, strangers = vectors
    people = np.unique(names[0])
    means = unit_length(np.array([enrolled[names[0] == name].mean(axis=0) for name in people]))
    known, strangers = (
        cross_scores(cohort.profiles(v), cohort.profiles(means)) for v in (known, strangers)
    )
    right = people[known.argmax(axis=1)] == names[1]
    named = known.max(axis=1) > np.quantile(strangers.max(axis=1), 0.99)
    return f"{right.mean():.1%}", f"{(right & named).mean():.1%}"


def main():
    parser = argparse.ArgumentParser(description="Measure each step of the recipe.")
    parser.add_argument(
        "--album", type=Path, default=Path(__file__).parents[2] / "shared/faces/album"
    )
    album = parser.parse_args().album
    listed = [find_people([album / part]) for part in ("enroll", "known")]
    names = [np.array([name for name, _ in part]) for part in listed]
    paths = [*([path for _, path in part] for part in listed), find_photos([album / "strangers"])]
    clean = [album_crops(part) for part in paths]
    rng = np.random.default_rng(0)
    poor = [clean[0], *(np.array([degrade_crop(crop, rng) for crop in part]) for part in clean[1:])]

    photos = lfw_training_photos(fetch_lfw())
    fitted = [(name, path) for name in split_people(photos, 0).fitted for path in photos[name]]
    read = read_crops([path for _, path in fitted], pipeline.finder, None, quietly)
    usable = [row for row, crop in enumerate(read) if isinstance(crop, np.ndarray)]
    crops, people = [read[row] for row in usable], np.array([fitted[row][0] for row in usable])

    def report(label, vectors, cohort=NO_COHORT):
        cells = [figures([vectors(p) for p in parts], cohort, names) for parts in (clean, poor)]
        row(label, *cells[0], *cells[1])

    def fitted_without_copies(views):
        projection = fit_projection(describe_faces(views, model.aligner, crops, 0), people)
        return lambda part: projection.vectors(
            describe_faces(views, model.aligner, part, 0).originals()
        )

    def eigenface_weights(part):
        basis = model.face_space.basis
        return unit_length(basis.project(face_pixels(part))[:, :150] / basis.variances[:150] ** 0.5)

    heading("Step", "Nearest", "Named right", "Nearest, degraded", "Named right, degraded")
    report("Aligned pixels, 150 whitened eigenfaces", eigenface_weights)
    report(
        "+ folding and within-person whitening", fitted_without_copies((PixelView(FACE_WINDOW),))
    )
    report("Eigen-patches for pixels, one view", fitted_without_copies(model.views[:1]))
    report("+ the other views", fitted_without_copies(model.views))
    report("+ degraded training copies", model.vectors)
    report("+ cohort normalisation: the shipped model", model.vectors, model.cohort)


if __name__ == "__main__":
    main()
