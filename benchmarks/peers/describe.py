"""dlib's vectors and groups, for grouping.py: photos as JSON on stdin, into the .npz file named.

The groups are those of dlib's own example: Chinese whispers, joining faces nearer than 0.5.
"""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache

import dlib
import numpy as np
from PIL import Image
from recognisers import Dlib


@cache
def peer():
    return Dlib()


def describe(path):
    """The subject's vector. Where dlib finds no face, it is given the middle of the picture."""
    width, height = Image.open(path).size
    peer().box = (width // 5, height // 5, width * 4 // 5, height * 4 // 5)
    return peer().describe(path)


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        vectors = np.array(list(pool.map(describe, json.load(sys.stdin), chunksize=16)))
    groups = dlib.chinese_whispers_clustering([dlib.vector(row) for row in vectors], 0.5)
    np.savez(sys.argv[1], vectors=vectors, groups=groups)
