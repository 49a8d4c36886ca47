package dev.goose.tables;

import static com.google.common.truth.Truth.assertWithMessage;
import static dev.goose.tables.MarketColumns.Signal.SOURCE;
import static dev.goose.tables.MarketColumns.Signal.WEIGHT;
import static dev.goose.tables.MarketColumns.Tick.DAY;
import static dev.goose.tables.MarketColumns.Tick.ID;
import static dev.goose.tables.MarketColumns.Tick.PRICE;
import static dev.goose.tables.MarketColumns.Tick.SYMBOL;
import static dev.goose.tables.MarketColumns.Tick.UNITS;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;
import static java.util.Comparator.reverseOrder;

import dev.goose.tables.Market.Marked;
import dev.goose.tables.Market.Signal;
import dev.goose.tables.Market.Tick;
import java.time.Duration;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every window, on random rows, against its definition in plain Java. */
class RandomWindowsTest {
  private record Statistic(
      Aggregate<Tick, ?> aggregate, boolean ofUnits, Function<double[], Double> definition) {}

  private static final List<Statistic> STATISTICS =
      List.of(
          new Statistic(PRICE.sum(), false, RandomWindowsTest::sum),
          new Statistic(UNITS.sum(), true, RandomWindowsTest::sum),
          new Statistic(PRICE.count(), false, all -> (double) all.length),
          new Statistic(
              UNITS.countDistinct(), true, all -> (double) DoubleStream.of(all).distinct().count()),
          new Statistic(PRICE.mean(), false, ifAtLeast(1, all -> sum(all) / all.length)),
          new Statistic(UNITS.mean(), true, ifAtLeast(1, all -> sum(all) / all.length)),
          new Statistic(PRICE.min(), false, ifAtLeast(1, all -> sorted(all)[0])),
          new Statistic(PRICE.max(), false, ifAtLeast(1, all -> sorted(all)[all.length - 1])),
          new Statistic(UNITS.max(), true, ifAtLeast(1, all -> sorted(all)[all.length - 1])),
          new Statistic(PRICE.first(), false, ifAtLeast(1, all -> all[0])),
          new Statistic(UNITS.last(), true, ifAtLeast(1, all -> all[all.length - 1])),
          new Statistic(PRICE.variance(), false, ifAtLeast(2, RandomWindowsTest::variance)),
          new Statistic(
              UNITS.standardDeviation(), true, ifAtLeast(2, all -> Math.sqrt(variance(all)))),
          new Statistic(
              UNITS.quantile(0.25), true, ifAtLeast(1, RandomWindowsTest::lowerQuartile)));

  private static final List<UnaryOperator<Table<Tick>>> STAGES =
      List.of(
          table -> table.filter(ID.gt(4).and(UNITS.orElse(0).ne(1))),
          table -> table.filter(SYMBOL.ne("s1")),
          table -> table.filter(PRICE.rank().over(DAY).le(2L)),
          table -> table.derive(Tick.class, UNITS.orElse(0).as(ID), ID.as(UNITS)),
          table -> table.derive(Tick.class, UNITS.lag(1).over(SYMBOL).orderBy(DAY).as(UNITS)),
          table -> table.derive(Tick.class, UNITS.lead(1).max().rolling(3, 1).over(ID).as(UNITS)),
          table -> table.derive(Tick.class, SYMBOL.lag(1).orderBy(PRICE).as(SYMBOL)),
          table -> table.distinct(SYMBOL, DAY),
          table -> table.sort(UNITS.descending()).limit(30),
          table -> {
            var marks = table.derive(Signal.class, ID.as(SOURCE), PRICE.as(WEIGHT));
            return table
                .derive(Tick.class, UNITS.lag(1).over(SYMBOL).as(UNITS))
                .asOfJoin(
                    marks,
                    Marked.class,
                    DAY.after(MarketColumns.Signal.DAY),
                    SYMBOL.matches(MarketColumns.Signal.SYMBOL))
                .derive(Tick.class, MarketColumns.Marked.WEIGHT.as(PRICE));
          });

  private Random random;
  private List<Tick> rows;
  private boolean descending;

  @ParameterizedTest
  @EnumSource
  void windowsAgreeWithTheirDefinitions(Engine engine) {
    engine.run(this::checkSeeds);
  }

  private void checkSeeds() {
    for (int seed = 0; seed < Integer.getInteger("goose.seeds", 8); seed++) {
      random = new Random(seed);
      rows = Market.ticks(random, seed == 0 ? 0 : random.nextInt(seed % 4 == 1 ? 200 : 40));
      descending = random.nextBoolean();
      checkShifts();
      checkRanks();
      for (int chain = 0; chain < 4; chain++) {
        checkStages();
      }
      STATISTICS.forEach(this::checkFrames);
    }
  }

  private void checkShifts() {
    int by = random.nextInt(4);
    check(placed(PRICE.lag(by)), (all, at) -> at < by ? null : all.get(at - by).price());
    check(placed(DAY.lag(by)), (all, at) -> at < by ? null : all.get(at - by).day());
    check(
        placed(UNITS.lead(by)),
        (all, at) -> at + by < all.size() ? all.get(at + by).units() : null);
    check((descending ? DAY.descending() : DAY).rowNumber().over(SYMBOL), (all, at) -> at + 1);
  }

  /** Windows on top of each other share columns, through renamings and filters. */
  private void checkStages() {
    // DuckDB takes -0.0 for 0.0, and may return either.
    Table<Tick> table =
        Table.of(
            Tick.class,
            Table.of(Tick.class, rows).derive(Tick.class, PRICE.plus(0.0).as(PRICE)).rows());
    Table<Tick> stepwise = table;
    for (int step = 0; step < 6; step++) {
      UnaryOperator<Table<Tick>> stage = STAGES.get(random.nextInt(STAGES.size()));
      table = stage.apply(table);
      stepwise = Table.of(Tick.class, stage.apply(stepwise).rows());
    }
    assertWithMessage(table.explain()).that(table.rows()).isEqualTo(stepwise.rows());
  }

  private void checkRanks() {
    Ordering<Tick> key = descending ? PRICE.descending() : PRICE;
    check(key.rank().over(SYMBOL), ranked((ahead, ties) -> ahead.count() + 1.0));
    check(key.denseRank().over(SYMBOL), ranked((ahead, ties) -> ahead.distinct().count() + 1.0));
    check(key.meanRank().over(SYMBOL), ranked((ahead, ties) -> ahead.count() + (ties + 1) / 2.0));
  }

  private BiFunction<List<Tick>, Integer, Object> ranked(
      BiFunction<DoubleStream, Long, Double> rank) {
    return (all, at) -> {
      Double own = all.get(at).price();
      if (own == null || own.isNaN()) {
        return null;
      }
      double[] prices = values(all, false);
      return rank.apply(
          DoubleStream.of(prices)
              .filter(it -> descending ? it > own : it < own)
              .map(it -> it + 0.0),
          DoubleStream.of(prices).filter(it -> it == own).count());
    };
  }

  private void checkFrames(Statistic statistic) {
    Aggregate<Tick, ?> aggregate = statistic.aggregate();
    int span = 1 + random.nextInt(6);
    int least = random.nextInt(span + 1);
    int needed = aggregate.term.operator().counts() ? 0 : least;
    BiFunction<List<Tick>, Integer, Double> of =
        (frame, fewest) -> {
          double[] values = values(frame, statistic.ofUnits());
          return values.length < fewest ? null : statistic.definition().apply(values);
        };
    check(placed(aggregate.cumulative()), (all, at) -> of.apply(all.subList(0, at + 1), 0));
    check(aggregate.over(SYMBOL).orderBy(order()), (all, at) -> of.apply(all, 0));
    check(
        placed(aggregate.rolling(span, least)),
        (all, at) -> of.apply(all.subList(Math.max(0, at + 1 - span), at + 1), needed));
    check(
        placed(aggregate.rolling(Duration.ofDays(span), least)),
        (all, at) -> {
          LocalDate day = all.get(at).day();
          return day == null
              ? null
              : of.apply(all.stream().filter(it -> isWithin(it.day(), span, day)).toList(), needed);
        });
  }

  private boolean isWithin(LocalDate other, int days, LocalDate day) {
    long gap = other == null ? -1 : ChronoUnit.DAYS.between(other, day) * (descending ? -1 : 1);
    return gap >= 0 && gap < days;
  }

  private Ordering<Tick> order() {
    return descending ? DAY.descending() : DAY;
  }

  private Expression<Tick, ?> placed(Expression<Tick, ?> window) {
    return window.over(SYMBOL).orderBy(order());
  }

  /** Takes a definition that is given a row's partition, in order, and the row's place in it. */
  private void check(
      Expression<Tick, ?> window, BiFunction<List<Tick>, Integer, Object> definition) {
    List<?> found = Table.of(Tick.class, rows).list(window);
    assertWithMessage("%s", window).that(found).hasSize(rows.size());
    Comparator<LocalDate> days = descending ? nullsLast(reverseOrder()) : nullsLast(naturalOrder());
    for (Tick row : rows) {
      List<Tick> partition =
          rows.stream()
              .filter(it -> Objects.equals(it.symbol(), row.symbol()))
              .sorted(Comparator.comparing(Tick::day, days))
              .toList();
      Object expected = definition.apply(partition, partition.indexOf(row));
      Object actual = found.get(row.id());
      assertWithMessage("%s of %s in %s is %s, not %s", window, row, partition, actual, expected)
          .that(areClose(actual, expected))
          .isTrue();
    }
  }

  private static boolean areClose(Object actual, Object expected) {
    if (actual instanceof Number a && expected instanceof Number b) {
      return Double.compare(a.doubleValue(), b.doubleValue()) == 0
          || Math.abs(a.doubleValue() - b.doubleValue()) < 1e-11;
    }
    return Objects.equals(actual, expected);
  }

  private static double[] values(List<Tick> ticks, boolean ofUnits) {
    return ticks.stream()
        .<Number>map(ofUnits ? Tick::units : Tick::price)
        .filter(Objects::nonNull)
        .mapToDouble(Number::doubleValue)
        .toArray();
  }

  private static Function<double[], Double> ifAtLeast(int count, Function<double[], Double> value) {
    return all -> all.length < count ? null : value.apply(all);
  }

  private static double sum(double[] all) {
    return DoubleStream.of(all).reduce(0, Double::sum);
  }

  private static double variance(double[] all) {
    double mean = sum(all) / all.length;
    return sum(DoubleStream.of(all).map(it -> (it - mean) * (it - mean)).toArray())
        / (all.length - 1);
  }

  private static double lowerQuartile(double[] all) {
    double place = (all.length - 1) / 4.0;
    double low = sorted(all)[(int) place];
    return low + (sorted(all)[(int) Math.ceil(place)] - low) * (place % 1);
  }

  private static double[] sorted(double[] all) {
    return DoubleStream.of(all).sorted().toArray();
  }
}
