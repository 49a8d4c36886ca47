package dev.goose.samples.sales;

import dev.goose.Goose;
import dev.goose.Run;
import dev.goose.TaskFailedException;
import java.nio.file.Path;

/** Prints both sums of {@link Sales} for a file, asking for one after the other. */
public final class SalesReport {
  private SalesReport() {}

  /** Takes the path of a CSV or Parquet file. */
  public static void main(String[] arguments) {
    if (arguments.length != 1) {
      System.err.println("Name one CSV or Parquet file, with the columns a, x, y, z and note.");
      System.exit(2);
    }
    var flow = SalesGraph.of(new Sales.Inputs(Path.of(arguments[0])));
    try (Goose goose = Goose.local();
        Run<Sales> run = goose.open(flow)) {
      System.out.println("z by x: " + run.get(SalesGraph.BY_X));
      System.out.println("z by y: " + run.get(SalesGraph.BY_Y));
    } catch (TaskFailedException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }
}
