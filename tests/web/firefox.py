"""An ordinary Firefox, driven through its own Marionette protocol.

Playwright needs its own build of Firefox, or else one that is newer than Debian's.
"""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

ENTER, DOWN, ESCAPE = "\ue007", "\ue015", "\ue00c"  # WebDriver's codes for keys
# Port 0 makes Firefox pick a free one. With no DNS, it cannot reach its maker's services.
_PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}
_PATIENCE_SECONDS = 60


def eventually(look, wanted):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (seen := look()) != wanted:
        assert time.monotonic() < deadline, f"{seen!r} never became {wanted!r}"
        time.sleep(0.05)


class Firefox:
    """Each message is its length, a colon, and JSON."""

    def __init__(self, stream):
        self._stream = stream
        self._receive()  # its greeting
        self.send("NewSession")

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result

    def expect(self, selector, values, property="textContent"):
        """Wait until the elements that match have these values."""
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e[arguments[1]])"
        arguments = [selector, property]
        eventually(
            lambda: self.send("ExecuteScript", script=script, args=arguments)["value"], values
        )

    def click(self, selector):
        self.send("ElementClick", id=self._find(selector))

    def type(self, text, into=":focus"):
        self.send("ElementSendKeys", id=self._find(into), text=text)

    def _find(self, selector):
        (id,) = self.send("FindElement", using="css selector", value=selector)["value"].values()
        return id

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)).isdigit():
            length += byte
        return json.loads(self._stream.read(int(length)))


@contextmanager
def running(program, profile):
    profile.mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = profile / "MarionetteActivePort"
            eventually(lambda: port.exists() and port.stat().st_size > 0, True)
            address = "127.0.0.1", int(port.read_text())
            with socket.create_connection(address, _PATIENCE_SECONDS) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()
