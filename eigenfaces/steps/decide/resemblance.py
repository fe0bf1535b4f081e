"""Allow for people who resemble each other more than the reference strangers do.

One room, one team or one family does that. Enrolled people are strangers to one another, so their
scores show how strangers score here. The allowance is an amount to take off every score:

    allowance = always + guess / (1 + w) + max(seen − usual, 0) × w / (w + patience)

w counts the witnesses: each enrolled person after the first, and each stranger's face. ``seen``
comes from counting high scores and not from adding them up, so no look-alike can move it far.
"""

from typing import NamedTuple

import numpy as np

from eigenfaces.steps.decide.tail import Tail
from eigenfaces.steps.match.cohort import Profiles, cross_scores


class Margins(NamedTuple):
    """In deviations of the reference strangers' scores. data_scripts/tune.py derives them."""

    always: float = 0.05
    """Means of several photos are more typical faces, so strangers score higher against them."""
    guess: float = 0.3
    """With no witness, this keeps strangers from one room under five times the rate."""
    usual: float = 0.3
    """What ``seen`` comes to between unrelated people's means."""
    patience: float = 4
    """In witnesses. It keeps what one more of them can cost the others under 10 points."""


MARGINS = Margins()
#: How many deviations higher two people in one photo of FDDB score, at the top of their range.
ONE_ROOM = 0.7
_HIGH = 0.05  # a high score is one that this share of the reference's pairs reach


def blind_allowance(tail: Tail, margins: Margins = MARGINS) -> float:
    """For two photos and no gallery."""
    return tail.spread * (margins.always + margins.guess)


def allowance(
    tail: Tail, people: Profiles, strangers: Profiles, margins: Margins = MARGINS
) -> float:
    """For a gallery with these templates, and the faces of the user's own ``strangers``."""
    always, guess, usual, patience = margins
    high, others = tail.score_at(_HIGH), len(people) - 1
    among = (cross_scores(people, people) > high)[np.triu_indices(len(people), 1)]
    against = (cross_scores(strangers, people) > high).mean(axis=1)
    witnesses = others + len(strangers)
    hits = (others * among.mean() if others else 0) + against.sum()
    share = (hits + patience * _HIGH) / (witnesses + patience)
    # Were every score raised by this much, that share of the reference's pairs would be high.
    seen = (high - tail.score_at(share)) / tail.spread
    trust = witnesses / (witnesses + patience)
    return tail.spread * (always + guess / (1 + witnesses) + max(seen - usual, 0) * trust)
