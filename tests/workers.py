"""The whole suite runs on every core. Chosen files run in this process, which starts sooner."""

import os

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    if config.args_source == pytest.Config.ArgsSource.ARGS:
        return 0
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each worker has one core
    return None
