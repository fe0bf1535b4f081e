"""The whole of training, from photos to a model."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from eigenfaces.base.errors import ModelError, PhotoError
from eigenfaces.base.progress import Progress, quietly
from eigenfaces.base.threads import one_thread_each
from eigenfaces.model import Model, load_model
from eigenfaces.model.parts import DIGEST_LENGTH, PHOTO_DIGESTS
from eigenfaces.pca import fit_basis
from eigenfaces.photos import open_photo
from eigenfaces.steps.align.aligner import Aligner
from eigenfaces.steps.decide.reference import fit_reference
from eigenfaces.steps.describe.descriptors import DESCRIPTORS, PixelView, View
from eigenfaces.steps.describe.settings import Settings
from eigenfaces.steps.find.detection import YuNet, choose_detector
from eigenfaces.steps.find.finder import FaceFinder
from eigenfaces.steps.project.face_space import FACE_WINDOW, FaceSpace, face_pixels
from eigenfaces.training.aligner import fit_aligner
from eigenfaces.training.described import describe_faces
from eigenfaces.training.faces import label_photos, read_crops
from eigenfaces.training.patches import learn_views
from eigenfaces.training.people import FEWEST_TO_CALIBRATE, split_people
from eigenfaces.training.projection import fit_cohort, fit_projection

COPIES = ("camera", "camera", "turned", "shadow")
MOST_PHOTOS = 30_000  # about 8 GB
_FEWEST_FOR_THREADS = 1000
_FEWEST_FOR_ALIGNER = 5000
_MOST_FOR_ALIGNER = 8000
_EIGENFACES = 1000
_SAMPLE = 1000  # crops, which is plenty for a stand-in calibration

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trained:
    """``skipped`` says why each unused photo was; ``unreadable`` counts those that were errors."""

    model: Model
    skipped: list[str]
    unreadable: int


def train(
    photos: Mapping[str, Sequence[Path]],
    *,
    descriptor: str = "patches",
    components: int | float | None = None,
    solver: str = "auto",
    detector: str = "auto",
    dataset: str = "a folder",
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = quietly,
) -> Trained:
    """Fit a model to each person's ``photos``. ``components`` and ``solver`` are the last PCA's."""
    split = split_people(photos, seed)
    # One photo of each calibration person, so that every pair is of different people.
    fitted = [(name, path) for name in split.fitted for path in photos[name]]
    listed = fitted + [(name, photos[name][0]) for name in split.calibration]
    _check_request([name for name, _ in fitted], descriptor, components)

    rng = np.random.default_rng(seed)
    aligner, own_aligner = _aligner([path for _, path in fitted], rng, jobs, progress)
    finder = FaceFinder(aligner, choose_detector(detector))
    read = read_crops([path for _, path in listed], finder, jobs, progress)
    skipped = [str(result) for result in read if not isinstance(result, np.ndarray)]
    unreadable = sum(isinstance(result, PhotoError) for result in read)
    for reason in skipped:
        _log.warning("Skipped %s", reason)
    usable = np.flatnonzero([isinstance(result, np.ndarray) for result in read])
    names, is_fitted = np.array([name for name, _ in listed])[usable], usable < len(fitted)
    _check_request(names[is_fitted].tolist(), descriptor, components)
    crops = np.array([read[row] for row in usable])
    del read

    people, faces = names[is_fitted], crops[is_fitted]
    # On small matrices BLAS's threads only wait for each other, and on a busy machine they spin.
    with one_thread_each() if len(faces) < _FEWEST_FOR_THREADS else nullcontext():
        views = _views(descriptor, faces, rng)
        described = describe_faces(
            views, aligner, faces, COPIES, seed=seed, jobs=jobs, progress=progress
        )
        try:
            projection = fit_projection(
                described, people, components, solver=solver, progress=progress
            )
        except ValueError as error:
            raise ModelError(f"These photos cannot give the model asked for: {error}") from error
        cohort = fit_cohort(projection, described, people)
        del described

        unseen = np.count_nonzero(~is_fitted) >= FEWEST_TO_CALIBRATE // 8
        rows = np.flatnonzero(~is_fitted) if unseen else _one_round_each(people)[:_SAMPLE]
        features = describe_faces(views, aligner, crops[rows], jobs=jobs).originals()
        profiles = cohort.profiles(projection.vectors(features))
        reference = fit_reference(profiles, names[rows], unseen=bool(unseen))
        face_space = fit_face_space(faces)

    metadata = {
        "dataset": dataset,
        "people": len(set(people)),
        "photos": len(people),
        "calibration_people": len(rows) if unseen else 0,
        "descriptor": descriptor,
        "aligner": "fitted" if own_aligner else "shipped",
        "solver": solver,
        "seed": seed,
        PHOTO_DIGESTS: digests(listed[row][1] for row in usable[is_fitted]),
    }
    model = Model(aligner, views, projection, cohort, reference, face_space, metadata)
    return Trained(model, skipped, unreadable)


def digests(photos: Iterable[Path]) -> list[str]:
    return sorted({open_photo(path).digest[:DIGEST_LENGTH] for path in photos})


def _check_request(names: list[str], descriptor: str, components: int | float | None) -> None:
    """``names`` has an entry for each photo to be fitted."""
    people, photos = len(set(names)), len(names)
    if descriptor not in DESCRIPTORS:
        raise ModelError(f"There is no descriptor {descriptor!r}. Use {' or '.join(DESCRIPTORS)}.")
    if people < 2 or photos < 4:
        raise ModelError(
            "Training needs at least 2 people and 4 photos that show a face; there are "
            f"{people} and {photos}. Give it a folder for each person."
        )
    if photos > MOST_PHOTOS:
        raise ModelError(f"Training takes at most {MOST_PHOTOS:,} photos, not {photos:,}.")
    if isinstance(components, int) and components >= photos:
        raise ModelError(
            f"{components:,} components need at least {components + 1:,} photos that show a face, "
            f"and there are {photos:,}. Add photos, or ask for at most {photos - 1:,}."
        )


def _aligner(
    paths: list[Path], rng: Generator, jobs: int | None, progress: Progress
) -> tuple[Aligner, bool]:
    """A new aligner if there are photos enough, labelled by YuNet, or else the shipped one."""
    if len(paths) >= _FEWEST_FOR_ALIGNER:
        yunet = YuNet.from_file()
        chosen = [paths[row] for row in np.sort(rng.permutation(len(paths))[:_MOST_FOR_ALIGNER])]
        labelled = label_photos(chosen, yunet, jobs, progress)
        if len(labelled) >= _FEWEST_FOR_ALIGNER:
            return fit_aligner(labelled, rng, progress), True
    return load_model().aligner, False


def _views(descriptor: str, crops: NDArray, rng: Generator) -> tuple[View, ...]:
    if descriptor == PixelView.kind:
        return (PixelView(FACE_WINDOW, Settings()),)
    return learn_views(crops, rng)


def _one_round_each(people: NDArray) -> NDArray:
    """Every row, with one photo of each person first."""
    first = np.unique(people, return_index=True)[1]
    return np.concatenate([first, np.setdiff1d(np.arange(len(people)), first)])


def fit_face_space(crops: NDArray) -> FaceSpace:
    basis = fit_basis(face_pixels(crops[:10_000]), min(_EIGENFACES, len(crops) - 1))
    real = basis.variances > 0  # repeated photos add no direction
    if not real.any():
        raise ModelError("Every photo is the same picture, so there is nothing to learn.")
    return FaceSpace(
        basis.mean, basis.components[real], basis.variances[real], basis.total_variance
    )
