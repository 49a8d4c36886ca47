package dev.goose.benchmarks;

import dev.goose.Goose;
import dev.goose.Run;
import dev.goose.benchmarks.history.Timings;
import dev.goose.benchmarks.tables.HandWritten;
import dev.goose.benchmarks.tables.Python;
import dev.goose.benchmarks.tables.Sums;
import dev.goose.samples.sales.Sales;
import dev.goose.samples.sales.SalesGraph;
import dev.goose.samples.sales.SalesReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

/**
 * Times the sales sample on 5 million rows of 20 columns, beside hand-written SQL, pandas and
 * polars, and fails unless they all give the same sums. Its arguments are the formats, {@code
 * parquet} or {@code csv}, or {@code cold} for a new JVM. PYTHON names a Python that has pandas,
 * pyarrow and polars.
 */
public final class TablesBenchmark {
  private static final Path FOLDER = Path.of("samples/benchmarks/target");

  private record Peer(double seconds, Sums sums) {}

  private TablesBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    for (String part :
        arguments.length == 0 ? List.of("cold", "parquet", "csv") : List.of(arguments)) {
      switch (part) {
        case "cold" -> cold();
        case "parquet", "csv" -> warm(part);
        default -> throw new IllegalArgumentException(part + " is not cold, parquet or csv");
      }
    }
  }

  private static void cold() throws Exception {
    String file = Path.of("samples/sales/sales.csv").toAbsolutePath().toString();
    double[] seconds =
        Timings.medians(
            1,
            5,
            () -> Timings.launch(FOLDER, SalesReport.class, file),
            () -> Timings.launch(FOLDER, HandWritten.class, file));
    print(
        "A new JVM, a small file",
        seconds[0],
        "%.2fx one that runs the SQL",
        seconds[0] / seconds[1]);
  }

  private static void warm(String format) throws Exception {
    boolean csv = format.equals("csv");
    Path file = FOLDER.resolve("sales." + format);
    Path store = Files.createTempDirectory(FOLDER, "history").resolve("history.db");
    var flow = SalesGraph.of(new Sales.Inputs(file));
    try (HandWritten sql = new HandWritten(file);
        Goose learning =
            Goose.builder().store("jdbc:sqlite:" + store).withoutProgressBar().build();
        Goose lazy =
            Goose.builder().store("jdbc:sqlite:" + store + ".lazy").withoutProgressBar().build();
        Goose fresh = Goose.builder().withoutHistory().withoutProgressBar().build()) {
      Sums sums = sql.groupingSets();
      double[] seconds =
          Timings.medians(
              csv ? 1 : 20,
              csv ? 3 : 21,
              checked(sums, () -> together(learning, file)),
              checked(sums, () -> together(fresh, file)),
              checked(sums, sql::twoQueries),
              checked(sums, sql::temporaryTable),
              checked(sums, sql::groupingSets),
              checked(sums.byX(), () -> fresh.run(flow, SalesGraph.BY_X)),
              checked(sums.byX(), sql::byX),
              checked(sums, () -> oneAfterTheOther(lazy, file)));
      double goose = seconds[0];
      double best = Arrays.stream(seconds, 2, 5).min().orElseThrow();
      System.out.printf("%s, %,d MB%n", format, Files.size(file) / 1_000_000);
      print(
          "GOOSE, both together",
          goose,
          "%.2fx the best SQL (target: at most 1.15x)",
          goose / best);
      print("GOOSE, without history", seconds[1], "%.2fx the best SQL", seconds[1] / best);
      print(
          "GOOSE, one at a time",
          seconds[7],
          "%.2fx the best SQL for one at a time",
          seconds[7] / Math.min(seconds[2], seconds[3]));
      List<String> ways = List.of("two queries", "temporary table", "grouping sets");
      for (int i = 0; i < ways.size(); i++) {
        print("SQL, " + ways.get(i), seconds[2 + i], "%.2fx GOOSE", seconds[2 + i] / goose);
      }
      print("GOOSE, first sum alone", seconds[5], "%.2fx its SQL", seconds[5] / seconds[6]);
      Optional<Python> python = Python.find();
      for (String library : python.isPresent() ? List.of("pandas", "polars") : List.<String>of()) {
        Peer peer = python.orElseThrow().run("sales.py", Peer.class, library, file);
        check(sums, peer.sums());
        String target =
            library.equals("pandas")
                ? " (target: at least 4x)"
                : csv ? "" : " (target: at least 1x)";
        print(library, peer.seconds(), "%.2fx GOOSE" + target, peer.seconds() / goose);
      }
    }
  }

  private static Sums together(Goose goose, Path file) {
    var sums = goose.run(SalesGraph.of(new Sales.Inputs(file)), SalesGraph.BY_X, SalesGraph.BY_Y);
    return new Sums(sums.get(SalesGraph.BY_X), sums.get(SalesGraph.BY_Y));
  }

  private static Sums oneAfterTheOther(Goose goose, Path file) {
    try (Run<Sales> run = goose.open(SalesGraph.of(new Sales.Inputs(file)))) {
      return new Sums(run.get(SalesGraph.BY_X), run.get(SalesGraph.BY_Y));
    }
  }

  private static Timings.Trial checked(Object expected, Callable<Object> rival) {
    return () -> Timings.seconds(() -> check(expected, rival.call()));
  }

  private static void check(Object expected, Object found) {
    if (!expected.equals(found)) {
      throw new IllegalStateException("The rivals' sums differ");
    }
  }

  private static void print(String rival, double seconds, String comparison, double ratio) {
    System.out.printf("%-24s %,7.0f ms   %s%n", rival, seconds * 1000, comparison.formatted(ratio));
  }
}
