import os
import re

import pytest

from eigenfaces.evaluation import report as evaluation
from tests.cli.helpers import run
from tests.evaluation.helpers import EVERYONE, album, fill
from tests.recognizer.helpers import blank, copy, photo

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


def visit(browser, folder, report, width=1200, *options):
    told = run("evaluate", "identify", folder, "--report", report, *options).stderr
    assert f"Wrote {report}" in told and "--strangers" not in told
    page = browser.new_page(viewport={"width": width, "height": 800})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
    return page


def matrix(page):
    return [row.locator("td").all_inner_texts() for row in page.locator(".matrix tbody tr").all()]


def test_the_page_stands_alone_and_shows_the_mistake(browser, folder, tmp_path):
    page = visit(browser, folder, tmp_path / "report.html", 360)
    assert "nearest in 85.7% of" in page.inner_text(".headline")
    assert page.locator(".curves img").count() == 2
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert matrix(page) == [["2", "1", "", ""], ["", "2", "", ""], ["", "", "2", ""]]
    worst = page.locator(".mistake").first
    assert worst.locator("b").all_inner_texts() == [NAME, EVERYONE[1], NAME]
    assert "misfiled.png" in worst.inner_text()
    assert re.search(r"Score −?\d+\.\d+, threshold \d+\.\d+", worst.inner_text())


def test_a_large_matrix_keeps_the_most_confused(browser, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(evaluation, "_MATRIX_PEOPLE", 1)
    page = visit(browser, folder, tmp_path / "report.html")
    assert page.locator(".matrix thead th").all_inner_texts() == [NAME, "Someone else", "No face"]
    assert matrix(page) == [["2", "1", ""]]
    assert "Of 3 people, 2 were confused with another. These are the 1 most" in page.content()


def test_nobody_is_called_confused_who_was_not(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(evaluation, "_MATRIX_PEOPLE", 1)
    page = visit(browser, album(tmp_path / "album"), tmp_path / "report.html")
    assert "None of the 3 people was ever taken for another." in page.content()
    assert "most confused" not in page.content() and matrix(page) == []


def test_every_mistake_is_listed_and_counted(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(evaluation, "_PICTURED", 2)
    folder = album(tmp_path / "album")
    fill(folder / "strangers", EVERYONE[5:11], (1,))
    blank().save(folder / "known" / EVERYONE[0] / "wall.png")
    page = visit(browser, folder, tmp_path / "report.html", 1200, "--false-accept-rate", 1)
    assert page.locator("h3").all_inner_texts() == [
        "Strangers given a name (8)",
        "Known people's photos that gave no score (1)",
    ]
    strangers, faceless = page.locator(".mistakes").all()
    listed = [one.get_attribute("title") for one in strangers.locator("figure:first-child").all()]
    assert sorted(listed) == sorted(map(str, folder.glob("strangers/*/*")))
    assert strangers.locator("img").count() == 2 * 2
    assert "threshold −∞" in strangers.inner_text() and "wall.png" in faceless.inner_text()


def test_what_changes_the_figures_is_on_the_page(browser, tmp_path):
    folder = album(tmp_path / "album")
    (folder / "known" / EVERYONE[0]).rename(folder / "known" / f"{EVERYONE[0]}x")
    (folder / "strangers").rename(folder / "stranger")
    copy(photo(EVERYONE[1], 1), folder / "known" / EVERYONE[1] / "again.png")
    page = visit(browser, folder, tmp_path / "report.html")
    said = page.inner_text("details.caution")
    assert "counts as a stranger" in said and "again.png: it is a copy" in said
    assert "stranger and its 2 photos: only enroll/" in said and "Did you mean 'strangers'" in said
    assert "--strangers" not in page.content() and "take turns" not in page.content()


def test_a_mistake_of_several_splits_is_shown_once(browser, tmp_path):
    folder = fill(tmp_path / "photos", EVERYONE[:3], (1, 2))
    page = visit(browser, folder, tmp_path / "report.html", 1200, "--false-accept-rate", 1)
    # Each of five splits holds out one of the three people, with both of their photos.
    assert page.inner_text("h3") == "Strangers given a name (6, made 10 times in all)"
    assert "People take turns as strangers" in page.content()
