package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.tables.Market.START;
import static dev.goose.tables.Market.tick;
import static dev.goose.tables.MarketColumns.Tick.DAY;
import static dev.goose.tables.MarketColumns.Tick.ID;
import static dev.goose.tables.MarketColumns.Tick.PRICE;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MONTHS;
import static java.time.temporal.ChronoUnit.WEEKS;
import static java.time.temporal.ChronoUnit.YEARS;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.annotations.Columns;
import dev.goose.tables.Market.Cell;
import dev.goose.tables.Market.Price;
import dev.goose.tables.Market.Tick;
import dev.goose.tables.Market.Wide;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.temporal.IsoFields;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class FunctionsTest {
  private static final Table<Tick> TICKS =
      Table.of(
          Tick.class,
          List.of(
              tick(0, "a", 0, null),
              tick(1, "a", 0, 4.0),
              tick(2, "a", 0, 0.0),
              tick(3, "a", 0, -1.0)));

  @Columns
  record Moment(LocalDate day, LocalDateTime time, Instant instant) {}

  @Test
  void functionsOfNumbersAreJavas() {
    assertThat(TICKS.list(PRICE.log()))
        .isEqualTo(Arrays.asList(null, Math.log(4), Double.NEGATIVE_INFINITY, Double.NaN));
    assertThat(TICKS.list(PRICE.sqrt())).isEqualTo(Arrays.asList(null, 2.0, 0.0, Double.NaN));
    assertThat(TICKS.list(PRICE.power(ID))).isEqualTo(Arrays.asList(null, 4.0, 0.0, -1.0));
    assertThat(TICKS.doubles(ID.power(40))[2]).isEqualTo(0x1p40);
    assertThat(TICKS.doubles(ID.exp())[2]).isWithin(1e-14).of(Math.exp(2));
  }

  @Test
  void statisticsPassOverNulls() {
    assertThat(TICKS.get(PRICE.variance())).isWithin(1e-14).of(7);
    assertThat(TICKS.get(PRICE.standardDeviation())).isWithin(1e-14).of(Math.sqrt(7));
    assertThat(TICKS.get(ID.median())).isEqualTo(1.5);
    assertThat(TICKS.get(PRICE.quantile(0.75))).isEqualTo(2.0);
    assertThat(TICKS.get(PRICE.correlation(ID))).isWithin(1e-14).of(-2.5 / Math.sqrt(7));
    assertThat(TICKS.get(PRICE.correlation(DAY.year()))).isNaN();
    assertThat(TICKS.get(PRICE.first())).isEqualTo(4.0);
    assertThat(TICKS.limit(2).get(PRICE.variance())).isNull();
    List<Double> rolling = TICKS.list(PRICE.correlation(ID).rolling(2));
    assertThat(rolling.subList(0, 2)).containsExactly(null, null);
    assertThat(rolling.get(3)).isWithin(1e-14).of(-1);
  }

  @Test
  void timesAreTruncatedAndShifted() {
    LocalDateTime noon = LocalDateTime.of(1968, 5, 31, 12, 34, 56);
    Instant then = Instant.parse("1968-05-31T12:34:56Z");
    Table<Moment> table =
        Table.of(Moment.class, List.of(new Moment(noon.toLocalDate(), noon, then)));
    var day = FunctionsTest_MomentColumns.DAY;
    var time = FunctionsTest_MomentColumns.TIME;
    var instant = FunctionsTest_MomentColumns.INSTANT;
    assertThat(table.list(day.truncatedTo(WEEKS))).containsExactly(LocalDate.of(1968, 5, 27));
    assertThat(table.list(day.truncatedTo(IsoFields.QUARTER_YEARS)))
        .containsExactly(LocalDate.of(1968, 4, 1));
    assertThat(table.list(instant.truncatedTo(HOURS))).containsExactly(then.truncatedTo(HOURS));
    assertThat(table.list(time.truncatedTo(Duration.ofMinutes(5))))
        .containsExactly(noon.withMinute(30).withSecond(0));
    assertThat(table.list(instant.truncatedTo(Duration.ofDays(1))))
        .containsExactly(then.truncatedTo(DAYS));
    assertThat(table.list(day.plus(1, MONTHS))).containsExactly(LocalDate.of(1968, 6, 30));
    assertThat(table.list(day.plus(-2, WEEKS))).containsExactly(LocalDate.of(1968, 5, 17));
    assertThat(table.list(instant.plus(13, HOURS))).containsExactly(then.plus(13, HOURS));
    assertThat(table.list(time.toYearMonth().plus(1, YEARS)))
        .containsExactly(YearMonth.of(1969, 5));
    assertThrows(IllegalArgumentException.class, () -> day.plus(1, HOURS));
    assertThrows(IllegalArgumentException.class, () -> day.toYearMonth().truncatedTo(WEEKS));
  }

  @Test
  void unpivotsRowByRow() {
    LocalDate next = START.plusDays(1);
    Table<Wide> wide =
        Table.of(Wide.class, List.of(new Wide(START, null, 2.0), new Wide(next, 3.0, 4.0)));
    Table<Price> prices =
        wide.unpivot(Price.class, MarketColumns.Price.SYMBOL, MarketColumns.Price.PRICE);
    assertThat(prices.rows())
        .containsExactly(
            new Price(START, "bob", 2), new Price(next, "ann", 3), new Price(next, "bob", 4))
        .inOrder();
    assertThat(prices.count()).isEqualTo(3);
    assertThat(
            wide.unpivot(Cell.class, MarketColumns.Cell.SYMBOL, MarketColumns.Cell.PRICE)
                .filter(MarketColumns.Cell.SYMBOL.eq("ann").and(MarketColumns.Cell.DAY.eq(START)))
                .rows())
        .containsExactly(new Cell(START, "ann", null));
    assertThat(
            assertThrows(
                IllegalArgumentException.class,
                () ->
                    TICKS.unpivot(Cell.class, MarketColumns.Cell.SYMBOL, MarketColumns.Cell.PRICE)))
        .hasMessageThat()
        .contains("Cell.price is Double, but 'id', which is unpivoted into it, is Integer");
  }
}
