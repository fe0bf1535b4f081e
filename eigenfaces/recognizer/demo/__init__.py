"""The whole job on a bundled sample of the ORL faces (see ``datasets/orl/CREDIT.txt``)."""

from eigenfaces.recognizer.demo.picture import draw_trials
from eigenfaces.recognizer.demo.trials import VERDICTS, run_trials

__all__ = ["VERDICTS", "draw_trials", "run_trials"]
