import numpy as np
from PIL import Image

from eigenfaces.base.progress import quietly
from eigenfaces.model import load_model
from eigenfaces.photos import open_photo
from eigenfaces.pipeline import Pipeline
from eigenfaces.steps.align.crop import eye_distance
from eigenfaces.training.aligner import LabelledPhoto, fit_aligner
from tests.recognizer.helpers import FACES


def test_a_new_aligner_pulls_poor_starts_onto_unseen_faces():
    finder, rng = Pipeline(load_model()).finder, np.random.default_rng(0)
    labelled = []
    for path in sorted(FACES.glob("*/[1-5].png")):
        grey = np.pad(np.asarray(Image.open(path)), 30, "edge")
        labelled.append(LabelledPhoto(grey, finder.find(open_photo(grey))[0].points[None]))

    aligner = fit_aligner(labelled[:55], rng, quietly)

    errors, evidence, upside_down = [], [], []
    for photo in labelled[55:]:
        (truth,) = photo.faces
        points, log_odds = aligner.align(photo.grey, truth + 0.2 * eye_distance(truth))
        errors.append(np.linalg.norm(points - truth, axis=1).mean() / eye_distance(truth))
        evidence.append(log_odds)
        upside_down.append(aligner.align(photo.grey[::-1].copy(), truth)[1])
    assert np.median(errors) < 0.1  # from 0.28
    assert np.median(evidence) > np.median(upside_down)
