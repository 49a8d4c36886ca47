package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.tables.Market.tick;
import static dev.goose.tables.MarketColumns.Tick.DAY;
import static dev.goose.tables.MarketColumns.Tick.ID;
import static dev.goose.tables.MarketColumns.Tick.PRICE;
import static dev.goose.tables.MarketColumns.Tick.SYMBOL;
import static dev.goose.tables.MarketColumns.Tick.UNITS;
import static java.lang.Double.NaN;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.Term;
import dev.goose.tables.Market.Lagged;
import dev.goose.tables.Market.Tick;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class WindowsTest {
  private static final Table<Tick> TICKS =
      Table.of(
          Tick.class,
          List.of(
              tick(0, "a", 3, 8.0),
              tick(1, "b", 0, 5.0),
              tick(2, "a", 0, 2.0),
              tick(3, "a", 1, 4.0),
              tick(4, "b", 1, 5.0)));

  @Test
  void aLagFollowsItsOwnOrderAndTheRowsKeepTheirs() {
    Table<Lagged> lagged =
        TICKS.derive(
            Lagged.class, PRICE.lag(1).over(SYMBOL).orderBy(DAY).as(MarketColumns.Lagged.PREVIOUS));
    assertThat(lagged.list(MarketColumns.Lagged.PREVIOUS))
        .containsExactly(4.0, null, null, 2.0, 5.0)
        .inOrder();
    assertThat(TICKS.list(SYMBOL.lead(2))).containsExactly("a", "a", "b", null, null).inOrder();
    assertThat(TICKS.list(ID.difference(1).over(List.of(SYMBOL, PRICE))))
        .containsExactly(null, null, null, null, 3)
        .inOrder();
  }

  @Test
  void overReachesEveryWindowThatIsNotPlacedYet() {
    var growth = PRICE.dividedBy(PRICE.lag(1));
    assertThat(TICKS.list(growth.sum().cumulative().over(SYMBOL).orderBy(DAY)))
        .containsExactly(4.0, 0.0, 0.0, 2.0, 1.0)
        .inOrder();
    assertThat(TICKS.list(growth.over(SYMBOL).orderBy(DAY).descending().rank().over(DAY)))
        .containsExactly(1L, null, null, 1L, 2L)
        .inOrder();
    assertThat(TICKS.list(ID.lag(1).orderBy(ID).max().over(SYMBOL)))
        .containsExactly(2, 3, 2, 2, 3)
        .inOrder();
  }

  @Test
  void aWindowCanStandWhereverAnExpressionCan() {
    var excess = PRICE.minus(PRICE.mean().over(DAY));
    assertThat(TICKS.filter(excess.gt(0.0)).list(ID)).containsExactly(1, 4).inOrder();
    assertThat(TICKS.sort(excess).list(ID)).containsExactly(2, 3, 0, 4, 1).inOrder();
    assertThat(TICKS.groupBy(SYMBOL).toMap(excess.sum())).containsExactly("a", -2.0, "b", 2.0);
    assertThat(TICKS.semiJoin(TICKS, ID.lag(4).matches(ID)).list(ID)).containsExactly(4);
    assertThat(TICKS.list(Aggregate.<Tick>count().over(SYMBOL)))
        .containsExactly(3L, 2L, 3L, 3L, 2L)
        .inOrder();
  }

  @Test
  void onlyAFilterOnThePartitionPassesBelowAWindow() {
    Table<Lagged> chosen =
        TICKS
            .derive(
                Lagged.class,
                PRICE.lag(1).over(SYMBOL).orderBy(DAY).as(MarketColumns.Lagged.PREVIOUS))
            .filter(MarketColumns.Lagged.DAY.gt(Market.START))
            .filter(MarketColumns.Lagged.SYMBOL.eq("a"));
    assertThat(chosen.list(MarketColumns.Lagged.PREVIOUS)).containsExactly(4.0, 2.0).inOrder();
    assertThat(chosen.explain().lines().dropWhile(it -> !it.contains("After")).map(String::strip))
        .containsExactly(
            "After optimisation:",
            "read a list [symbol, day, price]",
            "filter symbol = 'a'",
            "window lag(price, 1) over [symbol] by [day]",
            "filter day > '2024-01-01'",
            "derive symbol, day, previous = lag(price, 1) over [symbol] by [day]")
        .inOrder();
  }

  @Test
  void aWindowThatNothingReadsIsNotComputed() {
    String text =
        TICKS.derive(Tick.class, UNITS.lag(1).as(UNITS)).select(Market.Cell.class).explain();
    assertThat(text.substring(text.indexOf("After"))).doesNotContain("window");
  }

  @Test
  void missingValuesHaveNoRankAndNaNSpoilsOnlyTheWindowsThatHoldIt() {
    Table<Tick> table = priced(1.0, NaN, 3.0, 3.0, null, 7.0, 9.0);
    assertThat(table.list(PRICE.descending().meanRank()))
        .containsExactly(5.0, null, 3.5, 3.5, null, 2.0, 1.0)
        .inOrder();
    assertThat(table.list(PRICE.mean().rolling(2)))
        .containsExactly(null, NaN, NaN, 3.0, null, null, 8.0)
        .inOrder();
    assertThat(table.list(PRICE.nanToNull().last().cumulative()))
        .containsExactly(1.0, 1.0, 3.0, 3.0, 3.0, 7.0, 9.0)
        .inOrder();
  }

  @Test
  void aHugeValueLeavesNoTraceOnceItHasLeftTheWindow() {
    Table<Tick> table = priced(1e18, 1.0, 1.0, 1.0, 2.0);
    assertThat(table.list(PRICE.sum().rolling(2)).subList(2, 5)).containsExactly(2.0, 2.0, 3.0);
    assertThat(table.list(PRICE.variance().rolling(2)).subList(2, 5))
        .containsExactly(0.0, 0.0, 0.5);
    assertThat(priced(1e9 + 1, 1e9 + 2, 1e9 + 3).list(PRICE.standardDeviation().rolling(3)).get(2))
        .isWithin(1e-9)
        .of(1);
  }

  @Test
  void wholeNumbersAndDecimalsAreExactOrFail() {
    assertThat(TICKS.list(ID.plus(Integer.MAX_VALUE - 4).sum().cumulative()).get(4))
        .isEqualTo(5L * Integer.MAX_VALUE - 10);
    assertThat(TICKS.list(ID.dividedBy(10).toDecimal().sum().cumulative()).get(2))
        .isEqualTo(new BigDecimal("0.3"));
    var huge = ID.toLong().plus(Long.MAX_VALUE - 4);
    assertThrows(TableException.class, () -> TICKS.list(huge.sum().rolling(2)));
    assertThrows(TableException.class, () -> TICKS.list(huge.minus(huge.times(-1L).lag(1))));
  }

  @Test
  void everyTypeComesBackFromAWindowAsItWent() {
    record Row(
        Boolean flag,
        Byte tiny,
        Long big,
        Float single,
        Double real,
        LocalDate day,
        YearMonth month,
        LocalDateTime time,
        LocalTime clock,
        Instant at,
        DayOfWeek weekday) {}
    LocalDateTime time = LocalDateTime.of(1969, 7, 20, 20, 17, 40, 1000);
    for (long big : new long[] {7, Long.MAX_VALUE, Long.MIN_VALUE}) {
      Row row =
          new Row(
              true,
              (byte) -3,
              big,
              0.1f,
              -0.0,
              time.toLocalDate(),
              YearMonth.from(time),
              time,
              time.toLocalTime(),
              time.toInstant(ZoneOffset.UTC),
              DayOfWeek.SUNDAY);
      Schema schema = Schema.of(Row.class);
      for (Term.Field field : schema.fields()) {
        Expression<Row, Object> column = new Expression<>(field);
        assertThat(
                Table.of(Row.class, List.of(row, row))
                    .list(column.lag(1).orderBy(column.descending())))
            .containsExactly(null, schema.accessor(field).apply(row))
            .inOrder();
      }
    }
  }

  @Test
  void refusesWhatHasNoMeaning() {
    assertRefused(() -> PRICE.over(SYMBOL), "over has nothing to apply to in 'price'");
    assertRefused(() -> PRICE.rank().orderBy(DAY), "a rank has its order already");
    assertRefused(() -> PRICE.lag(-1), "lag looks back");
    assertRefused(() -> PRICE.sum().rolling(0), "at least one row");
    assertRefused(() -> PRICE.sum().rolling(Duration.ZERO), "above zero");
    assertRefused(() -> PRICE.quantile(50), "from 0 to 1");
    assertRefused(
        () -> TICKS.list(PRICE.sum().rolling(Duration.ofDays(2)).orderBy(ID)),
        "needs orderBy with one column that has a date");
    assertThat(assertThrows(TableException.class, () -> TICKS.doubles(PRICE.lag(1))))
        .hasMessageThat()
        .contains("'lag(price, 1)' is null in some row");
  }

  private static void assertRefused(Executable use, String reason) {
    assertThat(assertThrows(IllegalArgumentException.class, use)).hasMessageThat().contains(reason);
  }

  private static Table<Tick> priced(Double... prices) {
    return Table.of(
        Tick.class,
        IntStream.range(0, prices.length).mapToObj(i -> tick(i, "a", i, prices[i])).toList());
  }

  @Test
  void aRowNumberPutsNaNLast() {
    Table<Market.Tick> ticks =
        Table.of(
            Market.Tick.class,
            List.of(
                Market.tick(1, "a", 0, Double.NaN),
                Market.tick(2, "a", 0, 1.0),
                Market.tick(3, "a", 0, 3.0)));
    assertThat(ticks.list(PRICE.descending().rowNumber())).containsExactly(3L, 2L, 1L).inOrder();
  }

  /** DuckDB computes a rolling quantile, and a kernel a cumulative one. */
  @Test
  void aCumulativeQuantileEqualsOneThatRollsOverEveryRow() {
    for (int seed = 0; seed < 12; seed++) {
      Table<Market.Tick> ticks = Table.of(Market.Tick.class, Market.ticks(new Random(seed), 60));
      var quantile = PRICE.quantile(new double[] {0, 0.3, 0.5, 1}[seed % 4]);
      assertThat(ticks.list(quantile.cumulative().over(SYMBOL).plus(0.0)))
          .isEqualTo(ticks.list(quantile.rolling(60, 1).over(SYMBOL).plus(0.0)));
    }
  }
}
