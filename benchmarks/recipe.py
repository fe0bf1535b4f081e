"""What the teacher and each other step add, and dlib beside them, on every group of test people.

    python benchmarks/recipe.py FACES WORK [--shared ../shared]

FACES and WORK are those of data_scripts/build_model.py. Every column is given our aligned crops.
"""

import argparse
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from tables import heading, row

from eigenfaces.model import load_model
from eigenfaces.steps.decide.reference import fit_reference
from eigenfaces.steps.decide.verdict import is_named
from eigenfaces.steps.match.cohort import Cohort
from eigenfaces.steps.project.face_space import face_pixels
from eigenfaces.steps.project.projection import unit_length
from eigenfaces.training.described import Described
from eigenfaces.training.projection import fit_cohort, fit_projection

sys.path.append(str(Path(__file__).parents[1] / "data_scripts"))
from crops import read_faces
from trials import GROUPS, Validation
from weights import BLOCK_COMPONENTS, read_bank

DLIB_TOLERANCE = 0.6  # face_recognition's default
NO_COHORT = Cohort(np.empty((0, 0)))


class Ours:
    """What measure.py asks of a product, on ``vectors`` that are made already."""

    def __init__(self, model, vectors, people=()):
        self.model, self.vectors = model, vectors
        people = [np.array([vectors[p] for p in photos]) for photos in people]
        self.matcher = people and model.matcher(people)

    def same(self, pair):
        return bool(is_named(self.model.compare(*(self.vectors[p][None] for p in pair))[1][0]))

    def answer(self, photo):
        (match,) = self.matcher.match(self.vectors[photo][None])
        return match.person, is_named(match.false_accept_rate)


class Dlib:
    def __init__(self, vectors, people=()):
        self.vectors = vectors
        self.photos = [(number, p) for number, photos in enumerate(people) for p in photos]

    def distance(self, *pair):
        return float(np.linalg.norm(self.vectors[pair[0]] - self.vectors[pair[1]]))

    def same(self, pair):
        return self.distance(*pair) <= DLIB_TOLERANCE

    def answer(self, photo):
        distance, number = min((self.distance(photo, p), number) for number, p in self.photos)
        return number, distance <= DLIB_TOLERANCE


def untaught(faces, bank, weights):
    """``train``'s recipe on the same labelled faces: its model, and the vectors of ``weights``."""

    def by_view(rows):
        blocks = rows.reshape(*rows.shape[:-1], len(bank.views), -1, BLOCK_COMPONENTS)
        return list(np.moveaxis(blocks, -3, 0))

    labelled = np.flatnonzero(faces.column("set")[bank.rows[: bank.fitted]] != "fddb")
    people = faces.people[bank.rows]
    described = Described(by_view(bank.weights[:, labelled]))
    projection = fit_projection(described, people[labelled])
    shuffled = np.random.default_rng(0).permutation(people.max() + 1)  # or it takes the first sets
    cohort = fit_cohort(projection, described, shuffled[people[labelled]])
    unseen = cohort.profiles(projection.vectors(by_view(bank.weights[0, bank.fitted :])))
    reference = fit_reference(unseen, faces.families[bank.rows[bank.fitted :]], unseen=True)
    model = replace(load_model(), cohort=cohort, reference=reference)
    return model, projection.vectors(by_view(weights))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("faces", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    options = parser.parse_args()
    sys.path.append(str(options.shared / "more-faces"))
    from measure import measure

    faces, shipped = read_faces(options.faces, options.work), load_model()
    bank, tested = read_bank(faces, options.work), faces.column("role") == "test"
    # Pairs would otherwise be mostly of the few people with scores of photos.
    few = (np.bincount(faces.people)[faces.people] <= 20) | (faces.column("set") != "lfw")
    rows = np.flatnonzero(tested & few)
    crops, test = faces.crops[rows], Validation(faces, rows)
    weights, basis = bank.describe(crops), shipped.face_space.basis
    pixels = basis.project(face_pixels(crops))[:, :150] / basis.variances[:150] ** 0.5
    plain, plain_vectors = untaught(faces, bank, weights)
    vectors = unit_length(weights @ shipped.projection.matrix.T + shipped.projection.offset)

    heading("Step", *GROUPS)
    for label, own, cohort in (
        ("Aligned pixels, 150 whitened eigenfaces", pixels, NO_COHORT),
        ("Eigen-patches and a discriminant", plain_vectors, NO_COHORT),
        ("+ a cohort: `train`, with no teacher", plain_vectors, plain.cohort),
        ("The teacher in place of the discriminant", vectors, NO_COHORT),
        ("+ a cohort: the shipped model", vectors, shipped.cohort),
        ("dlib", faces.taught[rows], NO_COHORT),
    ):
        pairs = (test.pairs(cohort.profiles(unit_length(own)), group) for group in GROUPS)
        row(label, *(f"{np.mean(same > np.quantile(other, 0.99)):.1%}" for same, other in pairs))

    paths = faces.column("path")[rows]
    products = {
        "No teacher": partial(Ours, plain, dict(zip(paths, plain_vectors, strict=True))),
        "dlib": partial(Dlib, dict(zip(faces.column("path"), faces.taught, strict=True))),
    }
    for group in ("portraits", "snapshots", "children", "relatives"):
        results = {n: measure(options.faces / "test", group, make) for n, make in products.items()}
        heading(group, *results["dlib"])
        for name, figures in results.items():
            row(name, *figures.values())


if __name__ == "__main__":
    main()
