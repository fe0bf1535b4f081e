"""Does "unknown" keep its stated rate? Prints the tables of docs/unknown.md.

    python benchmarks/false_accepts.py [--shared ../shared] [lfw] [orl]

lfw needs LFW. Its strangers are all the development-test people who are not enrolled.
"""

import argparse
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from tables import heading, row

from eigenfaces.base.threads import map_in_order
from eigenfaces.datasets import fetch_lfw
from eigenfaces.datasets.lfw import photos_by_person
from eigenfaces.model import load_model
from eigenfaces.pipeline import Pipeline
from eigenfaces.steps.decide.rates import pair_rates
from eigenfaces.steps.decide.reference import unrelated_scores
from eigenfaces.steps.match.cohort import cross_scores
from eigenfaces.training.degrade import degrade_crop

RATES = np.array([0.001, 0.01, 0.1])
model = load_model()
rng = np.random.default_rng(0)


def subjects(photos):
    """Each person's subjects, for those in whose photos a face was found."""
    listed = [(name, path) for name, paths in photos.items() for path in paths]
    found = defaultdict(list)
    for (name, _), scan in zip(listed, Pipeline(model).scan_all(p for _, p in listed), strict=True):
        found[name] += scan.faces[:1]
    return [faces for faces in found.values() if faces]


def vectors_of(people):
    return [np.array([face.vector for face in faces]) for faces in people]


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
        self.people = people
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
            hits, stranger = named(matcher, self.profiles), ~np.isin(self.owner, enrolled)
            np.add.at(sums, self.owner[stranger], hits[stranger])
            np.add.at(trials, self.owner[stranger], 1)
            for person in enrolled[self.photos[enrolled] > photos]:
                known.append(hits[self.owner == person][photos:, 1].mean())
        shares = sums[trials > 0] / trials[trials > 0, None]
        return [*map(percent, shares.T), f"{100 * np.mean(known):.0f}%"]


def two_names(gallery):
    return [gallery[0][::2], gallery[0][1::2], *gallery[1:]]


def wrong_folder(gallery):
    return [gallery[0][1:], np.vstack([gallery[1], gallery[0][:1]]), *gallery[2:]]


def degraded_vector(kind, numbered):
    number, faces = numbered
    return model.vectors(degrade_crop(faces[0].crop, np.random.default_rng(number), kind)[None])


def pairs_row(label, people):
    owners = np.repeat(np.arange(len(people)), list(map(len, people)))
    scores = unrelated_scores(model.cohort.profiles(np.concatenate(people)), owners)
    rates = pair_rates(model.reference, scores)
    row(label, *(f"{np.mean(rates <= rate):.2%}" for rate in RATES))


def lfw_tables(shared):
    names = (shared / "lfw-protocols/peopleDevTest.txt").read_text(encoding="utf-8").split()[1::2]
    everyone = photos_by_person(fetch_lfw())
    people = subjects({name: everyone[name][:10] for name in names})
    crowd, rates = Crowd(vectors_of(people)), [f"R = {rate}" for rate in RATES]
    heading("People", "Photos each", *rates, "Enrolled people named, R = 0.01")
    for size in (1, 5, 20, 66, 1000):
        for count, label in ((1, "1"), (5, "up to 5")):
            row(size, label, *crowd.strangers_named(size, count))
    for label, spoil in (("one under two names", two_names), ("one photo misfiled", wrong_folder)):
        row(f"3, {label}", "up to 5", *crowd.strangers_named(3, 5, spoil))

    heading("Pairs of different people called the same", *rates)
    pairs_row("As they are", [vectors[:1] for vectors in crowd.people])
    for kind in ("camera", "shadow", "sunglasses", "mask"):
        copies = map_in_order(partial(degraded_vector, kind), enumerate(people[:600]))
        pairs_row(f"Both degraded: {kind}", list(copies))


def orl_table(shared):
    folders = sorted((shared / "faces/orl").glob("s*"))
    people = vectors_of(subjects({p: [p / f"{n}.pgm" for n in range(1, 11)] for p in folders}))
    heading("People", "Photos each", "`--strangers`", "Strangers named", "Named right")
    for size, photos, lent in (
        *((size, photos, 0) for photos in (5, 1) for size in (1, 2, 3, 5, 10, 20)),
        (1, 1, 10),
    ):
        wrong, right = [], []
        for _ in range(40):
            order = [people[person] for person in rng.permutation(len(people))]
            others = np.concatenate([v[:3] for v in order[size : size + lent]]) if lent else None
            matcher = model.matcher([v[:photos] for v in order[:size]], others)
            strangers = matcher.match(np.concatenate(order[size + lent :]))
            wrong += [match.false_accept_rate <= 0.01 for match in strangers]
            for person, vectors in enumerate(order[:size]):
                matches = matcher.match(vectors[photos:])
                hits = sum(m.person == person and m.false_accept_rate <= 0.01 for m in matches)
                right.append(hits / (10 - photos))
        lent_text = f"{3 * lent} photos of {lent} people" if lent else "none"
        row(size, photos, lent_text, f"{np.mean(wrong):.1%}", f"{np.mean(right):.1%}")
    heading("Pairs of different people called the same", *(f"R = {rate}" for rate in RATES))
    pairs_row("ORL", people)


def main():
    tables = {"lfw": lfw_tables, "orl": orl_table}
    parser = argparse.ArgumentParser(description="Measure the rate at which strangers are named.")
    parser.add_argument("sets", nargs="*", help="lfw or orl; both by default")
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    options = parser.parse_args()
    for name in options.sets or tables:
        tables[name](options.shared)


if __name__ == "__main__":
    main()
