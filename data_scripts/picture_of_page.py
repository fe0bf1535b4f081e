"""Make docs/pictures/web.png: the People screen, with the bundled ORL sample as the archive.

    python data_scripts/picture_of_page.py

It needs playwright, and chromium on the PATH.
"""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from eigenfaces import Library
from eigenfaces.base.paths import BUNDLED_FACES

PICTURE = Path(__file__).parents[1] / "docs" / "pictures" / "web.png"
NAMED = 8


def screenshot(link: str) -> Image.Image:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 760})
        page.goto(link)
        page.get_by_role("button", name="Scan again").wait_for()
        page.get_by_label("Name this group").first.focus()
        page.wait_for_timeout(2000)  # for the faces to arrive and fade in
        return Image.open(io.BytesIO(page.screenshot()))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        gallery = Path(scratch, "sample.gallery")
        with Library(gallery, model="shipped") as library:
            library.scan(BUNDLED_FACES)
            for group in library.groups()[-NAMED:]:
                library.name(group.id, f"Person {group.faces[0].path.parent.name[1:]}")
        command = [sys.executable, "-m", "eigenfaces", "serve", "--port", "0", "--gallery", gallery]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                picture = screenshot(server.stdout.readline().strip())
            finally:
                server.terminate()
    picture.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1).save(
        PICTURE, optimize=True
    )
    print(f"{PICTURE.name}: {PICTURE.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
