"""Try the library's settings on the validation people, whom the model never fitted.

    python benchmarks/library_settings.py FACES [--cache FILE]

FACES holds lfw_home/, and train/ with cfp/, fiw/ and fgnet/. Each table varies one setting, and
keeps the others as they are. No set comes from one camera, so "camera" is CFP with one vector
added to every face's, which makes everyone more alike as a camera does.
"""

import argparse
import json
import pickle
from pathlib import Path
from unittest.mock import patch

import numpy as np
from bcubed import bcubed
from grouping import score_naming
from synthetic_library import insert
from tables import heading, row

from eigenfaces import Library
from eigenfaces.library import people as library_people
from eigenfaces.library import thresholds
from eigenfaces.library.grouping import Faces, group
from eigenfaces.model import load_model
from eigenfaces.pipeline import Pipeline
from eigenfaces.steps.project.projection import unit_length

VALIDATION = Path(__file__).parents[1] / "data_scripts" / "validation.json"


def describe(faces, model):
    """For each set, the person, vector and poorness of each photo's subject."""
    listed = json.loads(VALIDATION.read_bytes())
    patterns = {
        "LFW": [f"lfw_home/lfw_funneled/{one}/*" for one in listed["lfw"]],
        "CFP": [f"train/cfp/{one}/frontal_*" for one in listed["cfp"]],
        **{
            f"FIW {n + 1}": [f"train/fiw/{one}_*/*" for one in listed["fiw"][n::3]]
            for n in range(3)
        },
        "FG-NET": [f"train/fgnet/{one}/*" for one in listed["fgnet"]],
    }
    sets = {}
    for title, some in patterns.items():
        photos = [photo for pattern in some for photo in sorted(faces.glob(pattern))]
        scans = [scan for scan in Pipeline(model).scan_all(photos) if scan.faces]
        rows = [
            (f"{title} {s.path.parent.name}", s.faces[0].vector, not s.faces[0].nameable)
            for s in scans
        ]
        sets[title] = tuple(map(np.array, zip(*rows, strict=True)))
    return sets


def score_grouping(model, people, vectors, poor):
    profiles = model.cohort.profiles(vectors).packed()
    threshold = thresholds.grouping_threshold(profiles, model.reference.tail)
    return bcubed(
        people, group(Faces(profiles, np.arange(len(poor)), poor), np.zeros(0, int), threshold)
    )


def vary_grouping(model, sets, setting, values):
    heading(f"{setting}: precision / F", *sets, "Mean F")
    for value in values:
        with patch.object(thresholds, setting, value):
            scores = np.array([score_grouping(model, *one) for one in sets.values()])
        row(value, *(f"{p:.0f} / {f:.1f}" for p, _, f in scores), f"{scores[:, 2].mean():.1f}")


def vary_naming(model, sets, values):
    heading("SURE: found / wrong, 20 groups named", *sets)
    for value in values:
        cells = []
        for people, vectors, poor in sets.values():
            with (
                patch.object(thresholds, "SURE", value),
                Library(":memory:", model=model) as library,
            ):
                insert(library._catalogue, [[face] for face in zip(vectors, poor, strict=True)])
                _, found, wrong = score_naming(library, people)
            cells.append(f"{100 * found:.1f} / {100 * wrong:.1f}")
        row(value, *cells)


def vary_looks(model, sets, values):
    """Each face against the rest of its person, at the score that 1 in 1,000 strangers reach."""
    heading("Faces a look: own faces passed", *sets)
    for value in values:
        cells = []
        for people, vectors, _ in sets.values():
            profiles, own, others = model.cohort.profiles(vectors), [], []
            for face, person in enumerate(people):
                rest = (people == person) & (np.arange(len(people)) != face)
                if rest.sum() >= 8:
                    with patch.object(library_people, "_FACES_A_LOOK", value):
                        looks = model.cohort.profiles(library_people.looks(vectors[rest])).packed()
                    (scores,) = library_people.best_looks([looks], profiles, model.reference.tail)
                    own.append(scores[face])
                    others.append(scores[people != person])
            cells.append(f"{np.mean(own > np.quantile(np.concatenate(others), 0.999)):.1%}")
        row(value, *cells)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("faces", type=Path)
    parser.add_argument("--cache", type=Path, help="a file to keep this model's vectors in")
    options, model = parser.parse_args(), load_model()
    if options.cache and options.cache.exists():
        sets = pickle.loads(options.cache.read_bytes())
    else:
        sets = describe(options.faces, model)
        if options.cache:
            options.cache.write_bytes(pickle.dumps(sets))
    everyone = tuple(map(np.concatenate, zip(*sets.values(), strict=True)))
    people, vectors, poor = sets["CFP"]
    camera = people, unit_length(vectors + 0.55 * unit_length(sets["LFW"][1][:5].sum(axis=0))), poor

    vary_grouping(
        model, sets | {"All": everyone}, "_SHARE", [0.01, 0.02, 0.03, 0.04, 0.06, 0.08, 0.16]
    )
    vary_grouping(model, sets | {"Camera": camera}, "_FOLLOWING", [0, 0.25, 0.5, 0.75, 1, 1.5])
    vary_naming(model, sets | {"All": everyone}, [0.01, 0.003, 0.001])
    vary_looks(model, sets, [3, 4, 6, 1000])


if __name__ == "__main__":
    main()
