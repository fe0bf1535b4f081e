"""Who a face is most like, and how often a stranger would be as like. People are row numbers."""

from eigenfaces.matching.matcher import Match, Matcher, compare, template

__all__ = ["Match", "Matcher", "compare", "template"]
