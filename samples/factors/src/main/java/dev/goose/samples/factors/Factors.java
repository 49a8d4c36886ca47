package dev.goose.samples.factors;

import static dev.goose.samples.factors.FactorsColumns.Feature.MOMENTUM;
import static dev.goose.samples.factors.FactorsColumns.Feature.VOLATILITY;
import static dev.goose.samples.factors.FactorsColumns.Price.CLOSE;
import static dev.goose.samples.factors.FactorsColumns.Price.DATE;
import static dev.goose.samples.factors.FactorsColumns.Price.SYMBOL;
import static java.time.temporal.ChronoUnit.MONTHS;

import dev.goose.annotations.Pipeline;
import dev.goose.annotations.Task;
import dev.goose.tables.Table;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Computes each symbol's momentum and volatility over some days, ranks the symbols by both on each
 * day, and joins to each row the latest monthly signal that was known by then.
 */
@Pipeline
public interface Factors {
  record Inputs(Path file, int days) {}

  record Price(String symbol, LocalDate date, double close) {}

  record Feature(
      String symbol, LocalDate date, @Nullable Double momentum, @Nullable Double volatility) {}

  record Ranked(
      String symbol,
      LocalDate date,
      double momentum,
      double volatility,
      long momentumRank,
      long volatilityRank) {}

  record Signal(String symbol, LocalDate known, double signal) {}

  record Score(
      String symbol,
      LocalDate date,
      double momentum,
      double volatility,
      long momentumRank,
      long volatilityRank,
      @Nullable Double signal) {}

  /**
   * A CSV file has a date and a column for each symbol. A Parquet file has a row for each price.
   */
  @Task
  static Table<Price> prices(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".parquet")
        ? Table.parquet(file, Price.class)
        : Table.unpivotCsv(file, Price.class, SYMBOL, CLOSE);
  }

  @Task
  static Table<Feature> features(Table<Price> prices, int days) {
    var momentum = CLOSE.dividedBy(CLOSE.lag(days)).minus(1.0);
    var volatility = CLOSE.dividedBy(CLOSE.lag(1)).minus(1.0).standardDeviation().rolling(days);
    return prices
        .derive(
            Feature.class,
            momentum.over(SYMBOL).orderBy(DATE).as(MOMENTUM),
            volatility.over(SYMBOL).orderBy(DATE).as(VOLATILITY))
        .filter(MOMENTUM.isNotNull());
  }

  /** The strongest and the calmest come first. */
  @Task
  static Table<Ranked> ranked(Table<Feature> features) {
    var day = FactorsColumns.Feature.DATE;
    return features.derive(
        Ranked.class,
        MOMENTUM.descending().rank().over(day).as(FactorsColumns.Ranked.MOMENTUM_RANK),
        VOLATILITY.rank().over(day).as(FactorsColumns.Ranked.VOLATILITY_RANK));
  }

  /** A month's mean price, which is known from the first day of the next. */
  @Task
  static Table<Signal> signals(Table<Price> prices) {
    var signal = FactorsColumns.Signal.SIGNAL;
    var known = FactorsColumns.Signal.KNOWN;
    return prices
        .derive(Signal.class, DATE.truncatedTo(MONTHS).as(known), CLOSE.as(signal))
        .groupBy(FactorsColumns.Signal.SYMBOL, known)
        .aggregate(Signal.class, signal.mean().as(signal))
        .derive(Signal.class, known.plus(1, MONTHS).as(known));
  }

  @Task
  static Table<Score> scores(Table<Ranked> ranked, Table<Signal> signals) {
    return ranked.asOfJoin(
        signals,
        Score.class,
        FactorsColumns.Ranked.DATE.atOrAfter(FactorsColumns.Signal.KNOWN),
        FactorsColumns.Ranked.SYMBOL.matches(FactorsColumns.Signal.SYMBOL));
  }
}
