"""What the library holds, a part at a time."""

from dataclasses import replace
from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query

from eigenfaces.base.names import clean_name, plain_letters
from eigenfaces.library import Catalogue
from eigenfaces.library.results import Group, Page
from eigenfaces.web.library import answers
from eigenfaces.web.library.answers import Listing
from eigenfaces.web.library.scanner import Scanner
from eigenfaces.web.library.uploads import Uploads, is_upload

_TYPICAL, _ODD = 8, 4  # a group's faces that stand for it: a wrong one is likeliest among the odd
_COMPLETIONS = 6


async def _part(
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=0, le=500)] = 100,
) -> dict[str, int]:
    return {"offset": offset, "limit": limit}


Part = Annotated[dict[str, Any], Depends(_part)]
Faces = Listing[answers.LibraryFace]


def listing_routes(catalogue: Catalogue, scanner: Scanner, uploads: Uploads) -> APIRouter:
    router = APIRouter()

    @router.get("/status")
    def library_status() -> answers.Status:
        """Count what the library holds, and say how far the scan has got."""
        scan = scanner.state  # first, so that the counts are final if it says that it has ended
        with catalogue.view():
            counts, revision = catalogue.status(), catalogue.revision()
        return answers.Status(**vars(counts), revision=revision, scan=scan)

    @router.post("/scan")
    def scan_again() -> answers.ScanState:
        """Scan the command line's folders again, in the background."""
        scanner.start()
        return scanner.state

    @router.get("/people", response_model=Listing[answers.PersonSummary])
    def library_people(part: Part, search: str = "") -> Page:
        """List people, the most photographed first. `search` ignores case and punctuation."""
        return catalogue.people(search, **part)

    @router.get("/person")
    def person(name: str) -> answers.PersonSummary:
        """Count someone's photos and faces."""
        with catalogue.view() as view:
            if clean_name(name) not in view.names.values():
                raise HTTPException(404, f"Nobody is called {name} now.")
            return answers.PersonSummary.model_validate(catalogue.person(name))

    @router.get("/names")
    def complete_name(typed: str, but: str | None = None) -> answers.Completions:
        """Offer the people, `but` one, whom a name that is being typed may mean."""
        with catalogue.view() as view:
            fits = {id: _fit(typed, name) for id, name in view.names.items() if name != but}
            photos = view.now.photo_counts
            best = sorted(filter(fits.get, fits), key=lambda id: (-fits[id], -photos[id]))
            people = view.people(best[:_COMPLETIONS])
        same = bool(best) and fits[best[0]] >= _RESPELT
        return answers.Completions.model_validate({"people": people, "same": same})

    @router.get("/groups", response_model=Listing[answers.Group])
    def groups(part: Part, min_size: Annotated[int, Query(ge=1)] = 2) -> Page:
        """List the unnamed faces by person, the largest group first."""

        def with_odd_faces(group: Group) -> Group:
            odd = catalogue.group_faces(group.id, offset=max(_TYPICAL, group.size - _ODD))
            return replace(group, faces=(*group.faces, *odd.items))

        with catalogue.follower.lock:
            found = catalogue.groups(min_size, _TYPICAL, **part)
            with catalogue.view():
                return replace(found, items=[*map(with_odd_faces, found.items)])

    @router.get("/groups/{id}", response_model=Faces)
    def group_faces(id: str, part: Part) -> Page:
        """List the faces that a group had when it was listed, the most typical first."""
        return catalogue.group_faces(id, **part)

    @router.get("/faces", response_model=Faces)
    def faces_of(name: str, part: Part, confirmed: bool | None = None) -> Page:
        """List someone's faces: those that only the gallery has, then the rest, newest first."""
        return catalogue.faces_of(name, confirmed, **part)

    @router.get("/suggestions", response_model=Faces)
    def suggestions(part: Part, name: str | None = None) -> Page:
        """List the faces that are likely to be someone, or `name`, the likeliest first."""
        return catalogue.suggestions(name, **part)

    @router.get("/ignored", response_model=Faces)
    def ignored(part: Part) -> Page:
        """List the ignored faces, newest first."""
        return catalogue.ignored(**part)

    @router.get("/find", response_model=Listing[answers.LibraryPhoto])
    def find(
        part: Part,
        name: Annotated[tuple[str, ...], Query(description="Who must be in the photo")] = (),
        any_of: Annotated[bool, Query(alias="any", description="One `name` is enough")] = False,
        without: Annotated[tuple[str, ...], Query()] = (),
        like: Annotated[str | None, Query(description="A face's ID, perhaps an upload's")] = None,
        start: Annotated[date | None, Query(alias="from")] = None,
        end: Annotated[date | None, Query(alias="to", description="Included")] = None,
    ) -> Page:
        """List photos, newest first, or with `like`, the most alike first."""
        face = like
        if like and is_upload(like):
            (face,) = catalogue.follower.described().model.vectors(uploads.face(like).crop[None])
        return catalogue.find(name, any_of, without, face, start, end, newest_first=True, **part)

    return router


_NO_FIT, _INSIDE, _WORD_START, _RESPELT, _EXACT = range(5)


def _fit(typed: str, name: str) -> int:
    """How surely ``typed`` means ``name``. "tom  cruise" and "TomCruise" respell "Tom_Cruise"."""
    wanted, letters = plain_letters(typed), plain_letters(name)
    if typed.strip() == name:
        return _EXACT
    if wanted and wanted.replace(" ", "") == letters.replace(" ", ""):
        return _RESPELT
    if wanted and wanted in letters:
        return _WORD_START if f" {wanted}" in f" {letters}" else _INSIDE
    return _NO_FIT
