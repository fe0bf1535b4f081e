"""A real `eigenfaces serve` on 127.0.0.1, and photos to send it."""

import io
import socket
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen

import httpx

from tests.cli.helpers import start

AWKWARD_NAME = '<img src=x onerror="alert(1)"> ../a/b?c=d&e#f %2F + Zoë 山田'


@dataclass
class Running:
    process: Popen
    gallery: Path
    link: str

    def __post_init__(self):
        self.address, self.token = self.link.split("/#token=")
        self.port = int(self.address.rpartition(":")[2])

    def client(self, token=True):
        headers = {"Authorization": f"Bearer {self.token}"} if token else {}
        return httpx.Client(base_url=self.address, headers=headers, timeout=60, trust_env=False)

    def begin_upload(self, length):
        """A connection that has promised ``length`` bytes, and sent none."""
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        connection.sendall(
            f"POST /api/recognize HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n"
            f"Authorization: Bearer {self.token}\r\nContent-Length: {length}\r\n\r\n".encode()
        )
        return connection


@contextmanager
def serving(gallery, *arguments, **options):
    with start("serve", "--port", 0, "--gallery", gallery, *arguments, **options) as process:
        try:
            link = process.stdout.readline().strip()
            assert link, "the server did not start"
            yield Running(process, gallery, link)
        finally:
            process.kill()


def encoded(picture, format="PNG", **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()
