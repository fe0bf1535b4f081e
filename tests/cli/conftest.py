import shutil
from pathlib import Path

import pytest

from tests.cli.helpers import run
from tests.recognizer.helpers import PEOPLE, copy, photos


@pytest.fixture(scope="session")
def enrolled_by_command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("enrolled")
    for person in PEOPLE:
        for path in photos(person):
            copy(path, folder / "people" / person / path.name)
    run("enroll", folder / "people", "--gallery", folder / "people.gallery")
    return folder


@pytest.fixture
def here(enrolled_by_command, tmp_path, monkeypatch):
    """An empty working folder, whose default gallery has photos 1 to 3 of each of ``PEOPLE``."""
    gallery = shutil.copy(enrolled_by_command / "people.gallery", tmp_path)
    monkeypatch.setenv("EIGENFACES_GALLERY", str(gallery))
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return Path()
