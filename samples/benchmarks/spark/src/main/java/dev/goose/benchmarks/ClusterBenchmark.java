package dev.goose.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.goose.Goose;
import dev.goose.Run;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.ignite.IgniteCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.spark.api.java.JavaSparkContext;

/** Times three shapes of work on two worker JVMs, beside Spark on the same cores. */
public final class ClusterBenchmark {
  private static final int RUNS = 7;

  private record Timing(long value, double seconds, double predicted) {}

  private ClusterBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    String history =
        "jdbc:sqlite:" + Files.createTempDirectory("goose-cluster").resolve("history.db");
    Map<Workload, Timing> fused;
    try (Goose goose =
        Goose.builder().store(history).executor(IgniteCluster.startLocal(2)).build()) {
      fused = time(goose, RUNS);
    }
    Map<Workload, Timing> unfused;
    IgniteCluster cluster = IgniteCluster.startLocal(2);
    try (Goose goose =
        Goose.builder().withoutHistory().withoutOrdering().executor(cluster).build()) {
      unfused = time(goose, 1);
      Scale.print(Scale.jobsEachSecond(goose), goose.cluster());
    }
    for (Workload workload : Workload.values()) {
      Timing ours = requireNonNull(fused.get(workload));
      double slow = requireNonNull(unfused.get(workload)).seconds();
      System.out.printf(
          "%-8s GOOSE %.3f s, predicted %.2fx that (target 0.8 to 1.2); unfused %.3f s, %.1fx%n",
          workload, ours.seconds(), ours.predicted() / ours.seconds(), slow, slow / ours.seconds());
    }
    if (List.of(args).contains("--without-spark")) {
      return;
    }
    try (JavaSparkContext spark = LocalSpark.start(1)) {
      fused.forEach((workload, ours) -> compare(workload, ours, spark));
    }
  }

  private static void compare(Workload workload, Timing ours, JavaSparkContext spark) {
    double byHand =
        Math.min(
            seconds(RUNS, ours.value(), () -> workload.onSpark(spark, 2)),
            seconds(1, ours.value(), () -> workload.onSpark(spark, 1)));
    int plainRuns = workload == Workload.FAN_OUT ? 1 : RUNS;
    double plain = seconds(plainRuns, ours.value(), () -> workload.onSpark(spark, workload.width));
    System.out.printf(
        "%-8s Spark plain %.3f s, %.1fx GOOSE; partitioned by hand %.3f s, %.2fx%n",
        workload, plain, plain / ours.seconds(), byHand, byHand / ours.seconds());
  }

  /** Returns the seconds of one run, which must give a value. */
  static double once(long value, LongSupplier run) {
    long start = System.nanoTime();
    long actual = run.getAsLong();
    if (actual != value) {
      throw new IllegalStateException("Expected " + value + ", but got " + actual);
    }
    return (System.nanoTime() - start) / 1e9;
  }

  /**
   * Returns the median time of some runs, after as many to warm up, each of which must give a
   * value.
   */
  static double seconds(int runs, long value, LongSupplier run) {
    double[] seconds = new double[2 * runs];
    Arrays.setAll(seconds, unused -> once(value, run));
    Arrays.sort(seconds, runs, seconds.length);
    return seconds[runs + runs / 2];
  }

  private static Map<Workload, Timing> time(Goose goose, int runs) {
    Map<Workload, Timing> timings = new EnumMap<>(Workload.class);
    for (Workload workload : Workload.values()) {
      Blueprint.Builder<Object> pipeline = Blueprint.builder(workload.name());
      Output<Object, Long> output = workload.declare(pipeline);
      Flow<Object> flow = pipeline.build().bind();
      long value = goose.run(flow, output);
      double seconds = seconds(runs, value, () -> goose.run(flow, output));
      try (Run<Object> run = goose.open(flow)) {
        run.get(output);
        timings.put(workload, new Timing(value, seconds, run.report().predictedSeconds()));
      }
    }
    return timings;
  }
}
