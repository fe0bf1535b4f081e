"""Pictures that the page needs. They are not part of the API, and may change with the page."""

import io
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from PIL import Image

from eigenfaces.base.errors import NoFaceError
from eigenfaces.photos import open_photo
from eigenfaces.plots.heat import heat_picture
from eigenfaces.recognizer import Engine
from eigenfaces.steps.align.crop import portrait
from eigenfaces.steps.match.people import templates
from eigenfaces.web.workers import Workers

_PREVIEW_SIZE = (1600, 1600)


def picture_routes(engine: Engine, workers: Workers) -> APIRouter:
    router = APIRouter()

    @router.post("/preview")
    async def preview(request: Request) -> Response:
        return await workers.on_photo(request, _preview)

    @router.post("/heat")
    async def heat(request: Request, name: str, face: Annotated[int, Query(ge=1)]) -> Response:
        return await workers.on_photo(request, lambda photo: _heat(engine, photo, face, name))

    @router.get("/portrait")
    async def first_portrait(name: str) -> Response:
        (crop,) = await workers.on_gallery(lambda: engine.gallery.crops(name, limit=1))
        return _jpeg(Image.fromarray(portrait(crop)))

    return router


def _preview(content: bytes) -> Response:
    """The photo as the recogniser sees it, since browsers cannot show HEIC or TIFF."""
    photo = open_photo(content)
    picture = photo.rgb()
    picture.thumbnail(_PREVIEW_SIZE)
    response = _jpeg(picture)
    response.headers["Photo-Size"] = "{}x{}".format(*photo.size)  # what boxes are measured in
    return response


def _heat(engine: Engine, photo: bytes, number: int, name: str) -> Response:
    faces, model = engine.pipeline.faces(open_photo(photo)), engine.pipeline.model
    if number > len(faces):
        raise NoFaceError(f"There is no face {number}: found {len(faces)}.")
    crop = faces[number - 1].crop
    with engine.gallery.file.reading():
        photos = engine.enrolled.vectors(engine.gallery.id_of(name))
    (person,) = templates(model.cohort, [photos]).vectors
    return _jpeg(heat_picture(crop, model.explain(crop, person).shares))


def _jpeg(picture: Image.Image) -> Response:
    content = io.BytesIO()
    picture.save(content, "JPEG", quality=90)
    return Response(content.getvalue(), media_type="image/jpeg")
