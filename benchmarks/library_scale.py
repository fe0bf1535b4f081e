"""The library's time, memory and size, as ratios to plainer work. Prints Markdown tables.

    python benchmarks/library_scale.py [first] [camera] [large] [--photos DIR] [--faces 200000]

first   a first scan of real photos beside `recognize`, and the index's size
camera  the same, for 40 of those photos enlarged to 12 megapixels
large   made-up faces, two to a photo: grouping, searching, and a scan that finds nothing changed.
        It takes 2 GB of disk

Times are the processor's, for whole processes: the least of several that take turns.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import synthetic_library
from bcubed import bcubed
from PIL import Image
from scale import measure
from tables import heading, row

from eigenfaces import Recognizer
from eigenfaces.base.paths import BUNDLED_FACES
from eigenfaces.library import Catalogue

MORE, NAMED = 1000, 50
LIST_AND_STAT = """
import os, sys
for folder, _, names in os.walk(sys.argv[1]):
    for name in names:
        os.stat(os.path.join(folder, name))
"""
REGROUP = "import sys; from eigenfaces.library import Catalogue; Catalogue(sys.argv[1]).regroup()"


def command(gallery, *arguments):
    return "-m", "eigenfaces", *arguments, "--gallery", gallery


def processor_time():
    """Of every process that this one has run so far."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(arguments):
    before = processor_time()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return processor_time() - before


def in_turns(*commands, before=lambda: None, turns=3):
    """The least seconds of each command."""
    times = []
    for _ in range(turns):
        before()
        times.append([timed(one) for one in commands])
    return np.min(times, axis=0)


def first(folder, options):
    gallery, photos = folder / "first.gallery", options.photos
    Recognizer(gallery).enroll("s5", sorted(BUNDLED_FACES.glob("s5/*.png")))
    index = Catalogue(gallery).index.path
    scan, recognize = in_turns(
        command(gallery, "library", "scan", photos),
        command(gallery, "recognize", photos),
        before=lambda: index.unlink(missing_ok=True),
    )
    status = Catalogue(gallery).status()
    heading("Photos", "Faces", "First scan", "recognize", "Ratio", "Index, for each face")
    times = f"{scan:.1f} s", f"{recognize:.1f} s", f"{scan / recognize:.2f}"
    row(status.photos, status.faces, *times, f"{index.stat().st_size / status.faces / 1000:.1f} kB")


def camera(folder, options):
    (photos := folder / "photos").mkdir()
    for number, path in enumerate(sorted(options.photos.rglob("*.jpg"))[::10][:40]):
        Image.open(path).resize((3464, 3464)).save(photos / f"{number}.jpg", quality=90)
    first(folder, argparse.Namespace(photos=photos))


def unchanged(catalogue, root):
    """The files hold no picture, which a scan would notice if it opened one."""
    for name, (size, changed, _) in catalogue.index.files().items():
        (path := Path(os.fsdecode(name))).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(size))
        os.utime(path, ns=(changed, changed))
    report = catalogue.scan()
    assert report.unchanged == catalogue.status().photos
    scan, walk = in_turns(
        command(catalogue.gallery.path, "library", "scan"), ("-c", LIST_AND_STAT, root), turns=5
    )
    heading("Unchanged photos", "Scan", "Listing and stat", "Ratio")
    row(f"{report.unchanged:,}", f"{scan:.2f} s", f"{walk:.2f} s", f"{scan / walk:.1f}")


def grouped(gallery):
    before = processor_time()
    _, megabytes = measure(("-c", REGROUP, gallery))
    return f"{processor_time() - before:.1f} s", f"{megabytes:,.0f} MB"


def large(folder, options):
    gallery, people = folder / "large.gallery", options.faces // synthetic_library.FACES_A_PERSON
    root = folder.resolve() / "photos"
    with Catalogue(gallery) as catalogue:
        who = synthetic_library.fill(catalogue, options.faces, people, root=root)
    heading("Grouping", "Time", "Memory")
    row(f"{options.faces:,} faces", *grouped(gallery))
    with Catalogue(gallery) as catalogue:
        who = np.append(who, synthetic_library.fill(catalogue, MORE, people, 1, root))
    row(f"{MORE:,} more", *grouped(gallery))

    with Catalogue(gallery) as catalogue:
        with catalogue.view() as view:
            rows, labels = view.answers.groups.T
        precision, recall, _ = bcubed(
            np.where(who < 0, -1 - np.arange(len(who)), who)[rows], labels
        )
        print(f"\nBCubed precision {precision:.1f}, recall {recall:.1f}")
        synthetic_library.name_groups(catalogue, NAMED)
        searches = [["Person 0", "Person 1"], [f"Person {NAMED // 2}"], ["Person 0"]]
        totals = [catalogue.find(names, limit=0).total for names in searches]
    listing, *finds = in_turns(
        command(gallery, "gallery", "list"),
        *(command(gallery, "library", "find", *names) for names in searches),
        turns=5,
    )
    heading("find", "Photos found", "Time", "gallery list", "Ratio")
    for names, total, time in zip(searches, totals, finds, strict=True):
        row(
            " and ".join(names), total, f"{time:.2f} s", f"{listing:.2f} s", f"{time / listing:.1f}"
        )
    unchanged(Catalogue(gallery), root)


def main():
    parts = {part.__name__: part for part in (first, camera, large)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--photos", type=Path, default=Path("../shared/faces/album/known"))
    parser.add_argument("--faces", type=int, default=200_000)
    options = parser.parse_args()
    for part in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[part](Path(folder), options)


if __name__ == "__main__":
    main()
