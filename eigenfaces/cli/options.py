"""Options that several commands share. Each command gives the default, as in ``= None``."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from eigenfaces.steps.decide import verdict

DEFAULT_RATE = verdict.DEFAULT_RATE


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


class Detector(StrEnum):
    auto = "auto"
    haar = "haar"
    yunet = "yunet"
    none = "none"


def _rate(value: float) -> float:
    if not 0 < value <= 1:
        raise typer.BadParameter("give a share above 0 and at most 1, such as 0.01 for 1%.")
    return value


# Paths say readable=False so that the library reports them, and the other inputs still run.
GalleryOption = Annotated[
    Path | None,
    typer.Option(
        "--gallery",
        envvar="EIGENFACES_GALLERY",
        metavar="FILE",
        readable=False,
        help="The gallery. Default: one in your user data folder.",
    ),
]
ModelOption = Annotated[
    Path | None,
    typer.Option(
        "--model",
        envvar="EIGENFACES_MODEL",
        metavar="FILE",
        readable=False,
        help="A model made by train, or 'shipped'. Default: the gallery's own.",
    ),
]
DetectorOption = Annotated[
    Detector,
    typer.Option(
        "--detector",
        help="auto is YuNet; haar is older and finds fewer; none takes each picture as one face.",
    ),
]
MinFaceOption = Annotated[
    int | None,
    typer.Option(
        "--min-face",
        min=10,
        metavar="PIXELS",
        help="The smallest face to look for. Default: 20 in a small picture, up to 60 in a large.",
    ),
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to write the results.")]
JobsOption = Annotated[
    int | None,
    typer.Option(
        "--jobs", min=1, metavar="N", help="Photos to work on at once. Default: every core."
    ),
]
SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Work on your own Dask cluster."),
]
RateOption = Annotated[
    float,
    typer.Option(
        "--false-accept-rate",
        callback=_rate,
        metavar="RATE",
        help="The share of strangers that may be taken for someone else.",
    ),
]
