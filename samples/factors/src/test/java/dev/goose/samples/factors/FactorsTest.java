package dev.goose.samples.factors;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.Goose;
import dev.goose.samples.factors.Factors.Score;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sample against loops over arrays, on prices whose symbols are listed one after another. */
class FactorsTest {
  private static final LocalDate START = LocalDate.of(2023, 12, 1);
  private static final int SYMBOLS = 5;
  private static final int DAYS = 130;
  private static final int WINDOW = 20;

  private final double[][] closes = new double[SYMBOLS][DAYS];

  @TempDir Path folder;

  @Test
  void scoresAgreeWithLoops() throws IOException {
    var flow = FactorsGraph.of(new Factors.Inputs(writePrices(), WINDOW));
    List<Score> scores;
    try (Goose goose = Goose.builder().withoutHistory().build()) {
      scores = goose.run(flow, FactorsGraph.SCORES).rows();
    }
    int row = 0;
    for (int day = 0; day < DAYS; day++) {
      for (int symbol : scored(day).toArray()) {
        check(scores.get(row++), symbol, day);
      }
    }
    assertThat(scores).hasSize(row);
  }

  private void check(Score score, int symbol, int day) {
    assertThat(score.symbol()).isEqualTo("S" + symbol);
    assertThat(score.date()).isEqualTo(START.plusDays(day));
    assertThat(score.momentum()).isWithin(1e-12).of(momentum(symbol, day));
    assertThat(score.volatility()).isWithin(1e-12).of(volatility(symbol, day));
    assertThat(score.momentumRank())
        .isEqualTo(1 + scored(day).filter(it -> momentum(it, day) > momentum(symbol, day)).count());
    assertThat(score.volatilityRank())
        .isEqualTo(
            1 + scored(day).filter(it -> volatility(it, day) < volatility(symbol, day)).count());
    Double signal = signal(symbol, day);
    if (signal == null) {
      assertThat(score.signal()).isNull();
    } else {
      assertThat(score.signal()).isWithin(1e-12).of(signal);
    }
  }

  private Path writePrices() throws IOException {
    Random random = new Random(3);
    List<String> lines = new ArrayList<>(List.of("date,S0,S1,S2,S3,S4"));
    for (int day = 0; day < DAYS; day++) {
      StringBuilder line = new StringBuilder(START.plusDays(day).toString());
      for (int symbol = 0; symbol < SYMBOLS; symbol++) {
        closes[symbol][day] = 50 + 10 * random.nextDouble();
        line.append(',').append(day < listed(symbol) ? "" : Double.toString(closes[symbol][day]));
      }
      lines.add(line.toString());
    }
    return Files.write(folder.resolve("prices.csv"), lines);
  }

  private static int listed(int symbol) {
    return 13 * symbol;
  }

  private static IntStream scored(int day) {
    return IntStream.range(0, SYMBOLS).filter(symbol -> day >= listed(symbol) + WINDOW);
  }

  private double momentum(int symbol, int day) {
    return closes[symbol][day] / closes[symbol][day - WINDOW] - 1;
  }

  private double volatility(int symbol, int day) {
    double sum = 0;
    double squares = 0;
    for (int earlier = day - WINDOW + 1; earlier <= day; earlier++) {
      double change = closes[symbol][earlier] / closes[symbol][earlier - 1] - 1;
      sum += change;
      squares += change * change;
    }
    return Math.sqrt((squares - sum * sum / WINDOW) / (WINDOW - 1));
  }

  private @Nullable Double signal(int symbol, int day) {
    YearMonth last = YearMonth.from(START.plusDays(day)).minusMonths(1);
    var mean =
        IntStream.range(listed(symbol), day)
            .filter(earlier -> YearMonth.from(START.plusDays(earlier)).equals(last))
            .mapToDouble(earlier -> closes[symbol][earlier])
            .average();
    return mean.isPresent() ? mean.getAsDouble() : null;
  }
}
