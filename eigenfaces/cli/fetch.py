"""The command that downloads."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from eigenfaces.base.names import terminal_text
from eigenfaces.cli.output import emit


class Download(StrEnum):
    lfw = "lfw"
    mnist = "mnist"
    yunet = "yunet"


def fetch(
    name: Annotated[
        Download,
        typer.Argument(help="lfw: face photos. mnist: handwritten digits. yunet: a face detector."),
    ],
    source: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="FILE",
            readable=False,
            help="Use a copy that you have: LFW's archive with its pair lists beside it, "
            "a folder of the four MNIST files, or YuNet's .onnx file.",
        ),
    ] = None,
) -> None:
    """Download a data set, check it, and print where it is.

    The YuNet detector is installed already, and is only copied.
    Files are kept in EIGENFACES_DATA, by default your cache folder.
    """
    from eigenfaces.datasets import fetch_lfw, fetch_mnist, fetch_yunet

    fetcher = {Download.lfw: fetch_lfw, Download.mnist: fetch_mnist, Download.yunet: fetch_yunet}
    with download_progress() as progress:
        path = fetcher[name](source, progress)
    emit(str(path))


@contextmanager
def download_progress() -> Iterator[Callable[[str, int, int], None] | None]:
    """The ``progress`` for a fetch function: a bar counting bytes, on a terminal only."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress as rich
    from rich.console import Console

    bar = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.DownloadColumn(),
        rich.TransferSpeedColumn(),
        rich.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
    )
    tasks: dict[str, rich.TaskID] = {}

    def show(label: str, done: int, total: int) -> None:
        if label not in tasks:
            tasks[label] = bar.add_task(terminal_text(label), total=total or None)
        bar.update(tasks[label], completed=done)

    with bar:
        yield show
