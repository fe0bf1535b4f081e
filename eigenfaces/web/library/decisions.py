"""Naming, rejecting and ignoring faces. Each answer has a token that takes it back."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from eigenfaces.library import Catalogue
from eigenfaces.library.results import Change
from eigenfaces.recognizer import Engine
from eigenfaces.web.library import answers
from eigenfaces.web.library.uploads import Uploads, is_upload
from eigenfaces.web.workers import Workers

Ids = Annotated[list[str], Field(min_length=1, max_length=100_000)]
Step = Callable[[], Change]


class Chosen(BaseModel):
    ids: Ids = Field(description="Of faces or groups")
    leave_out: list[str] = Field(default=[], description="Faces of those groups to leave alone")


class Naming(Chosen):
    name: str


class Ignoring(Chosen):
    ignored: bool = Field(default=True, description="False brings them back, unnamed")


class Review(BaseModel):
    """For each name, the faces that are that person, and those that are not."""

    yes: dict[str, Ids] = {}
    no: dict[str, Ids] = {}


class Marking(BaseModel):
    photo: str
    box: tuple[int, int, int, int] = Field(description="x, y, width, height in the upright photo")
    name: str


class Undoing(BaseModel):
    token: str


def decision_routes(
    engine: Engine, catalogue: Catalogue, uploads: Uploads, workers: Workers
) -> APIRouter:
    router = APIRouter()

    def steps(ids: list[str], name: str, is_them: bool, but: Iterable[str] = ()) -> list[Step]:
        loose = [uploads.face(id) for id in ids if is_upload(id)]
        found: list[Step] = [partial(catalogue.decide_loose, one, name, is_them) for one in loose]
        if rest := [id for id in ids if not is_upload(id)]:
            found.append(partial(catalogue.name if is_them else catalogue.reject, rest, name, but))
        return found

    def together(steps: Iterable[Step]) -> answers.Change:
        """Take all the steps or none, as one change."""
        changes: list[Change] = []
        with catalogue.follower.lock:
            try:
                for step in steps:
                    changes.append(step())
            except Exception:
                if changes:
                    catalogue.undo(*(change.undo for change in changes))
                raise
        return _joined(changes)

    @router.post("/name")
    def name_faces(asked: Naming) -> answers.Change:
        """Enrol faces under a name, or move them to it. Those left out are rejected for it."""
        naming = steps(asked.ids, asked.name, True, asked.leave_out)
        # They resemble the others, so the name would otherwise reach them by itself.
        change = together(naming + steps(asked.leave_out, asked.name, False))
        if engine.named_model:  # as any enrolment does, this makes it the gallery's own
            engine.enroller().sources(asked.name, [], None)
        return change

    @router.post("/reject")
    def reject_faces(asked: Naming) -> answers.Change:
        """Say that faces are not this person's, which also takes the name from them."""
        return together(steps(asked.ids, asked.name, False, asked.leave_out))

    @router.post("/review")
    def review(asked: Review) -> answers.Change:
        """Name and reject faces for several people, as one change."""
        sides = (asked.yes, True), (asked.no, False)
        return together(
            step
            for side, is_them in sides
            for name, ids in side.items()
            for step in steps(ids, name, is_them)
        )

    @router.post("/ignore")
    def ignore_faces(asked: Ignoring) -> answers.Change:
        """Leave faces out of groups, suggestions and searches."""
        if any(map(is_upload, asked.ids)):
            raise HTTPException(422, "An upload is not in the library, so it cannot be ignored.")
        return _joined([catalogue.ignore(asked.ids, not asked.ignored, asked.leave_out)])

    @router.post("/mark")
    async def mark_face(asked: Marking) -> answers.Change:
        """Name the face in a box of a library photo, whether or not the scan found it."""
        mark = partial(catalogue.mark, asked.photo, asked.box, asked.name)
        return _joined([await workers.on_file(mark)])

    @router.post("/undo")
    def undo(asked: Undoing) -> answers.Change:
        """Take back a change, unless its faces were changed again or someone was removed since."""
        return _joined([catalogue.undo(*asked.token.split("."))])

    return router


def _joined(changes: list[Change]) -> answers.Change:
    return answers.Change(
        faces=sum(change.faces for change in changes),
        undo=".".join(change.undo for change in changes),
        notes=[note for change in changes for note in change.notes],
    )
