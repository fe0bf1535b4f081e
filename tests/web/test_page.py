"""The page in headless Chromium, used as a person would use it."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from eigenfaces import Recognizer
from tests.recognizer.helpers import blank, photo
from tests.web.browsing import choose, drop, face_button, visiting
from tests.web.helpers import AWKWARD_NAME, encoded


@pytest.fixture
def page(browser, server):
    with visiting(browser, server) as opened:
        yield opened


def stored(server):
    return {person.name: person.photos for person in Recognizer(server.gallery).people()}


def test_from_an_empty_gallery_to_a_match_and_back(page, server):
    expect(page.get_by_text("Nobody is enrolled yet")).to_be_visible()
    assert server.token not in page.url

    drop(page, photo("s5", 1).read_bytes())
    expect(page.locator("#status")).to_have_text("1 face in photo.png, none recognised.")
    page.locator(".box").click()
    page.get_by_label("Name", exact=True).fill(AWKWARD_NAME)
    page.get_by_role("button", name="Enrol this face").click()

    expect(page.locator("#faces bdi")).to_have_text([AWKWARD_NAME])
    expect(page.locator("#people bdi")).to_have_text([AWKWARD_NAME])
    expect(page.locator("#people canvas")).to_have_attribute("width", "128")
    expect(page.get_by_role("note")).to_contain_text("too few people")
    assert stored(server) == {AWKWARD_NAME: 1}

    choose(page, photo("s5", 2).read_bytes(), "later.png")
    expect(page.locator("#status")).to_have_text("1 face in later.png, 1 recognised.")
    page.locator(".box.known").click()
    expect(page.locator("#face-title")).to_have_text(AWKWARD_NAME)
    expect(page.locator("#face-heat")).to_have_attribute("width", "128")
    expect(page.locator("#face-verdict")).to_contain_text("strangers would score as high")
    assert page.locator("img").count() == 1  # the logo: the name made no element
    page.get_by_role("button", name="Close").click()

    page.get_by_role("button", name=f"Rename {AWKWARD_NAME}").click()
    page.get_by_label("New name").fill("Ada")
    page.get_by_role("button", name="Rename", exact=True).click()
    expect(face_button(page, "Ada")).to_be_visible()

    page.get_by_role("button", name="Remove Ada").click()
    page.get_by_role("button", name="Cancel").click()
    assert stored(server) == {"Ada": 1}
    page.get_by_role("button", name="Remove Ada").click()
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.get_by_text("Nobody is enrolled yet")).to_be_visible()
    expect(page.locator("#faces bdi")).to_have_text(["Unknown"])
    assert stored(server) == {}


def test_the_keyboard_alone_is_enough(page, server):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    with page.expect_file_chooser() as chooser:
        press("Tab", "Enter")
    chooser.value.set_files(photo("s5", 1))
    expect(face_button(page, "Unknown")).to_be_visible()

    press("Tab", "Tab", "Enter", "A", "d", "a", "Enter")
    expect(face_button(page, "Ada")).to_be_focused()

    press("Tab", "Enter", "E", "v", "e", "Enter")
    expect(face_button(page, "Eve")).to_be_visible()
    expect(page.locator("#people-title")).to_be_focused()

    press("Tab", "Tab", "Enter", "Enter")  # the first button of the question is Cancel
    expect(page.get_by_role("button", name="Remove Eve")).to_be_focused()
    press("Enter", "Tab", "Enter")
    expect(page.locator("#people-status")).to_have_text("Removed Eve.")


@pytest.mark.parametrize("width", [1200, 360])
def test_a_box_lies_on_its_face_in_a_photo_that_browsers_cannot_show(page, http, width):
    upright = Image.new("L", (1500, 2000), 40)
    upright.paste(Image.open(photo("s5", 1)).resize((368, 448)), (900, 300))
    file = encoded(upright.rotate(90, expand=True), "TIFF", tiffinfo={0x0112: 6})
    http.post("/api/enroll", params={"name": "W" * 255}, content=file)
    page.set_viewport_size({"width": width, "height": 740})

    choose(page, file, "scan.tiff")

    expect(page.locator("#people li")).to_have_count(1)
    box, frame = page.locator(".box.known").bounding_box(), page.locator("#photo").bounding_box()
    scale = 1500 / frame["width"]
    assert frame["height"] * scale == pytest.approx(2000, rel=0.01)
    drawn = [box["x"] - frame["x"], box["y"] - frame["y"], box["width"], box["height"]]
    (face,) = http.post("/api/recognize", content=encoded(upright)).json()["faces"]
    assert [side * scale for side in drawn] == pytest.approx(face["box"], abs=scale)
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_photo_that_will_not_do_is_explained(page):
    choose(page, encoded(blank()))
    expect(page.locator("#status")).to_contain_text("No face found")
    choose(page, b"some notes", "notes.jpg")
    expect(page.locator("#problem")).to_contain_text("notes.jpg: not a photo")
    page.evaluate(
        """() => import("/static/photo.js")
             .then((photo) => photo.open(new File([new Uint8Array(65e6)], "huge.tiff")))"""
    )
    expect(page.locator("#problem")).to_contain_text("huge.tiff: The photo is over the limit")


def test_merging_two_people_needs_a_tick(enrolled, page, server):
    page.get_by_role("button", name="Rename s5").click()
    page.get_by_label("New name").fill("s6")
    page.keyboard.press("Enter")
    expect(page.get_by_label("That name is taken")).to_be_focused()
    assert stored(server)["s6"] == 3

    page.get_by_label("That name is taken").check()
    page.get_by_role("button", name="Rename", exact=True).click()
    expect(page.locator("#people li", has_text="s6")).to_contain_text("6 photos")


def test_a_refused_name_keeps_the_dialog_open(page):
    choose(page, photo("s5", 1).read_bytes())
    page.locator(".box").first.click()
    page.get_by_label("Name", exact=True).fill("  ")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("A name cannot be empty.")


def test_changes_made_elsewhere_show_on_return_and_many_people_can_be_searched(
    enrolled, page, http
):
    expect(page.locator("#people li")).to_have_count(6)
    for number, name in enumerate(["Zoë", "Ada", "Eve"], start=1):
        http.post("/api/enroll", params={"name": name}, content=photo("s18", number).read_bytes())

    page.evaluate("dispatchEvent(new Event('focus'))")

    page.get_by_label("Find a person").fill("zoe")
    expect(page.locator("#people bdi")).to_have_text(["Zoë"])


def test_the_token_survives_a_reload_and_a_wrong_one_is_explained(page, server):
    page.reload()
    expect(page.get_by_text("Nobody is enrolled yet")).to_be_visible()
    page.goto(f"{server.address}/#token=stale")
    expect(page.get_by_text("Open the link from your terminal")).to_be_visible()
    expect(page.get_by_role("main")).to_be_hidden()
    page.goto(server.link)
    expect(page.get_by_text("Nobody is enrolled yet")).to_be_visible()
