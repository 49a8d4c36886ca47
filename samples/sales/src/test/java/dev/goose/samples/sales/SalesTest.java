package dev.goose.samples.sales;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.Goose;
import dev.goose.Run;
import dev.goose.ignite.IgniteCluster;
import dev.goose.report.Profile;
import dev.goose.tables.Table;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The operations in a profile come from DuckDB's own account of what it executed. */
class SalesTest {
  private static final Map<Integer, Double> BY_X = Map.of(1, 19.75, 2, 30.25, 3, 18.0);
  private static final Map<Integer, Double> BY_Y = Map.of(10, 42.5, 20, 25.5);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"csv", "parquet"})
  void oneSumReadsThreeColumns(String format) {
    try (Goose goose = goose();
        Run<Sales> run = goose.open(SalesGraph.of(inputs(format)), SalesGraph.BY_X)) {
      assertThat(run.get(SalesGraph.BY_X)).isEqualTo(BY_X);
      assertThat(calls(run, "read ")).containsExactly("read sales." + format + " [a, x, z]", 1L);
      assertThat(calls(run, "keep")).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "parquet"})
  void bothSumsShareOneReadOfFourColumns(String format) throws IOException {
    Sales.Inputs inputs = inputs(format);
    String read = "read sales." + format + " [a, x, y, z]";
    try (Goose goose = goose();
        Run<Sales> run = goose.open(SalesGraph.of(inputs))) {
      assertThat(run.get(SalesGraph.BY_X)).isEqualTo(BY_X);
      assertThat(calls(run, "read ")).containsExactly(read, 1L, "read kept big [x, z]", 1L);
      Files.delete(inputs.file());

      assertThat(run.get(SalesGraph.BY_Y)).isEqualTo(BY_Y);
      assertThat(calls(run, "read "))
          .containsExactly(read, 1L, "read kept big [x, z]", 1L, "read kept big [y, z]", 1L);
      assertThat(calls(run, "filter").values()).containsExactly(1L);
      assertThat(calls(run, "group")).containsExactly("group", 2L);
      assertThat(run.explain()).contains("Table big is kept for its readers, with [x, y, z]");
    }
  }

  @Test
  void tablesTravelBetweenWorkersAndToTheDriver() {
    Goose.Builder cluster =
        Goose.builder()
            .withoutHistory()
            .scratch(folder)
            .outputs(folder)
            .executor(IgniteCluster.startLocal(2));
    try (Goose goose = cluster.build()) {
      var results =
          goose.run(SalesGraph.of(inputs("csv")), SalesGraph.BY_X, SalesGraph.BY_Y, SalesGraph.BIG);

      assertThat(results.get(SalesGraph.BY_X)).isEqualTo(BY_X);
      assertThat(results.get(SalesGraph.BY_Y)).isEqualTo(BY_Y);
      assertThat(
              results
                  .get(SalesGraph.BIG)
                  .groupBy(SalesColumns.Row.X)
                  .toMap(SalesColumns.Row.Z.sum()))
          .isEqualTo(BY_X);
      assertThat(results.report().storage().bytesByWorker().keySet())
          .containsAtLeast("worker-1", "worker-2");
    }
  }

  @Test
  void aFileLargerThanTheHeapRuns() throws Exception {
    Path file = folder.resolve("large.csv");
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("a,x,y,z,note\n");
      for (int i = 0; i < 8_000_000; i++) {
        out.write("5," + i % 2 + "," + i % 4 + ",0.5,a note\n");
      }
    }
    assertThat(Files.size(file)).isGreaterThan(4L * (32 << 20));
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx32m",
                "-Dgoose.tables.memory=100MB",
                "-cp",
                System.getProperty("java.class.path"),
                SalesReport.class.getName(),
                file.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    assertThat(
            new String(java.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                .lines()
                .toList())
        .containsAtLeast(
            "z by x: {0=2000000.0, 1=2000000.0}",
            "z by y: {0=1000000.0, 1=1000000.0, 2=1000000.0, 3=1000000.0}");
    assertThat(java.waitFor()).isEqualTo(0);
  }

  private static Goose goose() {
    return Goose.builder().withoutHistory().build();
  }

  private Sales.Inputs inputs(String format) {
    Table<Sales.Row> rows = Sales.rows(Path.of("sales.csv"));
    Path file = folder.resolve("sales." + format);
    if (format.equals("csv")) {
      rows.writeCsv(file);
    } else {
      rows.writeParquet(file);
    }
    return new Sales.Inputs(file);
  }

  /** Returns the calls of the operations with a word in their names. A scan may also filter. */
  private static Map<String, Long> calls(Run<Sales> run, String word) {
    return run.profile().operations().stream()
        .filter(entry -> entry.task().contains(word))
        .collect(
            Collectors.toMap(
                entry -> entry.task().replace(" and filter", ""), Profile.Entry::calls));
  }
}
