"""Times the sales sample in pandas or polars, and prints the time and the sums as JSON."""

import json
import sys
import time

import pandas as pd  # type: ignore[import-untyped, unused-ignore]
import polars as pl

Sums = dict[str, dict[int, float]]


def with_pandas(file: str) -> Sums:
    """As people write it: the whole file is read."""
    rows = pd.read_csv(file) if file.endswith(".csv") else pd.read_parquet(file)
    big = rows[rows["a"] > 3]
    return {
        "byX": big.groupby("x")["z"].sum().to_dict(),
        "byY": big.groupby("y")["z"].sum().to_dict(),
    }


def with_polars(file: str) -> Sums:
    """Lazily, with both sums collected together so that they share their scan."""
    rows = pl.scan_csv(file) if file.endswith(".csv") else pl.scan_parquet(file)
    big = rows.filter(pl.col("a") > 3)
    sums = [big.group_by(key).agg(pl.col("z").sum()) for key in ("x", "y")]
    by_x, by_y = pl.collect_all(sums)
    return {"byX": dict(by_x.iter_rows()), "byY": dict(by_y.iter_rows())}


def main(library: str, file: str) -> None:
    rival = {"pandas": with_pandas, "polars": with_polars}[library]
    seconds = []
    for _ in range(3 if library == "pandas" or file.endswith(".csv") else 21):
        start = time.perf_counter()
        sums = rival(file)
        seconds.append(time.perf_counter() - start)
    print(json.dumps({"seconds": min(seconds), "sums": sums}))


if __name__ == "__main__":
    main(*sys.argv[1:])
