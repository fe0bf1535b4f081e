"""``eigenfaces evaluate``."""

import os
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eigenfaces.base.errors import EigenfacesError
from eigenfaces.cli import options, output
from eigenfaces.cli.fetch import download_progress
from eigenfaces.cli.options import Detector, Format

if TYPE_CHECKING:
    from eigenfaces.evaluation.summary import Result, Summary
    from eigenfaces.pipeline import Pipeline

app = typer.Typer(
    no_args_is_help=True, help="Measure accuracy, on your own photos or by a standard protocol."
)


def _ending(*suffixes: str) -> Callable[[Path | None], Path | None]:
    """So that a slip of the hand cannot overwrite a photo, a model or a gallery."""

    def check(path: Path | None) -> Path | None:
        if path and path.suffix.lower() not in suffixes:
            raise typer.BadParameter(f"give a file name that ends in {suffixes[0]}.")
        return path

    return check


ModelsOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--model",
        envvar="EIGENFACES_MODEL",
        metavar="FILE",
        readable=False,
        help="A model made by train, or 'shipped', the default. Repeat it to compare models.",
    ),
]
ReportOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE.html",
        dir_okay=False,
        callback=_ending(".html", ".htm"),
        help="Write a page with the curves and the worst mistakes.",
    ),
]
ScoresOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE.csv", dir_okay=False, callback=_ending(".csv"), help="Save the raw scores."
    ),
]


@app.command()
def identify(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="DIR",
            readable=False,
            help="A folder per person; or enroll/, known/ and optionally strangers/.",
        ),
    ],
    false_accept_rate: options.RateOption = options.DEFAULT_RATE,
    model: ModelsOption = None,
    report: ReportOption = None,
    scores: ScoresOption = None,
    detector: options.DetectorOption = Detector.auto,
    format: options.FormatOption = Format.table,
    jobs: options.JobsOption = None,
) -> None:
    """Measure how well the people in a folder are recognised.

    Your gallery is neither read nor changed.
    """
    from eigenfaces.evaluation.identify import identify
    from eigenfaces.evaluation.splits import folder_splits

    run = _Run(_pipelines(model, detector), format, report, scores)
    splits = folder_splits(folder)
    run.evaluate(
        f"Recognising the people in {folder.resolve().name}",
        lambda pipeline: identify(
            pipeline, splits, false_accept_rate, jobs=jobs, progress=output.track
        ),
    )


@app.command()
def lfw(
    view: Annotated[
        int,
        typer.Option(
            min=1,
            max=2,
            metavar="1|2",
            help="1: the development-test pairs. 2: the official ten folds, refitting for each.",
        ),
    ] = 1,
    model: ModelsOption = None,
    report: ReportOption = None,
    scores: ScoresOption = None,
    detector: options.DetectorOption = Detector.auto,
    format: options.FormatOption = Format.table,
    jobs: options.JobsOption = None,
) -> None:
    """Decide LFW's pairs of photos: one person or two? Downloads LFW if it is missing."""
    from eigenfaces.evaluation.lfw import view_1, view_2

    run = _Run(_pipelines(model, detector), format, report, scores)
    home, protocol = _lfw_home(), view_1 if view == 1 else view_2
    run.evaluate(
        f"Labeled Faces in the Wild, View {view}",
        lambda pipeline: protocol(pipeline, home, jobs=jobs, progress=output.track),
    )


@app.command()
def sklearn_lfw(
    model: ModelsOption = None,
    report: ReportOption = None,
    scores: ScoresOption = None,
    detector: options.DetectorOption = Detector.auto,
    format: options.FormatOption = Format.table,
    jobs: options.JobsOption = None,
) -> None:
    """Do the task of scikit-learn's eigenfaces example. Downloads LFW if it is missing."""
    from eigenfaces.evaluation.identify import identify
    from eigenfaces.evaluation.splits import sklearn_split

    run = _Run(_pipelines(model, detector), format, report, scores)
    split = sklearn_split(_lfw_home())
    run.evaluate(
        "The task of scikit-learn's eigenfaces example",
        lambda pipeline: identify(pipeline, [split], jobs=jobs, progress=output.track),
        "These are the example's photos and split. We read the whole photos and align them "
        "ourselves, where it takes a fixed crop of 50×37 pixels.",
        accuracy="rank1",
    )


@dataclass(frozen=True)
class _Run:
    """What the three commands share: the models to measure, and where the results go."""

    pipelines: Mapping[str, "Pipeline"]
    format: Format
    report: Path | None
    scores: Path | None

    def evaluate(
        self, title: str, measure: Callable[["Pipeline"], "Result"], *notes: str, **aliases: str
    ) -> None:
        """``aliases`` are JSON fields that repeat another."""
        from eigenfaces.evaluation.summary import INTERVAL_NOTE, summarise

        with ExitStack() as files:
            report, scores = _reserve(self.report, files), _reserve(self.scores, files)
            results = {name: measure(pipeline) for name, pipeline in self.pipelines.items()}
            summaries = {name: summarise(result) for name, result in results.items()}
            own_notes = [note for summary in summaries.values() for note in summary.notes]
            method = list(dict.fromkeys([*notes, *own_notes, INTERVAL_NOTE]))
            if scores:
                _write_scores(scores, results)
            if report:
                from eigenfaces.evaluation.report import evaluation_page

                report.write_text(evaluation_page(title, results, method), encoding="utf-8")
        _tell(results)
        if self.format is Format.json:
            _print_json(summaries, aliases)
        elif self.format is Format.csv:
            _print_csv(summaries)
        else:
            _print_table(summaries, method)
        if any(result.errors for result in results.values()):
            raise typer.Exit(1)


def _pipelines(models: list[Path] | None, detector: str) -> dict[str, "Pipeline"]:
    from eigenfaces.model import load_model
    from eigenfaces.model.choice import SHIPPED
    from eigenfaces.pipeline import Pipeline

    def load(name: str) -> "Pipeline":
        path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises for "~old.npz")
        return Pipeline(load_model(None if name == SHIPPED else path), detector)

    return {name: load(name) for name in [str(path) for path in models or []] or [SHIPPED]}


def _lfw_home() -> Path:
    from eigenfaces.datasets import fetch_lfw

    with download_progress() as progress:
        return fetch_lfw(progress=progress)


def _reserve(path: Path | None, files: ExitStack) -> Path | None:
    """A scratch file that becomes ``path``, made now so that a long run is not lost at its end."""
    from eigenfaces.base.paths import replacing

    if path is None:
        return None
    try:
        scratch = files.enter_context(replacing(path))
        scratch.touch()
    except OSError as error:
        raise EigenfacesError(f"{path} cannot be written: {error.strerror}.") from error
    return scratch


def _write_scores(path: Path, results: Mapping[str, "Result"]) -> None:
    with path.open("w", encoding="utf-8") as stream, redirect_stdout(stream):
        rows = ({"model": m, **row} for m, result in results.items() for row in result.score_rows())
        for number, row in enumerate(rows):
            if number == 0:
                output.emit_csv(row)
            output.emit_csv(row.values())


def _tell(results: Mapping[str, "Result"]) -> None:
    """Each message once, however many models it holds for."""
    for message in dict.fromkeys(m for result in results.values() for m in result.errors):
        output.error(message)
    for message in dict.fromkeys(m for result in results.values() for m in result.warnings):
        output.warn(message)


def _print_json(summaries: Mapping[str, "Summary"], aliases: Mapping[str, str]) -> None:
    records = [{"model": name, **summary.record()} for name, summary in summaries.items()]
    for record in records:
        record.update({alias: record[key] for alias, key in aliases.items()})
    output.emit_json({**records[0], "models": records} if records[1:] else records[0])


def _print_csv(summaries: Mapping[str, "Summary"]) -> None:
    output.emit_csv(("model", "figure", "value", "low", "high", "count", "total"))
    for name, summary in summaries.items():
        for figure in summary.figures:
            if one := figure.share:
                cells = (one.value, one.low, one.high, one.count, one.total)
                output.emit_csv((name, figure.key, *cells))


def _print_table(summaries: Mapping[str, "Summary"], notes: Sequence[str]) -> None:
    for name, summary in summaries.items():
        _paragraph(f"{name}: {summary.headline}" if len(summaries) > 1 else summary.headline)
        output.emit()
        rows = [
            (
                figure.label,
                f"{share.value:6.1%}",
                f"{share.low:.1%} to {share.high:.1%}",
                f"{share.count:,} of {share.total:,}",
            )
            for figure in summary.figures
            if (share := figure.share)
        ]
        output.emit_table(("figure", "share", "interval", "count"), rows)
        output.emit()
    for note in notes:
        _paragraph(note)


def _paragraph(text: str) -> None:
    for line in textwrap.wrap(text, 88):
        output.emit(line)
