"""Run one function over many items, on local threads or a Dask cluster, keeping their order."""

from eigenfaces.parallel.ordered import map_in_order, one_thread_each

__all__ = ["map_in_order", "one_thread_each"]
