package dev.goose.samples.factors;

import static dev.goose.samples.factors.FactorsColumns.Score.DATE;
import static dev.goose.samples.factors.FactorsColumns.Score.MOMENTUM_RANK;

import dev.goose.Goose;
import dev.goose.TaskFailedException;
import dev.goose.tables.Table;
import dev.goose.tables.TableException;
import java.nio.file.Path;

/** Prints the latest 20-day scores of {@link Factors}, and can write them all. */
public final class FactorsReport {
  private FactorsReport() {}

  /** Takes the path of the prices, and perhaps that of a Parquet file to write. */
  public static void main(String[] arguments) {
    if (arguments.length < 1 || arguments.length > 2) {
      System.err.println(
          "Name a CSV file with a date and a column of prices for each symbol, and perhaps a Parquet file to write.");
      System.exit(2);
    }
    var flow = FactorsGraph.of(new Factors.Inputs(Path.of(arguments[0]), 20));
    try (Goose goose = Goose.local()) {
      Table<Factors.Score> scores = goose.run(flow, FactorsGraph.SCORES);
      scores.sort(DATE.descending(), MOMENTUM_RANK).print();
      if (arguments.length == 2) {
        scores.writeParquet(Path.of(arguments[1]));
      }
    } catch (TaskFailedException | TableException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }
}
