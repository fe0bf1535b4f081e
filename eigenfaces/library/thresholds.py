"""How sure the library must be.

``benchmarks/library_settings.py`` chose these numbers, on the validation people.
"""

import numpy as np
from numpy.typing import NDArray

from eigenfaces.steps.decide.tail import Tail
from eigenfaces.steps.match.cohort import Profiles, cross_scores

#: The false-accept rates at which a face is named, and at which it is suggested. They are lower
#: than for one photo, since an archive holds so many strangers.
SURE = 0.003
LIKELY = 0.03

# Among n faces, groups join at the score that _SHARE / √n of strangers' pairs reach.
_SHARE = 0.04
_FEWEST = 100  # a smaller library counts as this many faces
# Where the library's own strangers score higher, the threshold follows them by this factor, but by
# no more than so many of the tail's spreads: the photos may all be of one person.
_FOLLOWING = 1.0
_MOST_FOLLOWING = 2.0
_SAMPLE = 500


def grouping_threshold(profiles: NDArray, tail: Tail) -> float:
    """The mean score at which two groups join, among the faces with these packed profiles.

    More faces bring more chances of a look-alike. And in one family, or before one camera, even
    different people score high. The lowest quarter of a sample's pairs shows by how much, since
    those are pairs of different people unless one person fills the library.
    """
    usual = tail.score_at(_SHARE / np.sqrt(max(len(profiles), _FEWEST)))
    sample = Profiles.unpacked(profiles[:: len(profiles) // _SAMPLE + 1])
    excess = np.quantile(cross_scores(sample, sample), 0.25) - tail.score_at(0.75)
    return usual + float(np.clip(_FOLLOWING * excess, 0, _MOST_FOLLOWING * tail.spread))
