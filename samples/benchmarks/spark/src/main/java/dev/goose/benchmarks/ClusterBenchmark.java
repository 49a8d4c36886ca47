package dev.goose.benchmarks;

import dev.goose.Goose;
import dev.goose.Run;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.ignite.IgniteCluster;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;

/** Times three shapes of work on two worker JVMs, beside Spark on the same cores. */
public final class ClusterBenchmark {
  private record Timing(long value, double seconds, double predicted) {}

  private ClusterBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    String history =
        "jdbc:sqlite:" + Files.createTempDirectory("goose-cluster").resolve("history.db");
    List<Timing> fused = time(Goose.builder().store(history), 5);
    List<Timing> unfused = time(Goose.builder().withoutHistory().withoutOrdering(), 1);
    for (Workload workload : Workload.values()) {
      Timing ours = fused.get(workload.ordinal());
      double slow = unfused.get(workload.ordinal()).seconds();
      System.out.printf(
          "%-8s GOOSE %.3f s, predicted %.2fx that (target 0.8 to 1.2); unfused %.3f s, %.1fx%n",
          workload, ours.seconds(), ours.predicted() / ours.seconds(), slow, slow / ours.seconds());
    }
    if (List.of(args).contains("--without-spark")) {
      return;
    }
    List<SparkPeer.Timing> spark =
        SparkPeer.run(ManagementFactory.getRuntimeMXBean().getInputArguments());
    for (Workload workload : Workload.values()) {
      Timing ours = fused.get(workload.ordinal());
      SparkPeer.Timing peer = spark.get(workload.ordinal());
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

  /** Returns the median time of some runs, each of which must give a value. */
  static double seconds(int runs, long value, LongSupplier run) {
    double[] seconds = new double[runs];
    for (int i = 0; i < runs; i++) {
      long start = System.nanoTime();
      check(value, run.getAsLong());
      seconds[i] = (System.nanoTime() - start) / 1e9;
    }
    Arrays.sort(seconds);
    return seconds[runs / 2];
  }

  private static List<Timing> time(Goose.Builder builder, int runs) {
    List<Timing> timings = new ArrayList<>();
    try (Goose goose = builder.withoutProgressBar().executor(IgniteCluster.startLocal(2)).build()) {
      for (Workload workload : Workload.values()) {
        Blueprint.Builder<Object> pipeline = Blueprint.builder(workload.name());
        Output<Object, Long> output = workload.declare(pipeline);
        Flow<Object> flow = pipeline.build().bind();
        long value = goose.run(flow, output);
        seconds(runs, value, () -> goose.run(flow, output)); // To warm up.
        double seconds = seconds(runs, value, () -> goose.run(flow, output));
        try (Run<Object> run = goose.open(flow)) {
          run.get(output);
          timings.add(new Timing(value, seconds, run.report().predictedSeconds()));
        }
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
