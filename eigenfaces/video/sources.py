"""Frames, with their times, from a local file or a camera."""

import os
import queue
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from eigenfaces.base.errors import PhotoError

# FFmpeg also reads playlists, numbered pictures and streams, which lead it to other files and
# hosts whatever the file is called. These containers hold their own frames.
_CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,gif,h264,hevc"
_CAMERAS = 100  # OpenCV takes the hundreds of a camera's number to name a driver
_USUAL_RATE = 30.0
_HIGHEST_RATE = 240  # a file that states more is giving the tick of its clock
_BAD_FRAMES = 1000  # in a row, before a file is taken to have ended
_SHORTFALL = 0.5  # seconds; the length that a file states is often a little out


@dataclass(frozen=True)
class Frame:
    """Upright (height, width, 3) BGR ``pixels``, and their ``time`` in seconds from the start."""

    pixels: NDArray
    time: float


class Video(ABC):
    """A source to be read once. ``length`` is its number of frames, if it states one.

    ``problem`` says afterwards why some frames could not be read, if that happened.
    """

    length: int | None = None
    problem: str | None = None
    stopped = False

    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture = capture
        rate = capture.get(cv2.CAP_PROP_FPS)
        self.frame_rate = rate if 0 < rate <= _HIGHEST_RATE else _USUAL_RATE

    def stop(self) -> None:
        """End the frames early. A signal handler may call this."""
        self.stopped = True

    @abstractmethod
    def frames(self) -> Generator[Frame, None, None]:
        """The frames in order, after which the source is released."""


class VideoFile(Video):
    """Yields every frame that can be decoded."""

    def __init__(self, path: Path) -> None:
        self.path = path
        _check_file(path)
        super().__init__(_open_file(path))
        if not self._capture.isOpened():
            raise PhotoError(
                f"{path}: not a video in a known format, such as MP4, MOV or MKV, or else damaged."
            )
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        count, rate = map(self._capture.get, (cv2.CAP_PROP_FRAME_COUNT, cv2.CAP_PROP_FPS))
        self.length = round(count) if count > 0 else None
        self._seconds = count / rate if self.length and rate > 0 else 0

    def frames(self) -> Generator[Frame, None, None]:
        step, stretch = 1 / self.frame_rate, self._stretch()
        count, failures, now = 0, 0, -step
        try:
            while failures < _BAD_FRAMES and not self.stopped:
                read, pixels = self._capture.read()
                if not read:
                    failures += 1
                    continue
                if failures and not self.problem:
                    self.problem = f"{self.path}: damaged at {now + step:.1f} s; frames are lost."
                # Some containers give no time for some frames, which then reads as 0.
                stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                count, failures, now = count + 1, 0, stamp if stamp > now else now + step
                if stretch != (1, 1):
                    pixels = cv2.resize(pixels, None, fx=stretch[0], fy=stretch[1])
                yield Frame(pixels, now)
        finally:
            self._capture.release()
        if not self.stopped:
            self.problem = self._shortfall(count, now + step) or self.problem

    def _stretch(self) -> tuple[float, float]:
        """The (x, y) scale that makes pixels square, as those of camcorders and DVDs are not."""
        wide, high = map(self._capture.get, (cv2.CAP_PROP_SAR_NUM, cv2.CAP_PROP_SAR_DEN))
        ratio = float(np.clip(wide / high, 0.25, 4)) if wide > 0 and high > 0 else 1
        return (1, ratio) if self._capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180 else (ratio, 1)

    def _shortfall(self, count: int, end: float) -> str | None:
        if not count:
            return f"{self.path}: no frame can be read. It is damaged, or its codec is unknown."
        if not self.length or count >= self.length or end > self._seconds - _SHORTFALL:
            return None
        # A clip trimmed without re-encoding counts frames that it stores and does not show.
        if count_stored_frames(self.path) >= self.length:
            return None
        return (
            f"{self.path}: the picture ends at {end:.1f} s of {self._seconds:.1f} s. "
            "The file is damaged or cut short, unless only its sound goes on."
        )


class Camera(Video):
    """Yields the newest frame each time, dropping those that nobody was ready for."""

    def __init__(self, number: int) -> None:
        self.number = number
        _restrain_opencv()
        super().__init__(cv2.VideoCapture(number) if number < _CAMERAS else cv2.VideoCapture())
        if not self._capture.isOpened():
            raise PhotoError(
                f"Camera {number} cannot be opened. Check that it is plugged in, that no other "
                "program has it and that this one may use it. The first camera is 0."
            )

    def frames(self) -> Generator[Frame, None, None]:
        newest: queue.Queue[Frame] = queue.Queue()
        reader = threading.Thread(target=self._read, args=(newest,), daemon=True)
        reader.start()
        try:
            while not self.stopped and (reader.is_alive() or not newest.empty()):
                try:
                    frame = newest.get(timeout=0.1)
                except queue.Empty:
                    continue
                yield frame
            if not self.stopped:
                self.problem = f"Camera {self.number} stopped sending pictures."
        finally:
            self.stop()
            reader.join(timeout=2)  # a camera that hangs must not hang the program

    def _read(self, newest: "queue.Queue[Frame]") -> None:
        began = None
        try:
            while not self.stopped:
                read, pixels = self._capture.read()
                if not read:
                    return
                now = time.monotonic()
                began = began or now
                with suppress(queue.Empty):
                    newest.get_nowait()
                newest.put(Frame(pixels, now - began))
        finally:
            self._capture.release()


def count_stored_frames(path: Path) -> int:
    """Quick, since none is decoded."""
    packets = _open_file(path, cv2.CAP_PROP_FORMAT, -1)
    return sum(1 for _ in iter(packets.grab, False))


def _open_file(path: Path, *settings: int) -> cv2.VideoCapture:
    """A capture of this one local file. ``settings`` are OpenCV's, each followed by its value."""
    _restrain_opencv()
    return cv2.VideoCapture(opencv_name(path), cv2.CAP_FFMPEG, settings)


def opencv_name(path: Path) -> str:
    """Absolute, so that FFmpeg cannot take the start of a name for a protocol."""
    name = str(path.absolute())
    try:
        name.encode()
    except UnicodeEncodeError as error:  # it would crash OpenCV
        raise PhotoError(f"{path}: a video's path must be valid UTF-8. Rename it.") from error
    return name


def _check_file(path: Path) -> None:
    if not path.is_file():
        cause = "not a file" if path.exists() else "no such file"
        raise PhotoError(f"{path}: {cause}. Give a video file on this machine or a camera number.")
    with path.open("rb") as file:
        if not file.read(1):
            raise PhotoError(f"{path}: the file is empty.")


def _restrain_opencv() -> None:
    """Keep it to local files, and its log off the terminal. FFmpeg is set only by environment."""
    allowed = f"protocol_whitelist;file|format_whitelist;{_CONTAINERS}"
    os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] = allowed
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
    cv2.utils.logging.setLogLevel(0)
