import os
import subprocess
import sys


def test_redirected_results_are_utf_8_whatever_the_locale():
    code = (
        "from eigenfaces.cli import output\n"
        "with output.reporting(): output.emit_csv(['\\u0141ukasz', 1])"
    )
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment)
    assert printed.decode("utf-8").splitlines() == ["Łukasz,1"]
