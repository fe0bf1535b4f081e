import pytest

from eigenfaces import Recognizer
from eigenfaces.model import load_model, save_model
from eigenfaces.training.train import train
from tests.plots.helpers import PEOPLE, photos


@pytest.fixture(scope="session")
def shipped():
    return load_model()


@pytest.fixture(scope="session")
def model_files(tmp_path_factory):
    """Small models by descriptor. That of pixels has as few dimensions as a model can."""
    folder = tmp_path_factory.mktemp("small-models")
    people = {person: photos(person, 2) for person in PEOPLE[:3]}
    for descriptor, components in (("patches", None), ("pixels", 1)):
        trained = train(people, descriptor=descriptor, components=components, jobs=1)
        save_model(trained.model, folder / f"{descriptor}.npz")
    return {path.stem: path for path in folder.iterdir()}


@pytest.fixture(scope="session")
def five_people(tmp_path_factory):
    recognizer = Recognizer(tmp_path_factory.mktemp("five") / "five.gallery")
    for person in PEOPLE:
        recognizer.enroll(person, photos(person))
    return recognizer
