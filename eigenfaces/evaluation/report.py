"""An evaluation as one HTML page that needs no other file."""

import base64
import io
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import jinja2
from matplotlib.figure import Figure
from PIL import Image

from eigenfaces.base.errors import PhotoError
from eigenfaces.base.names import terminal_text
from eigenfaces.evaluation import report_plots as plots
from eigenfaces.evaluation.identify import Identification
from eigenfaces.evaluation.lfw import subject_crop
from eigenfaces.evaluation.mistakes import worst_mistakes
from eigenfaces.evaluation.pairs import PairResults
from eigenfaces.evaluation.summary import Result, summarise
from eigenfaces.steps.align.crop import portrait

_MATRIX_PEOPLE = 16


@dataclass(frozen=True)
class Confusion:
    """``counts`` by row and column. The right answers lie on the diagonal."""

    title: str
    caption: str
    rows: list[str]
    columns: list[str]
    counts: list[list[int]]


def evaluation_page(title: str, results: Mapping[str, Result], notes: Sequence[str]) -> str:
    """``results`` are of one kind, by model name. ``notes`` describe the method."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("eigenfaces.evaluation"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: terminal_text(str(value)),  # a file name may not be valid text
    )
    environment.filters["percent"] = "{:.1%}".format
    environment.filters["number"] = "{:,}".format
    models = [
        {
            "name": name,
            "colour": plots.colour(place),
            "summary": summarise(result),
            "cautions": result.cautions,
            "confusion": _confusion(result),
            "mistakes": worst_mistakes(result),
            "face": partial(_face, result),
            "problems": _problems(result),
        }
        for place, (name, result) in enumerate(results.items())
    ]
    page = environment.get_template("evaluation.html")
    return page.render(title=title, models=models, curves=_curves(results), notes=notes)


def _curves(results: Mapping[str, Result]) -> dict[str, str]:
    """Pictures by caption."""
    photos = {name: one for name, one in results.items() if isinstance(one, Identification)}
    pairs = {name: one for name, one in results.items() if isinstance(one, PairResults)}
    dot = "The dot is the setting that was used."
    if pairs:
        return {f"Pairs accepted as the threshold falls. {dot}": _svg(plots.roc_curves(pairs))}
    curves = {"How often the right person is among the nearest.": _svg(plots.rank_curves(photos))}
    if figure := plots.open_set_curves(photos):
        curves[f"A lower threshold names more of both. {dot}"] = _svg(figure)
    return curves


def _confusion(result: Result) -> Confusion:
    if isinstance(result, PairResults):
        accepts = (result.true_accepts, result.false_accepts)
        return Confusion(
            "Decisions",
            "Each row is a kind of pair.",
            ["One person", "Two people"],
            ["Accepted", "Rejected"],
            [[share.count, share.total - share.count] for share in accepts],
        )
    counts = result.attempts.confusions()
    trouble = Counter(dict.fromkeys(sorted(person for person, _ in counts), 0))
    for (person, nearest), count in counts.items():
        if nearest != person:
            trouble.update({person: count, nearest or person: count})
    shown = sorted(name for name, _ in trouble.most_common(_MATRIX_PEOPLE))
    totals = Counter(one.person for one in result.attempts.known)
    caption = (
        "Each row is a known person's photos, and each column the person they were nearest to."
    )
    columns = [*shown, "No face"]
    rows = [[*(counts[name, other] for other in shown), counts[name, None]] for name in shown]
    if len(shown) < len(trouble):
        caption += f" These are the {len(shown)} most confused of {len(trouble):,} people."
        columns.insert(-1, "Someone else")
        for name, row in zip(shown, rows, strict=True):
            row.insert(-1, totals[name] - sum(row))
    return Confusion("Who is taken for whom", caption, shown, columns, rows)


def _problems(result: Result) -> dict[str, list[str]]:
    """Lists of photos by title."""
    if isinstance(result, PairResults):
        return {"Unreadable": result.errors, "No face found": sorted(result.centred)}
    lists = {"Not enrolled": result.skipped, "Not recognised, for want of a face": result.failed}
    return {title: [f"{path}: {why}" for path, why in one.items()] for title, one in lists.items()}


def _face(result: Result, path: Path) -> str:
    """Only the few faces that are shown are read again, so evaluating keeps no crops."""
    try:
        crop, _ = subject_crop(result.pipeline.finder, path)
    except PhotoError:  # moved since it was evaluated
        return "data:,"
    stream = io.BytesIO()
    Image.fromarray(portrait(crop)).save(stream, "JPEG", quality=88)
    return _address("image/jpeg", stream)


def _svg(figure: Figure) -> str:
    stream = io.BytesIO()
    figure.savefig(stream, format="svg", metadata={"Date": None})
    return _address("image/svg+xml", stream)


def _address(kind: str, content: io.BytesIO) -> str:
    return f"data:{kind};base64,{base64.b64encode(content.getvalue()).decode()}"
