import itertools
import threading

import cv2
import pytest
from threadpoolctl import threadpool_info

from eigenfaces.base.threads import map_in_order


def test_results_keep_their_order_when_the_first_finishes_last():
    second_done = threading.Event()

    def work(item):
        if item == 0:
            assert second_done.wait(30)
        second_done.set()
        return item * item

    assert list(map_in_order(work, range(50), jobs=2)) == [item * item for item in range(50)]


@pytest.mark.parametrize("jobs", [1, 3])
def test_an_endless_input_is_read_only_a_little_ahead(jobs):
    items = itertools.count()
    results = map_in_order(str, items, jobs=jobs)
    assert list(itertools.islice(results, 5)) == list("01234")
    results.close()
    assert next(items) < 30


def test_libraries_get_one_thread_and_then_their_own_back():
    def threads(_=None):
        return cv2.getNumThreads(), {pool["num_threads"] for pool in threadpool_info()}

    before = threads()
    assert list(map_in_order(threads, [0], jobs=1)) == [(1, {1})]
    assert threads() == before
