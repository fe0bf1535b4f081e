import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import eigenfaces
from eigenfaces.base.advice import Advice
from eigenfaces.cli import app
from eigenfaces.cli.advice import WORDS
from eigenfaces.cli.options import Detector
from eigenfaces.cli.output import text_width
from eigenfaces.steps.find.detection import DETECTORS
from tests.cli.helpers import run

DOCS = Path(__file__).parents[2] / "docs"


def commands(group=None, words=()):
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


COMMANDS = dict(commands())


def documentation_of(name):
    """The shared options, and each part of the manual that is about this command.

    A page or section is about a command that its heading, or a usage line in it, names.
    """
    named = re.compile(rf"(^#.*`|^\| `|eigenfaces ){name}\b", re.MULTILINE)
    for page in DOCS.glob("*.md"):
        opening, *sections = re.split(r"\n(?=## )", page.read_text(encoding="utf-8"))
        for section in (opening, *sections):
            whole_page = named.search(opening) and page.name != "commands.md"
            if whole_page or named.search(section) or section.startswith("## Shared options"):
                yield section


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_has_help_and_is_documented(name):
    command = COMMANDS[name]
    manual = "".join(documentation_of(name))
    assert command.help
    assert "Usage:" in run(*name.split(), "--help").stdout
    assert name in manual
    for option in (one for one in command.params if one.param_type_name == "option"):
        assert option.help
        assert re.search(rf"{option.opts[0]}(?![\w-])", manual), option.opts[0]


def test_the_public_api_is_importable_and_documented():
    manual = (DOCS / "python.md").read_text(encoding="utf-8")
    for name in eigenfaces.__all__:
        assert getattr(eigenfaces, name).__name__.removeprefix("eigenfaces.") == name
        assert f"`{name}" in manual
    assert not hasattr(eigenfaces, "Pipeline")


@pytest.mark.parametrize(
    "line",
    [
        "enroll",
        "enroll --name Ada --strangers others",
        "enroll a.jpg --face 0",
        "recognize",
        "recognize a.jpg --false-accept-rate 0",
        "recognize a.jpg --false-accept-rate 5",
        "recognize a.jpg --false-accept-rate nan",
        "recognize a.jpg --jobs 0",
        "recognize a.jpg --detector dlib",
        "verify a.jpg",
        "gallery remove",
        "gallery remove Ada --strangers",
    ],
)
def test_wrong_usage_exits_with_2(line):
    result = run(*line.split(), code=2)
    assert (result.stdout, "Error: " in result.stderr) == ("", True)


def test_the_detectors_offered_are_the_librarys():
    assert set(Detector) == set(DETECTORS)


def test_columns_allow_for_wide_and_combining_letters():
    assert [text_width(text) for text in ("Ada", "Zoe\u0308", "山田", "\x1b")] == [3, 3, 4, 4]


def test_the_command_line_starts_without_the_library():
    code = "import sys, eigenfaces.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "PIL", "cv2", "rich"} & set(loaded)


def test_the_command_line_words_all_advice_itself():
    assert set(WORDS) == set(Advice)
    assert not [advice for advice in Advice if "--" in advice]
