package dev.goose.samples.walkforward;

import dev.goose.annotations.Each;
import dev.goose.annotations.Pipeline;
import dev.goose.annotations.Previous;
import dev.goose.annotations.Task;
import dev.goose.annotations.Use;
import dev.goose.samples.backtest.Market;
import dev.goose.samples.backtest.Momentum;
import java.io.IOException;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Trades each month on a model that has seen only the months before it. */
@Pipeline
public interface WalkForward {
  record Inputs(Path prices, YearMonth last) {}

  @Task
  static Market market(Path prices) throws IOException {
    return Momentum.market(prices);
  }

  /** A price that rises or falls tenfold in a day is more likely a slip than news. */
  @Task
  static boolean sound(Market market) {
    return market.prices().values().stream()
        .allMatch(
            prices ->
                IntStream.range(1, prices.size())
                    .mapToDouble(day -> prices.value(day) / prices.value(day - 1))
                    .allMatch(ratio -> ratio > 0.1 && ratio < 10));
  }

  @Task(when = "sound")
  static Map<YearMonth, Month> months(Market market, YearMonth last) {
    return Month.split(market, last);
  }

  @Task
  static Model blank() {
    return new Model(0, 0);
  }

  @Use(value = Descent.class, output = "next", feeds = "guess", until = "settled", limit = 200)
  Model fitted(
      @Each("months") Month month,
      @Previous(value = "model", first = "blank") Model prior,
      @Previous(value = "model", first = "blank") Model guess);

  /** It is cached, so a month that has been fitted runs no round of the loop again. */
  @Task(cache = true)
  static Model model(@Each Model fitted) {
    return new Model(fitted.drift(), Math.max(-1, Math.min(1, fitted.slope())));
  }

  /**
   * Returns the mean daily return, in percent, of being long or short as last month's model says.
   */
  @Task(cache = true)
  static double profit(@Each("months") Month month, @Previous(first = "blank") Model model) {
    return month.mean(day -> Math.signum(model.predict(day)) * day.today());
  }

  @Task
  static double sharpe(Map<YearMonth, Double> profit) {
    double mean = profit.values().stream().mapToDouble(each -> each).average().orElse(0);
    double squares = profit.values().stream().mapToDouble(each -> Math.pow(each - mean, 2)).sum();
    return mean / Math.sqrt(squares / (profit.size() - 1)) * Math.sqrt(12);
  }

  @Task
  static String summary(Optional<Double> sharpe) {
    return sharpe
        .map(ratio -> String.format(Locale.ROOT, "Sharpe ratio, out of sample: %.4f", ratio))
        .orElse("Nothing was fitted, since a price moves tenfold in a day.");
  }
}
