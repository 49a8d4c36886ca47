package dev.goose.benchmarks;

import dev.goose.Goose;
import dev.goose.benchmarks.pipelines.Work;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Times a sweep of three tasks of about 5 microseconds for each key, beside a parallel stream, in a
 * JVM that has run others like it. Each round has a pipeline with a new name, so its first run has
 * neither history nor a plan.
 */
public final class SweepBenchmark {
  private static final int WARM_UP_ROUNDS = 12;
  private static final int ROUNDS = 9;
  private static final double TARGET = 1.1;

  /** Lets history be written, as it is between a user's runs. */
  private static final long PAUSE_MILLIS = 200;

  private static int pipelines;

  private SweepBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("goose-sweep");
    try (Goose goose =
        Goose.builder().store("jdbc:sqlite:" + folder.resolve("history.db")).build()) {
      for (int round = 0; round < WARM_UP_ROUNDS; round++) {
        double[] unused = round(goose, 10_000);
      }
      System.out.printf(
          "   keys  stream ms  first run  second run  third run (target %s)%n", TARGET);
      for (int keys : new int[] {10_000, 100_000}) {
        List<double[]> rounds = new ArrayList<>();
        while (rounds.size() < ROUNDS) {
          rounds.add(round(goose, keys));
        }
        System.out.printf(
            "%,7d %10.0f %10.2f %11.2f %10.2f%n",
            keys, median(rounds, 0), median(rounds, 1), median(rounds, 2), median(rounds, 3));
      }
    }
  }

  /** Returns the stream's milliseconds, and then three runs' times as multiples of that. */
  private static double[] round(Goose goose, int keys) throws InterruptedException {
    Blueprint.Builder<Object> builder = Blueprint.builder("Sweep" + pipelines++);
    builder.task("a").each(builder.input("keys")).returns(in -> Work.unit(in.get(0)));
    builder.task("b").each("a").returns(in -> Work.unit(in.get(0)));
    builder.task("c").each("b").returns(in -> Work.unit(in.get(0)));
    Output<Object, Long> total =
        builder
            .task("total")
            .reads("c")
            .returns(in -> Work.sum(in.<Map<Long, Long>>get(0).values()));
    Flow<Object> flow = builder.build().bind(Work.keys(keys));

    long start = System.nanoTime();
    long answer =
        LongStream.range(0, keys).parallel().map(key -> Work.unit(Work.unit(Work.unit(key)))).sum();
    double[] times = {(System.nanoTime() - start) / 1e6, 0, 0, 0};
    for (int run = 1; run < times.length; run++) {
      start = System.nanoTime();
      if (goose.run(flow, total) != answer) {
        throw new IllegalStateException("The sweep gave another sum than the stream");
      }
      times[run] = (System.nanoTime() - start) / 1e6 / times[0];
      Thread.sleep(PAUSE_MILLIS);
    }
    return times;
  }

  private static double median(List<double[]> rounds, int column) {
    return rounds.stream()
        .mapToDouble(round -> round[column])
        .sorted()
        .toArray()[rounds.size() / 2];
  }
}
