import shutil
from pathlib import Path

import pytest

from eigenfaces import Recognizer
from eigenfaces.model import load_model
from tests.recognizer.helpers import PEOPLE, photos


@pytest.fixture(scope="session")
def model():
    return load_model()


@pytest.fixture(scope="session")
def enrolled_once(tmp_path_factory, model):
    path = tmp_path_factory.mktemp("enrolled") / "people.gallery"
    with Recognizer(path, model=model) as recognizer:
        for person in PEOPLE:
            recognizer.enroll(person, photos(person))
    return path


@pytest.fixture
def gallery(enrolled_once, tmp_path):
    """A gallery of the test's own, with photos 1 to 3 of each of ``PEOPLE``."""
    return Path(shutil.copy(enrolled_once, tmp_path))


@pytest.fixture
def recognizer(gallery, model):
    return Recognizer(gallery, model=model)
