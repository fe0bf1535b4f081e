"""How alike faces must be for the library to group or to name them.

``benchmarks/library_settings.py`` chose these numbers, on the validation people.
"""

import numpy as np
from numpy.typing import NDArray

from eigenfaces.library.linkage import average_linkage
from eigenfaces.steps.decide.tail import Tail
from eigenfaces.steps.match.cohort import Profiles, cross_scores

#: The false-accept rate at which a face is named. It is lower than for one photo, since an
#: archive holds so many strangers.
SURE = 0.003

# Among n faces, groups join at the score that _SHARE / √n of strangers' pairs reach.
_SHARE = 0.04
_FEWEST = 100  # a smaller library counts as this many faces
# How much of the way the threshold follows the library's own strangers, where they score higher.
_FOLLOWING = 1.0
_SAMPLE = 500
_FEWEST_STRANGERS = 8


def grouping_threshold(profiles: NDArray, tail: Tail) -> float:
    """The mean score at which two groups join, among the faces with these packed profiles.

    More faces bring more chances of a look-alike. And in one family, or before one camera, even
    different people score high. A sample's groups, one face of each, show by how much.
    """
    usual = tail.score_at(_SHARE / np.sqrt(max(len(profiles), _FEWEST)))
    sample = Profiles.unpacked(profiles[:: len(profiles) // _SAMPLE + 1])
    scores = cross_scores(sample, sample)
    labels = average_linkage(np.minimum(scores, scores.T), np.ones(len(sample)), usual)
    strangers = np.unique(labels, return_index=True)[1]
    if len(strangers) < _FEWEST_STRANGERS:
        return usual
    pairs = scores[np.ix_(strangers, strangers)][np.triu_indices(len(strangers), 1)]
    return usual + _FOLLOWING * max(float(np.median(pairs)) - tail.centre, 0)
