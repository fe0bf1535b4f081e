"""Time one peer on one thread, for speed.py: JSON on stdin, and processor seconds on stdout.

Start-up is Python, the imports and the peer's own models. Enrolling is not counted.
"""

import json
import sys
import time

import cv2
from recognisers import RECOGNISERS

cv2.setNumThreads(1)
task = json.load(sys.stdin)
recogniser = RECOGNISERS[task["peer"]]()
seconds = {"start-up": time.process_time()}
recogniser.enrol(task["enrolled"])
for name, paths in task["sets"].items():
    started = time.process_time()
    for path in paths:
        recogniser.recognise(path)
    seconds[name] = time.process_time() - started
json.dump(seconds, sys.stdout)
