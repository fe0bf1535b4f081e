"""Run one peer on one task, for accuracy.py: JSON on stdin, and an answer a probe on stdout."""

import json
import sys
from dataclasses import astuple

from recognisers import RECOGNISERS

task = json.load(sys.stdin)
recogniser = RECOGNISERS[task["peer"]](box=task["box"])
recogniser.enrol(task["enrolled"])
answers = map(recogniser.recognise, task["probes"])
json.dump([answer and astuple(answer) for answer in answers], sys.stdout)
