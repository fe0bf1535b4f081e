"""Time one peer on one thread, for speed.py: JSON on stdin, and seconds a photo on stdout."""

import json
import sys
import time

import cv2
from recognisers import RECOGNISERS

cv2.setNumThreads(1)
task = json.load(sys.stdin)
recogniser = RECOGNISERS[task["peer"]]()
recogniser.enrol(task["enrolled"])
seconds = []
for paths in task["sets"]:
    started = time.perf_counter()
    for path in paths:
        recogniser.recognise(path)
    seconds.append((time.perf_counter() - started) / len(paths))
json.dump(seconds, sys.stdout)
