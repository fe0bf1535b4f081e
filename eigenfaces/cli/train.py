"""``eigenfaces train``."""

import os
from collections import defaultdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from eigenfaces.base.errors import DatasetError, ModelError
from eigenfaces.base.names import counted
from eigenfaces.cli import options, output
from eigenfaces.cli.fetch import download_progress
from eigenfaces.cli.options import Detector, Format


class Descriptor(StrEnum):
    patches = "patches"
    pixels = "pixels"


class Solver(StrEnum):
    auto = "auto"
    eigh = "eigh"
    svd = "svd"
    randomized = "randomized"
    gradient = "gradient"


def train(
    dataset: Annotated[
        str, typer.Argument(metavar="DATASET", help="lfw, or a folder with a folder per person.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the model (.npz).")],
    descriptor: Annotated[
        Descriptor, typer.Option(help="pixels gives classic eigenfaces; patches is more accurate.")
    ] = Descriptor.patches,
    components: Annotated[
        str | None,
        typer.Option(
            metavar="N|FRACTION",
            help="The size of the last PCA: a count, or the share of the variance to keep. "
            "Default: 1024, or as many as the photos allow.",
        ),
    ] = None,
    solver: Annotated[Solver, typer.Option(help="How to solve the last PCA.")] = Solver.auto,
    detector: options.DetectorOption = Detector.auto,
    format: options.FormatOption = Format.table,
    jobs: options.JobsOption = None,
) -> None:
    """Build a model. Enrolling needs no training: this is for experiments and teaching."""
    size = None if components is None else _count_or_fraction(components)
    _check_destination(out)
    from eigenfaces.model import save_model
    from eigenfaces.steps.decide.rates import UNCALIBRATED
    from eigenfaces.training.train import train as train_model

    trained = train_model(
        _photos(dataset),
        descriptor=descriptor.value,
        components=size,
        solver=solver.value,
        detector=detector.value,
        dataset="lfw" if dataset == "lfw" else "folder",
        jobs=jobs,
        progress=output.track,
    )
    model = trained.model
    save_model(model, out)
    if not model.reference.calibrated:
        output.warn(UNCALIBRATED)
    record = {"model": out, "components": model.dimensions, **model.metadata}
    record["skipped"] = len(trained.skipped)
    sentence = (
        f"Fitted {counted(model.dimensions, 'component')} to {record['photos']:,} photos "
        f"of {record['people']:,} people. Use the model with: --model {out}"
    )
    output.emit_record(format, record, sentence)
    if trained.unreadable:
        raise typer.Exit(1)


def _count_or_fraction(text: str) -> int | float:
    try:
        if text.isdecimal() and int(text) > 0:
            return int(text)
        if 0 < float(text) < 1:
            return float(text)
    except ValueError:
        pass
    raise typer.BadParameter(
        "give a count such as 150, or a fraction between 0 and 1 such as 0.95.",
        param_hint="--components",
    )


def _check_destination(out: Path) -> None:
    """Fail before the work, not after it, and never replace a photo or a gallery."""
    import tempfile
    import zipfile

    old = Path(os.path.realpath(out))
    if old.exists() and not (old.is_file() and (zipfile.is_zipfile(old) or not old.stat().st_size)):
        raise ModelError(f"{out}: exists and is not a model, so it is left alone.")
    try:
        tempfile.TemporaryFile(dir=next(p for p in old.parents if p.exists())).close()
    except OSError as error:
        raise ModelError(f"{out}: cannot be written ({error.strerror}).") from error


def _photos(dataset: str) -> dict[str, list[Path]]:
    from eigenfaces.datasets import fetch_lfw
    from eigenfaces.photos import find_people
    from eigenfaces.training.people import lfw_training_photos

    if dataset == "lfw":
        with download_progress() as progress:
            return lfw_training_photos(fetch_lfw(None, progress))
    if not Path(dataset).is_dir():
        raise DatasetError(f"{dataset}: no such folder. Give a folder per person, or lfw.")
    photos = defaultdict(list)
    for name, path in find_people(
        [Path(dataset)], lambda p, why: output.warn(f"Skipped {p}: {why}")
    ):
        photos[name].append(path)
    return photos
