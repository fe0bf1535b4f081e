"""The JSON that the library's routes return."""

from datetime import datetime
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from eigenfaces.base.names import terminal_text

Item = TypeVar("Item")

#: A file's name need not be valid text, and JSON must be.
Text = Annotated[str, BeforeValidator(lambda value: terminal_text(str(value)))]


class Answer(BaseModel):
    """``model_validate`` makes one from the library's result that has the same fields."""

    model_config = ConfigDict(from_attributes=True)


class Listing(Answer, Generic[Item]):
    items: list[Item]
    total: int = Field(description="The length of the whole listing")


class LibraryFace(Answer):
    id: str
    photo: str | None = Field(description="Its photo's ID; null if only the gallery has the face")
    path: Text | None = None
    box: tuple[int, int, int, int] = Field(description="x, y, width, height in the upright photo")
    taken: datetime | None = None
    name: str | None = None
    confirmed: bool = Field(default=False, description="False if `name` is automatic")
    ignored: bool = False
    poor: bool = Field(default=False, description="Too small, turned or covered to be matched")
    suggestion: str | None = None
    false_accept_rate: float | None = Field(
        default=None, description="The share of strangers who would match as well"
    )


class LibraryPhoto(Answer):
    id: str
    path: Text = Field(description="For an upload, its `label`")
    taken: datetime | None
    size: tuple[int, int]
    faces: list[LibraryFace]
    like: str | None = Field(default=None, description="In a search by face, the one that matched")
    false_accept_rate: float | None = Field(default=None, description="Of that match")


class Group(Answer):
    id: str
    size: int
    faces: list[LibraryFace] = Field(description="Its most typical faces, then its least typical")


class PersonSummary(Answer):
    name: str
    photos: int
    confirmed: int
    automatic: int
    suggestions: int
    portrait: str = Field(description="A face's ID")


class Completions(Answer):
    people: list[PersonSummary]
    same: bool = Field(description="Whether the first is what was typed, give or take its spelling")


class Problem(Answer):
    path: Text | None
    reason: Text


class ScanState(Answer):
    """`done` and `total` count photos while searching, and faces in the other stages."""

    stage: Literal["listing", "describing", "searching", "grouping"] | None = Field(
        default=None, description="Null while no scan runs"
    )
    done: int = 0
    total: int = 0
    seconds_left: float | None = None
    errors: list[Problem] = Field(default=[], description="What the last scan could not reach")
    skipped: Listing[Problem] = Listing[Problem](items=[], total=0)


class Status(Answer):
    """Counts are as from `library status`."""

    revision: str = Field(description="Changes whenever a listing may have")
    folders: list[Text]
    photos: int
    faces: int
    named: int
    confirmed: int
    suggestions: int
    ignored: int
    people: int
    groups: int
    scan: ScanState


class Change(Answer):
    faces: int = Field(description="How many changed")
    undo: str = Field(description="The token that takes this back")
    notes: list[str] = Field(description="What may be a slip")
