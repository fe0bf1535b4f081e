"""BCubed scores of a grouping (Bagga and Baldwin, 1998; Amigó and others, 2009)."""

import numpy as np


def bcubed(people, groups):
    """Precision, recall and F, in percent, given each face's true person and its group.

    A face's precision is the share of its group that is its person. Its recall is the share of its
    person that is in its group. Both are averaged over the faces.
    """
    people, groups = (np.unique(labels, return_inverse=True)[1] for labels in (people, groups))
    _, cell, sizes = np.unique(
        people * len(groups) + groups, return_inverse=True, return_counts=True
    )
    precision = np.mean(sizes[cell] / np.bincount(groups)[groups])
    recall = np.mean(sizes[cell] / np.bincount(people)[people])
    return 100 * np.array([precision, recall, 2 * precision * recall / (precision + recall)])
