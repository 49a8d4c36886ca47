"""Prints the seconds that Dask or Ray takes for two passes over blocks of 20 MB, in 1 GB.

The arguments are the engine and the number of blocks. Each has two workers of one thread.
"""

import logging
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

LENGTH = 20 << 17
WARM_RUNS = 3


def generate(key: int) -> Any:
    return np.random.default_rng(key).random(LENGTH)


def add_up(block: Any) -> float:
    return float(block.sum())


def mean_of(*sums: float) -> float:
    return sum(sums) / len(sums) / LENGTH


def squares_about(block: Any, centre: float) -> float:
    return float(((block - centre) ** 2).sum())


def warm_median(defer: Callable[[Any], Any], wait: Callable[[list[Any]], Any], keys: int) -> float:
    make, add, average, square = map(defer, (generate, add_up, mean_of, squares_about))

    def one_run() -> float:
        start = time.perf_counter()
        blocks = [make(key) for key in range(keys)]
        centre = average(*map(add, blocks))
        wait([square(block, centre) for block in blocks])
        return time.perf_counter() - start

    one_run()
    return sorted(one_run() for _ in range(WARM_RUNS))[WARM_RUNS // 2]


def on_dask(keys: int) -> float:
    import dask
    import distributed

    with distributed.Client(
        n_workers=2,
        threads_per_worker=1,
        memory_limit="512MB",
        host="127.0.0.1",
        dashboard_address=None,
        silence_logs=logging.CRITICAL,
    ):
        return warm_median(dask.delayed, lambda calls: dask.compute(*calls), keys)


def on_ray(keys: int) -> float:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray

    with ray.init(
        num_cpus=2,
        object_store_memory=700_000_000,
        include_dashboard=False,
        log_to_driver=False,
        logging_level="error",
        _node_ip_address="127.0.0.1",
    ):
        return warm_median(lambda function: ray.remote(function).remote, ray.get, keys)


if __name__ == "__main__":
    print({"dask": on_dask, "ray": on_ray}[sys.argv[1]](int(sys.argv[2])))
