"""Has GEOS fuse a Dask graph, runs the result on Dask's threads, and compares the values.

usage: python3 fuse_with_geos.py [URL]
"""

import json
import os
import sys
import time
from collections.abc import Hashable
from functools import partial
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

import dask.bag
import dask.core
import dask.local
import dask.threaded
import dask.utils
from dask.callbacks import Callback

Graph = dict[Hashable, Any]

WORKERS = 4
SECONDS_PER_JOB = 0.001


def digit_counts() -> tuple[Graph, list[Hashable]]:
    """Returns the graph and result keys of a count of the last digits of odd squares."""
    numbers = dask.bag.from_sequence(range(20_000), npartitions=50)
    digits = numbers.map(lambda n: n * n).filter(lambda n: n % 2).map(lambda n: n % 10)
    counts = digits.frequencies(split_every=4)
    return dict(counts.__dask_graph__()), counts.__dask_keys__()


def run_and_time(graph: Graph, keys: list[Hashable]) -> tuple[list[Any], dict[Hashable, float]]:
    """Runs a graph as it is, and returns its values and each task's seconds."""
    seconds: dict[Hashable, float] = {}

    def start(key: Hashable, *_: object) -> None:
        seconds[key] = -time.perf_counter()

    def finish(key: Hashable, *_: object) -> None:
        seconds[key] += time.perf_counter()

    with Callback(pretask=start, posttask=finish):
        return list(dask.local.get_sync(graph, keys)), seconds


def describe(graph: Graph, seconds: dict[Hashable, float]) -> dict[str, Any]:
    """Returns a graph's shape and costs in GOOSE's format. No code or value is in it."""
    nodes, edges = [], []
    for key in graph:
        sources = sorted(map(repr, dask.core.get_dependencies(graph, key)))
        nodes.append(
            {
                "id": repr(key),
                "task": dask.utils.key_split(key),
                "inputs": sources,
                "outputs": ["value"],
                "cost": {"time": seconds.get(key, 0)},
            }
        )
        edges += [{"from": s, "to": repr(key), "input": i} for i, s in enumerate(sources)]
    return {"version": 1, "id": "dask", "nodes": nodes, "edges": edges}


def ask_for_jobs(url: str, graph: Graph, seconds: dict[Hashable, float]) -> list[list[Hashable]]:
    """Returns the keys of each job that GEOS makes."""
    body = {
        "graph": describe(graph, seconds),
        "cluster": {"workers": WORKERS, "overhead": SECONDS_PER_JOB},
        "prefer": "graph",
    }
    headers = {"Content-Type": "application/json"}
    if token := os.environ.get("GOOSE_TOKEN"):
        headers["Authorization"] = f"Bearer {token}"
    request = Request(url.rstrip("/") + "/v1/plans", json.dumps(body).encode(), headers)
    with urlopen(request, timeout=60) as reply:
        keys = {repr(key): key for key in graph}
        return [[keys[task] for task in job["tasks"]] for job in json.load(reply)["jobs"]]


def run_job(tasks: Graph, results: list[Hashable], *earlier_jobs: Graph) -> Graph:
    """Runs one job's tasks on the results of the jobs that it reads."""
    known = {key: value for job in earlier_jobs for key, value in job.items()}
    return dict(zip(results, dask.core.get(tasks, results, cache=known), strict=True))


def run_fused(graph: Graph, keys: list[Hashable], jobs: list[list[Hashable]]) -> list[Any]:
    """Runs a graph on Dask's threads, with one Dask task for each job."""
    job_of = {key: f"job-{number}" for number, job in enumerate(jobs) for key in job}
    reads = [
        {source for key in job for source in dask.core.get_dependencies(graph, key)} - set(job)
        for job in jobs
    ]
    wanted = set(keys).union(*reads)
    fused = {
        job_of[job[0]]: (
            partial(run_job, {key: graph[key] for key in job}, [k for k in job if k in wanted]),
            *{job_of[source] for source in sources},
        )
        for job, sources in zip(jobs, reads, strict=True)
    }
    results = dask.threaded.get(fused, [job_of[key] for key in keys], num_workers=WORKERS)
    return [result[key] for result, key in zip(results, keys, strict=True)]


def main(url: str = "http://127.0.0.1:7433") -> None:
    graph, keys = digit_counts()
    expected, seconds = run_and_time(graph, keys)
    try:
        jobs = ask_for_jobs(url, graph, seconds)
    except HTTPError as refusal:
        sys.exit(f"GEOS refused the graph: {refusal.read().decode()}")
    except URLError as failure:
        sys.exit(f"No GEOS at {url} ({failure.reason}); start one with `goose serve geos`.")
    values = run_fused(graph, keys, jobs)
    if values != expected:
        sys.exit(f"The fused graph gave {values}, but Dask's own gave {expected}.")
    print(f"{len(graph)} tasks in {len(jobs)} jobs gave the same values: {sorted(values[0])}")


if __name__ == "__main__":
    main(*sys.argv[1:2])
