"""The choice of detector."""

from typing import TypeAlias

from eigenfaces.base.errors import EigenfacesError
from eigenfaces.steps.find.haar import Haar
from eigenfaces.steps.find.yunet import YuNet

DETECTORS = ("auto", "haar", "yunet", "none")
Detector: TypeAlias = Haar | YuNet


def choose_detector(name: str) -> Detector | None:
    """The detector called ``name``, one of ``DETECTORS``. "auto" is YuNet, and "none" is None."""
    if name not in DETECTORS:
        raise EigenfacesError(f"There is no detector {name!r}. Use one of {', '.join(DETECTORS)}.")
    if name == "none":
        return None
    return Haar() if name == "haar" else YuNet.from_file()
