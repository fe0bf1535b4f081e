import hashlib
import os
import subprocess
import sys

import cv2
import numpy as np
import pytest

from eigenfaces import EigenfacesError
from eigenfaces.base.paths import yunet_file
from eigenfaces.datasets.yunet import MODEL
from eigenfaces.steps.find import yunet
from eigenfaces.steps.find.detection import Haar, YuNet, choose_detector
from tests.recognizer.helpers import group, photo


@pytest.fixture(params=["onnxruntime", "opencv"])
def network(request, monkeypatch):
    if request.param == "opencv":
        monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr(yunet, "_network", yunet._network.__wrapped__)
    return YuNet.from_file()


def test_the_published_network_is_shipped_with_its_licence_and_is_the_default():
    assert hashlib.sha256(yunet_file().read_bytes()).hexdigest() == MODEL.sha256
    assert "MIT License" in yunet_file().with_name("YUNET-LICENSE.txt").read_text()
    assert isinstance(choose_detector("auto"), YuNet)
    assert isinstance(choose_detector("haar"), Haar)


def test_sightings_are_those_of_opencvs_own_wrapper(network):
    grey = group((photo("s5", 1), 0.5), (photo("s6", 1), 2), (photo("s10", 1), 1))
    rgb = (np.asarray(grey)[..., None] * [1, 0.8, 0.7]).astype(np.uint8)
    wrapper = cv2.FaceDetectorYN.create(str(yunet_file()), "", grey.size, 0.6)
    _, rows = wrapper.detect(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR))

    sightings = network.sight(rgb, 0.6)

    assert len(sightings) == len(rows) == 3
    for seen, row in zip(sightings, rows, strict=True):
        np.testing.assert_allclose(seen.centre, row[:2] + row[2:4] / 2, atol=0.01)
        np.testing.assert_allclose(seen.points.ravel(), row[4:14], atol=0.01)
        assert (seen.side**2, seen.score) == pytest.approx((row[2] * row[3], row[14]), rel=1e-3)


def test_a_thin_strip_gives_no_garbage(network):
    for strip in np.random.default_rng(0).integers(256, size=(8, 20, 200, 3), dtype=np.uint8):
        np.full(50_000, np.nan, np.float32)  # freed at once, for the network to find
        assert all(np.abs(seen.points).max() < 1000 for seen in network.sight(strip, 0.1))


def test_a_missing_or_wrong_file_is_named(network, monkeypatch, tmp_path):
    monkeypatch.setenv("EIGENFACES_YUNET", str(tmp_path / "notes.onnx"))
    with pytest.raises(EigenfacesError, match=r"notes\.onnx: YuNet is not there"):
        choose_detector("yunet")
    (tmp_path / "notes.onnx").write_text("not a network")
    with pytest.raises(EigenfacesError, match=r"notes\.onnx: not a YuNet file"):
        choose_detector("auto")


def test_onnx_runtime_is_loaded_with_its_telemetry_off(tmp_path):
    """With it on, loading alone leaves a device number and a queue of events in the home folder."""
    script = """
import os, sys, numpy
from eigenfaces.steps.find.yunet import YuNet
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.addaudithook(watch)
YuNet.from_file().sight(numpy.zeros((64, 64, 3), "uint8"), 0.5)
"""
    home = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"), str(tmp_path))
    environment = os.environ | home | {"ORT_DISABLE_TELEMETRY": "0"}
    said = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert said.split() == ["1"]
    assert list(tmp_path.iterdir()) == []
