"""A copy of the YuNet face detector (Wu, Peng and Yu, 2023), as OpenCV publishes it under MIT."""

import shutil
from pathlib import Path

from eigenfaces.base.paths import YUNET_FILE, data_folder, shipped_file
from eigenfaces.datasets.download import Progress, Remote, check_sum, sha256
from eigenfaces.datasets.unpacking import filling

MODEL = Remote(
    YUNET_FILE,
    f"https://huggingface.co/opencv/face_detection_yunet/resolve/main/{YUNET_FILE}",
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
)


def fetch_yunet(source: Path | None = None, progress: Progress | None = None) -> Path:
    """Put the detector's file in the data folder. It is installed, so nothing is downloaded.

    ``source`` is another copy to take instead, or that copy's folder.
    """
    file = data_folder() / MODEL.name
    if source is None and file.is_file() and sha256(file) == MODEL.sha256:
        return file
    source = source or shipped_file(MODEL.name)
    with filling(file.parent) as new:
        given = source / MODEL.name if source.is_dir() else source
        check_sum(given, MODEL)
        shutil.copyfile(given, new / MODEL.name)
    return file
