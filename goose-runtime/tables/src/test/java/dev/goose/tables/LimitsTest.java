package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.Goose;
import dev.goose.internal.storage.MachineLimits;
import dev.goose.internal.tables.duckdb.Database;
import dev.goose.internal.tables.duckdb.Sql;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class LimitsTest {
  private static final long GB = 1_000_000_000;
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final long HEAP = Runtime.getRuntime().maxMemory();

  @Test
  @SuppressWarnings("try") // They need only be open.
  void theDatabaseFollowsTheGoosesThatAreOpen() throws SQLException {
    String usual = settings();
    try (Goose small = Goose.builder().withoutHistory().threads(1).memory(200 << 20).build()) {
      assertThat(settings()).isEqualTo("1 200.0 MiB");
      try (Goose wide = Goose.builder().withoutHistory().threads(3).memory(0).build()) {
        assertThat(settings()).isEqualTo("3 384.0 MiB");
      }
      assertThat(settings()).isEqualTo("1 200.0 MiB");
    }
    assertThat(settings()).isEqualTo(usual);
    assertThat(usual).startsWith(CORES + " ");
  }

  @Test
  void theHeapsAndDatabasesOfAMachineFitInIt() {
    long machine = 8L * CORES * HEAP;
    assertThat(outsideHeap(MachineLimits.ofGoose(1, HEAP), machine) + HEAP)
        .isWithin(1000)
        .of(machine / 10 * 8);
    assertThat(CORES * (outsideHeap(MachineLimits.ofWorker(1, HEAP), machine) + HEAP))
        .isWithin(1000)
        .of(machine / 10 * 8);
    assertThat(outsideHeap(MachineLimits.ofWorker(1, GB + 1), 100 * GB + 2 * HEAP))
        .isEqualTo(GB + 1);
    assertThat(outsideHeap(MachineLimits.ofGoose(1, Long.MAX_VALUE), machine) + HEAP)
        .isLessThan(machine);
  }

  private static long outsideHeap(MachineLimits allowance, long machine) {
    allowance.close();
    return allowance.bytesOutsideHeap(machine, HEAP);
  }

  private static String settings() throws SQLException {
    String[] found = {""};
    Database.execute(
        "SELECT current_setting('threads') || ' ' || current_setting('memory_limit')",
        new Sql(),
        row -> found[0] = row.getString(1));
    return found[0];
  }
}
