"""The photos of the five face sets, and what each person may be used for.

    python data_scripts/face_sets.py FACES      draws validation.json again

FACES holds train/ and test/, each with cfp/, fiw/ and fgnet/ (a folder per person; FIW's are
called FAMILY_MEMBER) and fddb/ (unlabelled photos), and LFW in lfw_home/.
"""

import json
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from eigenfaces.base.paths import shipped_file
from eigenfaces.datasets.lfw import photos_by_person

VALIDATION = Path(__file__).with_name("validation.json")
LABELLED = ("lfw", "cfp", "fiw", "fgnet")
# People, or for FIW families: the fewest that measure a rate of 1% to about a third of itself.
_SET_ASIDE = {"lfw": 160, "cfp": 40, "fiw": 45, "fgnet": 13}
_LFW_STRANGERS = 300


@dataclass(frozen=True)
class Listed:
    """One photo. ``role`` is "fit", "validation" or "test". FDDB's have no person or family."""

    set: str
    role: str
    person: str
    family: str
    path: Path


def list_photos(root: Path) -> list[Listed]:
    """Every photo of every set, but for FDDB's test folds."""
    aside = json.loads(VALIDATION.read_bytes())
    listed = [
        Listed(name, "validation" if family in aside[name] else role, person, family, path)
        for name, role, person, family, paths in _people(root)
        for path in paths
    ]
    return listed + [
        Listed("fddb", "fit", "", "", path) for path in sorted(root.glob("train/fddb/**/*.jpg"))
    ]


def age(path: Path) -> int:
    """The age in the name of an FG-NET photo, as in 001A05.jpg."""
    return int(path.stem[4:6])


def _people(root: Path) -> Iterator[tuple[str, str, str, str, list[Path]]]:
    manifest = json.loads(shipped_file("manifest.json").read_bytes())
    training = {*manifest["fitted"], *manifest["calibration"]}
    for person, paths in photos_by_person(root / "lfw_home").items():
        yield "lfw", "fit" if person in training else "test", person, person, paths
    for name in LABELLED[1:]:
        for part, role in (("train", "fit"), ("test", "test")):
            for folder in sorted((root / part / name).iterdir()):
                yield name, role, folder.name, folder.name.split("_")[0], sorted(folder.iterdir())


def draw_validation(root: Path) -> dict[str, list[str]]:
    """Seeded. LFW gives people with several photos, and others with one to be strangers."""
    rng = random.Random(0)
    people = [person for person in _people(root) if person[1] == "fit"]
    drawn = {}
    for name, count in _SET_ASIDE.items():
        families = {f for s, _, _, f, paths in people if s == name and 4 <= len(paths) <= 14}
        drawn[name] = rng.sample(sorted(families), count)
    single = [family for name, _, _, family, paths in people if name == "lfw" and len(paths) == 1]
    drawn["lfw"] += rng.sample(single, _LFW_STRANGERS)
    return {name: sorted(families) for name, families in drawn.items()}


if __name__ == "__main__":
    VALIDATION.write_text(json.dumps(draw_validation(Path(sys.argv[1])), indent=0) + "\n")
