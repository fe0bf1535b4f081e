import pytest

from eigenfaces.model import load_model


@pytest.fixture(scope="session")
def model():
    return load_model()
