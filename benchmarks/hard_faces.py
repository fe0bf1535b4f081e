"""What side light, tilt and low resolution cost, in finding a face and in naming it.

    python benchmarks/hard_faces.py [--album ../shared/faces/album] [--detector haar]

The album is enrolled as it is; its other photos are changed before they are searched.
"""

import argparse
from functools import partial
from itertools import product
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from tables import heading, row

from eigenfaces import Box
from eigenfaces.base.threads import map_in_order
from eigenfaces.model import load_model
from eigenfaces.photos import find_people, find_photos, open_photo
from eigenfaces.pipeline import Pipeline
from eigenfaces.steps.align.crop import eye_distance


def side_lit(grey, eyes, side):
    """Across the face the light falls to a fifth."""
    middle = grey.shape[1] / 2
    gain = np.interp(np.arange(grey.shape[1]), [middle - eyes, middle + eyes], [0.2, 1][::side])
    return (grey * gain).astype(np.uint8)


def tilted(grey, eyes, side):
    size = grey.shape[::-1]
    return cv2.warpAffine(grey, cv2.getRotationMatrix2D(np.divide(size, 2), 25 * side, 1), size)


def shrunk(grey, eyes, side):
    return cv2.resize(grey, None, fx=20 / eyes, fy=20 / eyes, interpolation=cv2.INTER_AREA)


CHANGES = {
    "As they are": lambda grey, eyes, side: grey,
    "Lit from one side": side_lit,
    "Tilted by 25°": tilted,
    "Eyes 20 px apart": shrunk,
}


def changed_vectors(pipeline, numbered):
    """The subject's vector under each change, or None where no face is found."""
    number, path = numbered
    photo = open_photo(path)
    faces = pipeline.finder.find(photo)
    eyes = eye_distance(faces[0].points) if faces else 44
    versions = [change(photo.grey(), eyes, (-1) ** number) for change in CHANGES.values()]
    found = [pipeline.faces(open_photo(version)) for version in versions]
    return [faces[0].vector if faces else None for faces in found]


def found_in_a_crowd(pipeline, paths, side):
    """The share of these photos' subjects found in 12 megapixels, each ``side`` pixels wide."""
    crowd, boxes, step = Image.new("RGB", (4000, 3000), "grey"), [], 3 * side
    places = product(range(0, 4000 - step, step + 1), range(0, 3000 - step, step + 1))
    for (x, y), scan in zip(places, pipeline.scan_all(paths), strict=False):
        box = scan.faces[0].box if scan.faces else Box(65, 65, 120, 120)
        scale = side / box.width
        crowd.paste(Image.open(scan.path).resize((round(250 * scale),) * 2), (x, y))
        boxes.append(Box(x + box.x * scale, y + box.y * scale, side, side))
    found = [face.box for face in pipeline.finder.find(open_photo(crowd))]
    return np.mean([any(box.overlap(other) > 0.5 for other in found) for box in boxes])


def main():
    parser = argparse.ArgumentParser(description="Measure recognition of hard faces.")
    parser.add_argument(
        "--album", type=Path, default=Path(__file__).parents[2] / "shared/faces/album"
    )
    parser.add_argument("--detector", default="haar")
    arguments = parser.parse_args()
    pipeline = Pipeline(load_model(), arguments.detector)

    enrolled = {}
    for name, path in find_people([arguments.album / "enroll"]):
        if (scan := pipeline.scan(path)).has_subject:
            enrolled.setdefault(name, []).append(scan.faces[0].vector)
    names = list(enrolled)
    matcher = pipeline.model.matcher([np.array(v) for v in enrolled.values()])
    known = find_people([arguments.album / "known"])
    paths = [*(path for _, path in known), *find_photos([arguments.album / "strangers"])]
    results = list(map_in_order(partial(changed_vectors, pipeline), enumerate(paths)))

    heading("Photos", "Face found", "Right person nearest", "Named right", "Strangers named")
    for label, vectors in zip(CHANGES, zip(*results, strict=True), strict=True):
        matches = [None if v is None else matcher.match(v[None])[0] for v in vectors]
        named = np.array([bool(m and m.false_accept_rate <= 0.01) for m in matches])
        right = np.array(
            [bool(m and names[m.person] == k[0]) for m, k in zip(matches, known, strict=False)]
        )
        shares = (
            [m is not None for m in matches],
            right,
            right & named[: len(known)],
            named[len(known) :],
        )
        row(label, *(f"{np.mean(share):.1%}" for share in shares))

    heading("Faces in one 12-megapixel photo", "Found")
    for side in (60, 120):
        row(f"{side} px wide", f"{found_in_a_crowd(pipeline, paths[len(known) :], side):.1%}")


if __name__ == "__main__":
    main()
