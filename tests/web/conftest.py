import shutil

import pytest

from eigenfaces import Recognizer
from tests.recognizer.helpers import PEOPLE, photos
from tests.web.helpers import serving


@pytest.fixture(scope="session")
def _one_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    with (folder / "log").open("w+") as log, serving(folder / "g.gallery", stderr=log) as running:
        yield running, folder / "log"


@pytest.fixture
def server(_one_server):
    """The server, without a gallery file. Whatever a test sends, it must print no traceback."""
    running, log = _one_server
    running.gallery.unlink(missing_ok=True)
    before = len(log.read_text())
    yield running
    assert "Traceback" not in log.read_text()[before:]
    assert running.token not in log.read_text()


@pytest.fixture(scope="session")
def _six_people(tmp_path_factory):
    path = tmp_path_factory.mktemp("six") / "g.gallery"
    with Recognizer(path) as recognizer:
        for person in PEOPLE:
            recognizer.enroll(person, photos(person))
    return path


@pytest.fixture
def enrolled(server, _six_people):
    """Puts photos 1 to 3 of each of ``PEOPLE`` in the server's gallery."""
    shutil.copy(_six_people, server.gallery)


@pytest.fixture
def http(server):
    with server.client() as client:
        yield client
