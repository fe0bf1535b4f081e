"""Time the whole job (decode, find, align, describe, match) beside the peers, on the same photos.

    python benchmarks/speed.py [--peers PYTHON] [--shared ../shared]

PYTHON is the interpreter of peers/environment.yml. The 12-megapixel JPEGs are made from a real
phone photo; half have an album photo pasted in.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from tables import heading, row

from eigenfaces.base.paths import YUNET_FILE
from eigenfaces.base.threads import one_thread_each
from eigenfaces.photos import find_people, find_photos, open_photo
from eigenfaces.recognizer import Engine, Question
from eigenfaces.steps.find.finder import crop_face

PEERS = ("OpenCV LBPH", "dlib")
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


def large_photos(scene, faces, folder):
    scene = np.asarray(open_photo(scene).rgb().resize((3000, 4000)))
    paths = []
    for number in range(8):
        picture = Image.fromarray(np.roll(scene, 375 * number, axis=1))
        if number % 2:
            side = 250 * (number + 1)
            picture.paste(Image.open(faces[40 * number]).resize((side, side)), (500, 700))
        paths.append(folder / f"large-{number}.jpg")
        picture.save(paths[-1], quality=92)
    return paths


def each(work, items, repeats=3):
    """The best seconds for each item over a few runs of ``work(items)``, and its results."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        results = list(work(items))
        times.append(time.perf_counter() - started)
    return min(times) / len(items), results


def peer_seconds(python, peer, enrolled, sets):
    task = json.dumps({"peer": peer, "enrolled": enrolled, "sets": sets}, default=str)
    command = [python, Path(__file__).parent / "peers" / "timing.py"]
    return json.loads(
        subprocess.check_output(command, input=task.encode(), env=os.environ | ONE_THREAD)
    )


def steps(recognizer, paths):
    """Seconds a photo in each step, for photos small enough to be decoded once."""
    finder, model = recognizer.pipeline.finder, recognizer.pipeline.model
    decode, _ = each(lambda ps: [open_photo(path).grey() for path in ps], paths)
    photos = [open_photo(path) for path in paths]
    find, found = each(lambda ps: map(finder.find, ps), photos)
    faces = [(photo, f.points) for photo, some in zip(photos, found, strict=True) for f in some]
    align, _ = each(lambda fs: [model.aligner.align(p.grey(), points) for p, points in fs], faces)
    cut, crops = each(lambda fs: [crop_face(*face) for face in fs], faces)
    describe, vectors = each(lambda cs: model.vectors(np.array(cs)), crops)
    match, _ = each(
        lambda vs: map(recognizer.enrolled.match, np.array_split(vs, len(vs) // 16)), vectors
    )
    share = len(faces) / len(paths)
    return decode, find - share * align, share * (align + cut), share * describe, share * match


def main():
    parser = argparse.ArgumentParser(description="Time recognition beside the peers.")
    parser.add_argument("--peers", type=Path, help="the peers' Python interpreter")
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    arguments = parser.parse_args()
    os.environ["EIGENFACES_YUNET"] = str(arguments.shared / "yunet" / YUNET_FILE)
    album = arguments.shared / "faces/album"
    enrolled, known = find_people([album / "enroll"]), list(find_photos([album / "known"]))

    with tempfile.TemporaryDirectory() as scratch:
        large = large_photos(arguments.shared / "formats/heic/arrow.heic", known, Path(scratch))
        ours = {d: Engine(Path(scratch, "gallery"), detector=d) for d in ("haar", "yunet")}
        list(ours["haar"].enroller().files(enrolled))
        peers = {
            peer: peer_seconds(arguments.peers, peer, enrolled, [known, large])
            for peer in (PEERS if arguments.peers else ())
        }
        faster = np.min([*peers.values(), (np.inf, np.inf)], axis=0)
        decode, _ = each(lambda paths: [Image.open(path).load() for path in paths], large)

        heading(
            "One thread", "Album", "Against the faster peer", "12 MP", "Against the faster peer"
        )
        for peer, (small, big) in peers.items():
            row(peer, f"{1e3 * small:.1f} ms", "", f"{1e3 * big:.0f} ms", "")
        row("Pillow's full decode alone", "", "", f"{1e3 * decode:.0f} ms", "")
        gains = {}
        for detector, recognizer in ours.items():
            # Turn about, so that a machine whose pace drifts favours neither.
            runs = [
                each(
                    partial(recognizer.recognize_all, asked=Question(), jobs=jobs), known, repeats=1
                )
                for jobs in (1, 2) * 5
            ]
            small, both = (min(seconds for seconds, _ in runs[start::2]) for start in (0, 1))
            big, found = each(partial(recognizer.recognize_all, asked=Question(), jobs=1), large)
            assert runs[0][1] == runs[1][1], "two threads changed the output"
            assert [bool(result.faces) for result in found] == [False, True] * 4
            gains[detector] = small / both
            cells = f"{1e3 * small:.1f} ms", f"{faster[0] / small:.1f}×", f"{1e3 * big:.0f} ms"
            row(f"eigenfaces, {detector}", *cells, f"{faster[1] / big:.0f}×")

        heading("Album", "Decode", "Find", "Align", "Describe", "Match", "Two cores against one")
        with one_thread_each():
            for detector, recognizer in ours.items():
                cells = [f"{1e3 * seconds:.1f} ms" for seconds in steps(recognizer, known)]
                row(detector, *cells, f"{gains[detector]:.2f}×")


if __name__ == "__main__":
    main()
