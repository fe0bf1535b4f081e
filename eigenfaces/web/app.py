"""The routes put together, and every failure as ``{"error": message}``."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from eigenfaces.base.errors import EigenfacesError, GalleryError
from eigenfaces.recognizer import Engine
from eigenfaces.web.advice import worded
from eigenfaces.web.api import api_routes
from eigenfaces.web.pictures import picture_routes
from eigenfaces.web.workers import Workers

_STATIC = Path(__file__).parent / "static"


def create_app(engine: Engine, false_accept_rate: float) -> FastAPI:
    app = FastAPI(
        title="eigenfaces",
        version="1",
        docs_url=None,  # both documentation pages load scripts from the internet
        redoc_url=None,
        # An environment set up for other services could otherwise export names in request traces.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        generate_unique_id_function=lambda route: route.name,
    )
    workers = Workers()
    app.include_router(api_routes(engine, workers, false_accept_rate), prefix="/api")
    app.include_router(picture_routes(engine, workers), prefix="/page", include_in_schema=False)

    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which cannot run
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    for kind in (EigenfacesError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _failure)
    return app


async def _failure(request: Request, error: Exception) -> JSONResponse:
    match error:
        case HTTPException():
            return JSONResponse({"error": error.detail}, error.status_code, error.headers)
        case RequestValidationError():
            faults = (f"{fault['loc'][-1]}: {fault['msg'].lower()}." for fault in error.errors())
            return JSONResponse({"error": " ".join(faults)}, 422)
    # A damaged gallery's path, which its message gives, need not be valid text.
    message = worded(str(error)).encode(errors="backslashreplace").decode()
    return JSONResponse({"error": message}, 409 if isinstance(error, GalleryError) else 422)
