package dev.goose.benchmarks.memory;

import dev.goose.Goose;
import dev.goose.ignite.IgniteCluster;
import dev.goose.report.StorageReport;
import java.io.IOException;
import java.util.Arrays;

/**
 * Times one shape in this JVM, whose heap the benchmark has set. The arguments are the shape, the
 * number of blocks, and {@code local}, {@code workers} or {@code hand}. It prints the first run's
 * seconds, the median of the rest, the bytes spilled and written, and the total.
 */
public final class Trial {
  private static final int RUNS = 4;

  private Trial() {}

  public static void main(String[] args) throws IOException {
    Shape shape = Shape.valueOf(args[0]);
    int blocks = Integer.parseInt(args[1]);
    double[] seconds = new double[RUNS];
    double total = 0;
    long spilled = 0;
    long written = 0;
    try (Goose goose =
        args[2].equals("workers") ? Goose.on(IgniteCluster.startLocal(2)) : Goose.local()) {
      for (int run = 0; run < RUNS; run++) {
        long start = System.nanoTime();
        if (args[2].equals("hand")) {
          total = shape.byHand(blocks);
        } else {
          Shape.Answer answer = shape.run(goose, blocks);
          total = answer.total();
          spilled = answer.storage().spilledBytes();
          written =
              answer.storage().heaps().stream()
                  .mapToLong(StorageReport.WorkerHeap::writtenBytes)
                  .sum();
        }
        seconds[run] = (System.nanoTime() - start) / 1e9;
      }
    }
    Arrays.sort(seconds, 1, RUNS);
    System.out.println(
        seconds[0] + " " + seconds[RUNS / 2] + " " + spilled + " " + written + " " + total);
  }
}
