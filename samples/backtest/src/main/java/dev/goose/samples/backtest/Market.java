package dev.goose.samples.backtest;

import java.util.Map;
import java.util.Objects;

/** Each symbol's prices, on the days that it has one. */
public record Market(Map<String, Series> prices) {
  Series pricesOf(String symbol) {
    return Objects.requireNonNull(prices.get(symbol), symbol);
  }
}
