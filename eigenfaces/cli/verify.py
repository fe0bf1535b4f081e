"""``eigenfaces verify``."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from eigenfaces.cli import options, output
from eigenfaces.cli.options import Detector, Format


def verify(
    first: Annotated[Path, typer.Argument(metavar="PHOTO", readable=False, help="One photo.")],
    second: Annotated[Path, typer.Argument(metavar="PHOTO", readable=False, help="The other.")],
    false_accept_rate: options.RateOption = options.DEFAULT_RATE,
    gallery: options.GalleryOption = None,
    model: options.ModelOption = None,
    detector: options.DetectorOption = Detector.auto,
    format: options.FormatOption = Format.table,
) -> None:
    """Say whether two photos show the same person.

    Nobody need be enrolled: the gallery only chooses the model.
    """
    from eigenfaces.recognizer import Recognizer

    recognizer = Recognizer(gallery, model=model, detector=detector)
    result = recognizer.verify(first, second, false_accept_rate=false_accept_rate)
    record = asdict(result)
    if format is Format.json:
        output.emit_json(record)
    elif format is Format.csv:
        output.emit_rows(format, list(record), [list(record.values())])
    elif result.same is None:
        output.emit("Cannot tell: a photo shows no face.")
    else:
        verdict = "The same person" if result.same else "Not the same person"
        output.emit(
            f"{verdict}: score {result.score:.2f}, "
            f"false-accept rate {result.false_accept_rate:.3g} (limit {false_accept_rate:g})."
        )
