"""Tagged photos, with exiftool as the other program."""

import json
import shutil
import subprocess

import numpy as np
import pytest

from eigenfaces.base.geometry import Box
from tests.photos.helpers import STORED, encode, exif, scene

needs_exiftool = pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")

FACE, OTHER = Box(12, 8, 24, 16), Box(60, 32, 12, 24)  # in an upright picture of 96 x 64


def exiftool(*commands):
    """Run several commands in one process, which takes long to start. Returns what they print."""
    lines = "\n-execute\n".join("\n".join(map(str, command)) for command in commands)
    done = subprocess.run(["exiftool", "-@", "-"], input=lines.encode(), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()


def metadata(*files):
    return json.loads(exiftool(["-q", "-json", "-struct", "-n", "-XMP:all", "-validate", *files]))


def make_photo(path, orientation=1, kind="JPEG", **options):
    path.write_bytes(encode(STORED[orientation](scene()), kind, exif=exif(orientation), **options))
    return path


def stored_edges(box, orientation):
    """Left, top, width and height as shares of the stored picture, found by turning a mask."""
    mask = np.zeros((64, 96), bool)
    mask[box.y : box.y + box.height, box.x : box.x + box.width] = True
    mask = STORED[orientation](mask)
    across, down = mask.any(axis=0), mask.any(axis=1)
    return across.argmax() / len(across), down.argmax() / len(down), across.mean(), down.mean()


def region(name="Ada", box=FACE, kind="Face"):
    """An MWG region in the style of Lightroom and digiKam, with attributes."""
    left, top, w, h = stored_edges(box, 1)
    return (
        f'<rdf:li><rdf:Description m:Name="{name}" m:Type="{kind}"><m:Area a:unit="normalized" '
        f'a:x="{left + w / 2}" a:y="{top + h / 2}" a:w="{w}" a:h="{h}"/></rdf:Description></rdf:li>'
    )


def packet(*regions, attributes=""):
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:m="http://www.metadataworkinggroup.com/schemas/regions/"
 xmlns:a="http://ns.adobe.com/xmp/sType/Area#" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
 xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" {attributes}>
<m:Regions rdf:parseType="Resource">
<m:RegionList><rdf:Bag>{"".join(regions)}</rdf:Bag></m:RegionList></m:Regions>
</rdf:Description></rdf:RDF></x:xmpmeta>"""
