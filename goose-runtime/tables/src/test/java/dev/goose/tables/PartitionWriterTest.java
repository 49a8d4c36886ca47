package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.tables.Market.tick;
import static dev.goose.tables.MarketColumns.Tick.DAY;
import static dev.goose.tables.MarketColumns.Tick.ID;
import static dev.goose.tables.MarketColumns.Tick.PRICE;
import static dev.goose.tables.MarketColumns.Tick.SYMBOL;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.internal.tables.files.PartitionWriter;
import dev.goose.tables.Market.Tick;
import dev.goose.tables.Records.Cell;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionWriterTest {
  private static final Table<Tick> TICKS =
      Table.of(
          Tick.class, List.of(tick(0, "b", 1, 1.0), tick(1, "a", 0, 2.0), tick(2, "b", 1, 3.0)));

  @TempDir Path folder;

  @Test
  void writesAFolderForEachKeyAndReplacesThemAll() throws IOException {
    Path ticks = folder.resolve("ticks");
    TICKS.writeParquet(ticks, SYMBOL, DAY);
    assertThat(files())
        .containsExactly(
            "ticks/symbol=a/day=2024-01-01/part-0.parquet",
            "ticks/symbol=b/day=2024-01-02/part-0.parquet");
    assertThat(Table.parquet(ticks, Tick.class).rows()).isEqualTo(TICKS.sort(SYMBOL).rows());

    Table.parquet(ticks, Tick.class).filter(SYMBOL.eq("b")).writeParquet(ticks, SYMBOL);
    assertThat(files()).containsExactly("ticks/symbol=b/part-0.parquet");

    TICKS.limit(0).writeParquet(ticks, SYMBOL);
    assertThat(Table.parquet(ticks, Tick.class).rows()).isEmpty();
    TICKS.writeParquet(ticks, ID);
    assertThat(files()).hasSize(3);
  }

  @Test
  void anyTextNamesOneFolderAndReadsBack() throws IOException {
    List<String> symbols =
        Arrays.asList(null, "", "NULL", "../../up", "a/b\\c", "x=1 + 2%20", "*[?]", "€\n", "..");
    List<Tick> rows =
        IntStream.range(0, symbols.size()).mapToObj(i -> tick(i, symbols.get(i), 0, 1.0)).toList();
    Table.of(Tick.class, rows).writeParquet(folder, SYMBOL);
    assertThat(folder.toFile().list()).hasLength(symbols.size());
    assertThat(files()).contains("symbol=..%2F..%2Fup/part-0.parquet");
    assertThat(Table.parquet(folder, Tick.class).rows()).containsExactlyElementsIn(rows);
  }

  @Test
  void everyOtherTypeReadsBack() {
    record Row(
        boolean flag,
        long big,
        BigDecimal money,
        LocalDateTime time,
        Instant at,
        YearMonth month,
        LocalTime clock,
        DayOfWeek day,
        @ColumnName("a/b") int odd,
        int id) {}
    Row row =
        new Row(
            true,
            -5,
            new BigDecimal("1.5"),
            LocalDateTime.of(2024, 1, 2, 3, 4),
            Instant.EPOCH,
            YearMonth.of(2024, 3),
            LocalTime.NOON,
            DayOfWeek.MONDAY,
            6,
            7);
    Table<Row> table = Table.of(Row.class, List.of(row));
    new PartitionWriter(table.plan, table.schema, table.schema.fields().subList(0, 9))
        .write(folder);
    assertThat(Table.parquet(folder, Row.class).rows()).containsExactly(row);
  }

  @Test
  void eachPartitionKeepsItsOrder() {
    List<Cell> cells = IntStream.range(0, 400_000).mapToObj(i -> new Cell(i, i % 2)).toList();
    Table.of(Cell.class, cells).writeParquet(folder, RecordsColumns.Cell.B);
    assertThat(Table.parquet(folder, Cell.class).ints(RecordsColumns.Cell.A))
        .isEqualTo(IntStream.range(0, 400_000).map(i -> i % 200_000 * 2 + i / 200_000).toArray());
  }

  @Test
  void aFailureOrAWrongFolderLosesNothing() throws IOException {
    Path ticks = folder.resolve("ticks");
    TICKS.writeParquet(ticks, SYMBOL);
    TICKS.writeParquet(folder.resolve("other.parquet"));
    List<String> before = files();
    Table<Tick> overflowing = TICKS.derive(Tick.class, ID.times(Integer.MAX_VALUE).as(ID));
    assertThrows(TableException.class, () -> overflowing.writeParquet(ticks, SYMBOL));
    for (Path wrong : List.of(folder, folder.resolve("other.parquet"))) {
      assertThat(assertThrows(TableException.class, () -> TICKS.writeParquet(wrong, SYMBOL)))
          .hasMessageThat()
          .contains("is no part of a partitioned table");
    }
    assertThrows(IllegalArgumentException.class, () -> TICKS.writeParquet(ticks, PRICE));
    assertThat(files()).isEqualTo(before);
    assertThat(folder.toFile().list()).hasLength(2);
  }

  private List<String> files() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile)
          .map(file -> folder.relativize(file).toString().replace('\\', '/'))
          .sorted()
          .toList();
    }
  }
}
