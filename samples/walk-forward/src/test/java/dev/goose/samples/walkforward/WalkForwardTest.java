package dev.goose.samples.walkforward;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.Goose;
import dev.goose.Results;
import dev.goose.report.Profile;
import dev.goose.samples.backtest.SyntheticPrices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The property {@code prices} names a file to use instead of synthetic prices. */
class WalkForwardTest {
  private static final YearMonth LAST = YearMonth.of(2002, 6);

  @TempDir Path folder;

  private static Path prices() throws IOException {
    String file = System.getProperty("prices");
    return file == null ? SyntheticPrices.temporaryFile() : Path.of(file);
  }

  private Results<WalkForward> run(Path prices, YearMonth last) {
    try (Goose goose = Goose.builder().withoutHistory().cache(folder.resolve("cache")).build()) {
      return goose.run(WalkForwardGraph.of(new WalkForward.Inputs(prices, last)));
    }
  }

  private static Map<String, Long> calls(Results<?> results) {
    return results.report().profile().entries().stream()
        .collect(
            Collectors.toMap(entry -> entry.task().replaceAll(".*\\.", ""), Profile.Entry::calls));
  }

  private static double plainLoop(Path prices, YearMonth last) throws IOException {
    Map<YearMonth, Double> profits = new LinkedHashMap<>();
    Model model = WalkForward.blank();
    for (var month : Month.split(WalkForward.market(prices), last).entrySet()) {
      profits.put(month.getKey(), WalkForward.profit(month.getValue(), model));
      Model guess;
      Model next = model;
      do {
        guess = next;
        next = Descent.next(month.getValue(), model, guess);
      } while (!Descent.settled(guess, next));
      model = WalkForward.model(next);
    }
    return WalkForward.sharpe(profits);
  }

  @Test
  void itEqualsAPlainLoopAndAddingAMonthFitsOneMonth() throws IOException {
    Path prices = prices();
    for (YearMonth last : List.of(LAST, LAST.plusMonths(1))) {
      var flow = WalkForwardGraph.of(new WalkForward.Inputs(prices, last));
      try (Goose goose = Goose.builder().withoutHistory().cache(folder).build()) {
        var results = goose.run(flow, WalkForwardGraph.SHARPE, WalkForwardGraph.MODEL);
        assertThat(results.get(WalkForwardGraph.SHARPE)).isEqualTo(plainLoop(prices, last));
        if (last.isAfter(LAST)) {
          assertThat(calls(results)).containsAtLeast("model", 1L, "profit", 1L);
          assertThat(calls(results).get("next")).isLessThan(50);
        }
      }
    }
  }

  @Test
  void nothingIsFittedIfTheCheckFails() throws IOException {
    Path slip =
        Files.writeString(
            folder.resolve("prices.csv"),
            "date,A\n2020-01-13,10\n2020-01-14,1100\n2020-01-15,12\n");
    Results<WalkForward> results = run(slip, LAST);
    assertThat(results.get(WalkForwardGraph.SUMMARY)).startsWith("Nothing was fitted");
    assertThat(calls(results).keySet()).containsExactly("market", "sound", "summary");
  }
}
