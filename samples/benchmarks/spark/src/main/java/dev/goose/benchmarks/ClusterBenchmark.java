package dev.goose.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.goose.Goose;
import dev.goose.Run;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.ignite.IgniteCluster;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/** Times three shapes of work on two worker JVMs, beside Spark on the same cores. */
public final class ClusterBenchmark {
  static final int RUNS = 7;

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
    Map<Workload, SparkPeer.Timing> spark =
        SparkPeer.run(ManagementFactory.getRuntimeMXBean().getInputArguments());
    for (Workload workload : Workload.values()) {
      Timing ours = requireNonNull(fused.get(workload));
      SparkPeer.Timing peer = requireNonNull(spark.get(workload));
      check(ours.value(), peer.value());
      System.out.printf(
          "%-8s Spark plain %.3f s, %.1fx GOOSE; partitioned by hand %.3f s, %.2fx%n",
          workload,
          peer.plain(),
          peer.plain() / ours.seconds(),
          peer.partitioned(),
          peer.partitioned() / ours.seconds());
    }
  }

  /**
   * Returns the median time of some runs, after as many to warm up, each of which must give a
   * value.
   */
  static double seconds(int runs, long value, LongSupplier run) {
    double[] seconds = new double[2 * runs];
    for (int i = 0; i < seconds.length; i++) {
      long start = System.nanoTime();
      check(value, run.getAsLong());
      seconds[i] = (System.nanoTime() - start) / 1e9;
    }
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

  private static void check(long expected, long actual) {
    if (expected != actual) {
      throw new IllegalStateException("Expected " + expected + ", but got " + actual);
    }
  }
}
