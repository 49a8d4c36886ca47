"""Times the factors sample in pandas or polars, writes its scores, and prints the time as JSON."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any, Literal

import pandas as pd  # type: ignore[import-untyped, unused-ignore]
import polars as pl

DAYS = 20


def with_pandas(file: str) -> Any:
    if file.endswith(".csv"):
        wide = pd.read_csv(file, parse_dates=["date"], float_precision="round_trip")
        prices = wide.melt("date", var_name="symbol", value_name="close").dropna()
    else:
        prices = pd.read_parquet(file, to_pandas_kwargs={"date_as_object": False})
    # Every later step groups by symbol, which is far quicker as a category.
    prices = prices.astype({"symbol": "category"}).sort_values("date", kind="stable")
    closes = prices.groupby("symbol")["close"]
    changes = closes.pct_change().groupby(prices["symbol"])
    scores = prices.assign(
        momentum=closes.pct_change(DAYS),
        volatility=changes.rolling(DAYS).std().droplevel(0),
    ).dropna(subset="momentum")
    days = scores.groupby("date")
    scores["momentumRank"] = days["momentum"].rank(method="min", ascending=False)
    scores["volatilityRank"] = days["volatility"].rank(method="min")
    months = prices["date"].dt.to_period("M")
    signals = prices.groupby([months, "symbol"])["close"].mean().reset_index(name="signal")
    signals["date"] = (signals["date"] + 1).dt.to_timestamp().astype(prices["date"].dtype)
    return pd.merge_asof(scores.drop(columns="close"), signals, on="date", by="symbol")


def with_polars(file: str, engine: Literal["in-memory", "streaming"]) -> Any:
    if file.endswith(".csv"):
        wide = pl.scan_csv(file, try_parse_dates=True, infer_schema_length=None)
        prices = wide.unpivot(index="date", variable_name="symbol", value_name="close").drop_nulls()
    else:
        prices = pl.scan_parquet(file)
    close = pl.col("close")
    signals = (
        prices.group_by("symbol", pl.col("date").dt.truncate("1mo"))
        .agg(signal=close.mean())
        .with_columns(pl.col("date").dt.offset_by("1mo"))
        .sort("date")
    )
    return (
        prices.sort("date")
        .select(
            "symbol",
            "date",
            momentum=(close / close.shift(DAYS) - 1).over("symbol"),
            volatility=(close / close.shift(1) - 1).rolling_std(DAYS).over("symbol"),
        )
        .drop_nulls("momentum")
        .with_columns(
            momentumRank=pl.col("momentum").rank("min", descending=True).over("date"),
            volatilityRank=pl.col("volatility").rank("min").over("date"),
        )
        .join_asof(signals, on="date", by="symbol", check_sortedness=False)
        .collect(engine=engine)
    )


def median_seconds(work: Callable[[], Any]) -> float:
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def main(library: str, file: str, output: str) -> None:
    """Writing the scores is also the run that warms the library up."""
    if library == "pandas":
        with_pandas(file).to_parquet(output)
        seconds = median_seconds(lambda: with_pandas(file))
    else:
        with_polars(file, "in-memory").write_parquet(output)
        seconds = min(
            median_seconds(lambda: with_polars(file, "in-memory")),
            median_seconds(lambda: with_polars(file, "streaming")),
        )
    print(json.dumps({"seconds": seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
