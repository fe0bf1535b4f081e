import os

import pytest

from eigenfaces.evaluation import report as evaluation
from tests.cli.helpers import run
from tests.evaluation.helpers import EVERYONE, album
from tests.recognizer.helpers import copy, photo

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows forbids these names")
NAME = '<img src=x onerror="document.title=1"> $\\frac & 山田'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """An album in which one photo of the second person is filed under the first."""
    folder = album(tmp_path_factory.mktemp("album"))
    copy(photo(EVERYONE[1], 9), folder / "known" / EVERYONE[0] / "misfiled.png")
    for part in ("enroll", "known"):
        (folder / part / EVERYONE[0]).rename(folder / part / NAME)
    return folder


def visit(browser, folder, report, width=1200):
    run("evaluate", "identify", folder, "--report", report)
    page = browser.new_page(viewport={"width": width, "height": 800})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
    return page


def matrix(page):
    return [row.locator("td").all_inner_texts() for row in page.locator(".matrix tbody tr").all()]


@pytest.mark.parametrize("width", [360, 1200])
def test_the_page_stands_alone_and_shows_the_mistake(browser, folder, tmp_path, width):
    page = visit(browser, folder, tmp_path / "report.html", width)
    assert "nearest in 85.7% of" in page.inner_text(".headline")
    assert page.locator(".curves img").count() == 2
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert matrix(page) == [["2", "1", "", ""], ["", "2", "", ""], ["", "", "2", ""]]
    worst = page.locator(".mistake").first
    assert worst.locator("b").all_inner_texts() == [NAME, EVERYONE[1], NAME]
    assert "misfiled.png" in worst.inner_text()


def test_a_large_matrix_keeps_the_most_confused(browser, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(evaluation, "_MATRIX_PEOPLE", 1)
    page = visit(browser, folder, tmp_path / "report.html")
    assert page.locator(".matrix thead th").all_inner_texts() == [NAME, "Someone else", "No face"]
    assert matrix(page) == [["2", "1", ""]]
