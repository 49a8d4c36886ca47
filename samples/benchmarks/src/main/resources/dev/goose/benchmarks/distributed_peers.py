"""Prints the seconds that Dask or Ray takes on two workers of one thread, with 1 GB in all.

usage: distributed_peers.py dask|ray WORK...

Each piece of work is `blocks:COUNT`, for two passes over blocks of 20 MB, or `graph:SECONDS:FILE`,
where the file has a line for each task, with the numbers of the tasks that it reads. The last line
of output has, for each, the first run's seconds and the median of the warm ones.
"""

import logging
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

LENGTH = 20 << 17
WARM_RUNS = 3

Defer = Callable[[Any], Any]
Wait = Callable[[list[Any]], Any]


def generate(key: int) -> Any:
    return np.random.default_rng(key).random(LENGTH)


def add_up(block: Any) -> float:
    return float(block.sum())


def mean_of(*sums: float) -> float:
    return sum(sums) / len(sums) / LENGTH


def squares_about(block: Any, centre: float) -> float:
    return float(((block - centre) ** 2).sum())


def spin(seconds: float, *_inputs: int) -> int:
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        pass
    return 1


def two_passes(functions: list[Any], keys: int) -> list[Any]:
    make, add, average, square = functions
    blocks = [make(key) for key in range(keys)]
    centre = average(*map(add, blocks))
    return [square(block, centre) for block in blocks]


def graph(call: Any, seconds: float, reads: list[list[int]]) -> list[Any]:
    tasks: list[Any] = []
    for sources in reads:
        tasks.append(call(seconds, *(tasks[source] for source in sources)))
    read = {source for sources in reads for source in sources}
    return [task for number, task in enumerate(tasks) if number not in read]


def builder_of(work: str, defer: Defer) -> Callable[[], list[Any]]:
    kind, amount, *file = work.split(":", 2)
    if kind == "blocks":
        functions = [defer(each) for each in (generate, add_up, mean_of, squares_about)]
        return partial(two_passes, functions, int(amount))
    lines = Path(file[0]).read_text().splitlines()
    reads = [[int(word) for word in line.split()] for line in lines]
    return partial(graph, defer(spin), float(amount), reads)


def measure(defer: Defer, wait: Wait, works: list[str]) -> list[float]:
    figures = []
    for work in works:
        build = builder_of(work, defer)
        times = []
        for _ in range(1 + WARM_RUNS):
            start = time.perf_counter()
            wait(build())
            times.append(time.perf_counter() - start)
        figures += [times[0], sorted(times[1:])[WARM_RUNS // 2]]
    return figures


def on_dask(works: list[str]) -> list[float]:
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
        return measure(dask.delayed, lambda calls: dask.compute(*calls), works)


def on_ray(works: list[str]) -> list[float]:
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
        return measure(lambda function: ray.remote(function).remote, ray.get, works)


if __name__ == "__main__":
    print(*{"dask": on_dask, "ray": on_ray}[sys.argv[1]](sys.argv[2:]))
