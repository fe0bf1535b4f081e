"""From a video's frames to its appearances, and to a copy with the faces marked."""

from collections.abc import Callable, Generator
from contextlib import closing, nullcontext
from pathlib import Path

from eigenfaces.base.errors import PhotoError
from eigenfaces.recognizer import Engine
from eigenfaces.video.recording import recording
from eigenfaces.video.sources import Video
from eigenfaces.video.tracker import Tracker
from eigenfaces.video.tracks import Appearance


def watch(
    engine: Engine,
    video: Video,
    false_accept_rate: float,
    out: Path | None = None,
    advance: Callable[[], None] = lambda: None,
) -> Generator[Appearance, None, None]:
    """Yield each appearance when it is over, calling ``advance`` after each frame.

    If frames were lost, raises PhotoError after all that, and after writing what could be read.
    """
    tracker = Tracker(engine, false_accept_rate)
    copy = recording(out, video) if out else nullcontext()
    with copy as recorder, closing(video.frames()) as frames:
        for frame in frames:
            ended = tracker.step(frame)
            if recorder:
                recorder.add(frame, tracker.labels())
            advance()
            yield from ended
        yield from tracker.finish()
    if video.problem:
        raise PhotoError(video.problem)
