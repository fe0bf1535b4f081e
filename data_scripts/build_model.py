"""Rebuild the shipped model and its manifest from LFW.

    python data_scripts/build_model.py [--people peopleDevTrain.txt] [--out models]

It fetches LFW and YuNet if they are not there yet. Without LFW's own list of development-training
people, it takes them from the present manifest.
"""

import argparse
import json
import logging
from dataclasses import asdict
from pathlib import Path

from eigenfaces.base.paths import shipped_file
from eigenfaces.cli.output import track
from eigenfaces.datasets import fetch_lfw, fetch_yunet
from eigenfaces.datasets.lfw import photos_by_person
from eigenfaces.model import save_model
from eigenfaces.model.file import SHIPPED_MODEL
from eigenfaces.steps.find.detection import has_yunet
from eigenfaces.training.people import MANIFEST, lfw_training_photos, split_people
from eigenfaces.training.train import train

SEED = 0
# scikit-learn's eigenfaces example is made of the people with this many photos. It is a test.
TEST_PEOPLE_HAVE = 70


def listed_people(home: Path, listing: Path) -> dict[str, list[Path]]:
    everyone = photos_by_person(home)
    names = listing.read_text(encoding="utf-8").split()[1::2]
    return {name: everyone[name] for name in names if len(everyone[name]) < TEST_PEOPLE_HAVE}


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the shipped model from LFW.")
    parser.add_argument("--people", type=Path, help="LFW's peopleDevTrain.txt")
    parser.add_argument("--out", type=Path, default=shipped_file(MANIFEST).parent)
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")

    home = fetch_lfw()
    if not has_yunet():
        fetch_yunet()  # it places the aligner's landmarks
    photos = (
        listed_people(home, arguments.people) if arguments.people else lfw_training_photos(home)
    )
    model = train(photos, detector="haar", dataset="lfw", seed=SEED, progress=track).model
    save_model(model, arguments.out / SHIPPED_MODEL)
    manifest = {"seed": SEED, **asdict(split_people(photos, SEED))}
    (arguments.out / MANIFEST).write_text(json.dumps(manifest, indent=0) + "\n", encoding="utf-8")
    print(json.dumps(model.metadata))


if __name__ == "__main__":
    main()
