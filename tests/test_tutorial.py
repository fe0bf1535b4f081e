"""The tutorial's code, run as a reader would run it."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[1] / "docs" / "tutorial.md").read_text(encoding="utf-8")


def test_the_tutorial_prints_and_draws_what_it_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    *steps, (last, _) = re.findall(r"```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", PAGE, re.S)
    names = {}
    for code, shown in steps:
        exec(code, names)
        assert capsys.readouterr().out == shown

    # The last step depends on the shipped model, so the page gives only a floor.
    exec(last, names)
    right = [int(count) for count in re.findall(r"(\d+) of 13", capsys.readouterr().out)]
    assert len(right) == 5 and min(right) >= 12

    pictures = set(re.findall(r"\(pictures/(.+?)\)", PAGE)) - {"tutorial-sweep.png"}
    assert {path.name for path in tmp_path.iterdir()} == pictures
