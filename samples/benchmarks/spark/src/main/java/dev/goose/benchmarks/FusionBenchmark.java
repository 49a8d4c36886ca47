package dev.goose.benchmarks;

import dev.goose.Goose;
import dev.goose.benchmarks.planning.Peer;
import dev.goose.benchmarks.replay.Replay;
import dev.goose.cost.CostAnnotator;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.graph.Graph;
import dev.goose.graph.format.GraphFiles;
import dev.goose.optimise.PlanOptimiser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Replays recorded workflows on Spark, under GOOSE's plans and under other systems' rules for
 * making jobs. The variable {@code WORKFLOWS} names a folder of WfFormat files. An argument of 2
 * takes every second one.
 */
public final class FusionBenchmark {
  private static final int SLOTS_EACH = 8;

  /** Sleeps are scaled so that Spark's cost for a job stands for this wait in a batch queue. */
  private static final double QUEUE_SECONDS = 60;

  /** The cost of making a file would not shrink with the sleeps, so tasks pass only a word. */
  private static final double TOTAL_BYTES = 0;

  private static final int WARMING_JOBS = 300;

  /** GOOSE first, and then what it is compared with. */
  private final Map<String, Goose> ways = new LinkedHashMap<>();

  /** For each workflow, the seconds of each way. */
  private final List<double[]> rows = new ArrayList<>();

  private volatile CostAnnotator costs = CostAnnotator.fromFile();

  private FusionBenchmark(JavaSparkContext spark) throws InterruptedException {
    add("GOOSE", Goose.builder(), spark);
    for (Peer peer : Peer.values()) {
      PlanOptimiser rule = (plan, cluster) -> peer.plan(plan.graph(), cluster);
      add(peer.name(), Goose.builder().withoutOrdering().optimiser(rule), spark);
    }
    add("BATCHED", Goose.builder().withoutFusion(), spark);
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    String folder = System.getenv("WORKFLOWS");
    if (folder == null) {
      System.out.println("Skipped: set WORKFLOWS to a folder of WfFormat files, from WfInstances.");
      return;
    }
    List<Path> files = PlanQualityBenchmark.workflowsIn(Path.of(folder));
    int stride = args.length > 0 ? Integer.parseInt(args[0]) : 1;
    try (JavaSparkContext spark = LocalSpark.start(SLOTS_EACH)) {
      FusionBenchmark benchmark = new FusionBenchmark(spark);
      double overhead = benchmark.warmUp();
      System.out.printf(
          "A job costs %.1f ms. Seconds of %s:%n", overhead * 1e3, benchmark.ways.keySet());
      for (int i = 0; i < files.size(); i += stride) {
        benchmark.compare(files.get(i), overhead / QUEUE_SECONDS);
      }
      benchmark.summarise();
      benchmark.ways.values().forEach(Goose::close);
    }
  }

  private void add(String name, Goose.Builder builder, JavaSparkContext spark)
      throws InterruptedException {
    builder.withoutHistory().withoutProgressBar().costs(tasks -> costs.lookUp(tasks));
    ways.put(name, builder.executor(LocalSpark.cluster(spark)).build());
  }

  /** Runs jobs one at a time in each way, and returns what GOOSE then takes one to cost. */
  private double warmUp() {
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Warm");
    Output<Object, Integer> one = pipeline.task("one").returns(in -> 1);
    Flow<Object> flow = pipeline.build().bind();
    List<Goose> all = List.copyOf(ways.values());
    IntStream.range(0, WARMING_JOBS).forEach(job -> all.forEach(goose -> goose.run(flow, one)));
    return all.get(0).cluster().overheadSeconds();
  }

  private void compare(Path file, double timeScale) throws IOException {
    Graph workflow = GraphFiles.read(file);
    Replay replay = new Replay(workflow, timeScale * Replay.secondsOf(workflow), TOTAL_BYTES);
    costs = replay.costs();
    Replay.WithIdleTask pipeline = replay.flowWithIdleTask();
    List<Goose> all = List.copyOf(ways.values());
    double[] row = new double[all.size()];
    for (int i = 0; i < row.length; i++) {
      int way = (i + rows.size()) % row.length; // They take turns to go first.
      row[way] = time(all.get(way), pipeline);
    }
    rows.add(row);
    System.out.printf("%-48s %5d tasks", file.getFileName(), workflow.nodes().size());
    for (double seconds : row) {
      System.out.printf(" %7.3f", seconds);
    }
    System.out.println();
  }

  /** Times a first run, planning included, once a brief one has sent the executors the pipeline. */
  private static double time(Goose goose, Replay.WithIdleTask pipeline) {
    goose.run(pipeline.flow(), pipeline.idle());
    long start = System.nanoTime();
    goose.run(pipeline.flow());
    return (System.nanoTime() - start) / 1e9;
  }

  private void summarise() {
    System.out.printf(
        "%d workflows on %d slots; GOOSE is faster by:%n", rows.size(), 2 * SLOTS_EACH);
    List<String> names = List.copyOf(ways.keySet());
    for (int i = 1; i < names.size(); i++) {
      int way = i;
      var logs = rows.stream().mapToDouble(row -> Math.log(row[way] / row[0])).summaryStatistics();
      System.out.printf(
          "  %-8s %.2fx (geometric mean), from %.2fx to %.2fx%n",
          names.get(way),
          Math.exp(logs.getAverage()),
          Math.exp(logs.getMin()),
          Math.exp(logs.getMax()));
    }
  }
}
