package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.tables.ColumnTypesTestColumns.Trade.AT;
import static dev.goose.tables.ColumnTypesTestColumns.Trade.ID;
import static dev.goose.tables.ColumnTypesTestColumns.Trade.MONTH;
import static dev.goose.tables.ColumnTypesTestColumns.Trade.SIDE;

import dev.goose.annotations.Columns;
import java.time.LocalTime;
import java.time.YearMonth;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Enums, months and times of day. */
@Columns
class ColumnTypesTest {
  /** The constants are not in the order of their names, and one is not shown by its name. */
  enum Side {
    SELL,
    SELL_SHORT {
      @Override
      public String toString() {
        return "short";
      }
    },
    BUY
  }

  record Trade(int id, Side side, YearMonth month, LocalTime at) {}

  private static final List<Trade> TRADES =
      List.of(
          new Trade(1, Side.BUY, YearMonth.of(2024, 12), LocalTime.of(23, 59, 59, 999_999_000)),
          new Trade(2, Side.SELL, YearMonth.of(1969, 2), LocalTime.MIDNIGHT),
          new Trade(3, Side.SELL_SHORT, YearMonth.of(2024, 1), LocalTime.of(9, 30)),
          new Trade(4, null, null, null));
  private static final Table<Trade> TABLE = Table.of(Trade.class, TRADES);

  @Test
  void valuesComeBackAsTheyWent() {
    assertThat(TABLE.rows()).isEqualTo(TRADES);
  }

  @Test
  void anEnumIsOrderedAsInJava() {
    assertThat(TABLE.sort(SIDE.ascending()).list(ID)).containsExactly(2, 3, 1, 4).inOrder();
    assertThat(TABLE.filter(SIDE.gt(Side.SELL)).list(ID)).containsExactly(1, 3);
    assertThat(TABLE.get(SIDE.max())).isEqualTo(Side.BUY);
    Table<Trade> twice = Table.concat(Trade.class, List.of(TABLE, TABLE.limit(1)));
    assertThat(twice.sort(SIDE.ascending()).list(ID)).containsExactly(2, 3, 1, 1, 4).inOrder();
  }

  @Test
  void anEnumIsFilteredAndGrouped() {
    assertThat(TABLE.filter(SIDE.eq(Side.SELL_SHORT)).list(ID)).containsExactly(3);
    assertThat(TABLE.filter(SIDE.isIn(Collections.nCopies(200, Side.BUY))).list(ID))
        .containsExactly(1);
    assertThat(TABLE.list(SIDE.orElse(Side.SELL)).get(3)).isEqualTo(Side.SELL);
    assertThat(TABLE.limit(3).groupBy(SIDE).toMap(ID.sum()))
        .containsExactly(Side.BUY, 1L, Side.SELL, 2L, Side.SELL_SHORT, 3L);
  }

  @Test
  void monthsAndTimesOfDayAreCompared() {
    assertThat(TABLE.filter(MONTH.ge(YearMonth.of(2024, 2))).list(MONTH.month()))
        .containsExactly(12);
    assertThat(TABLE.get(MONTH.min())).isEqualTo(YearMonth.of(1969, 2));
    assertThat(TABLE.filter(AT.between(LocalTime.of(9, 30), LocalTime.of(16, 0))).list(ID))
        .containsExactly(3);
  }
}
