package dev.goose.samples.walkforward;

import dev.goose.samples.backtest.Market;
import dev.goose.samples.backtest.Series;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** A month's daily returns, over all the symbols. */
public record Month(List<Day> days) {
  /** One symbol's return on a day and on the day before, in percent. */
  public record Day(double yesterday, double today) {}

  /** Returns the months up to one, oldest first. */
  static SortedMap<YearMonth, Month> split(Market market, YearMonth last) {
    SortedMap<YearMonth, List<Day>> days = new TreeMap<>();
    for (Series prices : new TreeMap<>(market.prices()).values()) {
      for (int i = 2; i < prices.size(); i++) {
        days.computeIfAbsent(YearMonth.from(prices.date(i)), month -> new ArrayList<>())
            .add(new Day(percent(prices, i - 1), percent(prices, i)));
      }
    }
    SortedMap<YearMonth, Month> months = new TreeMap<>();
    days.headMap(last.plusMonths(1)).forEach((month, own) -> months.put(month, new Month(own)));
    return months;
  }

  double mean(ToDoubleFunction<Day> amount) {
    return days.stream().mapToDouble(amount).average().orElse(0);
  }

  private static double percent(Series prices, int day) {
    return 100 * (prices.value(day) / prices.value(day - 1) - 1);
  }
}
