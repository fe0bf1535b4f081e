"""Who a face is most like, and how often a stranger would be as like. People are row numbers."""

from eigenfaces.matching.audit import look_alikes, odd_photos
from eigenfaces.matching.matcher import Match, Matcher, compare, template

__all__ = ["Match", "Matcher", "compare", "look_alikes", "odd_photos", "template"]
