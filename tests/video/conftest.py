import pytest

from eigenfaces import Recognizer
from tests.recognizer.helpers import PEOPLE, photos
from tests.video.helpers import actor, film


@pytest.fixture(scope="session")
def watcher(tmp_path_factory):
    """A recogniser that knows ``PEOPLE``."""
    recognizer = Recognizer(tmp_path_factory.mktemp("video") / "people.gallery")
    for person in PEOPLE:
        recognizer.enroll(person, photos(person))
    return recognizer


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Three seconds in which s5 is there from 1 to 2."""
    return film(tmp_path_factory.mktemp("clip") / "clip.mp4", [actor("s5", 1, 2)], 3)
