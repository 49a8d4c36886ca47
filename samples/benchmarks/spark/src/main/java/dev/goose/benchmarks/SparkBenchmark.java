package dev.goose.benchmarks;

import dev.goose.Goose;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import org.apache.spark.api.java.JavaSparkContext;

/** Times three shapes of work with GOOSE on Spark, in turn with the same written for Spark. */
public final class SparkBenchmark {
  private static final int ROUNDS = 11;

  private SparkBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    String history =
        "jdbc:sqlite:" + Files.createTempDirectory("goose-spark").resolve("history.db");
    try (JavaSparkContext spark = LocalSpark.start(1);
        Goose goose = Goose.builder().store(history).executor(LocalSpark.cluster(spark)).build()) {
      for (Workload workload : Workload.values()) {
        if (args.length == 0 || List.of(args).contains(workload.name())) {
          compare(workload, spark, goose);
        }
      }
    }
  }

  private static void compare(Workload workload, JavaSparkContext spark, Goose goose) {
    Blueprint.Builder<Object> pipeline = Blueprint.builder(workload.name());
    Output<Object, Long> output = workload.declare(pipeline);
    Flow<Object> flow = pipeline.build().bind();
    long value = workload.onSpark(spark, 2);
    List<LongSupplier> ways =
        List.of(
            () -> goose.run(flow, output),
            () -> workload.onSpark(spark, 2),
            () -> workload.onSpark(spark, 1));
    double[][] seconds = new double[ways.size()][2 * ROUNDS];
    for (int round = 0; round < 2 * ROUNDS; round++) {
      for (int way = 0; way < ways.size(); way++) {
        seconds[way][round] = ClusterBenchmark.once(value, ways.get(way));
      }
    }
    double ours = warmMedian(seconds[0]);
    double byHand = Math.min(warmMedian(seconds[1]), warmMedian(seconds[2]));
    double plain =
        ClusterBenchmark.seconds(1, value, () -> workload.onSpark(spark, workload.width));
    System.out.printf(
        "%-8s GOOSE on Spark: first %.3f s, warm %.3f s; %.2fx the time of Spark by hand, %.3f s"
            + " (target 1.15); %.1fx faster than a partition for each task, %.3f s%n",
        workload, seconds[0][0], ours, ours / byHand, byHand, plain / ours, plain);
  }

  private static double warmMedian(double[] seconds) {
    return Arrays.stream(seconds).skip(ROUNDS).sorted().toArray()[ROUNDS / 2];
  }
}
