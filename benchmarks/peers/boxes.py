"""Read a JSON list of photos, and print dlib's boxes for each as (x, y, width, height)."""

import json
import sys

import face_recognition


def boxes(path):
    found = face_recognition.face_locations(face_recognition.load_image_file(path))
    return [(left, top, right - left, bottom - top) for top, right, bottom, left in found]


json.dump([boxes(path) for path in json.load(sys.stdin)], sys.stdout)
