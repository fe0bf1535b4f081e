"""The whole job on a bundled sample of the ORL faces (see ``faces/CREDIT.txt``)."""

from eigenfaces.demo.picture import draw_trials
from eigenfaces.demo.trials import VERDICTS, run_trials

__all__ = ["VERDICTS", "draw_trials", "run_trials"]
