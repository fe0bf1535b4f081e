"""How alike faces must be for the library to group or to name them.

``benchmarks/library_settings.py`` chose these numbers, on the validation people.
"""

from numpy.typing import NDArray

from eigenfaces.steps.decide.tail import Tail

#: The false-accept rate at which a face is named. It is lower than for one photo, since an
#: archive holds so many strangers.
SURE = 0.003


def grouping_threshold(profiles: NDArray, tail: Tail) -> float:
    """The mean score at which two groups join, among the faces with these packed profiles."""
    return tail.score_at(min(0.5 / len(profiles), 0.002))
