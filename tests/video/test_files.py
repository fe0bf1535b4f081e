import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from eigenfaces.base.errors import PhotoError
from eigenfaces.video import VideoFile, watch
from eigenfaces.video.recording import recording
from eigenfaces.video.sources import Frame
from tests.recognizer.helpers import STRANGER, photo
from tests.video.helpers import RATE, about, actor, ffmpeg, film, read_frames, seen

COPY = "-c", "copy"


@pytest.mark.parametrize("suffix", ["mov", "mkv", "avi", "webm", "ts", "wmv", "gif", "h264"])
def test_containers_give_the_same_times(clip, tmp_path, suffix):
    video = VideoFile(ffmpeg("-i", clip, "-vf", "fps=25,scale=64:32", tmp_path / f"a.{suffix}"))
    times = [frame.time for frame in video.frames()]
    np.testing.assert_allclose(times, np.arange(75) / 25, atol=0.002)
    assert video.problem is None


@pytest.mark.parametrize(
    ("turn", "degrees"), [("transpose=1", 90), ("hflip,vflip", 180), ("transpose=2", 270)]
)
def test_a_phones_rotation_is_honoured(watcher, clip, tmp_path, turn, degrees):
    stored = ffmpeg("-i", clip, "-vf", turn, tmp_path / "stored.mp4")
    path = tmp_path / "phone.mov"
    if b"-display_rotation" in subprocess.check_output(["ffmpeg", "-v", "quiet", "-h", "full"]):
        ffmpeg("-display_rotation", degrees, "-i", stored, *COPY, path)
    else:
        ffmpeg("-i", stored, *COPY, "-metadata:s:v", f"rotate={degrees}", path)
    assert seen(watcher, path, out=tmp_path / "out.mp4") == [about("s5", 1, 2)]
    assert read_frames(tmp_path / "out.mp4")[0].shape == (200, 400, 3)


def test_pixels_that_are_not_square_are_made_so(clip, tmp_path):
    path = ffmpeg("-i", clip, "-vf", "scale=300:200,setsar=4/3", tmp_path / "camcorder.mp4")
    assert next(VideoFile(path).frames()).pixels.shape == (200, 400, 3)


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_an_uneven_frame_rate_keeps_real_times(watcher, clip, tmp_path, suffix):
    thinned = "-vf", "select='gte(t,1)+not(mod(n,8))'", "-vsync", "vfr"
    path, out = ffmpeg("-i", clip, *thinned, tmp_path / f"uneven.{suffix}"), tmp_path / "out.mp4"
    assert seen(watcher, path, out=out) == [about("s5", 1, 2, within=0.1)]
    with_face = [frame.time for frame in VideoFile(out).frames() if frame.pixels.std() > 10]
    assert (with_face[0], with_face[-1]) == pytest.approx((1, 1.95), abs=0.1)


def test_a_clip_trimmed_without_encoding_is_not_called_damaged(watcher, clip, tmp_path):
    whole = ffmpeg("-i", clip, "-g", 100, "-sc_threshold", 0, tmp_path / "whole.mp4")
    trimmed = ffmpeg("-ss", 1, "-i", whole, *COPY, tmp_path / "trimmed.mp4")
    assert seen(watcher, trimmed) == [about("s5", 0, 1)]


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi"])
def test_a_file_cut_short_gives_what_it_has_and_an_error(watcher, tmp_path, suffix):
    whole, out = film(tmp_path / "whole.avi", [actor("s5", 0, 3)], 3), tmp_path / "out.mp4"
    path = ffmpeg("-i", whole, *COPY, "-movflags", "faststart", tmp_path / f"cut.{suffix}")
    os.truncate(path, path.stat().st_size // 2)
    names = []
    with pytest.raises(PhotoError, match=r"cut\.\w+: the picture ends at [01]\.\d s of 3\.0 s"):
        for appearance in watch(watcher._engine, VideoFile(path), 0.01, out):
            names.append(appearance.name)
    assert names == ["s5"]
    assert len(read_frames(out)) > RATE / 2


def test_reading_goes_on_after_damage_in_the_middle(clip, tmp_path):
    path = ffmpeg("-i", clip, "-g", 5, tmp_path / "holed.mp4")
    with path.open("rb+") as file:
        file.seek(path.stat().st_size // 3)
        file.write(bytes(path.stat().st_size // 5))
    video = VideoFile(path)
    assert [frame.time for frame in video.frames()][-1] > 2.8
    assert "holed.mp4: damaged at" in video.problem


@pytest.mark.parametrize("name", ["frame%d.mp4", "concat:a.mp4", "Zoë 山田.mp4", "0"])
def test_a_name_is_only_a_name(clip, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    shutil.copy(clip, name)
    assert len(list(VideoFile(Path(name)).frames())) == 3 * RATE


def test_playlists_and_patterns_lead_to_no_other_file(clip, tmp_path):
    shutil.copy(clip, tmp_path / "real.mp4")
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile real.mp4\n")
    for name in ("1.png", "2.png", "%d.png"):
        shutil.copy(photo("s5", 1), tmp_path / name)
    for name in ("list.mp4", "%d.png"):
        with pytest.raises(PhotoError, match="not a video"):
            VideoFile(tmp_path / name)


@pytest.mark.parametrize("suffix", [".mp4", ".MOV", ".mkv", ".avi"])
def test_the_copy_has_every_frame_and_marks_each_face(watcher, tmp_path, suffix):
    pair = actor("s5", 0, 0.6, 100, 100), actor(STRANGER, 0, 0.6, 300, 300)
    out = tmp_path / "new" / f"out{suffix}"
    seen(watcher, film(tmp_path / "pair.mp4", pair, 1), out=out)
    frames = np.array(read_frames(out), int)
    assert frames.shape == (RATE, 200, 400, 3)
    blueness = frames[..., 0] - frames[..., 2]  # the film itself is grey
    blue, orange = (np.nonzero(sign * blueness[6] > 80)[1] for sign in (1, -1))
    assert (blue.mean(), orange.mean()) == pytest.approx((100, 300), abs=45)
    assert np.abs(blueness[-1]).max() < 40
    assert list(out.parent.iterdir()) == [out]


def test_a_failure_keeps_what_was_recorded_but_never_leaves_an_empty_video(tmp_path):
    out = tmp_path / "out.mp4"
    out.write_text("earlier")
    with pytest.raises(BrokenPipeError), recording(out, 10):
        raise BrokenPipeError
    assert out.read_text() == "earlier"
    with pytest.raises(BrokenPipeError), recording(out, 10) as recorder:
        for time, side in ((0, 33), (0.01, 33), (0.4, 48)):
            recorder.add(Frame(np.zeros((side, side, 3), np.uint8), time), [])
        raise BrokenPipeError
    assert len(read_frames(out)) == 5
    assert list(tmp_path.iterdir()) == [out]
