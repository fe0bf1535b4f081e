"""Running commands, in this process or in a real one."""

import csv
import json
import subprocess
import sys

from typer.testing import CliRunner

from eigenfaces.cli import app


def run(*arguments, code=0):
    """Run a command here and check its exit code. The result has ``stdout`` and ``stderr``."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def run_json(*arguments, code=0):
    """The objects that a command writes, one a line."""
    lines = run(*arguments, "--format", "json", code=code).stdout.splitlines()
    return [json.loads(line) for line in lines]


def run_csv(*arguments, code=0):
    return list(csv.DictReader(run(*arguments, "--format", "csv", code=code).stdout.splitlines()))


def start(*arguments, **options):
    """Start a command in a process of its own, with its output piped."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-m", "eigenfaces", *map(str, arguments)]
    return subprocess.Popen(command, **pipes | options)
