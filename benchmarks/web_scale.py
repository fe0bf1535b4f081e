"""How the page's answers slow as the library grows. Prints Markdown tables.

    python benchmarks/web_scale.py [--faces 200000] [--keep DIR]

Two real servers hold made-up faces, 2,000 and 200,000, with 20 people named in each. They take
turns at the requests that the page makes. The large library needs 1.3 GB of disk; --keep saves
building it again.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import httpx
import synthetic_library
from tables import heading, row

SMALL, NAMED, TURNS = 2000, 20, 15
GROUP = 20  # the faces in a decision about a group: its cost grows with their number

#: What each screen asks for before it can draw anything.
SCREENS = {
    "People": [("people", {"limit": 24}), ("groups", {"limit": 10})],
    "A group": [("groups/{group}", {"limit": GROUP})],
    "A person": [("person", {"name": "Person 0"}), ("faces", {"name": "Person 0", "limit": 60})],
    "Review": [("suggestions", {"limit": 60})],
    "Search by people": [("find", {"name": ["Person 0", "Person 1"], "any": True, "limit": 60})],
    "Search by dates": [("find", {"from": "2010-01-01", "to": "2015-12-31", "limit": 60})],
    "Search by a face": [("find", {"like": "{face}", "limit": 60})],
    "A photo": [("photos/{photo}", {}), ("faces/{face}/picture", {})],
    "Completing a name": [("names", {"typed": "per"})],
    "Counts in the side bar": [("status", {})],
}


class Visitor:
    """Uses one server, and notes the seconds that each thing took."""

    def __init__(self, http):
        self.http, self.seconds = http, defaultdict(list)
        while self.get("status")["scan"]["stage"]:
            time.sleep(0.2)
        (group,) = self.get("groups", limit=1)["items"]
        self.group = [
            face["id"] for face in self.get(f"groups/{group['id']}", limit=GROUP)["items"]
        ]
        self.largest = group
        face = self.get("faces", name="Person 0", limit=1)["items"][0]
        self.ids = {"group": group["id"], "face": face["id"], "photo": face["photo"]}

    def get(self, path, **query):
        return self.http.get(path, params=query).raise_for_status().json()

    def timed(self, what, method, requests):
        started = time.perf_counter()
        for path, options in requests:
            answer = self.http.request(method, path, **options).raise_for_status()
        self.seconds[what].append(time.perf_counter() - started)
        return answer

    def decide(self, what, route, **body):
        return self.timed(what, "POST", [(route, {"json": body})]).json()["undo"]

    def look(self, screen, when):
        def filled(value):
            return value.format(**self.ids) if isinstance(value, str) else value

        requests = [
            (filled(path), {"params": {key: filled(value) for key, value in query.items()}})
            for path, query in SCREENS[screen]
        ]
        self.timed((screen, when), "GET", requests)

    def take_turn(self):
        """Every decision is undone, so that each turn meets the same library."""
        one = {"Person 0": self.group[:1]}
        for what, route, body in (
            (f"Name {GROUP} faces", "name", {"ids": self.group, "name": "Someone new"}),
            ("Yes to a face", "review", {"yes": one}),
            ("No to a face", "review", {"no": one}),
            (f"Ignore {GROUP} faces", "ignore", {"ids": self.group}),
        ):
            self.decide(f"Undo: {what}", "undo", token=self.decide(what, route, **body))
        for screen in SCREENS:
            # A decision throws away what the server had worked out for the screens.
            token = self.decide("other", "review", yes=one)
            self.look(screen, "after")
            self.look(screen, "again")
            self.decide("other", "undo", token=token)

    def name_largest(self):
        token = self.decide("largest", "name", ids=[self.largest["id"]], name="Someone new")
        self.decide("other", "undo", token=token)


@contextmanager
def visiting(gallery):
    command = [sys.executable, "-m", "eigenfaces", "serve", "--port", "0", "--gallery", gallery]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            address, token = server.stdout.readline().decode().strip().split("/#token=")
            with httpx.Client(
                base_url=f"{address}/api/library/",
                headers={"Authorization": f"Bearer {token}"},
                timeout=300,
                trust_env=False,
            ) as http:
                yield Visitor(http)
        finally:
            server.terminate()


def report(small, large, faces):
    def cells(what):
        few, many = (1000 * median(one.seconds[what]) for one in (small, large))
        return f"{few:.0f} ms", f"{many:.0f} ms", f"{many / few:.1f}"

    sizes = f"{SMALL:,} faces", f"{faces:,} faces", "Ratio"
    heading("Screen, just after a decision", *sizes, "Ratio at other times")
    for screen in SCREENS:
        row(screen, *cells((screen, "after")), cells((screen, "again"))[-1])
    heading("Decision", *sizes, "Ratio for its undo")
    for what in list(small.seconds):
        if f"Undo: {what}" in small.seconds:
            row(what, *cells(what), cells(f"Undo: {what}")[-1])
    counts = " and ".join(str(one.largest["size"]) for one in (small, large))
    row(f"Name the largest group ({counts} faces)", *cells("largest"), "")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--faces", type=int, default=200_000)
    parser.add_argument("--keep", type=Path, help="a folder for the libraries")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        galleries = []
        for faces in SMALL, options.faces:
            galleries.append(gallery := Path(options.keep or scratch, f"{faces}.gallery"))
            if not gallery.exists():
                synthetic_library.build(gallery, faces, NAMED)
        with visiting(galleries[0]) as small, visiting(galleries[1]) as large:
            for _ in range(TURNS):
                small.take_turn()
                large.take_turn()
            for visitor in [small, large] * 3:
                visitor.name_largest()
        report(small, large, options.faces)


if __name__ == "__main__":
    main()
