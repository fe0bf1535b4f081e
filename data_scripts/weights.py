"""The block weights of every face that may be fitted, and of the validation faces. Kept on disk."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from crops import Faces
from numpy.typing import NDArray

from eigenfaces.cli.output import track
from eigenfaces.model import load_model
from eigenfaces.steps.describe.descriptors import PatchView
from eigenfaces.steps.project.projection import BlockBases
from eigenfaces.training.described import describe_faces, fit_blocks
from eigenfaces.training.patches import learn_views

SEED = 0
COPIES = ("camera", "camera", "turned", "turned", "shadow", "worn")
BLOCK_COMPONENTS = 256
FOLDS = 8
BATCH = 5000  # faces; the first batch is also the sample to which the blocks' PCAs are fitted
# Distances between the teacher's vectors. dlib advises 0.6 for one pair, but a face here has
# thousands of tries. Of a validation person's own photos, 9 in 10 are this near to another.
_SAME_PERSON = 0.45
_SAME_PHOTO = 0.3


@dataclass(frozen=True)
class Bank:
    """``weights`` is (1 + copies, n, w) for the faces at ``rows``, the fitted ones first."""

    views: tuple[PatchView, ...]
    blocks: tuple[BlockBases, ...]
    rows: NDArray
    fitted: int
    weights: NDArray

    def describe(self, crops: Sequence[NDArray] | NDArray) -> NDArray:
        """The (n, w) weights of other crops."""
        features = describe_faces(self.views, load_model().aligner, crops).originals()
        return np.hstack([bases.project(x) for bases, x in zip(self.blocks, features, strict=True)])

    def folds(self, faces: Faces) -> NDArray:
        """Each fitted face's fold. A family is never split."""
        return faces.families[self.rows[: self.fitted]] % FOLDS


def read_bank(faces: Faces, work: Path) -> Bank:
    parts, weights = work / "bank.pickle", work / "weights.npy"
    if not parts.exists():
        parts.write_bytes(pickle.dumps(_describe(faces, weights)))
    return Bank(*pickle.loads(parts.read_bytes()), np.load(weights, mmap_mode="r"))


def fit_rows(faces: Faces) -> NDArray:
    """The training faces, less any whom the teacher takes for a test or validation person.

    FDDB is cut from the same news photos as LFW, and has no names. In CFP and FIW, someone may be
    in LFW under another name; they go with all their photos.
    """
    sets, roles, people = map(faces.column, ("set", "role", "person"))
    fit, held = roles == "fit", roles != "fit"
    doubtful = np.zeros(len(fit), bool)
    unlabelled = fit & (sets == "fddb")
    doubtful[unlabelled] = _nearest(faces.taught[unlabelled], faces.taught[held]) < _SAME_PERSON
    for name in ("cfp", "fiw"):
        own, others = fit & (sets == name), held & (sets != name) & (sets != "fgnet")
        near = _nearest(faces.taught[own], faces.taught[others]) < _SAME_PERSON
        for person in np.unique(people[own][near]):
            doubtful[own & (people == person)] = near[people[own] == person].mean() > 0.5
    return np.flatnonzero(fit & ~doubtful & ~_repeats(faces, fit))


def _repeats(faces: Faces, fit: NDArray) -> NDArray:
    """FDDB's faces that are also among LFW's training photos."""
    sets, repeats = faces.column("set"), np.zeros(len(fit), bool)
    lfw, fddb = (faces.taught[fit & (sets == name)] for name in ("lfw", "fddb"))
    repeats[fit & (sets == "fddb")] = _nearest(fddb, lfw) < _SAME_PHOTO
    return repeats


def _nearest(vectors: NDArray, others: NDArray) -> NDArray:
    # |a − b|² = |a|² + |b|² − 2 a·b
    squares = ((others**2).sum(axis=1) - 2 * vectors @ others.T).min(axis=1)
    return np.sqrt(np.maximum(squares + (vectors**2).sum(axis=1), 0))


def _describe(faces: Faces, path: Path) -> tuple:
    rng, aligner = np.random.default_rng(SEED), load_model().aligner
    fitted = rng.permutation(fit_rows(faces))
    rows = np.concatenate([fitted, np.flatnonzero(faces.column("role") == "validation")])
    views = learn_views(faces.crops[fitted[:BATCH]], rng)
    for start in range(0, len(rows), BATCH):
        crops = faces.crops[rows[start : start + BATCH]]
        described = describe_faces(views, aligner, crops, COPIES, seed=start, progress=track).views
        if start == 0:
            blocks = tuple(fit_blocks(view, BLOCK_COMPONENTS) for view in described)
            width = sum(len(bases.axes) for bases in blocks) * BLOCK_COMPONENTS
            shape = (1 + len(COPIES), len(rows), width)
            weights = np.lib.format.open_memmap(path, "w+", np.float16, shape)
        for version, out in enumerate(weights):
            parts = [b.project(view[version]) for b, view in zip(blocks, described, strict=True)]
            out[start : start + BATCH] = np.hstack(parts)
    weights.flush()
    return views, blocks, rows, len(fitted)
