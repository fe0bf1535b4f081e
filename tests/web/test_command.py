import os
import signal
import sys

import psutil
import pytest

from tests.cli.helpers import run
from tests.recognizer.helpers import STRANGER, photo
from tests.web.helpers import serving


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    listening = [tuple(one.laddr) for one in sockets if one.status == psutil.CONN_LISTEN]
    assert listening == [("127.0.0.1", server.port)]


def test_a_busy_port_is_explained(server):
    result = run("serve", "--port", server.port, code=1)
    assert f"port {server.port}: another program is using it" in result.stderr
    assert result.stdout == ""


def test_a_bad_gallery_fails_before_a_link_is_printed(tmp_path):
    (tmp_path / "notes.txt").write_text("something else" * 100)
    result = run("serve", "--port", 0, "--gallery", tmp_path / "notes.txt", code=1)
    assert (result.stdout, "not a gallery" in result.stderr) == ("", True)


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    assert 'pip install ".[web]"' in run("serve", "--port", 0, code=1).stderr


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_run_has_its_own_token_and_rate_and_ends_quietly_on_ctrl_c(server, enrolled):
    def interruptible():  # a test run in the background inherits an ignored SIGINT
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with (
        serving(server.gallery, "--false-accept-rate", 1, preexec_fn=interruptible) as second,
        second.begin_upload(1000),
        second.client() as http,
    ):
        answer = http.post("/api/recognize", content=photo(STRANGER, 1).read_bytes())
        second.process.send_signal(signal.SIGINT)
        out, err = second.process.communicate(timeout=60)

    assert second.token != server.token
    assert answer.json()["faces"][0]["name"] is not None
    assert (second.process.returncode, out) == (0, "")
    assert [line for line in err.splitlines() if not line.startswith(("Serving", "Warning"))] == []
