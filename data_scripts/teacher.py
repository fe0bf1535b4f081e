"""Describe aligned colour crops with dlib's network. It runs in the peers' environment.

    python teacher.py CROPS.npy VECTORS.npy

The network and its 5-point landmarks are public domain, and it was trained on no LFW person.
"""

import sys
from multiprocessing import Pool

import dlib
import face_recognition_models as models
import numpy as np

# Where dlib's own detector would put its box in a 160×192 crop.
BOX = dlib.rectangle(27, 45, 132, 150)
LANDMARKS = dlib.shape_predictor(models.pose_predictor_five_point_model_location())
NETWORK = dlib.face_recognition_model_v1(models.face_recognition_model_location())


def vector(crop):
    crop = np.array(crop)
    return np.array(NETWORK.compute_face_descriptor(crop, LANDMARKS(crop, BOX)), np.float32)


if __name__ == "__main__":
    with Pool() as pool:
        np.save(sys.argv[2], list(pool.imap(vector, np.load(sys.argv[1], mmap_mode="r"), 16)))
