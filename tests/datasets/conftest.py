import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from eigenfaces.datasets import lfw, mnist
from eigenfaces.datasets.download import Remote
from tests.datasets.helpers import MNIST, PAIRS, PHOTOS, digest, tar_of


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.lstrip("/")
        self.server.asked.append(name)
        body, fault = self.server.files[name], self.server.faults.get(name)
        if fault == "forbidden":
            self.send_error(403)
        elif fault == "silent":
            self.rfile.read()  # until the client hangs up
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write({"cut": body[:-9], "altered": body[::-1]}.get(fault, body))

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.faults, self.asked = {}, {}, []

    def publish(self, name, content):
        self.files[name] = content
        return Remote(name, f"http://127.0.0.1:{self.server_port}/{name}", digest(content))

    def stop(self):
        self.shutdown()
        self.server_close()


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("EIGENFACES_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path / "sklearn"))
    (tmp_path / "data").mkdir()
    return tmp_path / "data"


@pytest.fixture
def server(data, monkeypatch):
    """A loopback server with a miniature of every download, to which every address now points."""
    server = Server()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(lfw, "ARCHIVE", server.publish(lfw.ARCHIVE.name, tar_of(PHOTOS)))
    monkeypatch.setattr(lfw, "PAIR_LISTS", [server.publish(r.name, PAIRS) for r in lfw.PAIR_LISTS])
    monkeypatch.setattr(lfw, "PHOTO_COUNT", len(PHOTOS))
    files = {server.publish(f"{name}.gz", gzip.compress(c)): digest(c) for name, c in MNIST.items()}
    monkeypatch.setattr(mnist, "FILES", files)
    yield server
    server.stop()
