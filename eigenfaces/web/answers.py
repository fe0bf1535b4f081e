"""The JSON that the API returns. Fields are named as on the command line."""

from typing import Literal

from pydantic import BaseModel, Field


class Face(BaseModel):
    """While nobody is enrolled, every field but `box` is null."""

    box: tuple[int, int, int, int] = Field(description="x, y, width, height in the upright photo")
    name: str | None = Field(default=None, description="`nearest`, or null for unknown")
    nearest: str | None = Field(default=None, description="The most alike enrolled person")
    score: float | None = Field(default=None, description="Higher is more alike")
    false_accept_rate: float | None = Field(
        default=None, description="The share of strangers expected to score this high"
    )
    suggestion: str | None = Field(default=None, description="`nearest`, if likely but not sure")
    confidence: float | None = Field(default=None, description="From 0 to 1, that this is a face")


class Recognition(BaseModel):
    path: None = None
    status: Literal["ok", "no_face", "error"]
    error: str | None = None
    faces: list[Face] = Field(description="The photo's subject first")


class Skipped(BaseModel):
    path: None = None
    reason: str


class Enrolment(BaseModel):
    added: int
    already_enrolled: int
    skipped: list[Skipped]


class Person(BaseModel):
    name: str
    photos: int


class People(BaseModel):
    people: list[Person]
    caution: str | None = Field(description="Why false-accept rates should be doubted, if so")


class Renaming(BaseModel):
    old: str
    new: str


class Removal(BaseModel):
    name: str
    removed: int


class Failure(BaseModel):
    error: str
