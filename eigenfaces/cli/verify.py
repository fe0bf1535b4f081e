"""``eigenfaces verify``."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from eigenfaces.cli import options, output
from eigenfaces.cli.advice import worded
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
    sentence = "Cannot tell: a photo shows no face."
    if result.same is not None:
        sentence = (
            f"{'The same person' if result.same else 'Not the same person'}: "
            f"score {result.score:.2f}, "
            f"false-accept rate {result.false_accept_rate:.3g} (limit {false_accept_rate:g})."
        )
    record = asdict(result) | {"caution": result.caution and worded(result.caution)}
    if format is Format.csv:  # whose columns are fixed; the caution is on stderr too
        del record["caution"]
    output.emit_record(format, record, sentence)
