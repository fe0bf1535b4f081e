"""Does "unknown" keep its stated rate? Prints the tables of docs/unknown.md.

    python benchmarks/false_accepts.py [--shared ../shared]

Needs LFW. Strangers are all the development-test people who are not enrolled.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from tables import heading, row

from eigenfaces.base.threads import map_in_order
from eigenfaces.datasets import fetch_lfw
from eigenfaces.datasets.lfw import photos_by_person
from eigenfaces.model import load_model
from eigenfaces.photos import open_photo
from eigenfaces.pipeline import Pipeline
from eigenfaces.steps.align.crop import MEAN_SHAPE, cut_crop, points_in_box
from eigenfaces.steps.match.cohort import cross_scores

RATES = np.array([0.001, 0.01, 0.1])
model = load_model()
pipeline = Pipeline(model, "haar")
rng = np.random.default_rng(0)


def subjects(photos):
    """Each person's subject vectors, for those in whose photos a face was found."""
    listed = [(name, path) for name, paths in photos.items() for path in paths]
    found = defaultdict(list)
    for (name, _), scan in zip(listed, pipeline.scan_all(p for _, p in listed), strict=True):
        if scan.faces:
            found[name].append(scan.faces[0].vector)
    return {name: np.array(vectors) for name, vectors in found.items()}


def named(matcher, profiles):
    """(faces, rates): whether each face would be named at each rate."""
    return matcher.rates(cross_scores(profiles, matcher.templates).max(axis=1))[:, None] <= RATES


def percent(shares):
    """The mean of one share for each person, with a 95% interval from resampling the people."""
    means = [rng.choice(shares, len(shares)).mean() for _ in range(500)]
    low, high = 100 * np.quantile(means, [0.025, 0.975])
    return f"{100 * shares.mean():.2f}% ({low:.2f}–{high:.2f})"


class Crowd:
    """The test people, from whom galleries are drawn while the rest act as strangers."""

    def __init__(self, people):
        self.people = list(people.values())
        self.photos = np.array([len(vectors) for vectors in self.people])
        self.owner = np.repeat(np.arange(len(self.people)), self.photos)
        self.profiles = model.cohort.profiles(np.concatenate(self.people))

    def draw(self, size, photos):
        """People with several photos where there are enough such, and otherwise anyone."""
        order = rng.permutation(len(self.people))
        return order[np.argsort(self.photos[order] < min(photos, 3), kind="stable")][:size]

    def strangers_named(self, size, photos, spoil=lambda gallery: gallery):
        """For each rate, the strangers named; then the enrolled people's other photos named."""
        sums, trials, known = np.zeros((len(self.people), 3)), np.zeros(len(self.people)), []
        for _ in range(200 if size < 20 else 40 if size < 1000 else 10):
            enrolled = self.draw(size, photos)
            matcher = model.matcher(spoil([self.people[p][:photos] for p in enrolled]))
            stranger = ~np.isin(self.owner, enrolled)
            np.add.at(sums, self.owner[stranger], named(matcher, self.profiles[stranger]))
            np.add.at(trials, self.owner[stranger], 1)
            for person in enrolled[self.photos[enrolled] > photos]:
                others = self.profiles[self.owner == person][photos:]
                known.append(named(matcher, others)[:, 1].mean())
        shares = sums[trials > 0] / trials[trials > 0, None]
        return [*map(percent, shares.T), f"{100 * np.mean(known):.0f}%"]


def two_names(gallery):
    return [gallery[0][::2], gallery[0][1::2], *gallery[1:]]


def wrong_folder(gallery):
    return [gallery[0][1:], np.vstack([gallery[1], gallery[0][:1]]), *gallery[2:]]


def poor_crops(path):
    """One photo's face in several poor states, and a region of it that is no face."""
    photo = open_photo(path)
    faces, grey = pipeline.finder.find(photo), photo.grey()
    points = faces[0].points if faces else points_in_box(65, 65, 120, 120)
    chance = np.random.default_rng(int(photo.digest[:8], 16))
    corner = MEAN_SHAPE * chance.uniform(12, 22) + chance.choice([35, 215], 2)
    return model.vectors(
        np.array(
            [
                cut_crop(grey, points),
                cut_crop(cv2.GaussianBlur(grey, (0, 0), 3), points),
                cut_crop(cv2.resize(grey, (50, 50), interpolation=cv2.INTER_AREA), points / 5),
                cut_crop(grey, points + chance.normal(0, 6, (5, 2)) + chance.normal(0, 6, 2)),
                cut_crop(grey, corner),
            ]
        )
    )


def lfw_tables(photos):
    people = subjects(photos)
    crowd = Crowd(people)
    rates = [f"R = {rate}" for rate in RATES]
    heading("People", "Photos each", *rates, "Enrolled people named, R = 0.01")
    for size in (1, 2, 5, 20, 66, 1000):
        for count, label in ((1, "1"), (5, "up to 5")):
            row(size, label, *crowd.strangers_named(size, count))

    heading("Mistake", "People", *rates, "Enrolled people named, R = 0.01")
    for label, spoil, sizes in (
        ("One person under two names", two_names, (1, 2, 20)),
        ("A photo in the wrong folder", wrong_folder, (2, 3, 20)),
    ):
        for size in sizes:
            row(label, size, *crowd.strangers_named(size, 5, spoil))

    vectors = np.array(list(map_in_order(poor_crops, [photos[name][0] for name in people])))
    galleries = [crowd.draw(20, 5) for _ in range(40)]
    matchers = [model.matcher([crowd.people[p][:5] for p in g]) for g in galleries]
    stranger = np.array([~np.isin(np.arange(len(people)), g) for g in galleries])[:, :, None]
    heading("Strangers' faces, against 20 people", *rates)
    labels = ("As they are", "Blurred, σ 3", "Eyes 9 px apart", "Misaligned", "Not a face")
    for label, state in zip(labels, vectors.swapaxes(0, 1), strict=True):
        profiles = model.cohort.profiles(state)
        hits = np.array([named(matcher, profiles) for matcher in matchers]) * stranger
        row(label, *map(percent, (hits.sum(axis=0) / stranger.sum(axis=0)).T))

    pairs, weights = cross_scores(crowd.profiles, crowd.profiles), 1 / crowd.photos[crowd.owner]
    weights = (crowd.owner[:, None] != crowd.owner) * weights
    heading("Pairs of different people", *rates)
    shares = []
    for rate in RATES:
        by_photo = ((pairs >= model.reference.tail.score_at(rate)) * weights).sum(1) / weights.sum(
            1
        )
        shares.append(percent(np.bincount(crowd.owner, by_photo) / crowd.photos))
    row("Called the same by `verify`", *shares)


def orl_table(folder):
    numbered = {p.name: [p / f"{n}.pgm" for n in range(1, 11)] for p in sorted(folder.glob("s*"))}
    people = list(subjects(numbered).values())
    heading("People", "Photos each", "Calibration strangers", "Strangers named", "Named right")
    for size, photos, lent in (
        *((size, 5, 0) for size in (1, 2, 3, 10, 20)),
        *((size, 1, 0) for size in (1, 2, 3, 10, 20)),
        (1, 1, 10),
    ):
        wrong, right = [], []
        for _ in range(20):
            order = [people[person] for person in rng.permutation(len(people))]
            others = np.concatenate([v[:3] for v in order[size : size + lent]]) if lent else None
            matcher = model.matcher([v[:photos] for v in order[:size]], others)
            strangers = matcher.match(np.concatenate(order[size + lent :]))
            wrong += [match.false_accept_rate <= 0.01 for match in strangers]
            for person, vectors in enumerate(order[:size]):
                matches = matcher.match(vectors[photos:])
                hits = sum(m.person == person and m.false_accept_rate <= 0.01 for m in matches)
                right.append(hits / (10 - photos))
        lent_text = f"{lent} people" if lent else "none"
        row(size, photos, lent_text, f"{np.mean(wrong):.1%}", f"{np.mean(right):.1%}")


def main():
    parser = argparse.ArgumentParser(description="Measure the rate at which strangers are named.")
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    shared = parser.parse_args().shared
    names = (shared / "lfw-protocols/peopleDevTest.txt").read_text(encoding="utf-8").split()[1::2]
    everyone = photos_by_person(fetch_lfw())
    lfw_tables({name: everyone[name][:20] for name in names})
    orl_table(shared / "faces/orl")


if __name__ == "__main__":
    main()
