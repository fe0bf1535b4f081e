"""Rebuild the shipped model and its manifest.

    python data_scripts/build_model.py FACES WORK --teacher peers-env/bin/python [--out FOLDER]

face_sets.py describes FACES. WORK keeps each slow stage, for a second run and for tune.py; it takes
9 GB, and holds faces that may not be published. The aligner is the present model's.
"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
from calibration import calibrate, gather_strangers
from crops import Faces, read_faces
from face_sets import LABELLED, list_photos
from regression import Recipe, Regression
from splices import read_splices
from weights import FOLDS, SEED, Bank, read_bank

from eigenfaces.base.paths import shipped_file
from eigenfaces.model import Model, load_model, save_model
from eigenfaces.model.file import SHIPPED_MODEL
from eigenfaces.model.parts import PHOTO_DIGESTS
from eigenfaces.steps.project.projection import Projection
from eigenfaces.training.people import MANIFEST
from eigenfaces.training.train import digests, fit_face_space


def build(faces: Faces, bank: Bank, regression: Regression) -> Model:
    recipe, fitted = Recipe(), np.sort(bank.rows[: bank.fitted])
    whole, unseen = regression.fit(recipe), [regression.fit(recipe, k) for k in range(FOLDS)]
    cohort, reference = calibrate(gather_strangers(faces, bank, unseen))
    sets = faces.column("set")[fitted]
    labelled = fitted[sets != "fddb"]
    metadata = {
        "dataset": "lfw, cfp, fiw, fgnet, fddb",
        "people": len(set(faces.people[labelled])),
        "photos": len(fitted),
        "descriptor": "patches",
        "teacher": "dlib",
        "recipe": asdict(recipe),
        "seed": SEED,
        PHOTO_DIGESTS: digests(faces.column("path")[labelled]),
    }
    projection = Projection(bank.blocks, whole.matrix, whole.offset)
    face_space = fit_face_space(faces.crops[fitted[sets == "lfw"]])
    return Model(
        load_model().aligner, bank.views, projection, cohort, reference, face_space, metadata
    )


def manifest(root: Path, faces: Faces, bank: Bank) -> dict[str, object]:
    """LFW's training people, fitted or set aside for the margins, and the others who are fitted."""
    lfw = [photo for photo in list_photos(root) if photo.set == "lfw"]
    fitted = [faces.photos[row] for row in bank.rows[: bank.fitted]]
    return {
        "seed": SEED,
        "fitted": sorted({photo.person for photo in lfw if photo.role == "fit"}),
        "calibration": sorted({photo.person for photo in lfw if photo.role == "validation"}),
        **{name: sorted({p.person for p in fitted if p.set == name}) for name in LABELLED[1:]},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the shipped model.")
    parser.add_argument("faces", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--teacher", type=Path, metavar="PYTHON", help="an interpreter with dlib")
    parser.add_argument("--out", type=Path, default=shipped_file(MANIFEST).parent)
    options = parser.parse_args()

    faces = read_faces(options.faces, options.work, options.teacher)
    bank = read_bank(faces, options.work)
    splices = read_splices(faces, bank, options.work, options.teacher)
    model = build(faces, bank, Regression(faces, bank, splices))
    listing = json.dumps(manifest(options.faces, faces, bank), indent=0) + "\n"
    save_model(model, options.out / SHIPPED_MODEL)
    (options.out / MANIFEST).write_text(listing, encoding="utf-8")


if __name__ == "__main__":
    main()
