package dev.goose.internal.history.store;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.history.Rows.row;
import static dev.goose.history.Rows.took;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.cost.Call;
import dev.goose.history.Execution;
import dev.goose.history.History;
import dev.goose.history.Measure;
import dev.goose.history.OtherProgram;
import dev.goose.history.Rows;
import dev.goose.history.Statistic;
import dev.goose.history.Store;
import dev.goose.history.StoreException;
import dev.goose.history.StoreUrl;
import dev.goose.history.TaskStatistics;
import dev.goose.history.Warnings;
import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.history.Measures;
import dev.goose.internal.history.Sample;
import dev.goose.internal.history.TaskModel;
import java.io.BufferedReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a store does on every database. */
abstract class StoreContract {
  @RegisterExtension final Warnings warnings = new Warnings();

  String url;
  JdbcStore store;

  /** Returns the URL of a database with no tables. */
  abstract String newDatabase() throws SQLException;

  /** Returns a URL that gives read-only access to the same database. */
  abstract String readOnly(String url);

  /** Returns a statement that keeps other writers out until its connection closes. */
  abstract String lockingStatement();

  @BeforeEach
  void open() throws SQLException {
    url = newDatabase();
    store = JdbcStore.open(StoreUrl.of(url));
  }

  @AfterEach
  void close() {
    store.close();
  }

  void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    }
  }

  long count(String table) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT count(*) FROM " + table)) {
      row.next();
      return row.getLong(1);
    }
  }

  TaskStatistics rolledUp(String task) {
    store.rollUp();
    return store.statistics(List.of(task)).get(task);
  }

  private long allCalls() {
    return store.statistics().values().stream().mapToLong(TaskStatistics::calls).sum();
  }

  @Test
  void statisticsCoverEveryMeasure() {
    List<ExecutionRow> rows = new ArrayList<>();
    for (int i = 1; i <= 100; i++) {
      Execution.Builder execution =
          Execution.builder(Call.of("align", 10 * i))
              .seconds(i)
              .cpuSeconds(2 * i)
              .amount(Measure.PEAK_CORES, i / 25.0)
              .amount(Measure.PEAK_MEMORY_BYTES, 1000 * i)
              .amount(Measure.MEAN_MEMORY_BYTES, 100 * i)
              .allocatedBytes(7)
              .outputBytes(20 * i)
              .gpuSeconds(i <= 10 ? 3 : Double.NaN);
      rows.add(row("row" + i, execution.build()));
    }
    store.add(rows.subList(0, 30));
    store.rollUp();
    store.add(rows.subList(30, 100));

    Map<Statistic, Double> figures = rolledUp("align").figures();
    assertThat(figures)
        .containsAtLeast(
            Statistic.MEAN_SECONDS, 50.5,
            Statistic.MEAN_CPU_SECONDS, 101.0,
            Statistic.MEAN_CORES, 2.0,
            Statistic.PEAK_CORES, 4.0,
            Statistic.MEAN_MEMORY_BYTES, 5050.0,
            Statistic.MEAN_PEAK_MEMORY_BYTES, 50_500.0,
            Statistic.PEAK_MEMORY_BYTES, 100_000.0,
            Statistic.MEAN_ALLOCATED_BYTES, 7.0,
            Statistic.MEAN_INPUT_BYTES, 505.0,
            Statistic.MEAN_OUTPUT_BYTES, 1010.0,
            Statistic.MEAN_GPU_SECONDS, 3.0);
    assertThat(figures.get(Statistic.P50_SECONDS)).isWithin(0.5).of(50);
    assertThat(figures.get(Statistic.P90_SECONDS)).isWithin(0.9).of(90);
    assertThat(figures.get(Statistic.P95_SECONDS)).isWithin(0.95).of(95);
    assertThat(figures.get(Statistic.P99_SECONDS)).isWithin(0.99).of(99);
  }

  @Test
  void unknownIsAbsentAndZeroIsZero() throws SQLException {
    store.add(List.of(row("a", took("instant", 0))));

    assertThat(rolledUp("instant").figures())
        .containsExactly(
            Statistic.MEAN_SECONDS, 0.0,
            Statistic.P50_SECONDS, 0.0,
            Statistic.P90_SECONDS, 0.0,
            Statistic.P95_SECONDS, 0.0,
            Statistic.P99_SECONDS, 0.0);
    assertThat(count("goose_tasks WHERE mean_gpu_seconds IS NULL")).isEqualTo(1);
    assertThat(store.statistics(List.of("never run", "nul\0"))).isEmpty();
  }

  @Test
  void failuresAreCountedAndKeptOutOfFigures() {
    var crash = Execution.builder(Call.of("fetch")).seconds(900).count(3).failed();
    store.add(List.of(row("ok", took("fetch", 2)), row("crash", crash.build())));

    TaskStatistics fetch = rolledUp("fetch");
    assertThat(List.of(fetch.calls(), fetch.failures())).containsExactly(1L, 3L).inOrder();
    assertThat(fetch.figures()).containsEntry(Statistic.MEAN_SECONDS, 2.0);
    TaskModel model = store.samples(List.of("fetch")).get("fetch").fit();
    assertThat(model.expected(Measure.SECONDS, Call.of("fetch"))).isEqualTo(2.0);
    assertThat(model.typicalWidth()).hasValue(4);
  }

  @Test
  void rowsComeBackAsTheyWentIn() {
    String task = "it's \"ünï\"; DROP TABLE goose_tasks; -- ? ${now} 🪿";
    Call call = new Call(task, 5e12, OptionalLong.of(Long.MIN_VALUE), Map.of("a&b=c", -0.5));
    Execution.Builder execution = Execution.builder(call).count(7);
    Measures.ALL.forEach(measure -> execution.amount(measure, 0.1 + Measures.index(measure)));
    List<ExecutionRow> rows =
        List.of(
            new ExecutionRow("x", null, 5, execution.build()), row("y", took("bare", Double.NaN)));
    store.add(rows);

    List<ExecutionRow> exported = new ArrayList<>();
    store.export(exported::add);
    assertThat(exported).isEqualTo(rows);
    assertThat(rolledUp(task).calls()).isEqualTo(7);
    Sample sample = store.samples(List.of(task)).get(task);
    assertThat(sample.entries().get(0).execution()).isEqualTo(execution.build());
  }

  @Test
  void lookUpsNeedOnlyTheAggregate() throws SQLException {
    List<String> tasks = IntStream.range(0, 6000).mapToObj(i -> "task" + i).toList();
    store.add(tasks.stream().map(task -> row(task, took(task, 1))).toList());
    store.rollUp();
    for (String raw : List.of("executions", "cpu_measurements", "memory_measurements")) {
      execute("DROP TABLE goose_" + raw);
    }

    assertThat(store.statistics(tasks)).hasSize(6000);
    assertThat(store.samples(tasks)).hasSize(6000);
  }

  @Test
  void detailsAreLookedUpButNotListed() {
    String part = "goose:P.split[1]";
    store.add(List.of(row("a", took("P.split", 1)), row("b", took(part, 1))));
    assertThat(rolledUp(part).calls()).isEqualTo(1);
    assertThat(store.statistics().keySet()).containsExactly("P.split");
  }

  @Test
  void aResendCountsOnce() throws SQLException {
    assertThat(store.add(Rows.batch(1))).isEqualTo(100);
    assertThat(store.add(Rows.batch(1))).isEqualTo(0);
    store.rollUp();
    assertThat(store.add(Rows.batch(1))).isEqualTo(0);

    assertThat(rolledUp("task0").calls()).isEqualTo(10);
    assertThat(count("goose_cpu_measurements")).isEqualTo(100);
  }

  @Test
  void aBatchThatFailsLeavesNothing() throws SQLException {
    execute("DROP TABLE goose_cpu_measurements");

    assertThrows(StoreException.class, () -> store.importRows(Rows.batch(1)));
    assertThat(count("goose_executions") + count("goose_imported")).isEqualTo(0);
  }

  @Test
  void anotherProgramsRowsAndSamplesAreRolledUp() throws SQLException {
    execute("INSERT INTO goose_cpu_measurements (execution_id, amount) VALUES ('j', 1), ('j', 3)");
    execute("INSERT INTO goose_memory_measurements (execution_id, amount) VALUES ('j',2), ('j',8)");
    execute(
        "INSERT INTO goose_executions (id, task, seconds, parameters)"
            + " VALUES ('j', 'theirs', 10, 'not parameters')");

    assertThat(rolledUp("theirs").figures())
        .containsAtLeast(
            Statistic.MEAN_CPU_SECONDS, 20.0,
            Statistic.PEAK_CORES, 3.0,
            Statistic.MEAN_MEMORY_BYTES, 5.0,
            Statistic.PEAK_MEMORY_BYTES, 8.0);
  }

  @Test
  void theTablesRefuseWhatTheRollUpCouldNotUse() {
    for (String values :
        List.of("'', 1, 1", "'t', -1, 1", "'t', 'NaN', 1", "'t', 1e31, 1", "'t', 1, 0")) {
      String insert = "INSERT INTO goose_executions (id, task, seconds, calls) VALUES ('x', %s)";
      assertThrows(SQLException.class, () -> execute(insert.formatted(values)), values);
    }
  }

  @Test
  void theBackgroundRollUpFindsAnotherProgramsRows() throws Exception {
    try (History history = Rows.eager(url)) {
      assertThat(Rows.expectedSeconds(history, "theirs")).isNaN();
      execute("INSERT INTO goose_executions (id, task, seconds) VALUES ('j', 'theirs', 10)");

      Rows.await(() -> Rows.expectedSeconds(history, "theirs") == 10);
    }
    assertThat(allCalls()).isEqualTo(1);
  }

  @Test
  void racingMigrationsWritersAndRollUpsCountEachRowOnce() throws Exception {
    store.close();
    url = newDatabase();
    Callable<Integer> sender =
        () -> {
          try (Store own = JdbcStore.open(StoreUrl.of(url))) {
            int added = 0;
            for (int batch = 0; batch < 10; batch++) {
              added += own.add(Rows.batch(batch));
              own.rollUp();
            }
            return added;
          }
        };
    ExecutorService threads = Executors.newFixedThreadPool(4);
    int added = 0;
    for (Future<Integer> sent : threads.invokeAll(Collections.nCopies(4, sender))) {
      added += sent.get();
    }
    threads.shutdown();

    store = JdbcStore.open(StoreUrl.of(url));
    assertThat(added).isEqualTo(1000);
    assertThat(allCalls()).isEqualTo(1000);
  }

  @Test
  void aRollUpThatFailsHalfwayLeavesItsRowsForTheNext() throws SQLException {
    store.add(Rows.batch(1));
    execute("ALTER TABLE goose_tasks RENAME TO elsewhere");
    assertThrows(StoreException.class, store::rollUp);
    execute("ALTER TABLE elsewhere RENAME TO goose_tasks");

    assertThat(rolledUp("task0").calls()).isEqualTo(10);
  }

  @Test
  void aKilledProgramNeitherLosesNorRepeatsRows() throws Exception {
    int sent = 0;
    for (int kill = 1; kill <= 3; kill++) {
      Process other = OtherProgram.start("roll up", url);
      try (BufferedReader progress = other.inputReader(UTF_8)) {
        while (Integer.parseInt(progress.readLine()) < sent + 3) {}
        Thread.sleep(4L * kill);
        other.toHandle().destroyForcibly();
        other.waitFor();
        sent = Math.max(sent + 3, progress.lines().mapToInt(Integer::parseInt).max().orElse(0)) + 1;
      }
    }
    for (int batch = 0; batch < sent; batch++) {
      store.add(Rows.batch(batch));
    }
    store.rollUp();

    assertThat(allCalls()).isEqualTo(100L * sent);
    assertThat(count("goose_cpu_measurements")).isEqualTo(100L * sent);
  }

  @Test
  void twoJvmsShareANewStore() throws Exception {
    store.close();
    url = newDatabase();
    for (Process other :
        List.of(OtherProgram.start("record", url), OtherProgram.start("record", url))) {
      assertThat(new String(other.getInputStream().readAllBytes(), UTF_8)).isEmpty();
      assertThat(other.waitFor()).isEqualTo(0);
    }

    store = JdbcStore.open(StoreUrl.of(url));
    assertThat(allCalls()).isEqualTo(2 * OtherProgram.RUNS);
  }

  @Test
  void rawRowsExpireButStayCountedAndImported() throws SQLException {
    store.importRows(Rows.batch(1));
    long tenDaysAgo = System.currentTimeMillis() - 10 * 86_400_000L;
    execute("UPDATE goose_executions SET recorded_at = " + tenDaysAgo);
    execute("UPDATE goose_cpu_measurements SET recorded_at = " + tenDaysAgo);
    store.add(List.of(row("new", took("task0", 1))));
    store.rollUp();
    assertThat(count("goose_executions")).isEqualTo(101);

    store.retainFor(7);

    assertThat(store.retentionDays()).isEqualTo(7);
    assertThat(count("goose_executions")).isEqualTo(1);
    assertThat(count("goose_cpu_measurements")).isEqualTo(0);
    assertThat(store.importRows(Rows.batch(1))).isEqualTo(0);
    assertThat(rolledUp("task0").calls()).isEqualTo(11);
  }

  @Test
  void aRowIsRolledUpBeforeItExpires() throws SQLException {
    store.add(Rows.batch(1));
    execute("UPDATE goose_executions SET recorded_at = 0");
    execute("UPDATE goose_cpu_measurements SET recorded_at = 0");

    assertThat(rolledUp("task0").figures()).containsEntry(Statistic.MEAN_CPU_SECONDS, 2.0);
    assertThat(count("goose_executions")).isEqualTo(0);
  }

  @Test
  void aStoreFromANewerReleaseIsRefusedUntouched() throws SQLException {
    store.add(Rows.batch(1));
    execute("UPDATE goose_store SET schema_version = 99");

    assertThat(assertThrows(StoreException.class, () -> JdbcStore.open(StoreUrl.of(url))))
        .hasMessageThat()
        .contains("newer release (schema 99");
    assertThrows(StoreException.class, () -> store.add(Rows.batch(2)));
    assertThrows(StoreException.class, store::rollUp);
    assertThat(count("goose_executions WHERE rolled_up = 0")).isEqualTo(100);
    assertThat(count("goose_store WHERE schema_version = 99")).isEqualTo(1);
  }

  @Test
  void aLaterProgramIsPlannedFromAnEarlierOne() {
    try (History first = History.open(url)) {
      first.record(List.of(took("parse", 3), took("parse", 5)));
    }
    try (History second = Rows.eager(url)) {
      assertThat(Rows.expectedSeconds(second, "parse")).isEqualTo(4);
      assertThat(second.lookUp(List.of("parse")).typicalWidth("parse")).hasValue(2);
    }
    assertThat(warnings.all()).isEmpty();
  }

  @Test
  void aReadOnlyStoreStillGivesEstimatesAndCostsOneWarning() {
    store.add(List.of(row("a", took("parse", 3))));
    store.rollUp();

    try (History history = Rows.eager(readOnly(url))) {
      assertThat(Rows.expectedSeconds(history, "parse")).isEqualTo(3);
      history.record(List.of(took("parse", 3)));
    }
    assertThat(warnings.all()).hasSize(1);
    assertThat(warnings.all().get(0)).containsMatch("read-?only");
  }

  @Test
  void aLockedStoreCostsOneWarningAndLosesNothing() throws Exception {
    try (History history = Rows.eager(url)) {
      try (Connection holder = DriverManager.getConnection(url);
          Statement statement = holder.createStatement()) {
        statement.execute(lockingStatement());
        history.record(List.of(took("parse", 3)));
        Rows.await(() -> !warnings.all().isEmpty());
        history.record(List.of(took("parse", 3)));
        assertThat(Rows.expectedSeconds(history, "parse")).isEqualTo(3);
      }
    }
    assertThat(warnings.all()).hasSize(1);
    assertThat(warnings.all().get(0)).contains("lock");
    assertThat(allCalls()).isEqualTo(2);
  }

  @Test
  void aCorruptAggregateIsNamed() throws SQLException {
    store.add(Rows.batch(1));
    store.rollUp();
    execute("UPDATE goose_tasks SET sample = substr(sample, 1, 40)");

    assertThat(assertThrows(StoreException.class, () -> store.samples(List.of("task1"))))
        .hasMessageThat()
        .contains("'task1' is corrupt");
  }
}
