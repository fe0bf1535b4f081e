"""Frames a second of ``watch``, and how often it names a stranger's appearance.

    python benchmarks/video.py ALBUM

ALBUM holds enroll/, known/ and strangers/, each with a folder of LFW photos for each person.
Every clip is a real video file in which one photo drifts, turns, blurs and changes in light.
Prints Markdown tables, and exits with 1 if a target is missed.
"""

import argparse
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from scipy.stats import binom
from tables import heading, row

from eigenfaces import Recognizer
from eigenfaces.base.threads import map_in_order
from eigenfaces.photos import find_people
from eigenfaces.steps.find.detection import DETECTORS
from eigenfaces.video import VideoFile, watch

TARGET_SPEED = 30
RATES = (0.01, 0.1)
CLIP = {"size": (176, 176), "frame_rate": 10, "seconds": 1.3}  # two checkpoints and the end


def film(photo, path, seed, size, frame_rate, seconds):
    rng = np.random.default_rng(seed)
    picture = cv2.imread(str(photo))
    middle = np.divide(picture.shape[1::-1], 2)
    speeds, phases = rng.uniform(1, 4, 8), rng.uniform(0, 2 * np.pi, 8)
    codec = cv2.VideoWriter.fourcc(*"mp4v")
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, codec, frame_rate, size)
    for now in np.arange(round(seconds * frame_rate)) / frame_rate:
        x, y, tilt, zoom, squeeze, shear, light, blur = np.sin(speeds * now + phases)
        move = cv2.getRotationMatrix2D((0, 0), 8 * tilt, 1 + 0.1 * zoom)
        move[:, :2] = move[:, :2] @ [[1 + 0.08 * squeeze, 0.06 * shear], [0, 1]]
        move[:, 2] = np.multiply(size, (0.5 + 0.08 * x, 0.5 + 0.05 * y)) - move[:, :2] @ middle
        frame = cv2.warpAffine(picture, move, size, borderValue=(110, 110, 110))
        frame = cv2.blur(frame, (round(3 + 2 * blur), 1)) * (0.9 + 0.15 * light)
        noise = rng.normal(0, 4, (*frame.shape[:2], 1))
        writer.write(np.clip(frame + noise, 0, 255).astype(np.uint8))
    writer.release()
    return path


def appearances(recognizer, path, rate, out=None):
    return list(watch(recognizer._engine, VideoFile(path), rate, out))


def every_frame(recognizer, path):
    frames = VideoFile(path).frames()
    return [recognizer.recognize(cv2.cvtColor(f.pixels, cv2.COLOR_BGR2RGB)) for f in frames]


def speed(recognizer, photo, folder):
    clip = film(photo, folder / "speed.mp4", 0, (640, 480), frame_rate=30, seconds=5)
    jobs = {
        "`watch`": partial(appearances, recognizer, clip, 0.01),
        "`watch --out`": partial(appearances, recognizer, clip, 0.01, folder / "out.mp4"),
        "`recognize` on each frame": partial(every_frame, recognizer, clip),
    }
    assert len(jobs["`watch`"]()) == 1, "the clip should show one face"
    speeds = {}
    for label, job in jobs.items():
        start = time.perf_counter()
        job()
        speeds[label] = VideoFile(clip).length / (time.perf_counter() - start)
    *ours, peer = speeds.values()
    heading("640×480, one face", "Frames a second", "Ratio")
    for label, value in speeds.items():
        row(label, f"{value:.0f}", f"{value / peer:.1f}")
    return min(ours) >= TARGET_SPEED


def trial(recognizer, folder, numbered):
    """For each way of deciding, the (nearest, rate) of each chance that one person got."""
    seed, (_, photo) = numbered
    clip = film(photo, folder / f"{seed}.mp4", seed, **CLIP)
    # At a rate that names nobody, an appearance reports the lowest rate that would have named it.
    chances = {
        "`watch`": appearances(recognizer, clip, 1e-40),
        "`recognize` on the still photo": recognizer.recognize(photo)[:1],
        "`recognize` on each frame, any of them": [
            face for faces in every_frame(recognizer, clip) for face in faces[:1]
        ],
    }
    clip.unlink()
    return {way: [(c.nearest, c.false_accept_rate) for c in one] for way, one in chances.items()}


def naming(recognizer, known, strangers, folder):
    results = list(map_in_order(partial(trial, recognizer, folder), enumerate(known + strangers)))
    ours, theirs = results[: len(known)], results[len(known) :]
    columns = f"Of {len(theirs)} strangers, named", f"Of {len(ours)} known, named right"
    heading("Decided by", "Rate asked", *columns)
    held = True
    for rate in RATES:
        for way in results[0]:
            named = sum(any(r <= rate for _, r in result[way]) for result in theirs)
            right = sum(
                any(r <= rate and nearest == name for nearest, r in result[way])
                for (name, _), result in zip(known, ours, strict=True)
            )
            row(way, f"{rate:.0%}", f"{named / len(theirs):.1%}", f"{right / len(ours):.1%}")
            if way == "`watch`":
                held &= named <= binom.ppf(0.95, len(theirs), rate)
    counts = np.bincount([min(len(result["`watch`"]), 2) for result in results], minlength=3)
    print("\nClips with no appearance: {}; with one: {}; with more: {}.".format(*counts))
    return held


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("album", type=Path)
    parser.add_argument("--detector", choices=DETECTORS, default="haar")
    parser.add_argument("--every", type=int, default=1, help="film only every Nth photo")
    arguments = parser.parse_args()
    enrolled, known, strangers = (
        find_people([arguments.album / part]) for part in ("enroll", "known", "strangers")
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder, some = Path(scratch), slice(None, None, arguments.every)
        recognizer = Recognizer(folder / "album.gallery", detector=arguments.detector)
        list(recognizer._engine.enroller().files(enrolled))
        alone = next(photo for _, photo in known if len(recognizer.recognize(photo)) == 1)
        fast = speed(recognizer, alone, folder)
        held = naming(recognizer, known[some], strangers[some], folder)
    return int(not (fast and held))


if __name__ == "__main__":
    sys.exit(main())
