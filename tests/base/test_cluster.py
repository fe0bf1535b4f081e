"""A real cluster of worker processes on the loopback address."""

import asyncio
import importlib
import os
import signal
import socket
import subprocess
import sys

import pytest

from eigenfaces import EigenfacesError, Recognizer
from eigenfaces.base.threads import map_in_order
from tests.cli.helpers import run, run_json
from tests.recognizer.helpers import FACES, PEOPLE, copy, photos

distributed = pytest.importorskip("distributed", reason="needs the dask extra")


@pytest.fixture(scope="module")
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(host="127.0.0.1", **options) as started:
        yield started


def test_a_cluster_writes_what_this_machine_does(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # which is not the workers' folder
    for person in PEOPLE[:3]:
        for path in photos(person):
            copy(path, tmp_path / "people" / person / path.name)
    (tmp_path / "people/s5/broken.jpg").write_text("no photo")
    outputs = [
        (
            run_json("enroll", "people", "--gallery", gallery, *where, code=1),
            run_json("recognize", "people", FACES / "s35", "--gallery", gallery, *where, code=1),
        )
        for gallery, where in [("a", []), ("b", ["--scheduler", cluster.scheduler_address])]
    ]
    assert outputs[0] == outputs[1]
    assert outputs[0][0][0]["added"] == 9


def test_a_worker_killed_part_way_changes_nothing(cluster, tmp_path):
    recognizer, paths = Recognizer(tmp_path / "gallery"), sorted(FACES.glob("*/*.png"))
    recognizer.enroll("s5", photos("s5"))
    with distributed.Client(cluster, set_as_default=False) as client:
        victim = next(iter(client.run(os.getpid).values()))
        results = recognizer.recognize_all(paths, scheduler=cluster.scheduler_address)
        first = next(results)
        os.kill(victim, signal.SIGKILL)
        assert [first, *results] == list(recognizer.recognize_all(paths))

        client.wait_for_workers(2, timeout=60)
        assert victim not in client.run(os.getpid).values()
        plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
        assert "eigenfaces" not in str(plugins)


def test_a_scheduler_that_is_not_there_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("eigenfaces.base.cluster._PATIENCE", 0.5)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        arguments = (
            FACES / "s5",
            "--name",
            "s5",
            "--gallery",
            tmp_path / "g",
            "--scheduler",
            address,
        )
        assert f"{address}: cannot reach" in run("enroll", *arguments, code=1).stderr


def test_a_worker_without_the_package_is_told_to_install_it(cluster):
    class Absent:
        def __reduce__(self):
            return importlib.import_module, ("a_package_that_is_not_installed",)

    with pytest.raises(EigenfacesError, match=r"on the scheduler and.*not_installed"):
        next(map_in_order(Absent(), [1], scheduler=cluster.scheduler_address))


WITHOUT_THE_PACKAGE = """
import asyncio, sys
from distributed import Scheduler

async def serve():
    async with Scheduler(host="127.0.0.1", port=0, dashboard_address="127.0.0.1:0") as scheduler:
        print(scheduler.address, flush=True)
        await asyncio.to_thread(sys.stdin.read)

sys.modules["eigenfaces"] = None
asyncio.run(serve())
"""


def test_a_scheduler_without_the_package_is_told_to_install_it():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", WITHOUT_THE_PACKAGE], **pipes) as scheduler:
        address = scheduler.stdout.readline().strip()
        options = {"scheduler_ip": address, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}

        async def ask():
            async with distributed.Worker(**options) as worker:
                with pytest.raises(EigenfacesError, match=r"install .* on the scheduler"):
                    await asyncio.to_thread(list, map_in_order(abs, [1], scheduler=address))
                assert "eigenfaces" not in str(list(worker.plugins))

        asyncio.run(ask())
