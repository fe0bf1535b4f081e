"""``eigenfaces serve``."""

from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated

import typer

from eigenfaces.base.errors import EigenfacesError
from eigenfaces.cli import options, output
from eigenfaces.cli.options import Detector


def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 picks a free one.")
    ] = 8421,
    false_accept_rate: options.RateOption = options.DEFAULT_RATE,
    gallery: options.GalleryOption = None,
    model: options.ModelOption = None,
    detector: options.DetectorOption = Detector.auto,
) -> None:
    """Enrol and recognise from a web page, on this computer only."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise EigenfacesError(
            "serve needs the web extra. From the folder that you installed eigenfaces from, run: "
            'pip install ".[web]"'
        )
    from eigenfaces.recognizer import Engine
    from eigenfaces.web import Server

    engine = Engine(gallery, model=model, detector=detector)
    server = Server(engine, port, false_accept_rate)
    with suppress(KeyboardInterrupt):  # the usual way to stop, so not a failure
        output.note(f"Serving {engine.gallery.path}. Open this link; Ctrl-C stops.")
        output.emit(server.link)
        server.run()
