import hashlib
import shutil
from pathlib import Path

import pytest

from eigenfaces import Person, Recognizer
from eigenfaces.storage.schema import MIGRATIONS
from tests.recognizer.helpers import photo


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_gallery_of_every_format_still_works(tmp_path, version):
    fixture = Path(__file__).parent / "fixtures" / f"version-{version}.gallery"
    recognizer = Recognizer(shutil.copy(fixture, tmp_path))

    assert recognizer.people() == [Person("s10 é", 1), Person("s5", 2), Person("s6", 1)]
    (stranger,) = recognizer.gallery.faces(None)
    assert stranger.path == Path("/photos/s35/1.png")
    assert stranger.digest == hashlib.sha256(photo("s35", 1).read_bytes()).hexdigest()
    nearest = [recognizer.recognize(photo(one, 4))[0].nearest for one in ("s5", "s6", "s10")]
    assert nearest == ["s5", "s6", "s10 é"]

    result = recognizer.enroll("s6", [photo("s6", 1), photo("s6", 2)])
    assert (result.already_enrolled, result.added) == (1, 1)
