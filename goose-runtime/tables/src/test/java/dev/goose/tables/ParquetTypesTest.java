package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.tables.ParquetTypesTestColumns.Real.V;
import static dev.goose.tables.RawParquet.plain;
import static dev.goose.tables.TestFiles.refusal;

import dev.goose.annotations.Columns;
import dev.goose.internal.tables.duckdb.Database;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.tables.ColumnTypesTest.Side;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Parquet as other programs write it. */
@Columns
class ParquetTypesTest {
  private static final Map<Integer, ?> NANOS = Map.of(3, Map.of());
  private static final Map<Integer, ?> NO_STATISTICS = Map.of();

  record Real(Double v) {}

  record Money(BigDecimal v) {}

  record Word(String v) {}

  record Day(LocalDate v) {}

  record Local(LocalDateTime v) {}

  record Moment(Instant v) {}

  record Clock(LocalTime v) {}

  record Month(YearMonth v) {}

  record Order(Side v) {}

  @TempDir Path folder;

  @Test
  void aNaNThatTheStatisticsLeaveOutCountsAsInAList() throws IOException {
    Map<Integer, ?> statistics =
        Map.of(3, 0L, 5, plain(8).putDouble(3).array(), 6, plain(8).putDouble(1).array());
    ByteBuffer values = plain(24).putDouble(1).putDouble(Double.NaN).putDouble(3);
    var table =
        Table.parquet(
            RawParquet.write(file(), RawParquet.DOUBLE, Map.of(), statistics, 3, values),
            Real.class);

    assertThat(table.filter(V.le(5.0)).get(V.sum())).isEqualTo(4);
    assertThat(table.get(V.max())).isNaN();
    assertThat(table.filter(V.gt(5.0)).count()).isEqualTo(1);
    assertThat(table.filter(V.eq(Double.NaN)).count()).isEqualTo(1);
  }

  @Test
  void nanosecondsAreCutToMicroseconds() throws IOException {
    ByteBuffer nanos = plain(16).putLong(1_709_546_400_123_456_789L).putLong(-1);
    List<String> expected = List.of("2024-03-04T10:00:00.123456", "1969-12-31T23:59:59.999999");

    raw(RawParquet.INT64, Map.of(10, Map.of(8, Map.of(1, true, 2, NANOS))), 2, nanos);
    assertThat(read(Moment.class))
        .isEqualTo(expected.stream().map(time -> new Moment(Instant.parse(time + "Z"))).toList());
    assertThat(refused(Local.class)).endsWith("Declare it as Instant.");

    raw(RawParquet.INT64, Map.of(10, Map.of(8, Map.of(1, false, 2, NANOS))), 2, nanos);
    assertThat(read(Local.class))
        .isEqualTo(expected.stream().map(time -> new Local(LocalDateTime.parse(time))).toList());
    assertThat(refused(Moment.class)).endsWith("Declare it as LocalDateTime.");
    assertThat(refused(Day.class))
        .contains("row 1, column 'v': 2024-03-04 10:00:00.123456789 is not a date");

    raw(
        RawParquet.INT64,
        Map.of(10, Map.of(7, Map.of(1, false, 2, NANOS))),
        1,
        plain(8).putLong(1_999));
    assertThat(read(Clock.class)).containsExactly(new Clock(LocalTime.ofNanoOfDay(1_000)));
  }

  @Test
  void sparksTimesAreInUtc() throws IOException {
    int julianDayOf1970 = 2_440_588;
    raw(
        RawParquet.INT96,
        Map.of(),
        1,
        plain(12).putLong(1_000_001_999L).putInt(julianDayOf1970 + 1));

    assertThat(read(Moment.class))
        .containsExactly(new Moment(Instant.parse("1970-01-02T00:00:01.000001Z")));
    assertThat(read(Local.class))
        .containsExactly(new Local(LocalDateTime.parse("1970-01-02T00:00:01.000001")));
  }

  @Test
  void aColumnOfNullsAloneIsOfAnyType() throws IOException {
    ByteBuffer oneNull = plain(6).putInt(2).put((byte) 2);
    raw(RawParquet.INT32, Map.of(3, 1, 10, Map.of(11, Map.of())), 1, oneNull);

    assertThat(read(Word.class)).containsExactly(new Word(null));
    assertThat(read(Moment.class)).containsExactly(new Moment(null));
    assertThat(read(Order.class)).containsExactly(new Order(null));
    assertThat(refused(FilesTest.Small.class)).contains("Declare Small.v as Integer");
  }

  @Test
  void noTypeIsAdvisedWhereNoneWouldDo() throws IOException {
    raw(RawParquet.FIXED_BYTES, Map.of(2, 21, 6, 5, 7, 10, 8, 50), 1, plain(21).put(20, (byte) 1));
    assertThat(refused(Money.class)).containsMatch("decimals of 50 digits.*leave it out");

    TestFiles.parquet(file(), "[1, 2] AS v");
    assertThat(refused(Word.class)).containsMatch("nested values.*leave it out");
  }

  @Test
  void bytesAreTextIfTheyAreUtf8() {
    TestFiles.parquet(file(), "unnest([encode('é\\x41'), NULL]) AS v");
    assertThat(read(Word.class)).containsExactly(new Word("é\\x41"), new Word(null));

    TestFiles.parquet(file(), "'a\\xFF'::BLOB AS v");
    assertThat(refused(Word.class)).contains("row 1, column 'v': a\\xFF is not UTF-8 text");
  }

  @Test
  void enumsAndMonthsAreReadFromWhatHoldsThemExactly() {
    TestFiles.parquet(file(), "unnest(['BUY', 'sell short', NULL]) AS v");
    assertThat(read(Order.class))
        .containsExactly(new Order(Side.BUY), new Order(Side.SELL_SHORT), new Order(null));
    assertThat(refused(Month.class)).contains("BUY is not a month");

    for (String march : List.of("'2024-03'", "DATE '2024-03-01'", "'2024-03-01'::TIMESTAMP_NS")) {
      TestFiles.parquet(file(), march + " AS v");
      assertThat(read(Month.class)).containsExactly(new Month(YearMonth.of(2024, 3)));
    }
    TestFiles.parquet(file(), "DATE '2024-03-02' AS v");
    assertThat(refused(Month.class)).contains("2024-03-02 is not a month");
    TestFiles.parquet(file(), "'HOLD' AS v");
    assertThat(refused(Order.class))
        .contains("HOLD is not a constant of Side (SELL, SELL_SHORT, BUY)");
  }

  private Path file() {
    return folder.resolve("v.parquet");
  }

  private void raw(int type, Map<Integer, ?> element, int rows, ByteBuffer values)
      throws IOException {
    RawParquet.write(file(), type, element, NO_STATISTICS, rows, values);
  }

  private <R extends Record> List<R> read(Class<R> type) {
    return Table.parquet(file(), type).rows();
  }

  private String refused(Class<? extends Record> type) {
    return refusal(Table.parquet(file(), type));
  }

  @Test
  void aPandasPeriodIsNamedAsOne() throws SQLException {
    record Monthly(YearMonth month) {}
    Path file = folder.resolve("periods.parquet");
    Sql sql = new Sql();
    Database.execute(
        """
        COPY (SELECT 648::BIGINT AS month) TO %s (FORMAT parquet, KV_METADATA {
          pandas: '{"columns": [{"field_name": "month", "numpy_type": "period[M]"}]}'})"""
            .formatted(sql.bind(file.toString())),
        sql,
        row -> {});

    assertThat(TestFiles.refusal(Table.parquet(file, Monthly.class)))
        .contains("It is a pandas Period");
  }
}
