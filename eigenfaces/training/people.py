"""Whom a model fits, and whom it keeps unseen to calibrate on."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eigenfaces.base.errors import DatasetError
from eigenfaces.base.paths import shipped_file
from eigenfaces.datasets.lfw import photos_by_person

MANIFEST = "manifest.json"
FEWEST_TO_CALIBRATE = 400
_MOST_KEPT = 1000


@dataclass(frozen=True)
class Split:
    fitted: list[str]
    calibration: list[str]


def split_people(photos: Mapping[str, Sequence[Path]], seed: int) -> Split:
    """Keep a quarter of a large set aside. Those with the fewest photos teach the least."""
    names = sorted(photos)
    count = min(len(names) // 4, _MOST_KEPT) if len(names) >= FEWEST_TO_CALIBRATE else 0
    shuffled = [names[index] for index in np.random.default_rng(seed).permutation(len(names))]
    kept = set(sorted(shuffled, key=lambda name: len(photos[name]))[:count])
    return Split([name for name in names if name not in kept], sorted(kept))


def lfw_training_photos(home: Path) -> dict[str, list[Path]]:
    """The photos of the shipped model's people, whom its manifest lists.

    They are LFW's development-training people, less the few with 70 photos or more. The list of
    those people is not part of the usual download.
    """
    manifest = json.loads(shipped_file(MANIFEST).read_bytes())
    everyone = photos_by_person(home)
    names = manifest["fitted"] + manifest["calibration"]
    if missing := sorted(set(names) - set(everyone)):
        raise DatasetError(f"{home}: {len(missing):,} people are missing, such as {missing[0]}.")
    return {name: everyone[name] for name in names}
