"""Who a face is most like, and how often a stranger would be as like. People are row numbers."""

from eigenfaces.steps.decide.audit import look_alikes, odd_photos
from eigenfaces.steps.decide.matcher import Match, Matcher, compare, template
from eigenfaces.steps.decide.rates import check_rate, rounded_rate
from eigenfaces.steps.decide.stored import encoder_of, load_matcher

__all__ = [
    "Match",
    "Matcher",
    "check_rate",
    "compare",
    "encoder_of",
    "load_matcher",
    "look_alikes",
    "odd_photos",
    "rounded_rate",
    "template",
]
