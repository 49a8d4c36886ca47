package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.tables.RecordsColumns.Cell.A;
import static dev.goose.tables.RecordsColumns.Cell.B;

import dev.goose.tables.Records.Cell;
import dev.goose.tables.Records.Units;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Ties keep the table's order in a file that is long enough to be read by several threads. */
class RowOrderTest {
  private static final int ROWS = 600_000;

  /** Its a counts the rows, and its b is 2, 1, 0 over and over. */
  private static Table<Cell> cells;

  @BeforeAll
  static void write(@TempDir Path folder) {
    Path file = folder.resolve("cells.parquet");
    Table.of(Cell.class, IntStream.range(0, ROWS).mapToObj(i -> new Cell(i, 2 - i % 3)).toList())
        .writeParquet(file);
    cells = Table.parquet(file, Cell.class);
  }

  @Test
  void aSortIsStable() {
    assertThat(cells.sort(B).ints(A)).isEqualTo(each(i -> i % (ROWS / 3) * 3 + 2 - i / (ROWS / 3)));
    assertThat(cells.sort(B).limit(3).ints(A)).isEqualTo(new int[] {2, 5, 8});
    assertThat(cells.sort(A.descending()).sort(B).limit(2).ints(A))
        .isEqualTo(new int[] {ROWS - 1, ROWS - 4});
    Table<Cell> both = Table.concat(Cell.class, List.of(cells.filter(A.gt(ROWS - 4)), cells));
    assertThat(both.sort(B).limit(3).ints(A)).isEqualTo(new int[] {ROWS - 1, 2, 5});
  }

  @ParameterizedTest
  @EnumSource
  void windowsBreakTiesByPosition(Engine engine) {
    engine.run(RowOrderTest::checkWindows);
  }

  private static void checkWindows() {
    var key = RecordsColumns.Units.UNITS;
    Table<Units> units = cells.derive(Units.class, B.as(key));
    assertThat(cells.asOfJoin(units, Units.class, B.atOrAfter(key)).ints(key))
        .isEqualTo(each(i -> 2 - i % 3));
    assertThat(units.limit(1).asOfJoin(cells, Cell.class, key.atOrAfter(B)).ints(A))
        .isEqualTo(new int[] {ROWS - 3});
    assertThat(
            cells.ints(A.descending().rank().over(A.dividedBy(1000).minus(0.4995).toInt()).toInt()))
        .isEqualTo(each(i -> 1000 - i % 1000));
    assertThat(cells.ints(A.lag(1).over(B).orderBy(B).orElse(-1)))
        .isEqualTo(each(i -> Math.max(-1, i - 3)));
    assertThat(cells.ints(B.rowNumber().over(B).toInt())).isEqualTo(each(i -> i / 3 + 1));
    assertThat(cells.ints(A.median().rolling(3, 1).over(B).toInt()))
        .isEqualTo(each(i -> i < 3 ? i : i < 6 ? (int) Math.rint(i - 1.5) : i - 3));
  }

  @Test
  void firstAndLastFollowTheTable() {
    assertThat(cells.groupBy(B).toMap(A.first())).isEqualTo(Map.of(2, 0, 1, 1, 0, 2));
    assertThat(cells.sort(A.descending()).groupBy(B).toMap(A.last()))
        .isEqualTo(Map.of(2, 0, 1, 1, 0, 2));
    assertThat(cells.get(A.last())).isEqualTo(ROWS - 1);
  }

  @Test
  void tiesInSqlAreSettledByTheOtherColumns() {
    String query = "select a, row_number() over (partition by b order by b) as b from t";
    Table<Cell> numbered = Table.sql(Cell.class, query, Map.of("t", cells.sort(A.descending())));
    assertThat(numbered.ints(B)).isEqualTo(each(i -> i / 3 + 1));
  }

  @Test
  void distinctKeepsTheFirstOfEach() {
    assertThat(cells.distinct(B).ints(A)).isEqualTo(new int[] {0, 1, 2});
    assertThat(cells.distinct(B).filter(A.gt(1)).ints(A)).isEqualTo(new int[] {2});
    Table<Cell> repeated = cells.derive(Cell.class, B.as(A));
    assertThat(repeated.distinct().ints(A)).isEqualTo(new int[] {2, 1, 0});
    assertThat(cells.distinct().list(B)).hasSize(ROWS);
  }

  @Test
  void groupsAndJoinsHaveAnOrder() {
    assertThat(cells.sort(B).groupBy(A).aggregate(Cell.class, B.max().as(B)).ints(A))
        .isEqualTo(each(i -> i));
    Table<Units> units = Table.of(Units.class, List.of(new Units(0), new Units(1), new Units(2)));
    var key = RecordsColumns.Units.UNITS;
    assertThat(cells.join(units, Cell.class, B.matches(key)).ints(A)).isEqualTo(each(i -> i));
    assertThat(cells.semiJoin(units, B.matches(key)).ints(A)).isEqualTo(each(i -> i));
  }

  private static int[] each(IntUnaryOperator value) {
    return IntStream.range(0, ROWS).map(value).toArray();
  }
}
