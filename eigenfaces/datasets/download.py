"""Getting a file whose SHA-256 is known, from the network or from the user."""

import hashlib
import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from eigenfaces.base.errors import DatasetError

# Called with what is being done, the bytes done so far, and their total (0 if unknown).
Progress = Callable[[str, int, int], None]

TIMEOUT = 30  # seconds of silence from a server


@dataclass(frozen=True)
class Remote:
    name: str
    url: str
    sha256: str


def download(remote: Remote, folder: Path, progress: Progress | None = None) -> Path:
    """Download into ``folder``. The file appears only once it is whole and its sum is right."""
    import pooch

    downloader = pooch.HTTPDownloader(
        progressbar=progress and _Bar(f"Downloading {remote.name}", progress),
        chunk_size=1 << 16,
        timeout=TIMEOUT,
    )
    logger = pooch.get_logger()
    level = logger.level
    logger.setLevel(logging.WARNING)  # it would announce the scratch folder
    try:
        pooch.retrieve(remote.url, remote.sha256, remote.name, folder, downloader=downloader)
    except (OSError, ValueError) as error:
        raise DatasetError(
            f"Cannot download {remote.name}: {_cause(error, remote)}. Try again, or get it from "
            f"{remote.url} another way and see --from in 'eigenfaces fetch --help'."
        ) from error
    finally:
        logger.setLevel(level)
    return folder / remote.name


def check_sum(file: Path, remote: Remote) -> None:
    if (found := sha256(file)) != remote.sha256:
        raise DatasetError(
            f"{file}: not {remote.name}, or a damaged copy. Its SHA-256 is {found}, "
            f"not {remote.sha256}. The right file is at {remote.url}"
        )


def sha256(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise DatasetError(f"{file}: {error.strerror}") from error


def _cause(error: Exception, remote: Remote) -> str:
    from requests import exceptions as http

    host = urlsplit(remote.url).hostname
    match error:
        case http.HTTPError(response=response) if response is not None:
            return f"{host} answered {response.status_code} {response.reason}"
        case http.ChunkedEncodingError() | http.ContentDecodingError():
            return "the download was cut off"
        case http.SSLError():
            return f"no secure connection to {host} could be made ({error})"
        case http.ConnectionError() | http.Timeout():
            return f"{host} cannot be reached or stopped answering; check your network"
        case OSError():
            return error.strerror or str(error)
    return "what arrived has the wrong SHA-256 checksum, so it was deleted"


@dataclass
class _Bar:
    """The part of tqdm's interface that pooch drives."""

    label: str
    progress: Progress
    total: int = 0
    done: int = 0

    def update(self, size: int) -> None:
        self.done += size  # pooch counts a short chunk as a whole one
        self.progress(self.label, min(self.done, self.total or self.done), self.total)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        pass
