"""Where requests do their work, in bounded memory: a few photos of limited size, a few threads."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import HTTPException, Request

MAX_BYTES = 64_000_000
_HELD_AT_ONCE = 8
_DECODED_AT_ONCE = 2

#: For the OpenAPI description, which cannot see a body that is read as a stream.
PHOTO_BODY = {
    "requestBody": {
        "description": f"The photo file itself, not a form: at most {MAX_BYTES // 10**6} MB.",
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}

Result = TypeVar("Result")


class Workers:
    """Few and lasting threads: each keeps its own detector, and the most memory it ever used."""

    def __init__(self) -> None:
        self._room = asyncio.Semaphore(_HELD_AT_ONCE)
        self._photos = ThreadPoolExecutor(_DECODED_AT_ONCE)
        self._gallery = ThreadPoolExecutor(1)

    async def on_gallery(self, job: Callable[[], Result]) -> Result:
        """Run a ``job`` that needs no photo, without waiting behind those that do."""
        return await asyncio.wrap_future(self._gallery.submit(job))

    async def on_file(self, job: Callable[[], Result]) -> Result:
        """Run a ``job`` that decodes a photo, when its turn comes."""
        return await asyncio.wrap_future(self._photos.submit(job))

    async def on_photo(self, request: Request, job: Callable[[bytes], Result]) -> Result:
        """Run ``job`` on the request's photo, when its turn comes."""
        _check_size(int(request.headers.get("content-length", 0)))
        if request.headers.get("content-type", "").startswith("multipart/"):
            raise HTTPException(415, "Send the photo itself as the request's body, not in a form.")
        async with self._room:
            content = await _read(request)
            return await self.on_file(lambda: job(content))


async def _read(request: Request) -> bytes:
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        _check_size(len(content))  # a chunked body declares no length
    return bytes(content)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise HTTPException(
            413, f"The photo is over the limit of {MAX_BYTES // 10**6} MB. Save a smaller copy."
        )
