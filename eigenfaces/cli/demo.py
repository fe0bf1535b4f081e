"""``eigenfaces demo``."""

from pathlib import Path
from typing import Annotated

import typer

from eigenfaces.cli import options, output
from eigenfaces.cli.options import Format

_COLUMNS = ("person", "enrolled_photos", "named_right", "named_wrong", "unknown", "no_face")


def demo(
    out: Annotated[
        Path,
        typer.Option(metavar="DIR", file_okay=False, help="Where to write eigenfaces-demo.png."),
    ] = Path(),
    format: options.FormatOption = Format.table,
) -> None:
    """Try the whole job on bundled faces.

    It works offline, and leaves your own gallery alone.
    """
    from eigenfaces.photos import save_image
    from eigenfaces.recognizer.demo import VERDICTS, draw_trials, run_trials

    trials = run_trials()
    picture = out / "eigenfaces-demo.png"
    save_image(draw_trials(trials), picture)
    rows = [(one.name, len(one.enrolled), *map(one.count, VERDICTS)) for one in trials]
    if format is Format.json:
        people = [dict(zip(_COLUMNS, row, strict=True)) for row in rows]
        output.emit_json({"people": people, "picture": picture})
        return
    output.emit_rows(format, _COLUMNS, rows)
    if format is Format.table:
        known = [attempt for one in trials if one.enrolled for attempt in one.attempts]
        strangers = [attempt for one in trials if not one.enrolled for attempt in one.attempts]
        right = sum(attempt.verdict == "right" for attempt in known)
        mistaken = sum(attempt.verdict == "wrong" for attempt in strangers)
        output.emit()
        output.emit(f"New photos of enrolled people: {right} of {len(known)} named right.")
        output.emit(f"Photos of strangers: {mistaken} of {len(strangers)} named.")
        output.emit(f"Picture: {picture}")
        output.emit("Next, with a folder of photos per person: eigenfaces enroll FOLDER")
