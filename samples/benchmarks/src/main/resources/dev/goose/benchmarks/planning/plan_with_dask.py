"""Prints the seconds that Dask takes to cull, fuse and order a graph, in its quicker form of two.

Each line of the file that is named lists one node's parents. The last node is the result.
"""

import gc
import sys
import time
from pathlib import Path

from dask import _task_spec, optimization
from dask.order import order


def work(*arguments: object) -> None:
    """Stands for a task, and is never run."""


def with_task_objects(parents: dict[str, list[str]], result: str) -> float:
    graph = {
        key: _task_spec.Task(key, work, *map(_task_spec.TaskRef, keys))
        for key, keys in parents.items()
    }
    start = time.perf_counter()
    culled = _task_spec.cull(graph, [result])
    order(_task_spec.fuse_linear_task_spec(culled, {result}))
    return time.perf_counter() - start


def with_tuples(parents: dict[str, list[str]], result: str) -> float:
    graph = {key: (work, *keys) for key, keys in parents.items()}
    start = time.perf_counter()
    culled, dependencies = optimization.cull(graph, [result])
    fused, dependencies = optimization.fuse_linear(culled, [result], dependencies, False)
    order(fused, dependencies)
    return time.perf_counter() - start


def main() -> None:
    lines = Path(sys.argv[1]).read_text().splitlines()
    parents = {f"t{i}": [f"t{p}" for p in line.split()] for i, line in enumerate(lines)}
    gc.disable()
    seconds = []
    for form in (with_task_objects, with_tuples):
        try:
            seconds.append(form(parents, f"t{len(lines) - 1}"))
        except RecursionError:
            pass  # A long chain fuses into tuples that nest too deep to order.
    print(min(seconds))


if __name__ == "__main__":
    main()
