"""Writing frames, with boxes and names, to a video file."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from eigenfaces.base.errors import PhotoError
from eigenfaces.base.paths import replacing
from eigenfaces.photos import Label, annotate
from eigenfaces.video.sources import Frame, count_stored_frames, opencv_name

SUFFIXES = (".mp4", ".mov", ".mkv", ".avi")
_CODEC = "mp4v"  # OpenCV's wheels have no H.264 encoder
_LONGEST_HOLD = 60  # seconds; a clock that jumps by hours must not fill the disk


class Recorder:
    """Writes at a steady rate, repeating or leaving out frames so that each keeps its time."""

    def __init__(self, path: Path, frame_rate: float) -> None:
        self._name = opencv_name(path)
        self._frame_rate = frame_rate
        self._writer = cv2.VideoWriter()
        self._shown: NDArray | None = None
        self._next_slot = 0
        self.written = 0

    def add(self, frame: Frame, labels: Sequence[Label]) -> None:
        slot = round(frame.time * self._frame_rate)
        if slot < self._next_slot:
            return
        pixels = _draw(frame.pixels, labels)
        if self._shown is None:
            codec, size = cv2.VideoWriter.fourcc(*_CODEC), pixels.shape[1::-1]
            self._writer.open(self._name, cv2.CAP_FFMPEG, codec, self._frame_rate, size)
            self._shown = pixels
        elif pixels.shape != self._shown.shape:
            pixels = cv2.resize(pixels, self._shown.shape[1::-1])
        held = min(slot - self._next_slot, round(_LONGEST_HOLD * self._frame_rate))
        for picture in [self._shown] * held + [pixels]:
            self._writer.write(picture)
            self.written += 1
        self._shown, self._next_slot = pixels, slot + 1

    def close(self) -> None:
        self._writer.release()


@contextmanager
def recording(path: Path, frame_rate: float) -> Iterator[Recorder]:
    """Record to ``path``, which is replaced only by a video that plays.

    Whatever ends the block, the frames so far are kept: a camera cannot be asked for them again.
    """
    if path.suffix.lower() not in SUFFIXES:
        raise PhotoError(f"{path}: a video's name must end in one of {', '.join(SUFFIXES)}.")
    opencv_name(path)
    with ExitStack() as unfinished:
        with _explained(path):
            scratch = unfinished.enter_context(replacing(path))
            scratch.touch()  # OpenCV would not say why it cannot write, nor before the first frame
        recorder = Recorder(scratch, frame_rate)
        try:
            yield recorder
        finally:
            recorder.close()
            if recorder.written:
                # Nor does it say when a write fails.
                if count_stored_frames(scratch) < recorder.written:
                    raise PhotoError(f"{path}: the video was not written. Is the disk full?")
                with _explained(path):
                    unfinished.close()
        if not recorder.written:
            raise PhotoError(f"{path}: not written, as no frame was read.")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PhotoError(f"{path}: cannot be written: {error.strerror}.") from error


def _draw(pixels: NDArray, labels: Sequence[Label]) -> NDArray:
    if not labels:
        return pixels
    picture = annotate(Image.fromarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)), labels)
    return cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR)
