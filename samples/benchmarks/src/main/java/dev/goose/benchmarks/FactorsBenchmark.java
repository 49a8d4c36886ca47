package dev.goose.benchmarks;

import dev.goose.Goose;
import dev.goose.benchmarks.history.Timings;
import dev.goose.benchmarks.tables.FactorsSql;
import dev.goose.benchmarks.tables.Python;
import dev.goose.flow.Flow;
import dev.goose.samples.factors.Factors;
import dev.goose.samples.factors.FactorsGraph;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Times the factors sample beside hand-written SQL, pandas and polars, and fails unless every score
 * is the same to 1e-9. Each argument is a file of prices, or a number of days for which to make up
 * the prices of 1,000 symbols. PYTHON names a Python that has pandas, pyarrow and polars.
 */
public final class FactorsBenchmark {
  private static final double TOLERANCE = 1e-9;

  private record Peer(double seconds) {}

  private final Path folder;
  private final FactorsSql sql;
  private final Path ours;
  private final Path theirs;

  private FactorsBenchmark(Path folder, FactorsSql sql) {
    this.folder = folder;
    this.sql = sql;
    ours = folder.resolve("ours.parquet");
    theirs = folder.resolve("theirs.parquet");
  }

  public static void main(String[] arguments) throws Exception {
    for (String prices : arguments.length == 0 ? List.of("5000", "100") : List.of(arguments)) {
      Path folder = Files.createTempDirectory(Path.of("samples/benchmarks/target"), "factors");
      try (FactorsSql sql = new FactorsSql()) {
        Path file = Path.of(prices);
        if (prices.matches("\\d+")) {
          file = folder.resolve("prices.parquet");
          sql.writePrices(file, Integer.parseInt(prices));
        }
        new FactorsBenchmark(folder, sql).run(file);
      } finally {
        Timings.delete(folder);
      }
    }
  }

  private void run(Path file) throws Exception {
    Flow<Factors> flow = FactorsGraph.of(new Factors.Inputs(file, 20));
    Timings.Trial byGoose = () -> score(flow);
    Timings.Trial bySql = () -> Timings.seconds(() -> sql.score(file));
    double[] first = Timings.medians(0, 1, byGoose, bySql);
    double[] warm = Timings.medians(3, 7, byGoose, bySql);
    try (Goose goose = open()) {
      var scores = goose.run(flow, FactorsGraph.SCORES);
      scores.writeParquet(ours);
      System.out.printf("%,d scores%n", scores.count());
    }
    double goose = warm[0];
    System.out.printf(
        "GOOSE  %,7.0f ms   first run %,.0f ms; SQL's %,.0f ms%n",
        goose * 1e3, first[0] * 1e3, first[1] * 1e3);
    sql.write(theirs);
    report("SQL", warm[1], goose, "GOOSE at most 1.15x this");
    Optional<Python> python = Python.find();
    for (String library : python.isPresent() ? List.of("pandas", "polars") : List.<String>of()) {
      Peer peer = python.orElseThrow().run("factors.py", Peer.class, library, file, theirs);
      report(library, peer.seconds(), goose, library.equals("pandas") ? "at least 4x" : "above 1x");
    }
  }

  /** A requested table is computed in full, and is held until its Goose closes. */
  private double score(Flow<Factors> flow) throws Exception {
    try (Goose goose = open()) {
      return Timings.seconds(() -> goose.run(flow, FactorsGraph.SCORES));
    }
  }

  private Goose open() {
    return Goose.builder()
        .store("jdbc:sqlite:" + folder.resolve("history.db"))
        .withoutProgressBar()
        .build();
  }

  private void report(String rival, double seconds, double goose, String target) throws Exception {
    FactorsSql.Difference difference = sql.compare(ours, theirs);
    System.out.printf(
        "%-6s %,7.0f ms   %.2fx GOOSE (target at 5 million rows: %s); values within %.1e, %d other ranks%n",
        rival,
        seconds * 1e3,
        seconds / goose,
        target,
        difference.greatest(),
        difference.otherRanks());
    if (!(difference.greatest() <= TOLERANCE) || difference.otherRanks() > 0) {
      throw new IllegalStateException("The scores of " + rival + " differ: " + difference);
    }
  }
}
