"""Read training photos: as aligned crops for the descriptor, or labelled for the aligner."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from eigenfaces.base.errors import PhotoError
from eigenfaces.base.progress import Progress
from eigenfaces.base.threads import map_in_order
from eigenfaces.photos import open_photo
from eigenfaces.steps.align.crop import box_around, eye_distance, shrink
from eigenfaces.steps.find.finder import FaceFinder, crop_face
from eigenfaces.steps.find.subject import prominence
from eigenfaces.steps.find.yunet import YuNet
from eigenfaces.training.aligner import LabelledPhoto

_LABELLING_SIZE = 320  # pixels; YuNet's landmarks are best on faces of moderate size
_LABELLING_SCORE = 0.6


def read_crops(
    paths: Sequence[Path], finder: FaceFinder, jobs: int | None, progress: Progress
) -> list[NDArray[np.uint8] | PhotoError | str]:
    """Each photo's subject as a crop, or else the error in reading it, or why it has none."""

    def read(path: Path) -> NDArray[np.uint8] | PhotoError | str:
        try:
            photo = open_photo(path)
            faces = finder.find(photo)
            if finder.subject(faces, photo.size):
                return crop_face(photo, faces[0].points)
        except PhotoError as error:
            return error
        return f"{path}: {'no face stands out' if faces else 'no face found'}."

    return list(map_in_order(read, progress(paths, "Finding faces"), jobs=jobs))


def label_photos(
    paths: Sequence[Path], yunet: YuNet, jobs: int | None, progress: Progress
) -> list[LabelledPhoto]:
    """Let YuNet place the points. Unusable photos are left for ``read_crops`` to report."""

    def label(path: Path) -> LabelledPhoto | None:
        try:
            photo = open_photo(path)
            zoom = min(_LABELLING_SIZE / max(photo.size), 1)
            rgb = shrink(photo.colour(zoom), photo.size, zoom)
        except PhotoError:
            return None
        grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
        faces = [seen.points for seen in yunet.sight(rgb, _LABELLING_SCORE)]
        frame = grey.shape[1], grey.shape[0]
        faces.sort(key=lambda points: -prominence(box_around(points, frame), frame))
        return (
            LabelledPhoto(grey, np.array(faces)) if faces and eye_distance(faces[0]) > 20 else None
        )

    labelled = map_in_order(label, progress(paths, "Placing landmarks"), jobs=jobs)
    return [photo for photo in labelled if photo]
