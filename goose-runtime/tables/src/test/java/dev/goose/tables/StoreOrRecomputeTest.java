package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.internal.storage.Deferred;
import dev.goose.internal.storage.Demand;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.WorkLog;
import dev.goose.tables.Records.Cell;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The choice to keep a table, against a journal whose history is given. */
class StoreOrRecomputeTest implements WorkLog {
  private final Map<String, Double> history = new HashMap<>();
  private final Map<String, Double> remembered = new HashMap<>();
  private final List<String> operations = new ArrayList<>();

  @Test
  void withNoHistoryItKeepsAndLearnsBothCosts() {
    readTwice();
    assertThat(Collections.frequency(operations, "keep")).isEqualTo(1);
    assertThat(remembered.keySet()).containsExactly("keep", "reread");
  }

  @Test
  void itReadsAgainWhereThatWasCheaper() {
    history.putAll(Map.of("keep", 2.0, "reread", 1.0));
    readTwice();
    assertThat(operations).doesNotContain("keep");
    assertThat(remembered.keySet()).containsExactly("reread");
  }

  @Test
  void itKeepsWhereThatWasCheaper() {
    history.putAll(Map.of("keep", 1.0, "reread", 2.0));
    readTwice();
    assertThat(operations).contains("keep");
  }

  @Test
  void aKeptTableIsFreedOnceTheKeptTableMadeFromItIsStored() {
    Set<String> before = Kept.names();
    Deferred.Held first = shared(Table.of(Cell.class, List.of(new Cell(1, 2))), List.of());
    Deferred.Held second = shared(((Table<?>) first.value()).limit(1), List.of(first.lease()));
    first.lease().release();
    assertThat(((Table<?>) second.value()).rows()).containsExactly(new Cell(1, 2));
    assertThat(Collections.frequency(operations, "keep")).isEqualTo(2);
    assertThat(Kept.since(before)).isEqualTo(1);
    second.lease().release();
    assertThat(Kept.since(before)).isEqualTo(0);
  }

  private void readTwice() {
    Deferred.Held held =
        shared(Table.of(Cell.class, List.of(new Cell(1, 2), new Cell(3, 4))), List.of());
    Table<Cell> table = ((Table<?>) held.value()).select(Cell.class);
    assertThat(table.get(RecordsColumns.Cell.A.sum())).isEqualTo(4);
    assertThat(table.get(RecordsColumns.Cell.B.sum())).isEqualTo(6);
    held.lease().release();
  }

  private Deferred.Held shared(Table<?> table, List<Lease> sources) {
    var unknown = new Demand.Reader(null, false, Optional::empty, List::of);
    var demand = new Demand("cells", "P.cells", 2, null, false, false, List.of(unknown, unknown));
    return table.hold(demand, sources, this);
  }

  @Override
  public void explain(String kind, Supplier<String> paragraph) {}

  @Override
  public void profile(String operation, double seconds) {
    operations.add(operation);
  }

  @Override
  public void charge(String task, double seconds) {}

  @Override
  public double recall(String work, double inputBytes) {
    return history.getOrDefault(way(work), Double.NaN);
  }

  @Override
  public void remember(String work, double inputBytes, double seconds) {
    remembered.put(way(work), seconds);
  }

  @Override
  public void freeWithRun(Lease lease) {}

  @Override
  public void freeWithOwner(Lease lease) {}

  private static String way(String work) {
    return work.substring(work.lastIndexOf('.') + 1);
  }
}
