import re
import runpy
import sys
from pathlib import Path

import pytest
from PIL import Image

from eigenfaces.datasets import mnist

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def assert_drawn(name):
    with Image.open(name) as picture:
        assert picture.convert("L").getextrema() == (0, 255)


def test_five_points(run):
    assert [line.split(": ")[1] for line in run("five_points.py").splitlines()] == [
        "[1.0, 2.0]",
        "[[6.0, 4.0], [4.0, 6.0]]",
        "[10.0, 2.0]",
        "[1.0, 1.0]",
        "[-3.0, -1.0, 0.0, 3.0, 1.0]",
    ]


def test_noisy_line(run):
    output = run("noisy_line.py")
    slopes = [float(slope) for slope in re.findall(r"y = (\S+)x", output)[1:]]
    assert slopes == pytest.approx([0.75] * 5, abs=0.025)
    before, after = map(float, re.search(r"(\S+) before, (\S+) after", output).groups())
    assert after < before / 4
    assert_drawn("noisy_line.png")


def test_digits(run):
    output = run("digits.py")
    assert output.startswith("64 pixels: 98.67%\n28 components: 98.00%\n")
    noisy, cleaned = map(float, re.search(r"(\S+) noisy, (\S+) cleaned", output).groups())
    assert cleaned < 0.75 * noisy
    assert_drawn("digits.png")


def test_mnist(run, shared, monkeypatch):
    """On the first 3,000 training digits and 500 test digits, since all take half a minute."""
    whole = mnist.load_mnist(shared / "mnist")
    part = mnist.Mnist(*(one[:3000] for one in whole[:2]), *(one[:500] for one in whole[2:]))
    monkeypatch.setattr(mnist, "load_mnist", lambda folder: part)
    scores = dict(re.findall(r"(.+): (\S+)% in", run("mnist.py")))
    assert list(scores) == ["784 pixels", "100 components"]
    assert 85 < float(scores["784 pixels"]) <= float(scores["100 components"]) + 1


def test_mnist_says_how_to_get_its_data(run, tmp_path):
    with pytest.raises(SystemExit, match="eigenfaces fetch mnist"):
        run("mnist.py", tmp_path)
