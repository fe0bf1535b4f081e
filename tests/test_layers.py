"""Imports point down only."""

import ast
from pathlib import Path

import pytest

import eigenfaces

PACKAGE = Path(eigenfaces.__file__).parent
LAYERS = [
    "errors",
    "paths geometry names",
    "pca images filters metrics parallel",
    "faces calibration gallery datasets",
    "features",
    "model",
    "matching pipeline",
    "recognizer training denoising plots",
    "evaluation video demo",
    "reports web",
    "cli",
    "__init__ __main__",
]
LAYER = {name: height for height, names in enumerate(LAYERS) for name in names.split()}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("name", LAYER)
def test_imports_point_down(name):
    for path in [*PACKAGE.glob(f"{name}.py"), *PACKAGE.glob(f"{name}/**/*.py")]:
        used = {one.split(".")[1] for one in imported(path) if one.startswith("eigenfaces.")}
        assert not {other for other in used - {name} if LAYER[other] >= LAYER[name]}, path


def test_every_module_has_a_layer():
    modules = {path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py")}
    assert {module.removesuffix(".py") for module in modules} == set(LAYER)


def test_pca_knows_nothing_of_faces():
    used = {name for path in PACKAGE.glob("pca/*.py") for name in imported(path)}
    assert all(name.startswith("eigenfaces.pca") for name in used if name.startswith("eigenfaces"))
