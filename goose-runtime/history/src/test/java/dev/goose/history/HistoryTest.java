package dev.goose.history;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.history.Rows.expectedSeconds;
import static dev.goose.history.Rows.took;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.cost.Call;
import dev.goose.graph.VectorisedCost;
import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.history.Sample;
import dev.goose.internal.history.store.JdbcStore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class HistoryTest {
  private static final Duration FOREVER = Duration.ofHours(1);

  @RegisterExtension final Warnings warnings = new Warnings();
  private String url;

  /** A real store, whose calls a test can count or upset. */
  private class Watched implements Store {
    @Override
    public int importRows(List<ExecutionRow> rows) {
      throw new AssertionError("a run imports nothing");
    }

    @Override
    public Map<String, TaskStatistics> statistics() {
      throw new AssertionError("a run never reads every task");
    }

    private final Store real = JdbcStore.open(StoreUrl.of(url));
    final AtomicInteger lookUps = new AtomicInteger();

    @Override
    public int add(List<ExecutionRow> rows) {
      return real.add(rows);
    }

    @Override
    public void rollUp() {
      real.rollUp();
    }

    @Override
    public Map<String, TaskStatistics> statistics(Collection<String> tasks) {
      return real.statistics(tasks);
    }

    @Override
    public Map<String, Sample> samples(Collection<String> tasks) {
      lookUps.incrementAndGet();
      return real.samples(tasks);
    }

    @Override
    public void close() {
      real.close();
    }
  }

  @BeforeEach
  void nameStore(@TempDir Path folder) {
    url = "jdbc:sqlite:" + folder.resolve("history.db");
  }

  /** Returns a history that writes only when it is closed. */
  private static History over(Store store) {
    return new History(
        "test", () -> store, false, new StoreSync.Timeouts(FOREVER, FOREVER, FOREVER));
  }

  private TaskStatistics stored(String task) {
    try (JdbcStore store = JdbcStore.open(StoreUrl.of(url))) {
      return store.statistics().get(task);
    }
  }

  private int storedRows() {
    List<ExecutionRow> rows = new ArrayList<>();
    try (JdbcStore store = JdbcStore.open(StoreUrl.of(url))) {
      store.export(rows::add);
    }
    return rows.size();
  }

  @Test
  void eachMeasureBecomesItsDimension() {
    try (History history = History.open(url)) {
      var execution = Execution.builder(Call.of("fit")).seconds(1).cpuSeconds(2).gpuSeconds(4);
      history.record(List.of(execution.allocatedBytes(3).outputBytes(5).build()));

      assertThat(history.lookUp(List.of("fit")).estimate(Call.of("fit")))
          .isEqualTo(new VectorisedCost(1, 2, 3, 4, Double.NaN, 5));
    }
  }

  @Test
  void repeatedLookUpsFollowRecordsWithoutAQuery() {
    Watched store = new Watched();
    try (History history = over(store)) {
      assertThat(expectedSeconds(history, "parse")).isNaN();
      for (int run = 0; run < 50; run++) {
        history.record(List.of(took("parse", 3)));
        assertThat(expectedSeconds(history, "parse")).isEqualTo(3);
      }
    }
    assertThat(store.lookUps.get()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(doubles = {100, 1e-3, 2e-5})
  void aTaskMadeTenTimesFasterIsPlannedSoAfterTwoRuns(double seconds) {
    try (History history = over(new Watched())) {
      for (int run = 0; run < 42; run++) {
        history.record(List.of(took("parse", run < 40 ? seconds : seconds / 10)));
        assertThat(expectedSeconds(history, "parse")).isEqualTo(run < 41 ? seconds : seconds / 10);
      }
    }
  }

  @Test
  void runsRecordedBeforeALookUpJoinThoseInTheStore() {
    try (History earlier = over(new Watched())) {
      earlier.record(List.of(took("parse", 1)));
      earlier.record(List.of(took("parse", 2)));
    }
    try (History history = over(new Watched())) {
      history.record(List.of(took("parse", 9)));

      assertThat(expectedSeconds(history, "parse")).isEqualTo(2);
    }
  }

  @Test
  void aMillionCallsInOneRunAreFewRowsAndAnExactCount() {
    List<Execution> run = new ArrayList<>(Collections.nCopies(999_000, took("tiny", 0.25)));
    run.addAll(Collections.nCopies(1000, Execution.builder(Call.of("tiny")).failed().build()));
    try (History history = History.open(url)) {
      history.record(run);
      assertThat(history.lookUp(List.of("tiny")).typicalWidth("tiny")).hasValue(1_000_000);
    }

    assertThat(storedRows()).isAtMost(500);
    assertThat(stored("tiny").calls()).isEqualTo(999_000);
    assertThat(stored("tiny").failures()).isEqualTo(1000);
    assertThat(stored("tiny").figures()).containsEntry(Statistic.MEAN_SECONDS, 0.25);
  }

  @Test
  void aMillionCallsInManyRunsAreFewRowsAndAnExactCount() {
    try (History history = over(new Watched())) {
      for (int run = 0; run < 10_000; run++) {
        history.record(Collections.nCopies(100, took("tiny", 0.25)));
      }
    }

    assertThat(storedRows()).isAtMost(1001);
    assertThat(stored("tiny").calls()).isEqualTo(1_000_000);
    try (History later = over(new Watched())) {
      assertThat(later.lookUp(List.of("tiny")).typicalWidth("tiny")).hasValue(100);
    }
  }

  @Test
  void aBatchWhoseReplyWasLostCountsOnce() throws InterruptedException {
    AtomicInteger sends = new AtomicInteger();
    Store forgetful =
        new Watched() {
          @Override
          public int add(List<ExecutionRow> rows) {
            int added = super.add(rows);
            if (sends.incrementAndGet() <= 2) {
              throw new StoreException("the connection was reset");
            }
            return added;
          }
        };
    var eager = new StoreSync.Timeouts(FOREVER, FOREVER, Duration.ofMillis(1));
    try (History history = new History("test", () -> forgetful, false, eager)) {
      history.record(List.of(took("parse", 1)));
      Rows.await(() -> sends.get() > 2);
    }

    assertThat(stored("parse").calls()).isEqualTo(1);
    assertThat(warnings.all()).hasSize(1);
  }

  @Test
  void aStoreThatHangsHoldsUpNothing() {
    Semaphore hang = new Semaphore(0);
    History history =
        hanging(hang, false, new StoreSync.Timeouts(Duration.ofMillis(5), Duration.ZERO, FOREVER));

    assertThat(expectedSeconds(history, "parse")).isNaN();
    history.record(List.of(took("parse", 1)));
    assertThat(expectedSeconds(history, "parse")).isEqualTo(1);
    history.close();
    history.close();
    assertThat(warnings.all()).hasSize(1);
  }

  @Test
  void anInterruptedThreadStillWritesOnClosing() {
    try (History history = History.open(url)) {
      history.record(List.of(took("parse", 1)));
      Thread.currentThread().interrupt();
    }

    assertThat(Thread.interrupted()).isTrue();
    assertThat(warnings.all()).isEmpty();
    assertThat(stored("parse").calls()).isEqualTo(1);
  }

  @Test
  void aMissingDriverCostsOneWarningThatNamesIt() throws Exception {
    String classPath = System.getProperty("java.class.path").replace("postgresql", "missing");
    Process other = OtherProgram.start("record", "jdbc:postgresql://127.0.0.1/x", classPath);

    assertThat(
            other
                .inputReader(UTF_8)
                .lines()
                .filter(line -> line.contains("org.postgresql:"))
                .count())
        .isEqualTo(1);
    assertThat(other.waitFor()).isEqualTo(0);
  }

  @Test
  void aFirstRunDoesNotWaitForTheStoreToBeMade() {
    Semaphore hang = new Semaphore(0);
    try (History history = hanging(hang, true, new StoreSync.Timeouts(FOREVER, FOREVER, FOREVER))) {
      assertThat(expectedSeconds(history, "parse")).isNaN();
      history.record(List.of(took("parse", 1)));
      hang.release();
    }
    assertThat(stored("parse").calls()).isEqualTo(1);
  }

  private History hanging(Semaphore hang, boolean empty, StoreSync.Timeouts timeouts) {
    return new History(
        "test",
        () -> {
          hang.acquireUninterruptibly();
          return new Watched();
        },
        empty,
        timeouts);
  }

  @Test
  void whatCannotBeStoredDoesNotSpoilTheRest() {
    Call odd = new Call("odd", -1, OptionalLong.empty(), Map.of("x", Double.NaN));
    try (History history = History.open(url)) {
      history.record(
          List.of(
              took("x".repeat(501), 1),
              took("nul\0", 1),
              Execution.builder(odd).seconds(-1).outputBytes(Double.POSITIVE_INFINITY).build()));
    }

    assertThat(stored("odd")).isEqualTo(new TaskStatistics("odd", 1, 0, Map.of()));
    assertThat(warnings.all()).hasSize(1);
  }
}
